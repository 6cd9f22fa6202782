#include "inspector/score/unverified.h"

#include "inspector/findings/check.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/wire.h"

/* `listed` is the same labels as a set. */
typedef struct {
    GPtrArray *labels;
    GHashTable *listed;
} LabelList;

static LabelList list_open(GPtrArray *labels)
{
    LabelList list = {labels, g_hash_table_new(NULL, NULL)};
    for (unsigned i = 0; i < labels->len; i++)
        g_hash_table_add(list.listed, labels->pdata[i]);
    return list;
}

static void list_add(const LabelList *list, const char *label)
{
    if (g_hash_table_add(list->listed, (gpointer)label))
        g_ptr_array_add(list->labels, (gpointer)label);
}

static void list_close(const LabelList *list)
{
    g_hash_table_unref(list->listed);
    g_ptr_array_sort(list->labels, words_compare_indirect);
}

static void list_planned(const Survey *survey, Unverified *unverified, unsigned *ends)
{
    const Match *match = survey->comparison->match;
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (match->forward[node] == NO_ID && match->from->nodes[node].kind != NODE_AGGREGATION)
            g_ptr_array_add(unverified->devices, (gpointer)topology_node_label(match->from, node));
    for (PortId planned = 0; planned < match->from->port_count; planned++) {
        PortId port = match_port(match, planned);
        if (!topology_is_cabled(match->from, planned) ||
            (port != NO_ID && survey->topology->ports[port].peer != NO_ID))
            continue;
        g_ptr_array_add(unverified->ports, (gpointer)topology_port_label(match->from, planned));
        (*ends)++;
    }
}

/* Until a subnet manager has brought a link up, no request by LID crosses it. */
static void list_idle(const Survey *survey, const LabelList *devices)
{
    const Topology *topology = survey->topology;
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_owner(topology, port)->kind == NODE_ADAPTER &&
            snapshot_number(survey->snapshot, FIELD_LOGICAL_STATE, port) == PORT_STATE_INIT)
            list_add(devices, topology_node_label(topology, topology->ports[port].node));
}

/* These findings say of a device that its record is not whole. */
static void list_reported(const GPtrArray *findings, const LabelList *devices,
                          const LabelList *ports)
{
    FOR_EACH_POINTER (const Finding, finding, findings) {
        if (!finding_has_trait(finding, TRAIT_HIDES_READINGS))
            continue;
        FOR_EACH (const Item, item, finding->items) {
            const Place *place = item->places;
            list_add(place->port ? ports : devices, place->label);
        }
    }
}

Unverified unverified_list(const Survey *survey, const GPtrArray *findings)
{
    Unverified unverified = {g_ptr_array_new(), g_ptr_array_new(), 0};
    unsigned ends = 0;
    if (survey->comparison)
        list_planned(survey, &unverified, &ends);
    unverified.links = (ends + 1) / 2;
    const LabelList devices = list_open(unverified.devices);
    const LabelList ports = list_open(unverified.ports);
    list_idle(survey, &devices);
    list_reported(findings, &devices, &ports);
    list_close(&devices);
    list_close(&ports);
    return unverified;
}

void unverified_clear(Unverified *unverified)
{
    g_ptr_array_unref(unverified->devices);
    g_ptr_array_unref(unverified->ports);
}

const char *unverified_words(const Unverified *unverified)
{
    const char *links = unverified->links ? words_count(unverified->links, "link") : NULL;
    const char *devices =
        unverified->devices->len ? words_count(unverified->devices->len, "device") : NULL;
    if (!links && !devices)
        return NULL;
    return words_intern("Unverified: the health and settings of %s%s%s that could not be seen or "
                        "read in full. Repairs may bring more faults to light.",
                        links ? links : "", links && devices ? " and " : "",
                        devices ? devices : "");
}
