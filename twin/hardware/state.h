/* The twin's ground truth: one block without pointers, in a shared mapping. Copying it is memcpy,
 * and sharing it is mmap. Node and port indices are those of the topology it was built from. The
 * accessors return pointers into the block. */
#pragma once

#include "models/evidence/papers.h"
#include "models/link/fec.h"
#include "models/link/lossless.h"
#include "models/link/optics.h"
#include "models/packet/settings.h"
#include "models/routing/tables.h"

#include <pthread.h>
#include <semaphore.h>

/* Names the file through which other processes attach to a live twin. */
#define TWIN_STATE_VARIABLE "IBTWIN_STATE"

/* A quantity that moves in a straight line from one value to another, on some of a port's lanes. */
typedef struct {
    float from;
    float to;
    int32_t start_s;
    int32_t over_s;
    uint8_t lanes; /* one bit each */
} Ramp;

/* A temperature that moves towards another with a time constant: see lanes.h. */
typedef struct {
    float from;
    float to;
    int32_t start_s;
} Lag;

enum { ALL_LANES = (1 << LANES) - 1, TWIN_PKEYS = 8, MOST_MANAGERS = 4, NEVER = -1 };

/* A forwarding table has room for every LID. Pages that are never written cost nothing. */
enum { TABLE_SIZE = MAX_UNICAST_LID + 1, PORT_INFO_SIZE = 64 };

/* What Sets have left in a port. They take the place of the site's own QueueSettings. */
typedef struct {
    bool has_info;
    uint8_t info[PORT_INFO_SIZE];
    bool has_arbitration[PRIORITIES];
    ArbitrationEntry arbitration[PRIORITIES][ARBITRATION_ENTRIES];
} TwinSettings;

/* The rates that a port may train at: width codes, and one bit for each Speed. */
typedef struct {
    uint8_t widths;
    uint16_t speeds;
} TwinRates;

/* What only a switch has: its forwarding table's extent, and the port 0 that holds its address. */
typedef struct {
    uint16_t table_top;
    uint16_t table_filled; /* how many entries have been written */
    uint16_t multicast_top;
    uint8_t life_time;  /* as a Set has left it, plus 1; or 0 */
    bool ports_changed; /* SwitchInfo.PortStateChange */
    bool armed;
    bool active;
    uint16_t pkeys[TWIN_PKEYS];
    TwinSettings settings;
} TwinSwitch;

/* What is wrong with an adapter's host, or the GPU beside it, and no MAD shows. All is 0 when
 * healthy. */
typedef struct {
    float pcie_loss; /* these four are shares of the bandwidth */
    float nvlink_loss;
    float throttle_loss; /* once it has run hot */
    float drain_loss;    /* of what it receives, and not of what it sends */
    float nvlinks_down;
    float clock_noise_ns;
    float failed_sends; /* 1 if every transfer of a job ends in an error */
    float late_s;       /* to each collective */
    float nvlink_errors;
    bool outside_clique;
    bool pause_storm; /* it takes no packets, and pauses its switch port without end */
    /* These are of a tray or its whole rack, and are kept at the tray's first adapter. */
    bool chip_lost, switch_tray_lost;
    bool starts_clique;
    bool imex_differs, imex_down;
    bool wrong_block;
} TwinHost;

/* An Ethernet device's own settings. The first two are a switch's, and the rest an adapter's. */
typedef struct {
    uint32_t buffer_bytes;
    uint32_t hash_seed;
    uint8_t traffic_class;
    uint8_t gid_index, configured_gid_index;
    uint8_t dcqcn_priorities; /* unless the site has congestion control off */
} TwinRoce;

/* How the site keeps time. */
typedef struct {
    unsigned grandmasters;
    float oscillator_ppb; /* how far a grandmaster's rate is off, once its satellites are gone */
    bool own_queue;       /* PTP packets go before data */
} TwinPtp;

#define USUAL_PTP ((TwinPtp){.grandmasters = 2, .oscillator_ppb = 0.116F, .own_queue = true})

