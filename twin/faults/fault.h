/* Faults. A fault only changes hardware or papers; counters, routes, bandwidth and score follow. A
 * new kind is a FaultKind in this folder and one row in catalogue.c. Kinds are static. */
#pragma once

#include "models/base/dice.h"
#include "models/fabric/applies.h"
#include "twin/faults/readings.h"
#include "twin/twin.h"

/* What one strike of a fault hits: the first target of its events. */
typedef enum {
    TARGET_SITE,       /* the papers, or the subnet as a whole: nothing */
    TARGET_LINK,       /* a port, standing for its link */
    TARGET_RECEIVER,   /* a port; at most one of each module is picked */
    TARGET_OPTIC,      /* a port, standing for its module */
    TARGET_MODULE,     /* the same, with the links that it serves */
    TARGET_EMPTY_PORT, /* a switch port without a cable */
    TARGET_SWITCH,     /* a node */
    TARGET_ADAPTER,    /* a node */
    TARGET_DEVICE,     /* a switch, or with `tier: host` an adapter */
    TARGET_HOST,       /* a host of the layout, which the kind's `aim` turns into ports */
} Target;

/* By Target: "links". */
extern const char *const TARGET_WORDS[];

typedef enum {
    PARAMETER_NUMBER,
    PARAMETER_WHOLE,
    PARAMETER_DURATION, /* in seconds */
    PARAMETER_PAIR,     /* two whole numbers, which fill this argument and the next */
    PARAMETER_CHOICE,   /* an index into `choices` */
    /* These three are among a kind's first EVENT_TEXTS, and are empty unless they are given. */
    PARAMETER_TEXT,
    PARAMETER_DATE,    /* "2024-01-18" */
    PARAMETER_VERSION, /* "31.2012.1024" */
} ParameterType;

typedef struct {
    const char *name; /* NULL ends the list */
    ParameterType type;
    double fallback;
    double least;
    double most;
    const char *help;
    const char *const *choices; /* NULL-terminated */
} Parameter;

/* The acts that repair a kind of fault, as bits. 0 is a kind that forgot to say. */
typedef enum {
    BY_CLEANING = 1 << 0,
    BY_RESEATING = 1 << 1,
    BY_NEW_MODULE = 1 << 2,     /* at either end of the link */
    BY_OWN_NEW_MODULE = 1 << 3, /* only at the end that was hit */
    BY_PORT_SETTINGS = 1 << 4,
    BY_RESTORING_SWITCH = 1 << 5,
    BY_NEW_POWER_SUPPLY = 1 << 6,
    BY_NEW_FAN = 1 << 7,
    BY_AIRFLOW = 1 << 8,
    BY_FIRMWARE = 1 << 9,
    BY_STARTING_MANAGER = 1 << 10,
    BY_MANAGER_SETTINGS = 1 << 11,
    BY_RECABLING = 1 << 12, /* once its cables are where they were built */
    BY_NO_ACT = 1 << 13,    /* paperwork, or only a scenario's own `repair` */
    BY_DEVICE_SETTINGS = 1 << 14,
    BY_RESETTING_ADAPTER = 1 << 15,
    BY_LINK_WORK = BY_RESEATING | BY_NEW_MODULE,
} RepairedBy;

/* What must hold for a kind of fault to show in the evidence, as bits. Where one does not, the
 * oracle excuses a miss (scenarios/oracle/masks.c). */
typedef enum {
    IF_CABLED = 1 << 0,
    IF_LINK_UP = 1 << 1,
    IF_MODULE_ALIVE = 1 << 2,
    IF_A_NEIGHBOUR_ANSWERS = 1 << 3,
    IF_REACHABLE = 1 << 4,        /* the device that reports it */
    IF_SOURCE_REACHABLE = 1 << 5, /* the end that has the fault, too */
    IF_BOTH_REACHABLE = 1 << 6,
    IF_COUNTERS_INTACT = 1 << 7,
    IF_ALL_READ = 1 << 8,
    IF_IN_A_JOB = 1 << 9,
    IF_LIVE_LINK = IF_CABLED | IF_LINK_UP,
} ShowsIf;

