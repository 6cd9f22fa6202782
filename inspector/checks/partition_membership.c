#include "inspector/checks/all.h"
#include "models/base/tally.h"
#include "models/evidence/subnet.h"
#include "models/fabric/wire.h"

#include <string.h>

/* One line of FIELD_PARTITIONS. */
typedef struct {
    uint16_t for_adapters; /* the table entry that every adapter gets, or 0 */
    uint16_t for_managers;
    GHashTable *by_guid;
} Partition;

static void partition_clear(gpointer partition)
{
    g_hash_table_unref(((Partition *)partition)->by_guid);
}

static Partition parse_partition(const char *line)
{
    g_auto(GStrv) members = g_strsplit(line, " ", -1);
    uint16_t number = g_ascii_strtoull(line, NULL, 16);
    /* Everybody is in the default partition, if only as a limited member. */
    Partition partition = {.for_adapters = number == PKEY_NUMBER ? number : 0,
                           .by_guid = g_hash_table_new(NULL, NULL)};
    for (char **member = members; *member && member[1]; member++) {
        uint16_t entry = number | (g_str_has_suffix(member[1], "=full") ? PKEY_FULL : 0);
        if (g_str_has_prefix(member[1], "ALL=") || g_str_has_prefix(member[1], "ALL_CAS="))
            partition.for_adapters = entry;
        else if (g_str_has_prefix(member[1], "SELF="))
            partition.for_managers = entry;
        else if (!g_str_has_prefix(member[1], "ALL"))
            g_hash_table_insert(partition.by_guid,
                                GSIZE_TO_POINTER(g_ascii_strtoull(member[1], NULL, 16)),
                                GUINT_TO_POINTER(entry));
    }
    return partition;
}

static GArray *parse_partitions(const char *text)
{
    GArray *partitions = g_array_new(FALSE, FALSE, sizeof(Partition));
    g_array_set_clear_func(partitions, partition_clear);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        Partition partition = parse_partition(*line);
        g_array_append_val(partitions, partition);
    }
    if (!g_str_has_prefix(text, "7fff") && !strstr(text, "\n7fff")) {
        Partition implied = parse_partition("7fff SELF=full");
        g_array_append_val(partitions, implied);
    }
    return partitions;
}

static const char *configured_keys(const Survey *survey, const GArray *partitions, PortId port)
{
    const Port *end = &survey->topology->ports[port];
    g_autofree uint16_t *keys = g_new(uint16_t, partitions->len);
    for (unsigned i = 0; i < partitions->len; i++) {
        const Partition *partition = &g_array_index(partitions, Partition, i);
        uint16_t own =
            GPOINTER_TO_UINT(g_hash_table_lookup(partition->by_guid, GSIZE_TO_POINTER(end->guid)));
        bool manages =
            partition->for_managers && snapshot_known(survey->snapshot, FIELD_SM_STATE, end->node);
        keys[i] = manages ? partition->for_managers : own ? own : partition->for_adapters;
    }
    return pkeys_text(keys, partitions->len);
}

/* Tenants differ from host to host, but a host's rails belong together. NULL if they disagree. */
static const char *keys_of_host(const Survey *survey, NodeId adapter)
{
    const Layout *layout = survey->layout;
    uint32_t host = layout->positions[adapter].host;
    g_autoptr(Tally) tally = tally_new();
    for (unsigned rail = 0; host != NO_ID && layout->hosts[host].compute && rail < layout->rails;
         rail++) {
        PortId port = layout_adapter_port(layout, layout->hosts[host].adapters[rail]);
        if (port != NO_ID)
            tally_add(tally, GPOINTER_TO_SIZE(snapshot_text(survey->snapshot, FIELD_PKEYS, port)));
    }
    Winner usual = tally_close(tally);
    bool manages = snapshot_known(survey->snapshot, FIELD_SM_STATE, adapter);
    return winner_has_majority(usual) && !manages ? GSIZE_TO_POINTER(usual.value) : NULL;
}

static void judge_port(const Survey *survey, const GArray *partitions, PortId port,
                       Finding *finding)
{
    NodeId node = survey->topology->ports[port].node;
    const char *keys = snapshot_text(survey->snapshot, FIELD_PKEYS, port);
    const char *expected =
        partitions ? configured_keys(survey, partitions, port) : keys_of_host(survey, node);
    finding->population++;
    if (!keys)
        finding_gap(finding, survey->layout, port, "no partition keys were read");
    else if (expected && keys != expected)
        item_describe(
            item_due(finding_add_port(finding, survey->layout, port), (Cell){.text = expected}),
            "has the keys %s; %s %s", keys,
            partitions ? "partitions.conf gives it" : "its host's other adapters have", expected);
}

static void run(const Survey *survey, Finding *finding)
{
    if (!finding_require(finding, snapshot_has(survey->snapshot, FIELD_PKEYS),
                         "partition keys, from ibdiagnet's pkey file"))
        return;
    const char *configured = snapshot_text(survey->snapshot, FIELD_PARTITIONS, 0);
    g_autoptr(GArray) partitions = configured ? parse_partitions(configured) : NULL;
    for (PortId port = 0; port < survey->topology->port_count; port++)
        if (topology_owner(survey->topology, port)->kind == NODE_ADAPTER &&
            survey->topology->ports[port].state != LINK_DOWN)
            judge_port(survey, partitions, port, finding);
    if (!configured)
        finding_needs(finding, COVERAGE_PARTIAL,
                      "partitions.conf; without it, only differences within a host show");
}

const Check CHECK_PARTITION_MEMBERSHIP = {
    .id = "partition-membership",
    .applies = ON_INFINIBAND,
    .noun = "adapter",
    .predicate = "in the wrong partitions",
    .run = run,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_SET_PARTITIONS},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare each adapter's partition keys with partitions.conf. The top bit "
                     "means full membership.",
             .visit = "smpquery -G pkeys {guid} | head -n 1; cat evidence/partitions.conf",
             .section = "PKEY"},
};