typedef struct {
    NodeKind kind;
    uint64_t guid; /* as it reports it */
    uint64_t factory_guid;
    uint64_t system_guid;
    uint32_t vendor_id;
    uint16_t device_id;
    uint16_t lid; /* of a switch */
    char description[65];
    char psid[17];
    char serial[25];
    char part[21];
    uint32_t firmware[3];
    uint32_t own_firmware[3]; /* while it has been given another version; otherwise zeros */
    int64_t booted_s;
    uint32_t port_table; /* where its PortIds start in the port table, by number */
    uint32_t table;      /* which of the forwarding tables is a switch's */
    uint8_t port_count;
    uint8_t tier; /* as built */
    uint64_t sl_to_vl;
    uint8_t lmc; /* of a switch */
    TwinSwitch as_switch;

    bool off;            /* it has no power */
    bool mute;           /* it carries data, and ignores management */
    float mad_loss;      /* the share of the requests to it that are lost */
    uint32_t mads_drawn; /* how many have taken that chance, or the one of a busy reply */
    float heat_c;        /* how much warmer than usual the air that it takes in is */
    Lag air_c;           /* what that and failed fans have added to its temperature so far */
    uint32_t rack;       /* this and the row count from 1 */
    uint32_t row;
    uint8_t failed_power_supplies;
    uint8_t failed_fans;
    bool reachable; /* from the management port; on Ethernet, over a network of its own */
    TwinHost host;
    TwinRoce roce;
} TwinNode;

/* What a module says of its make. */
typedef struct {
    char vendor[17];
    char part[17];
    char date_code[7]; /* YYMMDD */
} ModuleLabel;

typedef struct {
    Medium medium;
    char serial[17];
    ModuleLabel label;
    ModuleLabel own_label; /* while it has been given another; otherwise empty */
    float idle_temperature_c;
    float wear; /* of its lasers at time 0: 0 when new, 1 at the end of their life */
    float wear_per_year;
    bool dead;
    bool blind; /* it works, and its monitors read 0 */
} TwinModule;

typedef struct {
    float launch_dbm; /* of the transmitter, when new and at its rated temperature */
    float bias_ma;
    float path_loss_db; /* on the way to this receiver */
    float floor_ber;    /* what the electronics leave, however good the light */
} TwinLane;

/* A device reports the whole part of each. Errors are expected values, which grow smoothly. */
typedef struct {
    int64_t cleared_s;
    double bits; /* received on all lanes */
    double raw_errors[LANES];
    double histogram[FEC_BINS]; /* codewords, by how many symbols FEC repaired in them */
    double effective_errors;
    double symbol_errors;
    double rcv_errors;
    double link_recoveries;
    double link_downed;
    double xmit_discards;
    double xmit_wait;
    double xmit_words;
    double rcv_words;
    double symbol_errors_reset; /* those that only the physical layer still counts */
} TwinCounters;

/* How fast a recorded port's counters had been growing, for causes that the recording hides. */
typedef struct {
    float symbol_errors_per_s;
    float rcv_errors_per_s;
    float link_downed_per_s;
} TwinErrorRates;

/* How a port's counters grow from `counted_s` on, apart from the jobs' traffic. */
typedef struct {
    double bits_per_s;
    double lane_ber[LANES]; /* errors on that lane, for each bit of the whole link */
    double effective_ber;
    double symbol_ber;
    double codewords_per_bit;
    float bin_shares[FEC_BINS];
    TwinErrorRates others;
    bool flooded;
} TwinGrowth;

/* Where a link stands in a drop: an outage of seconds, which ends by itself. */
typedef enum { DROP_NONE, DROP_POLLING, DROP_INITIALIZE } DropPhase;

/* A link's stream of drops, which the port with the lower index keeps: see sim/drops.c. */
typedef struct {
    double per_s;
    double owed; /* drops that the rate had earned by `from_s`, less all that have come */
    int64_t from_s, until_s;
    uint32_t left; /* to come before `until_s` */
    uint32_t draws;
} TwinDrops;

