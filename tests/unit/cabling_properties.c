/* Seeded property tests: random damage to a fabric, judged against the fabric as it was. */
#include "models/base/noise.h"
#include "models/base/words.h"

#include "replay/intake/sources.h"
#include "tests/support/corpus.h"

#include "models/fabric/graph.h"
#include "models/fabric/labels.h"

#include <string.h>

/* Fewer rounds on a larger fabric keep the test quick. */
enum { PORTS_JUDGED = 60000, MOST_ROUNDS = 20, CHANGES = 3, DRAWS = 50 };

/* A set of interned "rule: port label" strings. */
typedef GHashTable PlaceSet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PlaceSet, g_hash_table_unref)

typedef struct {
    Snapshot *fabric;
    uint64_t key;
    bool *touched; /* by port */
    PlaceSet *expected;
} Damage;

static void add_place(PlaceSet *places, const char *rule, const char *label)
{
    g_hash_table_add(places, (gpointer)words_intern("%s: %s", rule, label));
}

static PlaceSet *places_found(Snapshot *fabric, Snapshot *design)
{
    g_autoptr(Case) subject = case_of(fabric, design);
    PlaceSet *places = g_hash_table_new(NULL, NULL);

    FOR_EACH_POINTER (const Finding, finding, subject->inspection->findings) {
        FOR_EACH (const Item, item, finding->items) {
            /* Errors stay with the port that counted them, wherever its cable goes. */
            bool one_end = finding->rule->check->limits[0].name != NULL;
            for (unsigned p = 0; p < (one_end ? 1 : MAX(item->place_count, 1)); p++)
                add_place(places, finding->rule->check->id,
                          item->place_count ? item->places[p].label : item->subject);
        }
    }
    return places;
}

static unsigned count_islands(const Topology *topology)
{
    g_auto(Edges) edges;
    edges_init(&edges, topology->node_count);
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology->ports[port].peer != NO_ID)
            edges_add(&edges, topology->ports[port].node, topology_neighbour(topology, port));
    g_autofree uint32_t *islands = edges_components(&edges);
    unsigned count = 0;
    for (NodeId node = 0; node < topology->node_count; node++)
        count = MAX(count, islands[node] + 1);
    return count;
}

/* One end of a cable that has not been changed yet, or NO_ID. */
static PortId draw_cable(Damage *damage)
{
    const Topology *topology = damage->fabric->topology;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        damage->key = noise_key(damage->key, 1);
        PortId port = damage->key % topology->port_count;
        if (topology_is_cabled(topology, port) && !damage->touched[port]) {
            damage->touched[port] = damage->touched[topology->ports[port].peer] = true;
            return port;
        }
    }
    return NO_ID;
}

static void expect(Damage *damage, const char *rule, PortId a, PortId b)
{
    add_place(damage->expected, rule, topology_port_label(damage->fabric->topology, a));
    add_place(damage->expected, rule, topology_port_label(damage->fabric->topology, b));
}

static bool is_four_wide(const Snapshot *fabric, PortId port)
{
    return snapshot_number(fabric, FIELD_WIDTH, port) >= 4 &&
           snapshot_number(fabric, FIELD_WIDTH, fabric->topology->ports[port].peer) >= 4;
}

static bool same_rate(const Snapshot *fabric, PortId a, PortId b)
{
    return snapshot_number(fabric, FIELD_WIDTH, a) == snapshot_number(fabric, FIELD_WIDTH, b) &&
           snapshot_number(fabric, FIELD_SPEED, a) == snapshot_number(fabric, FIELD_SPEED, b);
}

static void swap_two(Damage *damage)
{
    Topology *topology = damage->fabric->topology;
    PortId a = draw_cable(damage);
    PortId b = draw_cable(damage);
    if (a != NO_ID && b == NO_ID) /* the only cable is left for the other changes */
        damage->touched[a] = damage->touched[topology->ports[a].peer] = false;
    if (a == NO_ID || b == NO_ID || !same_rate(damage->fabric, a, b) ||
        !same_rate(damage->fabric, topology->ports[a].peer, topology->ports[b].peer))
        return;
    PortId far_a = topology->ports[a].peer;
    PortId far_b = topology->ports[b].peer;
    unsigned islands = count_islands(topology);
    topology_connect(topology, a, far_b);
    topology_connect(topology, b, far_a);
    if (count_islands(topology) > islands) {
        topology_connect(topology, a, far_a);
        topology_connect(topology, b, far_b);
        return;
    }
    expect(damage, "miswired", a, far_b);
    expect(damage, "miswired", b, far_a);
}

static void remove_one(Damage *damage)
{
    Topology *topology = damage->fabric->topology;
    PortId port = draw_cable(damage);
    if (port == NO_ID)
        return;
    PortId peer = topology->ports[port].peer;
    unsigned islands = count_islands(topology);
    topology_disconnect(topology, port);
    bool to_host = topology_owner(topology, port)->kind != topology_owner(topology, peer)->kind;
    if (count_islands(topology) > islands && !to_host)
        topology_connect(topology, port, peer);
    else
        expect(damage, "dark", port, peer);
}

static void narrow_one(Damage *damage)
{
    PortId port = draw_cable(damage);
    if (port == NO_ID || !is_four_wide(damage->fabric, port))
        return;
    snapshot_set_rate(damage->fabric, port, damage->key >> 32 & 1 ? 2 : 1, SPEED_UNKNOWN);
    expect(damage, "reduced-width", port, damage->fabric->topology->ports[port].peer);
}

