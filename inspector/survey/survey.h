/* The evidence, with what every check would otherwise work out for itself. */
#pragma once

#include "inspector/survey/comparison.h"
#include "inspector/survey/racks.h"
#include "models/evidence/bisection.h"
#include "models/evidence/evidence.h"
#include "models/evidence/oversubscription.h"

typedef struct Rules Rules; /* findings/rule.h */

typedef struct Survey {
    const Evidence *evidence; /* borrowed, like the rules */
    const Rules *rules;
    const Snapshot *snapshot; /* the latest */
    const Topology *topology;
    Census census;
    GArray *cables;         /* of PortId: one end of each cable */
    GArray *links;          /* of PortId: those for which survey_stands_for_link holds */
    bool whole;             /* every switch was read, so what is not there is absent */
    Layout *layout;         /* of the fabric as seen */
    Comparison *comparison; /* NULL without a design that fits */
    const char *misfit;     /* why a design that was given is not used */
    /* A design is often exported from the fabric as it stands, and comparing the two would hide the
     * faults that they share. So checks look for breaks in its pattern too. NULL without one. */
    struct Survey *design;
    const struct Survey *fabric; /* in the survey of a design, the fabric's; otherwise NULL */
    Oversubscription oversubscription;
    unsigned usual_mtu_bytes; /* of three quarters of the ports; 0 if they do not agree */
    Bisection bisection;      /* NaN unless the fabric is whole */
    GPtrArray *pin_problems;  /* interned sentences on rows of the mapping that could not be used */
    /* Interned, or NULL: why a job cannot have all of some rack as one domain, and why it cannot
     * even start. */
    const char *cut_domain, *rack_refusal;
} Survey;

/* The evidence must hold a snapshot. Free the result with survey_free. */
Survey *survey_new(const Evidence *evidence, const Rules *rules);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Whether NVLink joins the hosts of a rack, by the platform that is given or else by nvidia-smi. */
bool evidence_has_racks(const Evidence *evidence);

/* For racks_clear. It points into the evidence's probes, so add none while it is held. */
Racks survey_racks(const Survey *survey);

/* Whether the design says anything about this port of the fabric. Where it does not, checks fall
 * back on the fabric's own pattern and mark what they find as inferred. */
bool survey_is_planned(const Survey *survey, PortId port);

/* The same, for any port of a node. */
bool survey_node_is_planned(const Survey *survey, NodeId node);

/* The design's port for this one, if the design has a cable there; otherwise NO_ID. */
PortId survey_planned_port(const Survey *survey, PortId port);

/* Whether the design accounts for nine in ten of the fabric's cables between switches. */
bool survey_trunks_are_planned(const Survey *survey);

/* True at one end of each link that may be up. A port whose far end is not known, as in a file of
 * readings alone, stands for its link by itself. */
bool survey_stands_for_link(const Survey *survey, PortId port);

/* True at both ends of such a link. */
bool survey_port_is_in_use(const Survey *survey, PortId port);

/* What the design has at the far end of a link that is up, if nothing answered there. Or NULL. */
const Node *survey_silent_neighbour(const Survey *survey, PortId port);

/* The other port that this one's module serves, on its own device or, in a DGX, on another adapter
 * of its host. NO_ID if there is none with a cable. */
PortId survey_module_mate(const Survey *survey, PortId port);

/* Whether a lane reads as dark though its link is up on every lane. */
bool survey_disbelieves_light(const Survey *survey, Field field, PortId port, unsigned lane);

/* Adds to `notes` what the survey left aside or had to assume. */
void survey_remark(const Survey *survey, GPtrArray *notes);

/* A serial in upper case, as the schedule's reader spells it. Interned; NULL for NULL. */
const char *serial_in_upper_case(const char *serial);

/* The same, of the serial that was read there; NULL if none was. */
const char *survey_serial(const Survey *survey, Field field, size_t row);

/* A new set of the serials of all devices and modules, each as serial_in_upper_case gives it. */
GHashTable *survey_serials(const Survey *survey);
