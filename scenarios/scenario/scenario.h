/* A scenario: a fabric, its faults, and what an inspection should make of them. docs/scenarios.md
 * is the reference. The caller owns a Twin or Snapshot that is returned. On failure a function
 * returns NULL or false, and sets `error`. */
#pragma once

#include "models/base/embedded.h"
#include "models/fabric/fat_tree.h"
#include "replay/intake/sources.h"
#include "scenarios/paths/path.h"
#include "scenarios/scenario/expectations.h"
#include "scenarios/scenario/withheld.h"
#include "twin/faults/fault.h"

enum { SCENARIO_FORMAT = 1 };

/* The scenarios that ship with the program. */
extern const EmbeddedFile LIBRARY_SCENARIOS[];

typedef struct {
    FaultOrder order;
    unsigned line;
} ScenarioFault;

/* What a scenario adds to be a case for trainees. */
typedef struct {
    const char *title; /* both are interned */
    const char *briefing;
    bool files_only; /* there is no access to the fabric */
    bool history;    /* past receive power is handed over too */
} DrillSetting;

typedef struct {
    const char *path; /* strings are interned */
    const char *name;
    const char *description;
    FatTree fabric;        /* with no preset if the fabric is a recorded one */
    Evidence *recorded;    /* what `from` and `design` name; otherwise NULL */
    SourcePaths recording; /* has paths if it is to be inspected as it is, with no twin */
    unsigned fabric_line;
    uint64_t seed;
    Moment start;
    int64_t duration_s;
    double load;
    double wear;     /* a multiple of the published failure rates; 0 for none */
    Routing routing; /* on Ethernet, any but the adaptive one stands for ECMP */
    bool root_guids;
    bool active_copper;
    double busy; /* the share of management requests that get that answer */
    TwinKeys keys;
    Site site;
    Untidiness untidy;
    bool all_untidy; /* instead: all that fits the fabric, and papers that the seed draws */
    EvidencePath path_taken;
    Withheld withheld;
    DrillSetting drill;
    bool invents_papers;    /* the twin makes up whatever papers were not given */
    unsigned rack_hosts;    /* 0 for the usual number */
    GArray *jobs;           /* of ScenarioJob; NULL for the usual one */
    GArray *faults;         /* of ScenarioFault */
    GArray *benchmark_days; /* of int64_t, ascending: when the twin runs an all-reduce */
    Expectations expectations;
} Scenario;

/* Needs the fabric to have been read. */
bool scenario_is_ethernet(const Scenario *scenario);

/* The file's name, without its folder and extension. Interned. */
const char *scenario_name_of(const char *path);

/* Reads a `fabric` that names a preset. */
void scenario_read_preset(Yaml mapping, Scenario *scenario);

/* The first needs the fabric to have been read. */
void scenario_read_untidy(Yaml value, Scenario *scenario);
EvidencePath scenario_read_path(Yaml value);

/* Where `claims` is silent, claims what a preset's shape was meant to be before any fault. */
void scenario_claim_shape(const Scenario *scenario, const Twin *twin, Claims *claims);

/* Reads one entry of `faults`, for a twin that is inspected at `duration_s`. The order's kind is
 * NULL if it is unknown. */
FaultOrder scenario_read_fault(Yaml mapping, int64_t duration_s);

/* The key under which an entry of this kind names its targets; NULL if it has none. */
const char *scenario_names_key(const FaultKind *kind);

/* The twin at time 0, with its faults planted and yet to strike. */
Twin *scenario_build(const Scenario *scenario, GError **error);

/* Runs the twin on to the end, and adds to `evidence` what the scenario's path gives: by default
 * its papers, each day's telemetry, and at last a snapshot that the collector reads from it by MAD.
 */
bool scenario_play(const Scenario *scenario, Twin *twin, Evidence *evidence, GError **error);

/* What the collector reads from the twin now, by MAD, with the subnet manager's files. An
 * Ethernet twin has no MADs, and gives its telemetry. */
Snapshot *scenario_collect(Twin *twin, GError **error);

/* Leaves the evidence that a trainee would have. */
void scenario_limit_to_drill(Scenario *scenario);

void scenario_free(Scenario *scenario);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scenario, scenario_free)

#define SEED_AS_WRITTEN INT64_MIN
