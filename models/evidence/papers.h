/* What the borrower hands over: the design, the collateral schedule and the site's declarations. */
#pragma once

#include "models/evidence/grading.h"
#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"
#include "models/nccl/platform.h"

/* A declaration that may simply not have been made. */
typedef enum { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES } Answer;

/* Traces store these numbers: append, never renumber. */
typedef enum {
    ASSET_UNKNOWN,
    ASSET_SWITCH,
    ASSET_ADAPTER,
    ASSET_OPTIC,
    ASSET_SERVER,
    ASSET_KINDS
} AssetKind;

/* An item of the collateral schedule, or a lot of items that are not serialised. Strings are
 * interned, and may be NULL: the serial only in a lot, which has no device. */
typedef struct {
    AssetKind kind;
    const char *serial;
    const char *part;
    const char *device; /* the name of the switch or adapter that it is, or sits in */
    unsigned port;      /* the first port that an optic serves; 0 if not stated */
    unsigned quantity;  /* of a lot; otherwise 0 */
    double unit_cost;   /* in the schedule's currency; 0 if not stated */
    const char *location;
} Asset;

static inline unsigned asset_count(const Asset *asset)
{
    return asset->serial ? 1 : asset->quantity;
}

/* What stands for the serial of a lot's item, counted from 1. `row` is the lot's index. Interned.
 */
const char *asset_lot_item(const Asset *lot, unsigned row, unsigned number);

typedef struct {
    unsigned items;
    unsigned not_serialised;
    unsigned servers;
} ScheduleCount;

ScheduleCount schedule_count(const GArray *schedule);

/* Whether it has no lots, costs or locations. */
bool schedule_is_plain(const GArray *schedule);

/* The fabric manager's licence. Like Takeover it holds no pointer, so the twin's state can. */
typedef struct {
    bool declared;
    char product[64];
    char holder[96];
    Answer assignable;
    Moment expires; /* the last day on which it holds; LICENCE_PERPETUAL, or MOMENT_UNKNOWN */
    uint32_t nodes; /* the hosts that it covers; LICENCE_UNLIMITED, or 0 if not stated */
    Answer support_assignable; /* the vendor's support contract, which goes with it */
} Licence;

#define LICENCE_PERPETUAL INT64_MAX
#define LICENCE_UNLIMITED UINT32_MAX

typedef enum {
    DOCUMENT_TOPOLOGY,
    DOCUMENT_CONFIGURATION,
    DOCUMENT_FIRMWARE,
    DOCUMENT_RUNBOOKS,
    DOCUMENT_COUNT
} Document;

/* What a new operator would be given after a default. */
typedef struct {
    bool declared;
    Moment updated[DOCUMENT_COUNT]; /* MOMENT_UNKNOWN for a document that is not in it */
    Answer escrowed; /* with a third party, so that the borrower need not cooperate */
} Takeover;

enum { MAX_BANDWIDTH_CLAIMS = 16 };

typedef struct {
    unsigned gpus;
    double busbw_GBps; /* all-reduce, with large messages */
} BandwidthClaim;

/* What the borrower says that the fabric is. */
typedef struct {
    BandwidthClaim bandwidth[MAX_BANDWIDTH_CLAIMS];
    unsigned bandwidth_count;
    unsigned tiers;          /* 0 if not claimed, like the next two */
    double oversubscription; /* 1 for 1:1 */
    double bisection_Tbps;   /* each way */
    Answer rail_optimized;
    Answer sharp;
    const char *routing; /* "adaptive", or an engine as opensm.conf names it; NULL if not claimed */
    const char *master;  /* the device or host whose subnet manager is meant to lead, or NULL */
} Claims;

/* The inspector's judgement. A pattern is a device's or an item's name, in which * and ? are
 * wildcards and case does not count. */
typedef struct {
    const char *devices; /* a pattern */
    const char *reason;
    bool proposed; /* it was handed over with the evidence, and the inspector has not taken it up */
} Exclusion;

typedef struct {
    const char *rule;
    const char *subject; /* a pattern; NULL for every item of the rule */
    const char *reason;
    const char *author;
    Moment expires; /* the last day on which it holds */
    bool proposed;
} Waiver;

typedef struct {
    const char *title;
    const char *detail; /* may be NULL */
    const char *author;
    Layer layer;
    Severity severity;
    unsigned points;
} ManualFinding;

/* What must be done before money is lent. */
typedef struct {
    GArray *rules;          /* of interned rule ids, whose findings must be closed; or NULL */
    double bandwidth_share; /* of design, that a measured all-reduce must reach; 0 for none */
} Closing;

/* A time in which the borrower may change the configuration. */
typedef struct {
    Moment from;
    Moment to;           /* its last second */
    const char *devices; /* a pattern; NULL for every device, and the subnet's own settings */
    const char *reason;  /* may be NULL */
} ChangeWindow;

/* A new serial that the borrower has told the lender of. Serials are in upper case. */
typedef struct {
    const char *serial;
    const char *replaces; /* may be NULL */
    Moment reported;
} SerialReport;

/* The borrower's account of the changes that were seen on one day outside any window. */
typedef struct {
    Moment seen;
    Moment given;
    const char *reason;
} DriftExplanation;

/* An earlier version of a document of the takeover package. */
typedef struct {
    Document document;
    Moment date;
} Refresh;

/* What has passed between borrower and lender since closing. Each array may be NULL. */
typedef struct {
    Moment from;            /* the day on which the covenants begin, or MOMENT_UNKNOWN */
    GArray *change_windows; /* of ChangeWindow */
    GArray *serial_reports; /* of SerialReport */
    GArray *explanations;   /* of DriftExplanation */
    GArray *refreshes;      /* of Refresh */
    GArray *holidays;       /* of Moment: weekdays that are no business days */
} LoanRecord;

/* The site file. Strings are interned, and NULL when not given; so are the arrays. */
typedef struct {
    const char *name;
    const char *platform;
    GArray *hosts; /* of HostDeclaration */
    Claims claims;
    Licence licence;
    Takeover takeover;
    Closing closing;
    LoanRecord loan;
    GArray *exclusions;      /* of Exclusion */
    GArray *waivers;         /* of Waiver */
    GArray *manual_findings; /* of ManualFinding */
} Site;

/* A device of the design and the one in the fabric that it is: a name or a 0x GUID each. */
typedef struct {
    const char *planned; /* both are interned */
    const char *actual;
} Pin;

typedef struct {
    Snapshot *design;     /* NULL when there is none, like the arrays */
    bool design_as_built; /* it is a recording and no plan, so it may have faults of its own */
    GArray *pins;         /* of Pin */
    GArray *schedule;     /* of Asset */
    Site site;
    Platform platform; /* from --platform; its name is NULL without */
} Papers;

/* NULL-terminated, in the order of their enums. */
extern const char *const ASSET_NAMES[];
extern const char *const DOCUMENT_NAMES[];

/* A copy that holds references to the original's arrays. site_clear drops them. */
Site site_copy(const Site *site);
void site_clear(Site *site);

/* Marks the exclusions, waivers and host roles of `site`, but for those that it shares with
 * `others`. */
void site_mark_proposed(Site *site, const Site *others, bool proposed);
void site_drop_judgement(Site *site); /* leaves only what the borrower declares */

/* Drops all that the papers hold, and leaves them empty. */
void papers_clear(Papers *papers);

/* The length of an array that may be NULL. */
static inline unsigned length_of(const GArray *array)
{
    return array ? array->len : 0;
}

/* The platform that the command line or the site file names, or NULL. */
const Platform *papers_platform(const Papers *papers);
