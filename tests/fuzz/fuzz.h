/* Fuzz targets, which libFuzzer drives and an ordinary test replays: docs/campaigns.md. */
#pragma once

#include "replay/formats/recording.h"

typedef struct FuzzTarget FuzzTarget;

typedef struct {
    const FuzzTarget *target;
    GBytes *bytes;
    const TextFile *text; /* NULL for a binary target */
    bool thorough;        /* go on to the slow uses of what was read */
} Input;

/* True if the input was taken; otherwise there must be an error. */
typedef bool Fuzz(const Input *input, GError **error);

struct FuzzTarget {
    const char *name;
    Fuzz *run;
    /* Regular expressions: for the names of its seeds, or else of its Readers, whose seeds are
     * whatever they recognise. */
    const char *seeds;
    const char *readers;
    bool binary;
};

/* The most complex first. The last has no name. */
extern const FuzzTarget TARGETS[];

/* Ends the process if there is none. */
const FuzzTarget *target_named(const char *name);

bool target_has_reader(const FuzzTarget *target, const Reader *reader);

/* Why the input was refused, to be freed; NULL if it was taken. Ends the process on a fault. */
GError *target_run(const FuzzTarget *target, GBytes *bytes, bool thorough);

/* recordings.c */
Fuzz fuzz_reader, fuzz_nccl_log, fuzz_sheet, fuzz_topo, fuzz_device, fuzz_ethernet_plan,
    fuzz_columns, fuzz_schedule, fuzz_mapping, fuzz_flows;

/* bundles.c */
Fuzz fuzz_trace, fuzz_xlsx, fuzz_folder;

/* settings.c */
Fuzz fuzz_scenario, fuzz_rules, fuzz_site, fuzz_platform, fuzz_costs, fuzz_equivalents,
    fuzz_yaml_edit, fuzz_keys, fuzz_hosts, fuzz_values;

/* results.c */
Fuzz fuzz_since, fuzz_journal, fuzz_answer, fuzz_repairs;

/* mads.c */
Fuzz fuzz_mads;

/* replies.c */
Fuzz fuzz_replies;
