/* Rails, roles and tiers, inferred with no design from fabrics that are sound and irregular. */
#include "models/base/noise.h"
#include "models/base/words.h"
#include "tests/support/support.h"

enum { RAILS = 8, HOSTS = 8, SPINES = 2, FIRST_UPLINK = 33, SWITCH_PORTS = 64 };

static NodeId add_switch(Snapshot *fabric, const char *description)
{
    NodeId node =
        topology_node(fabric->topology, NODE_SWITCH, 0x100 + fabric->topology->node_count);
    topology_describe(fabric->topology, node, description);
    topology_add_down_ports(fabric->topology, node, SWITCH_PORTS);
    return node;
}

static void join(Snapshot *fabric, NodeId a, unsigned a_port, NodeId b, unsigned b_port)
{
    PortId near = topology_port(fabric->topology, a, a_port);
    topology_connect(fabric->topology, near, topology_port(fabric->topology, b, b_port));
    snapshot_set_rate(fabric, near, LANES, SPEED_NDR);
}

static void add_adapter(Snapshot *fabric, uint64_t guid, const char *description, NodeId leaf,
                        unsigned port)
{
    NodeId node = topology_node(fabric->topology, NODE_ADAPTER, guid);
    topology_describe(fabric->topology, node, description);
    join(fabric, node, 1, leaf, port);
}

/* The leaves are the nodes 0 to RAILS - 1. */
static Snapshot *leaves_and_spines(void)
{
    Snapshot *fabric = snapshot_new(NULL);
    for (unsigned i = 0; i < RAILS + SPINES; i++)
        add_switch(fabric, words_intern("%s-%u", i < RAILS ? "leaf" : "spine", i));
    for (NodeId leaf = 0; leaf < RAILS; leaf++)
        for (unsigned i = 0; i < HOSTS; i++)
            join(fabric, leaf, FIRST_UPLINK + i, RAILS + i % SPINES, 1 + leaf * HOSTS + i);
    snapshot_note_whole(fabric);
    return fabric;
}

/* What a host calls the adapter of each rail. */
typedef const char *const Scheme[RAILS];

static Scheme USUAL = {"mlx5_0", "mlx5_3", "mlx5_4",  "mlx5_5",
                       "mlx5_6", "mlx5_9", "mlx5_10", "mlx5_11"};
static Scheme OTHERS[] = {
    {"mlx5_0", "mlx5_1", "mlx5_2", "mlx5_3", "mlx5_4", "mlx5_5", "mlx5_6", "mlx5_7"},
    {"mlx5_2", "mlx5_3", "mlx5_0", "mlx5_1", "mlx5_8", "mlx5_9", "mlx5_6", "mlx5_7"},
    {"HCA-1", "HCA-4", "HCA-5", "HCA-6", "HCA-7", "HCA-2", "HCA-3", "HCA-8"},
    {"ibp154s0", "ibp192s0", "ibp206s0", "ibp220s0", "ibp24s0", "ibp64s0", "ibp79s0", "ibp94s0"},
    {"mlx5_6", "mlx5_9", "mlx5_10", "mlx5_11", "mlx5_0", "mlx5_3", "mlx5_4", "mlx5_5"}};

typedef struct {
    const char *const *scheme; /* of the first hosts */
    unsigned odd_hosts;
    bool boards;      /* a host's GUIDs are a fixed distance apart */
    unsigned swap[2]; /* the rails whose cables the first host has swapped, if they differ */
} Cabling;

static Snapshot *build(const Cabling *site)
{
    Snapshot *fabric = leaves_and_spines();
    for (unsigned host = 0; host < HOSTS; host++)
        for (unsigned rail = 0; rail < RAILS; rail++) {
            const char *name = words_intern("node-%u %s", host,
                                            (host < site->odd_hosts ? site->scheme : USUAL)[rail]);
            uint64_t guid = site->boards ? 0x10000 * (host + 1) + 4 * rail * (rail + 3)
                                         : noise_key_text(0, name);
            unsigned leaf = host > 0                ? rail
                            : rail == site->swap[0] ? site->swap[1]
                            : rail == site->swap[1] ? site->swap[0]
                                                    : rail;
            add_adapter(fabric, guid, name, leaf, host + 1);
        }
    return fabric;
}

static const char *notes_of(const Case *subject)
{
    return words_list(subject->inspection->notes, subject->inspection->notes->len);
}

static bool is_undecided(const Case *subject)
{
    const char *note = strstr(notes_of(subject), "not decidable");
    return note && strstr(note, "node-0");
}

static bool accuses(const Case *subject, const char *device)
{
    const Finding *finding = case_finding(subject, "miswired");
    FOR_EACH (const Item, item, finding->items)
        if (strstr(item->subject, words_intern("node-0 %s ", device)))
            return true;
    return false;
}

/* One host with the usual names in another order, and nothing else to go by, is taken as miswired.
 */
static bool can_be_told(const Cabling *site)
{
    return site->boards || site->odd_hosts > 1 || site->scheme != OTHERS[G_N_ELEMENTS(OTHERS) - 1];
}

