/* What the files that turn each rule's items into steps share. */
#pragma once

#include "inspector/plan/mend.h"
#include "inspector/plan/steps.h"

/* What one step changes in the evidence. */
typedef struct Remedy {
    unsigned rank;     /* its place among all steps */
    GArray *edits;     /* of Edit */
    GArray *newcomers; /* shared by all steps */
    /* A design that has the same fault is mended too. Otherwise NULL. */
    GArray *design_edits, *design_newcomers;
    bool starts_manager;
    bool resets_routing; /* the configured engine runs afterwards */
    const char *strikes; /* a serial to take off the schedule; or NULL */
    void (*amend)(const Step *step, Evidence *evidence); /* for other papers; or NULL */
} Remedy;

/* The state of working out the steps for one snapshot. */
typedef struct Works {
    const Inspection *inspection;
    const Survey *survey;
    const Costs *costs;
    GPtrArray *steps;
    GHashTable *closed; /* the Items that have a step */
    GArray *newcomers;
    NodeId *newcomer_for; /* by node of the design; 0 until it has one */
    bool *faulty_ports;   /* some item is about the readings of its link, or of its device */
    bool *faulty_nodes;
    GHashTable *scheduled; /* a device's name and port to the Asset that the schedule has there */
    GHashTable *promised;  /* a set: the ports that a step will put a cable in */
    GHashTable *ailments;  /* see remedy_links.c; NULL until it is needed */
    GHashTable *models;    /* the healthy node or port that was found for each sort of one */
    GHashTable *items_at;  /* a Finding to what works_items_at looks up */
    bool untangled_planned, untangled_inferred; /* each is done at once for all items */
    struct Works *pattern; /* for the design, if items were inferred in it; otherwise itself */
} Works;

Works *works_new(const Inspection *inspection, const Costs *costs, GPtrArray *steps);
void works_free(Works *works);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Works, works_free)

bool finding_is(const Finding *finding, const char *rule);

/* The finding's Items that have a place at the node, in their order. NULL if none has. */
const GPtrArray *works_items_at(const Works *works, const Finding *finding, NodeId node);

/* Adds a step that does the act `times` over and closes the item, at the item's first place. */
Step *works_step(Works *works, Closure closure, const char *act, unsigned times);
void works_close(Works *works, Step *step, Closure closure);
void step_describe(Step *step, const char *verify, const char *action, ...) G_GNUC_PRINTF(3, 4);
void step_free(Step *step);
void step_set_number(Step *step, Field field, size_t row, uint64_t number);
void step_set_text(Step *step, Field field, size_t row, const char *text);

/* Sends the technician to a port of the fabric. */
void works_locate(const Works *works, Step *step, PortId port);

/* Healthy models, in remedy_models.c. */
void works_find_faults(Works *works);
const Node *works_node(const Works *works, NodeId node); /* takes newcomers */
NodeId works_healthy_node(const Works *works, const Node *like);
PortId works_healthy_link(const Works *works, End near, End far); /* the end that is like `near` */
void works_renew_link(const Works *works, Step *step, PortId port, unsigned groups);

/* Cables, in remedy_ends.c. */
End works_end(const Works *works, PortId port);
PortId works_port(const Works *works, End end); /* NO_ID if the snapshot lacks it */
End works_planned_end(Works *works, PortId planned);
NodeId works_planned_node(Works *works, NodeId planned);
NodeId works_add_newcomer(Works *works, Newcomer newcomer);
const char *works_label(const Works *works, End end);
Edit works_new_cable(const Works *works, End near, End far);

/* Gives a switch that comes back the aggregation node that its peers have. */
void works_equip_switch(Works *works, GArray *edits, NodeId node);

typedef struct {
    End wanted;      /* the far end that a port should have instead; its number is 0 for none */
    Closure closure; /* the item whose first place the port is */
    bool reached, cable_used;
} Berth;

/* Makes the steps that move the finding's cables. `berths` is by port, and is used up. */
void works_untangle(Works *works, const Finding *finding, Berth *berths);

/* Turns a step that was made for `works->pattern` into one for the fabric as well. */
void works_carry_over(Works *works, Step *step);

/* Each makes the step for an item that has none yet, or does nothing if it knows of no repair. A
 * step may close other items too. */
typedef void Remedial(Works *works, Closure closure);
Remedial remedy_dark, remedy_miswired, remedy_missing_switch, remedy_extra_cable;
Remedial remedy_inferred_dark, remedy_inferred_miswired, remedy_inferred_switch;
Remedial remedy_uneven_uplinks, remedy_not_active, remedy_no_lid;
Remedial remedy_overheating, remedy_fan, remedy_power_supply, remedy_firmware;
Remedial remedy_no_manager, remedy_no_standby, remedy_priorities;
Remedial remedy_fallback, remedy_routing_claim, remedy_partitions, remedy_sl_to_vl;
Remedial remedy_link, remedy_fec, remedy_mtu;
Remedial remedy_terms, remedy_document, remedy_missing_asset, remedy_unscheduled_optics;
