/* What the files that turn each rule's items into steps share. */
#pragma once

#include "inspector/findings/tools.h"
#include "inspector/repair/costs.h"
#include "inspector/repair/edits.h"
#include "inspector/repair/steps/step.h"
#include "inspector/score/inspection.h"

/* What one step changes in the evidence. */
typedef struct StepEffect {
    unsigned rank;         /* its place among all steps */
    GArray *edits;         /* of Edit */
    GArray *added_devices; /* shared by all steps */
    /* A design that has the same fault is repaired too. Otherwise NULL. */
    GArray *design_edits, *design_added_devices;
    bool starts_manager;
    bool resets_routing; /* the configured engine runs afterwards */
    const char *strikes; /* a serial to take off the schedule; or NULL */
    void (*amend)(const Step *step, Evidence *evidence); /* for other papers; or NULL */
} StepEffect;

/* The state of working out the steps for one snapshot. */
typedef struct StepBuilder {
    const Inspection *inspection;
    const Survey *survey;
    const Costs *costs;
    GPtrArray *steps;
    GHashTable *closed; /* the Items that have a step */
    GArray *added_devices;
    NodeId *added_for;  /* by node of the design; 0 until it has one */
    bool *faulty_ports; /* some item is about the readings of its link, or of its device */
    bool *faulty_nodes;
    GHashTable *scheduled;  /* a device's name and port to the Asset that the schedule has there */
    GHashTable *promised;   /* a set: the ports that a step will put a cable in */
    GHashTable *link_items; /* see links.c; NULL until it is needed */
    GHashTable *steps_by_work; /* see acts.c; NULL until it is needed */
    GHashTable *models;        /* the healthy node or port that was found for each sort of one */
    GHashTable *items_at;      /* a Finding to what builder_items_at looks up */
    unsigned usual_dscp;       /* plus 1; 0 until it is needed */
    bool resolved_planned, resolved_inferred; /* each is done at once for all items */
    /* The builder for the design, if items were inferred in it; otherwise this one. */
    struct StepBuilder *pattern;
} StepBuilder;

/* Borrows its arguments, and appends to `steps`. Free it with builder_free. */
StepBuilder *builder_new(const Inspection *inspection, const Costs *costs, GPtrArray *steps);
void builder_free(StepBuilder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StepBuilder, builder_free)

/* The finding's Items that have a place at the node, in their order. NULL if none has. The builder
 * owns the array. */
const GPtrArray *builder_items_at(const StepBuilder *builder, const Finding *finding, NodeId node);

/* Adds a step that does the act `times` over and closes the item, at the item's first place. The
 * array of steps owns it. */
Step *builder_step(StepBuilder *builder, FindingItem reported, const char *act, unsigned times);

void builder_close(StepBuilder *builder, Step *step, FindingItem reported);
void step_describe(Step *step, const char *verify, const char *action, ...) G_GNUC_PRINTF(3, 4);
void step_free(Step *step);
void step_add_task(Step *step, const char *at, const char *to);
void step_add_edit(Step *step, Edit edit);
void step_set_number(Step *step, Field field, size_t row, uint64_t number);
void step_set_text(Step *step, Field field, size_t row, const char *text);

/* Sends the technician to a port of the fabric. */
void builder_locate(const StepBuilder *builder, Step *step, PortId port);

/* A node of the snapshot, or an added device. Borrowed, until the next device is added. */
const Node *builder_node(const StepBuilder *builder, NodeId node);

/* In healthy_peers.c: the healthy device or link that is most like this one, or NO_ID. Of a link,
 * it is the end that is like `near`. */
NodeId builder_healthy_node(const StepBuilder *builder, const Node *like);
PortId builder_healthy_link(const StepBuilder *builder, End near, End far);

/* Gives both ends of the link these groups of such a link's readings. */
void builder_renew_link(const StepBuilder *builder, Step *step, PortId port, unsigned groups);

/* The ends of cables. A planned device that the fabric lacks is added. Labels are interned. */
End builder_end(const StepBuilder *builder, PortId port);
PortId builder_port(const StepBuilder *builder, End end); /* NO_ID if the snapshot lacks it */
End builder_planned_end(StepBuilder *builder, PortId planned);
NodeId builder_planned_node(StepBuilder *builder, NodeId planned);
NodeId builder_add_device(StepBuilder *builder, AddedDevice added);
const char *builder_label(const StepBuilder *builder, End end);
Edit builder_new_cable(const StepBuilder *builder, End near, End far);

/* Gives a switch that comes back the aggregation node that its peers have. */
void builder_equip_switch(StepBuilder *builder, GArray *edits, NodeId node);

typedef struct {
    End wanted; /* the far end that a port should have instead; its number is 0 for none */
    FindingItem reported; /* the item whose first place the port is */
    bool reached, cable_used;
} WantedEnd;

/* Makes the steps that move the finding's cables. `wanted_ends` is by port, and is used up. */
void builder_resolve_cycles(StepBuilder *builder, const Finding *finding, WantedEnd *wanted_ends);

/* Turns a step that was made for `builder->pattern` into one for the fabric as well. */
void builder_apply_to_fabric(StepBuilder *builder, Step *step);

/* Each makes the step for an item that has none yet, or does nothing if it knows of no repair. A
 * step may close other items too. */
typedef void StepMaker(StepBuilder *builder, FindingItem reported);
StepMaker repair_dark, repair_miswired, repair_missing_switch, repair_extra_cable;
StepMaker repair_inferred_dark, repair_inferred_miswired, repair_inferred_switch;
StepMaker repair_uneven_uplinks, repair_not_active, repair_no_lid;
StepMaker repair_overheating, repair_fan, repair_power_supply, repair_firmware;
StepMaker repair_no_manager, repair_no_standby, repair_priorities;
StepMaker repair_fallback, repair_routing_claim, repair_partitions, repair_sl_to_vl;
StepMaker repair_link, repair_fec, repair_mtu, repair_by_act;
StepMaker repair_terms, repair_document, repair_missing_asset, repair_unscheduled_optics;
StepMaker repair_pfc, repair_class, repair_headroom, repair_ecn, repair_watchdog, repair_storm;
StepMaker repair_gid, repair_session, repair_frame, repair_unequal_fec, repair_seeds;
StepMaker repair_ethernet_routing;