typedef struct {
    NodeId node;
    uint8_t number;
    uint16_t lid; /* of an end port */
    uint8_t lmc;
    uint64_t guid;

    PortId cable;        /* the port at the other end of its cable, or NO_ID */
    float cable_m;       /* 0 for the usual length */
    bool cut;            /* the cable passes no signal */
    uint8_t dead_lanes;  /* one bit each */
    uint32_t module;     /* NO_ID for an empty cage or an internal port */
    uint8_t module_lane; /* the first of its four lanes in that module */
    uint8_t best_width;
    Speed best_speed;
    Fec best_fec;             /* what it agrees on at that speed */
    uint8_t lost_generations; /* of speed, as when the best is not enabled */
    uint16_t mtu_bytes;
    bool disabled;              /* by a Set */
    TwinRates barred;           /* by Sets, when it last trained */
    TwinRates ordered;          /* to be the only ones from its next training on; 0 for no change */
    uint16_t pkeys[TWIN_PKEYS]; /* of an end port */
    bool stuck;       /* the manager does not finish setting it up; or its BGP session stays down */
    bool unaddressed; /* the manager has given it no LID, with the same result */
    bool poor_signal; /* by its firmware's own judgement */
    bool withdrawn;   /* its cable was left out, and struck from the design */
    float drops_per_day;    /* from a loose contact */
    float penalty_db_per_c; /* eye closure with each degree of warming, in a marginal optic */
    Ramp laser_wear;        /* beyond its module's */
    TwinLane lanes[LANES];
    float dirt_db;       /* light lost at a dirty connector */
    Ramp attenuation_db; /* more light lost before the receiver, as a fibre or a lens ages */
    Ramp penalty_db;     /* eye closure, which power readings do not show */

    uint8_t width; /* as trained; 0 while the link is down, but not during a drop */
    Speed speed;
    Fec fec;
    uint8_t noisy_lanes; /* too noisy to lock, one bit each */
    bool armed;
    bool active; /* a subnet manager has let it carry data since it trained */
    DropPhase drop;
    bool bounced;   /* it went down, and the jobs have yet to feel that */
    int64_t down_s; /* when it last went down, and when it last trained */
    int64_t up_s;
    PortId routed_to; /* its far end when the tables were last computed, or NO_ID */
    bool steady;      /* its error ratios do not move with time or heat */
    double raw_ber;   /* now, and what FEC leaves of it */
    FecResidue residue;
    uint8_t efficiency_step; /* what resending leaves of its rate, roughly */
    TwinDrops drops;
    int64_t counted_s;
    TwinCounters counters; /* as of `counted_s`: counters_read gives them as of now */
    TwinGrowth growth;
    uint32_t first_flow; /* plus 1; 0 if no job uses the port */
    TwinErrorRates error_rates;
    TwinSettings settings;
} TwinPort;

enum { ETHERNET_COUNTERS = FIELD_OUT_OF_SEQUENCE - FIELD_PAUSES_SENT + 1 };

/* What a port has besides on Ethernet. It lies apart, so that InfiniBand does not pay for it. */
typedef struct {
    LosslessPort lossless;
    uint8_t dscp_map[DSCP_VALUES];
    bool trusts_dscp;
    bool stormed; /* its watchdog has caught a storm that still lasts */
    uint32_t ipv4;
    float configured_cable_m;
    int64_t counted_s;
    /* By `field - FIELD_PAUSES_SENT`, as of then: see ethernet.h. The time that traffic has been
     * paused for is not here, but in the port's `xmit_wait`. */
    double counters[ETHERNET_COUNTERS];
} TwinEthernet;

enum { EVENT_ARGUMENTS = 4, EVENT_TEXTS = 3, EVENT_TEXT_BYTES = 17 };

/* The start or the end of one fault on one target. */
typedef struct {
    int64_t at_s;    /* the first time */
    int64_t every_s; /* 0 for only once */
    int64_t last_s;  /* it does not come again from then on; or NEVER */
    uint16_t kind;   /* as fault_kind_at counts */
    bool repairs;
    bool by_itself; /* the fault passes, and no technician clears any counters */
    uint8_t part;   /* of a fault that takes several events */
    uint32_t targets[2];
    double arguments[EVENT_ARGUMENTS];
    char texts[EVENT_TEXTS][EVENT_TEXT_BYTES];
    uint64_t key; /* for whatever the fault draws at random */
} TwinEvent;

/* The time that a job has spent sending, which its flows' counters follow. */
typedef struct {
    double ran_s;
    double runs_from_s; /* it sends from then on, too; infinite while it waits */
    double counted_s;   /* how much of that the ports' counters hold */
} TwinJobClock;

/* What one job adds to one port's counters in each second that it runs. */
typedef struct {
    double xmit_words, rcv_words, xmit_wait;
    uint32_t job;
    uint32_t next; /* of the same port, plus 1 */
    bool vital;    /* the job has no other way */
} TwinFlow;