static void check_scheme(Cabling site)
{
    const char *what =
        words_intern("%u hosts from %s, boards %d", site.odd_hosts, site.scheme[0], site.boards);
    g_autoptr(Snapshot) sound = build(&site);
    g_autoptr(Case) clean = case_of(sound, NULL);
    if (*case_findings(clean))
        fail_msg("%s: %s", what, case_findings(clean));
    for (site.swap[0] = 1; site.swap[0] < RAILS; site.swap[0]++)
        for (site.swap[1] = 0; site.swap[1] < site.swap[0]; site.swap[1]++) {
            g_autoptr(Snapshot) fabric = build(&site);
            g_autoptr(Case) subject = case_of(fabric, NULL);
            bool found = g_str_equal(case_findings(subject), "miswired=2") &&
                         accuses(subject, site.scheme[site.swap[0]]) &&
                         accuses(subject, site.scheme[site.swap[1]]);
            bool must_find = site.boards || site.odd_hosts == 0;
            if (!found && (must_find || *case_findings(subject) || !is_undecided(subject)))
                fail_msg("%s, rails %u and %u: '%s'; %s", what, site.swap[0], site.swap[1],
                         case_findings(subject), notes_of(subject));
        }
}

TEST(a_swap_is_found_or_called_undecidable_under_every_naming_scheme)
{
    for (int boards = 0; boards < 2; boards++) {
        check_scheme((Cabling){USUAL, 0, boards, {0}});
        for (size_t scheme = 0; scheme < G_N_ELEMENTS(OTHERS); scheme++)
            for (unsigned odd_hosts = 1; odd_hosts <= 3; odd_hosts++) {
                Cabling site = {OTHERS[scheme], odd_hosts, boards, {0}};
                if (can_be_told(&site))
                    check_scheme(site);
            }
    }
}

static unsigned count_compute_hosts(const Case *subject)
{
    const Layout *layout = subject->inspection->survey->layout;
    unsigned count = 0;
    for (unsigned i = 0; i < layout->host_count; i++)
        count += layout->hosts[i].compute;
    return count;
}

TEST(hosts_for_other_work_lack_no_rails_and_a_stripped_gpu_host_does)
{
    static const struct {
        const char *name;
        unsigned adapters;
        const char *findings;
    } ROWS[] = {{"ufm01", 1, ""},   {"oss-3", 2, ""},        {"weka7", 4, ""},
                {"kestrel", 1, ""}, {"node-8", 2, "dark=6"}, {"node-8", 7, "dark=1"}};
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        g_autoptr(Snapshot) fabric = build(&(Cabling){0});
        for (unsigned rail = 0; rail < ROWS[i].adapters; rail++)
            add_adapter(fabric, 0x9000 + rail, words_intern("%s %s", ROWS[i].name, USUAL[rail]),
                        rail, HOSTS + 1);
        g_autoptr(Case) subject = case_of(fabric, NULL);
        assert_string_equal(case_findings(subject), ROWS[i].findings);
        assert_int_equal(count_compute_hosts(subject), HOSTS + (*ROWS[i].findings != '\0'));
    }
}

enum { BLADES = 4, SPINE_BLADES = 3, EDGES = 6, LINKS = 2 };

/* Edge switches under a director's leaf blades, and one more blade with hosts of its own. */
static Snapshot *under_a_director(bool named)
{
    Snapshot *fabric = snapshot_new(NULL);
    for (unsigned i = 0; i <= BLADES + SPINE_BLADES; i++)
        add_switch(fabric, named ? words_intern("MF0;core:MCS8500/%c%02u/U1",
                                                i <= BLADES ? 'L' : 'S', i + 1)
                                 : words_intern("chip-%u", i));
    for (NodeId blade = 0; blade <= BLADES; blade++)
        for (unsigned i = 0; i < SPINE_BLADES * 4; i++)
            join(fabric, blade, FIRST_UPLINK + i, BLADES + 1 + i / 4, 1 + 4 * blade + i % 4);
    for (unsigned i = 0; i <= EDGES; i++) {
        NodeId edge = i < EDGES ? add_switch(fabric, words_intern("edge-%u", i)) : BLADES;
        for (unsigned link = 0; link < BLADES * LINKS; link++) {
            if (i < EDGES)
                join(fabric, edge, FIRST_UPLINK + link, link / LINKS, 1 + LINKS * i + link % LINKS);
            unsigned host = i * BLADES * LINKS + link;
            add_adapter(fabric, 0x9000 + host, words_intern("cn%03u mlx5_0", host), edge, link + 1);
        }
    }
    snapshot_note_whole(fabric);
    return fabric;
}

TEST(a_director_with_hosts_on_one_blade_is_short_of_no_uplinks)
{
    for (int named = 0; named < 2; named++) {
        g_autoptr(Snapshot) fabric = under_a_director(named);
        g_autoptr(Case) sound = case_of(fabric, NULL);
        assert_string_equal(case_findings(sound), "");

        g_autoptr(Snapshot) damaged = under_a_director(named);
        topology_disconnect(damaged->topology, port_named(damaged->topology, "edge-2 port 33"));
        g_autoptr(Case) subject = case_of(damaged, NULL);
        const Finding *finding = case_finding(subject, "uneven-uplinks");
        REQUIRE(finding->items->len == 1);
        assert_contains(finding_item(finding, 0)->detail, "7 of 8 uplinks");
    }
}

RUN_TESTS(cmocka_unit_test(a_swap_is_found_or_called_undecidable_under_every_naming_scheme),
          cmocka_unit_test(hosts_for_other_work_lack_no_rails_and_a_stripped_gpu_host_does),
          cmocka_unit_test(a_director_with_hosts_on_one_blade_is_short_of_no_uplinks))