typedef struct FaultKind FaultKind;

/* How campaigns draw a kind: at least twice past the shipped limits, so that a miss is never a
 * matter of noise. Whole numbers and choices are drawn without it. All may be left out. */
typedef struct {
    unsigned days;   /* that it needs to get there; 0 for one */
    const char *key; /* the parameter that is drawn between `least` and `most` */
    double least, most;
    const char *unit;
    const char *more; /* further keys, as ", over: 1d" */
    bool to_the_end;  /* a drift goes on until the inspection */
    double weight; /* the chance that it is kept when drawn; 0 for always, or never if no rule finds
                      it */
    unsigned dilutes;  /* the dose is added again for so many days that counters have run; or 0 */
    double widespread; /* the chance that it strikes many targets at once */
    /* In place of all but `days` and `weight`: the keys as above, interned, or NULL if the fault
     * cannot be brought so far there. `node` is the target, if that is a device. */
    const char *(*draw)(const FaultKind *kind, const Twin *twin, NodeId node, Dice *dice);
    bool once; /* a second on another target would undo the first */
} FaultRange;

/* The weight of faults of the site, which meet few others, and of those that hide many. */
#define DRAWN_SELDOM 0.35

struct FaultKind {
    const char *name;
    const char *summary;
    Applies applies;
    const char *found_as;   /* the rule that ought to report it */
    const char *fails_gate; /* instead, for one that only a commissioning test shows */
    bool for_own_rules; /* or instead: it changes only what a device or module says that it is */
    bool of_racks;      /* it needs NVLink between hosts. Such kinds come last of the gates' */
    Target target;
    Parameter parameters[EVENT_ARGUMENTS]; /* parameter i is the event's argument i */
    unsigned repaired_by;                  /* of RepairedBy */
    bool repair_clears_link; /* the technician then clears the counters at both ends */
    unsigned shows_if;       /* of ShowsIf */
    Readings needs;
    FaultRange range;
    bool paired;          /* it takes two targets; `aim` finds the second, unless both were named */
    bool plugs;           /* it puts cables into its targets, so they need modules */
    bool recables;        /* it changes which ports a cable joins */
    bool adds_up;         /* a second strike on one target adds to the first, or undoes it */
    bool silences;        /* a selector spares the devices that run a subnet manager */
    unsigned parts;       /* if more than 0, it is an event for each part that `aim` accepts */
    int64_t before_end_s; /* if more than 0, how long before the inspection it starts by default */

    /* Optional. Turns the event's first target into the ports to hit; false if it cannot be hit. */
    bool (*aim)(const Twin *twin, TwinEvent *event);
    /* Makes the change, or undoes it if the event is a repair. */
    void (*apply)(TwinState *state, const TwinEvent *event);
};

/* Those that an inspection finds. NULL-terminated. */
extern const FaultKind *const FAULT_KINDS[];

/* Those that `bench --for` plants for its options. */
extern const FaultKind FAULT_DARK, FAULT_HALF_WIDTH, FAULT_NVLINK_SLOW, FAULT_SLOW_GPU,
    FAULT_NO_MANAGER;

/* Counts through FAULT_KINDS, then those that only a gate finds, and then those for a firm's own
 * rules. NULL past their end. */
const FaultKind *fault_kind_at(size_t index);

/* Strikes or repairs, as the event says. Links must be trained afterwards. */
void fault_apply(TwinState *state, const TwinEvent *event);

/* After a fault has ended: strikes again with those that still last, and that its end has undone.
 */
void fault_restore_others(const Twin *twin, const TwinEvent *ended);