/* The timers that a twin has one of. Each fault event and each link has its own besides. Those that
 * are due in the same second go off in this order: faults, these up to TIMER_JOBS, and links. */
typedef enum {
    TIMER_TRAIN,   /* links train after the faults of that second */
    TIMER_SWEEP,   /* the master's sweep ends */
    TIMER_REROUTE, /* it gives up on links that are lost */
    TIMER_LANES,   /* error ratios and rates of drops are worked out again */
    TIMER_JOBS,    /* jobs start, end, or find the fabric changed */
    TIMER_KINDS
} TimerKind;

typedef struct {
    uint32_t nodes;
    uint32_t ports;
    uint32_t modules;
    uint32_t events;
    uint32_t jobs;
    uint32_t flows;
    uint32_t tables;
    uint32_t table_lids; /* the highest LID as built, plus 1 */
} TwinSize;

/* Where each array starts in the block. */
typedef struct {
    size_t nodes, ports, ethernet, port_table, modules, events, heap, heap_places, jobs, flows,
        tables;
} TwinOffsets;

typedef struct {
    PortId port; /* of an adapter, or any one of a switch */
    uint8_t priority;
    bool stopped;
} TwinManager;

typedef enum { LOG_MASTER, LOG_TRAP, LOG_ROUTED, LOG_SUBNET_UP } LogKind;

typedef struct {
    int32_t at_s;
    uint16_t kind;  /* a LogKind */
    uint16_t about; /* the LID that sent a trap, or the Routing that ran */
} LogEntry;

enum { LOG_ENTRIES = 4096, KEPT_TAKEOVERS = 64 };

/* The masters' log. Both arrays are rings, whose counts only grow. */
typedef struct {
    LogEntry entries[LOG_ENTRIES];
    uint64_t count;
    int32_t takeovers_s[KEPT_TAKEOVERS]; /* kept apart, so that no storm of traps hides one */
    uint32_t takeover_count;
} TwinLog;

typedef struct {
    TwinManager managers[MOST_MANAGERS];
    unsigned manager_count;
    int master;         /* an index, or -1; the others learn of its death only at the next sweep */
    bool failing_over;  /* that sweep waits for a standby to give up on the master */
    bool at_once;       /* it is to do everything, with no delay */
    unsigned routed_as; /* the settings that the tables were computed with */
    uint32_t routings;  /* how often the tables have been decided */
    Routing configured;
    Routing active;
    bool roots_given; /* a root GUID file names the top tier */
    bool roots_wrong; /* it names no switch that is there */
    bool tables_programmed;
    bool tables_by_sets; /* a real subnet manager wrote them, and not the built-in one */
    bool own_partitions; /* the keys are the twin's, and not a recording's */
} TwinSubnet;

/* What devices demand of a request; 0 for nothing. */
typedef struct {
    uint64_t subnet;
    uint64_t vendor;
    bool per_port; /* each port's key is that one xor its GUID */
} TwinKeys;

/* The processes that manage a live twin; 0 for none. */
typedef struct {
    pid_t sm_daemon; /* runs the built-in manager, and waits for `sweep_wanted` */
    sem_t sweep_wanted;
    pid_t resident; /* a real subnet manager on the management port: see resident.h */
} TwinDaemons;

typedef struct {
    char version[32]; /* only a program of the same version may attach */
    size_t bytes;
    pthread_mutex_t lock;
    TwinSize size;
    TwinOffsets at;

    LinkProtocol protocol;
    bool ecmp; /* an Ethernet fabric hashes flows, and does not route adaptively */
    uint64_t seed;
    Moment start;
    int64_t now_s;
    float load;           /* the share of the time that the cluster is busy */
    Lag load_c;           /* how much that has warmed every module */
    int64_t settled_s;    /* when no temperature lags any more */
    bool flooded;         /* every link is kept full, as in a soak */
    QueueSettings queues; /* what its manager programs everywhere */
    TwinPtp ptp;
    PortId management_port; /* where the tools run */
    bool management_fixed;  /* the tools have started, and stay where they are */
    uint32_t wiring_epoch;  /* changes whenever discovery would see something else */
    bool retrained; /* so any port's errors may have changed, and not just an unsteady one's */
    uint32_t dropped_links; /* in a drop now */
    uint32_t event_count;
    uint32_t timers_set; /* see queue.h */
    uint32_t job_count;
    uint32_t module_count;
    bool planar; /* tools see each switch as four chips: see planes.h */
    bool active_copper;
    float busy_share; /* of the requests that a device answers with "busy" */
    TwinSubnet subnet;
    TwinLog log;
    TwinKeys keys;
    TwinDaemons daemons;
    Licence licence;
    Takeover takeover;
    unsigned withheld_documents; /* one bit for each Document */
    unsigned phantom_optics;     /* on the schedule, and nowhere else */
    NodeId node_of_lid[MAX_UNICAST_LID + 1];
} TwinState;

