/* Tells GPU nodes from storage and management hosts. A declaration decides. Otherwise the signs are
 * the words in a host's name, the names of its peers, its adapters, and where they are plugged in.
 */
#include "models/base/patterns.h"
#include "models/base/tally.h"
#include "models/fabric/layout/layout.h"
#include "models/fabric/layout/stages.h"

#include <string.h>

const char *const HOST_ROLE_NAMES[] = {"compute", "storage", "management", NULL};

/* With more adapters than the first, a host is a GPU node whatever it is called. Storage servers
 * and managers seldom have more than the second, and GPU nodes of an older generation often do. */
enum { MOST_SERVICE_ADAPTERS = 4, USUAL_SERVICE_ADAPTERS = 2 };

static bool is_named_for_gpus(const char *name)
{
    static GRegex *words;
    words = words ? words
                  : g_regex_new("gpu|[dh]gx|(^|[^a-z])(g?[abhv][1-3]00|mi3\\d\\d)(\\D|$)",
                                G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(words, name, 0, NULL);
}

/* A domain says nothing of one host. */
static bool is_named_for_a_service(const char *name)
{
    static GRegex *words;
    words = words
                ? words
                : g_regex_new("^[^.]*(ufm|storage|lustre|(?<![a-z])(opensm|sm|login|head|mgmt|mgt|"
                              "admin|bastion|nas|nfs|stor|oss|ost|mds|mdt|mgs|nsd|gpfs|weka|ceph|"
                              "osd|beegfs|ddn)(?![a-z]))",
                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return g_regex_match(words, name, 0, NULL) && !is_named_for_gpus(name);
}

/* What a host's adapters are and how fast the best of them runs, as one number; 0 if not known. */
static uint64_t hardware_of(const Layout *layout, const Snapshot *snapshot, const Host *host)
{
    uint64_t best = 0;
    for (unsigned i = 0; i < host->adapter_count; i++) {
        uint64_t speed = snapshot_link_number(snapshot, FIELD_SPEED,
                                              layout_adapter_port(layout, host->adapters[i]));
        best = MAX(best, speed << 32 | layout->topology->nodes[host->adapters[i]].device_id);
    }
    return best;
}

/* A host with two adapters, named unlike the best-equipped hosts and with lesser adapters. */
static void set_lesser_hosts_apart(Layout *layout, const Snapshot *snapshot)
{
    Host *const end = layout->hosts + layout->host_count;
    g_autoptr(Tally) tally = tally_new();
    for (const Host *host = layout->hosts; host < end; host++)
        if (!host->other_role && host->adapter_count > 1)
            tally_add(tally, hardware_of(layout, snapshot, host));
    uint64_t usual = tally_close(tally).value;
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    for (const Host *host = layout->hosts; host < end; host++)
        if (!host->other_role && hardware_of(layout, snapshot, host) >= usual)
            g_hash_table_add(families, (gpointer)name_family(host->name));
    for (Host *host = layout->hosts; host < end; host++)
        host->other_role |= !host->declared && host->adapter_count == USUAL_SERVICE_ADAPTERS &&
                            !g_hash_table_contains(families, name_family(host->name)) &&
                            !is_named_for_gpus(host->name);
}

void layout_find_other_roles(Layout *layout, const Snapshot *snapshot, const GArray *declared)
{
    g_autoptr(Patterns) patterns = patterns_new();
    for (unsigned i = 0; declared && i < declared->len; i++)
        patterns_add(patterns, g_array_index(declared, HostDeclaration, i).names, i);
    for (Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        unsigned entry = declared ? patterns_match(patterns, host->name) : NO_PATTERN;
        if (entry == NO_PATTERN && declared)
            entry = patterns_match(patterns, name_parse(host->name, false).key);
        const HostDeclaration *said =
            entry == NO_PATTERN ? NULL : &g_array_index(declared, HostDeclaration, entry);
        host->declaration = said ? entry + 1 : 0;
        host->disputed =
            said && said->proposed && said->role != HOST_COMPUTE &&
            (host->adapter_count >= MOST_SERVICE_ADAPTERS || is_named_for_gpus(host->name));
        host->declared = said && !host->disputed;
        host->rack = host->planned_rack =
            said && said->rack        ? said->rack
            : host->adapter_count > 0 ? snapshot_text(snapshot, FIELD_RACK, host->adapters[0])
                                      : NULL;
        if (host->declared) {
            host->other_role = said->role != HOST_COMPUTE;
            host->gpus = said->gpus;
        } else {
            host->other_role =
                host->adapter_count <= MOST_SERVICE_ADAPTERS && is_named_for_a_service(host->name);
        }
    }
    set_lesser_hosts_apart(layout, snapshot);
}

static bool sits_on_its_rails(const Layout *layout, const Host *host)
{
    unsigned in_place = 0;
    for (unsigned rail = 0; rail < layout->rails; rail++) {
        NodeId leaf = layout_adapter_switch(layout, host->adapters[rail]);
        in_place += leaf != NO_ID && leaf == layout_leaf(layout, host->unit, rail);
    }
    return layout->rail_optimized && in_place == host->adapter_count;
}

/* GPU nodes take a run of ports on their leaves, and other hosts the spare ports beyond it. */
static bool lies_among_gpu_nodes(const Layout *layout, const Host *host)
{
    unsigned port = layout_leaf_port(layout, host);
    bool below = false;
    bool above = false;
    for (const Host *other = layout->hosts; other < layout->hosts + layout->host_count; other++)
        if (other->compute && other->unit == host->unit) {
            below |= layout_leaf_port(layout, other) < port;
            above |= layout_leaf_port(layout, other) > port;
        }
    return below && above;
}

/* A host that has lost half its rails or more is still a GPU node if the rest sit where their names
 * say, and it is named or placed as the others are. */
void layout_find_stripped_hosts(Layout *layout)
{
    Host *const end = layout->hosts + layout->host_count;
    g_autoptr(GHashTable) families = g_hash_table_new(NULL, NULL);
    unsigned whole = 0;
    for (const Host *host = layout->hosts; host < end; host++)
        if (host->compute) {
            g_hash_table_add(families, (gpointer)name_family(host->name));
            whole++;
        }
    bool names_tell = 2 * g_hash_table_size(families) <= whole + 1;
    for (Host *host = layout->hosts; host < end; host++)
        if (!host->compute && !host->other_role && sits_on_its_rails(layout, host))
            host->compute = g_hash_table_contains(families, name_family(host->name)) ||
                            is_named_for_gpus(host->name) ||
                            (!names_tell && lies_among_gpu_nodes(layout, host));
}

bool layout_shows_gpu_hosts(const Layout *layout)
{
    unsigned hosts = 0;
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++) {
        if (host->compute && (host->declared || is_named_for_gpus(host->name)))
            return true;
        hosts += host->compute;
    }
    return hosts > 1 && (layout->rails >= MOST_SERVICE_ADAPTERS || layout->rail_optimized);
}
