/* One place at which a rule ought to report a fault, and what is really so there. Nothing here
 * looks at what the inspector made of it. */
#pragma once

#include "scenarios/oracle/truth.h"
#include "twin/faults/fault.h"

/* Indices are the twin's. */
typedef struct {
    const Planted *planted; /* without a kind, for a consequence */
    const char *rule;       /* interned, like the next */
    const char *place;
    const char *subject; /* of a consequence: as the report has it */
    NodeId node;         /* NO_ID for the site */
    PortId port;         /* NO_ID for a whole device too */
    PortId source;       /* the end of the link that the fault is in */
    bool inferred;       /* of a consequence: the report says that it rests on the pattern alone */
    bool found;
    const struct Mask *mask; /* what hides it, if it was not found */
} FaultSign;

typedef bool (*SignTest)(const Twin *twin, const FaultSign *sign);

/* For the tables of masks and consequences. */
#define RULES(...)                                                                                 \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

static inline bool sign_is_missed(const FaultSign *sign)
{
    return !sign->found && !sign->mask;
}

/* Whether either end of the cable in the sign's port passes the test. */
bool sign_either_end(const Twin *twin, const FaultSign *sign, PortTest test);

/* Whether no end of its link passes the test; or, for a device, no port that faces it. */
bool sign_lacks_witness(const Twin *twin, const FaultSign *sign, PortTest is_witness);

bool sign_is_down(const Twin *twin, const FaultSign *sign);
bool sign_is_out_of_reach(const Twin *twin, const FaultSign *sign);

/* Whether its port, or any port of its device, lacks the cable that the design gives it. */
bool sign_is_recabled(const Twin *twin, const FaultSign *sign);

/* What spoils the signal on its link. */
bool sign_has_weak_laser(const Twin *twin, const FaultSign *sign);
bool sign_is_dim_or_hot(const Twin *twin, const FaultSign *sign);
bool sign_is_noisy(const Twin *twin, const FaultSign *sign);

unsigned count_managers_in_reach(const Twin *twin);

/* Whether its link ends at a GPU host that has power, and so lists its adapters. */
bool sign_is_on_a_listed_host(const Twin *twin, const FaultSign *sign);

/* Whether the fault is in the port, or in the device at either end of its planned link. */
bool fault_touches(const Twin *twin, const Planted *planted, PortId port);

/* Whether devices are busy at times, and the tools that were run do not ask again. */
bool sign_may_have_been_busy(const Twin *twin, const FaultSign *sign);
