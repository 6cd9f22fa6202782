/* What the gates share. Strings that go in or come out are static or interned. */
#pragma once

#include "inspector/gates/acceptance.h"
#include "inspector/gates/logbook.h"
#include "models/base/words.h"
#include "models/routing/tables.h"

/* One gate being judged. */
typedef struct {
    Acceptance *acceptance;
    GateId id;
    const GateLimits *limits;
    const GArray *probes;
    const Survey *survey; /* NULL if there is no snapshot of the fabric */
    /* What fails here blocks only higher gates, so it waits in these until the gate is done. */
    GArray *failing_ports;
    GPtrArray *failing_hosts;
    GHashTable *port_of_address; /* by LID, or on Ethernet by IPv4 address: the port, plus 1 */
    const NameIndex *host_names;
} Gate;

typedef void GateJudge(Gate *gate);
GateJudge judge_physical, judge_topology, judge_pairs, judge_congestion, judge_nvlink, judge_timing,
    judge_units;

/* Adds a test to the gate. The acceptance owns it. */
GateTest *gate_test(Gate *gate, const char *name, const char *noun);

/* Adds a Defect with these members. */
void test_fail(GateTest *test, const char *subject, const char *detail, const char *action,
               const char *device);

/* Each adds a sentence once: on evidence that the test lacks, or on what it measured. */
void test_lack(GateTest *test, const char *format, ...) G_GNUC_PRINTF(2, 3);
void test_note(GateTest *test, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Marks the subject as blocked, and returns true, if `failed_gate` is not NULL. */
bool test_block(GateTest *test, const char *subject, const char *failed_gate);

/* Fails the link at this port of the fabric. */
void gate_fail_link(Gate *gate, GateTest *test, PortId port, const char *detail,
                    const char *action);

/* The adapter port that has this LID or IPv4 address, or NO_ID. */
PortId gate_port_of(const Gate *gate, double address);

/* The full rate of a flow from that port, or else of the platform's adapters; 0 if not known. */
double gate_line_gbps(const Gate *gate, PortId port);

/* The host of this name, in any case and with or without a domain; or NULL. */
const Host *gate_host_named(const Gate *gate, const char *name);

/* The host that a probe's file names, or whose name is in its path, as the fabric spells it; or
 * NULL. */
const char *gate_host_of(const Gate *gate, const Probe *probe);

/* Says which GPU hosts are not among `seen`, a set of their names. */
void gate_lack_hosts(const Gate *gate, GateTest *test, GHashTable *seen, const char *evidence);

/* Of each pair's runs in one part, the last: a new array of borrowed Probes. */
GPtrArray *gate_runs(const Gate *gate, ProbeKind kind, ProbePart part);

/* "gpu-001 mlx5_0 to gpu-002 mlx5_0", or the file if the ends are not known. */
const char *gate_run_label(const Gate *gate, const Probe *run);

/* Whether the tables lead any traffic between two hosts over this link. In routed.c. */
bool gate_link_is_routed(const Gate *gate, const Tables *tables, PortId port);

/* The soak, in soak.c. Returns the index in the logbook at which it began, or -1 if there was none.
 */
int soak_judge(Gate *gate, GateTest *test);

static inline bool gate_is_on_ethernet(const Gate *gate)
{
    return gate->survey && topology_is_ethernet(gate->survey->topology);
}

/* The settings that keep RoCE lossless, in inspected.c. */
void settings_judge(Gate *gate, GateTest *test);

/* Ethernet's counters over the incasts, and over one unit's loop. In pauses.c. */
void pauses_judge_incast(Gate *gate, GateTest *test, const Interval *interval);
void pauses_judge_loop(Gate *gate, GateTest *test, const Interval *interval, unsigned unit,
                       double looped_s);
