/* What one check made of the evidence. It is a finding in the report if it has any item. */
#pragma once

#include "inspector/findings/rule.h"
#include "models/evidence/snapshot.h"
#include "models/fabric/layout/layout.h"

/* A device, or one port of it, as a technician would look for it. Strings are interned. */
typedef struct {
    const char *device;
    uint64_t guid;     /* 0 when unknown */
    unsigned port;     /* 0 for the device as a whole */
    const char *label; /* device and port in one */
    bool on_switch;
    unsigned unit;        /* 0 when it has none */
    const char *host;     /* of an adapter; otherwise NULL */
    unsigned cage;        /* of a port */
    const Layout *layout; /* the fabric's or the design's, and the port there, or NO_ID */
    PortId id;
    NodeId node; /* there too, if there is a layout */
} Place;

Place place_of_node(const Layout *layout, NodeId node);
Place place_of_port(const Layout *layout, PortId port);

enum { MOST_PLACES = 4 };

typedef struct {
    const char *subject; /* with the rule, its stable key */
    const char *detail;
    const char *suspect; /* the part to look at first, and why; NULL if nothing points to one */
    Place places[MOST_PLACES]; /* of a link, the end to suspect comes first */
    unsigned place_count;
    bool inferred;  /* from the pattern of its peers, and not from a design */
    bool of_a_run;  /* it tells how a test run went, and not how the fabric stands */
    bool in_design; /* so inferred, and the design has the same fault; places are the design's */
    double value;   /* the reading and the limit that it crossed; NaN where there are none */
    double limit;
    Cell due; /* what a setting should be: firmware, FEC, an SL-to-VL map or partition keys */
    unsigned rule_case; /* the case of its rule that applies there, from 1; or 0 */
} Item;

/* Something that a check could not judge, with no finding to explain why. */
typedef struct {
    const char *name; /* of what is only on paper; then the next three mean nothing */
    const Layout *layout;
    NodeId node;
    PortId port; /* NO_ID for the device as a whole */
    const char *reason;
} Gap;

typedef enum {
    COVERAGE_FULL,
    COVERAGE_PARTIAL, /* it found what it could, but lacks evidence that it needs */
    COVERAGE_NONE
} Coverage;

typedef struct {
    const Rule *rule;
    Coverage coverage;
    const char *needs; /* what to collect; NULL if it is only a matter of the gaps */
    size_t population; /* how many things the items are a share of */
    GArray *gaps;      /* of Gap */
    const char *title; /* of a manual finding; otherwise NULL */
    GArray *items;     /* of Item */
    GArray *folded;    /* of Item: those that are reported as symptoms of other findings */
    GPtrArray *notes;  /* interned sentences */
    unsigned points;
    unsigned explained_points; /* what the items that it explains would have cost */
    unsigned number;           /* the 2 of F-02; 0 without items */
    GHashTable *margins;       /* NULL unless margins.h is recording the check */
} Finding;

/* An empty finding that borrows the rule. Free it with finding_free. */
Finding *finding_new(const Rule *rule);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

/* Each adds an item and returns it for filling in; the pointer holds until the next is added. */
Item *finding_add(Finding *finding, const char *subject);
Item *finding_add_node(Finding *finding, const Layout *layout, NodeId node);
Item *finding_add_port(Finding *finding, const Layout *layout, PortId port);

/* The subject names both ends in a fixed order; `port` is the first place. */
Item *finding_add_link(Finding *finding, const Layout *layout, PortId port);

static inline Item *item_due(Item *item, Cell due)
{
    item->due = due;
    return item;
}

/* These two do nothing once the item has MOST_PLACES. */
void item_add_node(Item *item, const Layout *layout, NodeId node);
void item_add_place(Item *item, const Layout *layout, PortId port);

/* These two format an interned text: the item's detail, and a note that is added only once. */
void item_describe(Item *item, const char *format, ...) G_GNUC_PRINTF(2, 3);
void finding_note(Finding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Says that the check could not be made, or not in full, and what it would take. */
void finding_needs(Finding *finding, Coverage coverage, const char *needs);

/* Says that the check could not be made, unless the evidence is `present`. Returns `present`. */
static inline bool finding_require(Finding *finding, bool present, const char *needs)
{
    if (!present)
        finding_needs(finding, COVERAGE_NONE, needs);
    return present;
}

/* Whether there is a gap for everything that the check should have looked at. */
static inline bool finding_read_nothing(const Finding *finding)
{
    return finding->gaps->len == finding->population;
}

/* Each records one thing that could not be judged. The strings must be static or interned. */
void finding_gap(Finding *finding, const Layout *layout, PortId port, const char *reason);
void finding_node_gap(Finding *finding, const Layout *layout, NodeId node, const char *reason);
void finding_named_gap(Finding *finding, const char *name, const char *reason);

static inline const Gap *finding_gap_at(const Finding *finding, unsigned index)
{
    return &g_array_index(finding->gaps, Gap, index);
}

/* Interned. */
const char *gap_label(const Gap *gap);

static inline const Item *finding_item(const Finding *finding, unsigned index)
{
    return &g_array_index(finding->items, Item, index);
}

/* "F-02". Interned. */
const char *finding_label(const Finding *finding);

/* The items that the bands of a case count: case 0 has all those whose case has no bands. */
size_t finding_count_in(const Finding *finding, unsigned rule_case);

/* What its items cost by the bands, and the most that they could with so many more. */
unsigned finding_deduction(const Finding *finding, size_t more);

/* The worst among its items, or the rule's if it has none. What fails the fabric is high. */
Severity finding_severity(const Finding *finding);

/* Whether an item fails the fabric. */
bool finding_is_fatal(const Finding *finding);

/* What its items cost by the rule's bands. What they explain takes the place of one of them where
 * that costs more, so finding a cause never raises a score. */
unsigned finding_cost(const Finding *finding);

/* Whether every item is inferred. */
bool finding_is_inferred(const Finding *finding);