/* NULL, with an error that suggests the nearest name, for an unknown kind. */
const FaultKind *fault_kind_find(const char *name, GError **error);

typedef enum { TIER_ANY, TIER_HOST, TIER_UPLINK, TIER_LEAF, TIER_SPINE, TIER_CORE } Tier;

/* NULL-terminated, in the order of the enum. */
extern const char *const TIER_NAMES[];

/* One entry of a scenario's `faults`: named targets, or a selector and a count. Strings are
 * interned, and NULL when not given. */
typedef struct {
    const FaultKind *kind;
    GPtrArray *names; /* owned; NULL to select */
    unsigned count;
    Tier tier;
    unsigned unit; /* 0 for any */
    int rail;      /* NO_RAIL for any */
    const char *on_switch;
    const char *except_switch;
    bool one_batch;     /* only ports whose modules were made in the same week */
    unsigned per_host;  /* host links to hit on each host that is picked; 0 to pick links freely */
    unsigned rack, row; /* 0 for any */
    bool all;           /* every target that the selector allows, in place of `count` */
    int64_t at_s;
    int64_t repair_s; /* a technician's; or NEVER */
    int64_t until_s;  /* when it passes by itself; or NEVER */
    int64_t every_s;  /* it comes again so long after each start, for as long; 0 for once */
    double arguments[EVENT_ARGUMENTS];
    char texts[EVENT_TEXTS][EVENT_TEXT_BYTES];
} FaultOrder;

/* An order for one strike at time 0, anywhere, with the kind's default arguments. */
FaultOrder fault_order(const FaultKind *kind);

enum { MOST_PLANTED_PORTS = 4 };

/* One strike, as the ledger remembers it. Indices are those of the twin as built. */
typedef struct {
    const FaultKind *kind;
    int64_t at_s;
    int64_t repair_s;
    NodeId nodes[2]; /* NO_ID unless it hit whole devices */
    PortId ports[MOST_PLANTED_PORTS];
    unsigned port_count;
    TwinEvent strike;
    int64_t until_s, every_s;          /* as in the order */
    uint32_t first_event, event_count; /* its own, in the state */
    bool continues;                    /* it is a further part of the strike before it */
} Planted;

/* Chooses the targets, queues the events and writes the ledger. A selector passes over whatever
 * earlier orders have hit, so appending an order moves no other. False, with `error` set, if a name
 * is unknown or too few targets can be hit. Then nothing is planted. */
bool twin_plant(Twin *twin, const FaultOrder *order, GError **error);

typedef struct {
    FaultOrder order;
    uint32_t target;
} AimedOrder;

/* Plants one strike for each AimedOrder, unless its target cannot be hit, or another fault has. */
void twin_plant_each(Twin *twin, const GArray *orders);

/* Plants the failures that `duration_s` would bring by themselves, at `pace` times the published
 * rates. Nobody repairs them. */
void twin_plant_wear(Twin *twin, double pace, int64_t duration_s);

/* Whether it has been put right, or has passed for good. */
static inline bool planted_is_over(const Planted *planted, int64_t at_s)
{
    return (planted->repair_s != NEVER && planted->repair_s <= at_s) ||
           (planted->until_s != NEVER && planted->until_s <= at_s && !planted->every_s);
}

static inline bool planted_is_active(const Planted *planted, int64_t at_s)
{
    return planted->at_s <= at_s && !planted_is_over(planted, at_s) &&
           (!planted->every_s ||
            (at_s - planted->at_s) % planted->every_s < planted->until_s - planted->at_s);
}

/* How often it has struck by then. */
static inline int64_t planted_strikes(const Planted *planted, int64_t at_s)
{
    int64_t last_s = planted->repair_s == NEVER ? at_s : MIN(at_s, planted->repair_s - 1);
    return last_s < planted->at_s ? 0
           : planted->every_s     ? (last_s - planted->at_s) / planted->every_s + 1
                                  : 1;
}
