#include "inspector/survey/trays.h"

#include "models/base/each.h"
#include "models/base/words.h"
#include "models/nccl/gpu.h"
#include "models/nccl/platform.h"

#include <math.h>

enum { LONGEST_HOST_NAME = 64 /* all of a node description */ };

/* The first host whose name is in the path as whole words: gpu-01 is not in "gpu-011.txt". */
static uint32_t host_in_path(const char *path, const NameIndex *hosts)
{
    g_autofree char *text = g_ascii_strdown(path, -1);
    uint32_t first = NO_ID;
    for (char *start = text; *start; start++) {
        if (start > text && g_ascii_isalnum(start[-1]))
            continue;
        for (char *end = start + 1; end[-1] && end - start <= LONGEST_HOST_NAME; end++) {
            if (g_ascii_isalnum(*end))
                continue;
            g_autofree char *words = g_strndup(start, end - start);
            uint32_t host = name_index_find(hosts, words);
            first = MIN(first, host);
        }
    }
    return first;
}

uint32_t probe_host(const Probe *probe, const NameIndex *hosts)
{
    return probe->host ? name_index_find(hosts, probe->host) : host_in_path(probe->path, hosts);
}

bool probe_is_of_racks(const Probe *probe)
{
    /* Thousands of GPUs have one name, and it is interned. */
    static const char *last;
    static bool in_racks;
    if (probe->kind != PROBE_CLIQUE && probe->kind != PROBE_GPU)
        return false;
    if (probe->model != last) {
        const Platform *platform = platform_for_gpu(last = probe->model);
        in_racks = platform && platform_has_racks(platform);
    }
    return in_racks;
}

typedef struct {
    GArray *trays;
    GHashTable *places; /* a name, as a probe or the layout spells it, to its tray plus 1 */
} Trays;

static Tray *tray_named(const Trays *all, const char *name)
{
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(all->places, name));
    if (place == 0) {
        g_array_append_val(all->trays, ((Tray){.name = name}));
        place = all->trays->len;
        g_hash_table_insert(all->places, (gpointer)name, GUINT_TO_POINTER(place));
    }
    return &g_array_index(all->trays, Tray, place - 1);
}

static bool has_a_cable(const Layout *layout, const Host *host)
{
    for (unsigned rail = 0; rail < layout->rails; rail++)
        if (layout_adapter_port(layout, host->adapters[rail]) != NO_ID)
            return true;
    return false;
}

static void add_hosts(const Trays *all, Layout *layout, const Layout *design,
                      const NameIndex *index)
{
    for (uint32_t i = 0; layout && i < layout->host_count; i++)
        if (layout->hosts[i].compute) {
            Tray *tray = tray_named(all, layout->hosts[i].name);
            tray->host = &layout->hosts[i];
            tray->planned = tray->host->planned_rack;
            tray->absent = !has_a_cable(layout, tray->host);
        }
    for (uint32_t i = 0; design && i < design->host_count; i++) {
        const Host *host = &design->hosts[i];
        if (host->compute && host->rack && name_index_find(index, host->name) == NO_ID)
            *tray_named(all, host->name) =
                (Tray){host->name, .planned = host->rack, .absent = true};
    }
}

static void take_probe(Tray *tray, const Probe *probe)
{
    if (probe->kind == PROBE_IMEX)
        tray->imex = probe;
    else if (probe->kind == PROBE_BLOCK)
        tray->block = probe->model;
    else if (probe->figures[0] < TRAY_GPUS) { /* the GPU's index, in each of these kinds */
        TrayGpu *gpu = &tray->gpus[(unsigned)probe->figures[0]];
        *(probe->kind == PROBE_GPU      ? &gpu->links
          : probe->kind == PROBE_CLIQUE ? &gpu->clique
          : probe->kind == PROBE_PATHS  ? &gpu->paths
                                        : &gpu->errors) = probe;
    }
}

static gpointer key_of(const char *what, double figure)
{
    return figure > 0 ? (gpointer)words_intern("%s %.0f", what, figure) : NULL;
}

/* Two chassis may make one domain, so the cluster decides. A tray that has joined none goes with
 * the rest of its chassis. This names each after the first chassis in it. */
static void place_by_cluster(GArray *trays)
{
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    for (unsigned pass = 0; pass < 2; pass++)
        FOR_EACH (Tray, tray, trays)
            for (const TrayGpu *gpu = tray->gpus; !tray->placed && gpu < tray->gpus + TRAY_GPUS;
                 gpu++) {
                if (!gpu->clique || !probe_is_of_racks(gpu->clique))
                    continue;
                gpointer chassis = key_of("chassis", gpu->clique->clique.chassis);
                gpointer key = pass ? chassis : key_of("cluster", gpu->clique->clique.cluster);
                if (!key)
                    continue;
                const char *name = g_hash_table_lookup(names, key);
                tray->rack = name      ? name
                             : chassis ? words_intern("%.0f", gpu->clique->clique.chassis)
                                       : key;
                tray->placed = true;
                g_hash_table_insert(names, key, (gpointer)tray->rack);
                g_hash_table_insert(names, chassis, (gpointer)tray->rack);
            }
}