/* Prints each member of `these` that is in neither of the others, and counts them. */
static unsigned report_strays(const char *what, PlaceSet *these, PlaceSet *those, PlaceSet *others)
{
    g_autoptr(GList) members = g_hash_table_get_keys(these);
    unsigned strays = 0;
    for (const GList *member = members; member; member = member->next)
        if (!g_hash_table_contains(those, member->data) &&
            !g_hash_table_contains(others, member->data) && strays++ < 10)
            print_error("%s %s\n", what, (const char *)member->data);
    return strays;
}

typedef void (*Change)(Damage *damage);

/* Returns how many places the damage should have shown at. */
static unsigned check_damage(const char *name, Snapshot *original, Snapshot *design,
                             const Change *changes)
{
    g_autoptr(PlaceSet) before = places_found(original, design);
    unsigned rounds = CLAMP(PORTS_JUDGED / original->topology->port_count, 3, MOST_ROUNDS);
    unsigned planted = 0;
    for (unsigned round = 0; round < rounds; round++) {
        g_autoptr(Snapshot) fabric = snapshot_copy(original);
        g_autoptr(PlaceSet) expected = g_hash_table_new(NULL, NULL);
        g_autofree bool *touched = g_new0(bool, fabric->topology->port_count);
        snapshot_forget_all(fabric, FIELD_XMIT_WAIT); /* they counted on the links as they were */
        Damage damage = {fabric, noise_key_text(round, name), touched, expected};
        for (unsigned i = 0; i < MIN(CHANGES, 1 + fabric->topology->port_count / 200); i++)
            for (const Change *change = changes; *change; change++)
                (*change)(&damage);
        g_autoptr(PlaceSet) found = places_found(fabric, design);
        if (report_strays("missed", expected, found, found) +
            report_strays("false alarm", found, expected, before))
            fail_msg("%s, round %u", name, round);
        planted += g_hash_table_size(expected);
    }
    return planted;
}

static const Change EVERY_CHANGE[] = {swap_two, remove_one, narrow_one, NULL};

/* The same cables, with no GUID, no switch's name, and every host under another name. */
static Snapshot *disguised(const Snapshot *original)
{
    Snapshot *design = snapshot_copy(original);
    Topology *topology = design->topology;
    g_hash_table_remove_all(topology->by_guid);
    for (PortId port = 0; port < topology->port_count; port++)
        topology->ports[port].guid = 0;
    for (NodeId id = 0; id < topology->node_count; id++) {
        Node *node = &topology->nodes[id];
        node->guid = node->system_guid = 0;
        if (node->kind == NODE_SWITCH)
            topology_describe(topology, id, "");
        else if (node->name.full)
            topology_describe(topology, id, words_intern("renamed-%s", node->name.full));
    }
    return design;
}

static Snapshot *corpus_dump(const char *name)
{
    g_autoptr(Evidence) evidence = evidence_new();
    g_autoptr(GError) error = NULL;
    g_autofree char *path = g_strdup(corpus_path(name));
    sources_read(&(SourcePaths){.paths = (char *[]){path, NULL}}, evidence, &error);
    assert_no_error(error);
    return snapshot_ref(evidence->latest);
}

TEST(damage_to_a_preset_is_found_and_nothing_else)
{
    g_autoptr(Snapshot) fabric = design_of("a100-hdr", 50);
    snapshot_note_whole(fabric);
    assert_true(check_damage("preset", fabric, fabric, EVERY_CHANGE) > 100);
    g_autoptr(Snapshot) design = disguised(fabric);
    assert_true(check_damage("disguised", fabric, design, (Change[]){swap_two, NULL}) > 100);
}

TEST(damage_to_any_real_dump_is_found_and_nothing_else)
{
    static const char *const FOLDERS[] = {"ibnetdiscover", "ibnetdiscover-p", "iblinkinfo"};
    static const char *const FILES[] = {
        "ibdiagnet/sequoia-ndr-0331.db_csv", "ibdiagnet/sequoia-ndr-0331.ibnetdiscover",
        "ibdiagnet/sequoia-ndr-0331.lst", "ibdiagnet/sequoia-ndr-0331.net_dump"};
    corpus_require();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(FOLDERS); i++) {
        g_autoptr(GDir) folder = g_dir_open(corpus_path(FOLDERS[i]), 0, NULL);
        for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
            g_ptr_array_add(names, (gpointer)words_intern("%s/%s", FOLDERS[i], name));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        g_ptr_array_add(names, (gpointer)FILES[i]);
    FOR_EACH_POINTER (const char, each, names) {
        g_autoptr(Snapshot) dump = corpus_dump(each);
        if (check_damage(each, dump, dump, EVERY_CHANGE) == 0)
            fail_msg("nothing was planted in %s", each);
    }
}

/* Where a host has one adapter, a swap looks just like two renamings. These hosts have several. */
TEST(swaps_are_found_with_no_guid_or_name_in_common)
{
    static const char *const NAMES[] = {
        "ibnetdiscover/topograph-example.txt", "ibnetdiscover/selene-compute-hdr.txt",
        "ibnetdiscover/sat11-hdr-putty.txt", "ibdiagnet/sequoia-ndr-0331.ibnetdiscover"};
    corpus_require();
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_autoptr(Snapshot) dump = corpus_dump(NAMES[i]);
        g_autoptr(Snapshot) design = disguised(dump);
        assert_true(check_damage(NAMES[i], dump, design, (Change[]){swap_two, NULL}) > 0);
    }
}

RUN_TESTS(cmocka_unit_test(damage_to_a_preset_is_found_and_nothing_else),
          cmocka_unit_test(damage_to_any_real_dump_is_found_and_nothing_else),
          cmocka_unit_test(swaps_are_found_with_no_guid_or_name_in_common))