/* A zeroed block in a new memory file, whose descriptor goes to `fd`. The caller closes that, and
 * ends with state_unmap. NULL with errno set. */
TwinState *state_create(TwinSize size, int *fd);

/* Maps another process's block, until state_unmap. NULL with errno set. */
TwinState *state_attach(const char *path);
void state_unmap(TwinState *state);

/* A robust lock: a tool that is killed while holding it does not block the others. */
void state_lock(TwinState *state);
void state_unlock(TwinState *state);

static inline void *state_part(const TwinState *state, size_t offset)
{
    return (char *)state + offset;
}

static inline TwinNode *state_node(const TwinState *state, NodeId node)
{
    return (TwinNode *)state_part(state, state->at.nodes) + node;
}

static inline TwinPort *state_port(const TwinState *state, PortId port)
{
    return (TwinPort *)state_part(state, state->at.ports) + port;
}

static inline bool state_is_ethernet(const TwinState *state)
{
    return state->protocol == PROTOCOL_ETHERNET;
}

static inline TwinEthernet *state_ethernet(const TwinState *state, PortId port)
{
    return (TwinEthernet *)state_part(state, state->at.ethernet) + port;
}

static inline PortId *state_port_table(const TwinState *state, NodeId node)
{
    return (PortId *)state_part(state, state->at.port_table) + state_node(state, node)->port_table;
}

static inline TwinEvent *state_event(const TwinState *state, uint32_t event)
{
    return (TwinEvent *)state_part(state, state->at.events) + event;
}

static inline TwinJobClock *state_job(const TwinState *state, uint32_t job)
{
    return (TwinJobClock *)state_part(state, state->at.jobs) + job;
}

/* Takes a port's `first_flow` or a flow's `next`. NULL for 0. */
static inline TwinFlow *state_flow(const TwinState *state, uint32_t link)
{
    return link ? (TwinFlow *)state_part(state, state->at.flows) + (link - 1) : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name that it declares. */
#define FOR_EACH_FLOW(flow, state, port)                                                           \
    for (const TwinFlow *flow = state_flow(state, (port)->first_flow); flow;                       \
         flow = state_flow(state, flow->next))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A switch's linear forwarding table: a port number for each LID. */
static inline uint8_t *state_table(const TwinState *state, NodeId node)
{
    return (uint8_t *)state_part(state, state->at.tables) +
           (size_t)state_node(state, node)->table * TABLE_SIZE;
}

/* The port by which a switch sends this LID on, or NO_ROUTE. */
static inline unsigned state_route(const TwinState *state, NodeId node, unsigned lid)
{
    const TwinSwitch *self = &state_node(state, node)->as_switch;
    return lid < self->table_filled ? state_table(state, node)[lid] : NO_ROUTE;
}

static inline TwinNode *state_owner(const TwinState *state, PortId port)
{
    return state_node(state, state_port(state, port)->node);
}

/* NULL for an empty cage or an internal port. */
static inline TwinModule *state_module(const TwinState *state, const TwinPort *port)
{
    TwinModule *modules = state_part(state, state->at.modules);
    return port->module == NO_ID ? NULL : modules + port->module;
}

/* NO_ID if the node has no such port. */
static inline PortId state_find_port(const TwinState *state, NodeId node, unsigned number)
{
    bool exists = number >= 1 && number <= state_node(state, node)->port_count;
    return exists ? state_port_table(state, node)[number - 1] : NO_ID;
}

/* The node must have a port with this number. */
static inline TwinPort *state_port_at(const TwinState *state, NodeId node, unsigned number)
{
    return state_port(state, state_find_port(state, node, number));
}