static unsigned count_up(GHashTable *counts, const char *key)
{
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
    g_hash_table_insert(counts, (gpointer)key, GUINT_TO_POINTER(count));
    return count;
}

/* A rack takes the name that the papers give most of its trays. Where two would take one name, as
 * when a plan's location is a whole row, neither does. */
static void name_as_planned(GArray *trays)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) most = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Tray, tray, trays) {
        unsigned count = tray->placed && tray->planned
                             ? count_up(votes, words_intern("%s\n%s", tray->rack, tray->planned))
                             : 0;
        if (count > GPOINTER_TO_UINT(g_hash_table_lookup(most, tray->rack))) {
            g_hash_table_insert(most, (gpointer)tray->rack, GUINT_TO_POINTER(count));
            g_hash_table_insert(names, (gpointer)tray->rack, (gpointer)tray->planned);
        }
    }
    g_autoptr(GHashTable) takers = g_hash_table_new(NULL, NULL);
    g_autoptr(GList) taken = g_hash_table_get_values(names);
    for (const GList *name = taken; name; name = name->next)
        count_up(takers, name->data);
    FOR_EACH (Tray, tray, trays) {
        const char *name = tray->placed ? g_hash_table_lookup(names, tray->rack) : tray->planned;
        if (!name || (tray->placed && GPOINTER_TO_UINT(g_hash_table_lookup(takers, name)) > 1))
            continue;
        tray->rack = name;
        tray->misplaced = tray->planned && tray->planned != name;
    }
}

GArray *trays_read(const GArray *probes, Layout *layout, const Layout *design)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
    g_autoptr(NameIndex) index = layout_index_hosts(layout);
    Trays all = {g_array_new(FALSE, FALSE, sizeof(Tray)), places};
    add_hosts(&all, layout, design, index);
    FOR_EACH (const Probe, probe, probes) {
        if (!probe_is_of_a_tray(probe))
            continue;
        const char *said = probe->host ? probe->host : probe->path;
        const char *name = g_hash_table_lookup(spellings, said);
        if (!name) {
            uint32_t host = probe_host(probe, index);
            name = layout && host != NO_ID ? layout->hosts[host].name : said;
            g_hash_table_insert(spellings, (gpointer)said, (gpointer)name);
        }
        take_probe(tray_named(&all, name), probe);
    }
    place_by_cluster(all.trays);
    name_as_planned(all.trays);
    return all.trays;
}

const char *tray_clique(const TrayGpu *gpu)
{
    return gpu->clique && gpu->clique->clique.state != CLIQUE_OUTSIDE
               ? words_intern("%.0f/%.0f", gpu->clique->clique.cluster, gpu->clique->clique.clique)
               : NULL;
}

static void place_host(const Tray *tray, GHashTable *first_cliques)
{
    Host *host = tray->host;
    host->rack = tray->rack;
    for (const TrayGpu *gpu = tray->gpus; gpu < tray->gpus + TRAY_GPUS; gpu++) {
        const Gpu *known =
            gpu->links && probe_is_of_racks(gpu->links) ? gpu_find(gpu->links->model) : NULL;
        /* A GPU with no link left is reached through PCIe, which is taken to be as good as one. */
        if (known)
            host->nvlink_loss = (float)fmax(
                host->nvlink_loss,
                1 - fmax(gpu->links->gpu.active, 1) / known->nvlinks *
                        (gpu->links->gpu.slowest_GBps < known->rated_GBps
                             ? fmax(gpu->links->gpu.slowest_GBps / known->shown_GBps, 0.01)
                             : 1));
        const char *clique = tray->placed ? tray_clique(gpu) : NULL;
        host->off_clique |= gpu->clique && probe_is_of_racks(gpu->clique) && !tray_clique(gpu);
        if (clique && !g_hash_table_contains(first_cliques, tray->rack))
            g_hash_table_insert(first_cliques, (gpointer)tray->rack, (gpointer)clique);
        if (clique && clique != g_hash_table_lookup(first_cliques, tray->rack))
            host->clique = words_intern("%s, clique %.0f", tray->rack, gpu->clique->clique.clique);
    }
}

void trays_place_hosts(const GArray *trays)
{
    g_autoptr(GHashTable) first_cliques = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Tray, tray, trays)
        if (tray->host)
            place_host(tray, first_cliques);
}
