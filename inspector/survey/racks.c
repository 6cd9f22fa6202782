#include "inspector/survey/racks.h"

#include "models/base/each.h"
#include "models/base/tally.h"
#include "models/base/words.h"
#include "models/nccl/gpu.h"

#include <math.h>

enum { HOSTS_LISTED = 4, TRAY_CHIPS = 2 };

#define FOR_EACH_GPU(gpu, tray)                                                                    \
    for (const TrayGpu *(gpu) = (tray)->gpus; (gpu) < (tray)->gpus + TRAY_GPUS; (gpu)++)

static RackDefect *add_defect(Racks *racks, RackTest test, const Tray *tray, const char *subject,
                              const char *detail, const char *action)
{
    g_array_append_val(racks->defects,
                       ((RackDefect){test, subject, detail, action, tray->name, tray->rack,
                                     .cuts_domain = test >= RACK_WHOLE}));
    return &g_array_index(racks->defects, RackDefect, racks->defects->len - 1);
}

static RackDefect *add_to_rack(Racks *racks, RackTest test, const GPtrArray *rack,
                               const char *detail, const char *action)
{
    const Tray *first = rack->pdata[0];
    RackDefect *defect =
        add_defect(racks, test, first, words_intern("rack %s", first->rack), detail, action);
    defect->host = NULL;
    return defect;
}

static const char *gpu_name(const Tray *tray, const TrayGpu *gpu)
{
    return words_intern("%s GPU %td", tray->name, gpu - tray->gpus);
}

static void lack(Racks *racks, RackTest test, const Tray *tray)
{
    if (!tray->absent)
        g_ptr_array_add(racks->unread[test], (gpointer)tray->name);
}

static void judge_errors(Racks *racks, const Tray *tray)
{
    bool read = false;
    FOR_EACH_GPU(gpu, tray)
    {
        if (!gpu->errors)
            continue;
        read = true;
        if (gpu->errors->errors.noisy_links == 0)
            racks->passed[RACK_ERRORS]++;
        else
            add_defect(
                racks, RACK_ERRORS, tray, gpu_name(tray, gpu),
                words_intern("has errors on %s; link %.0f has counted %.0f",
                             words_count((uint64_t)gpu->errors->errors.noisy_links, "NVLink"),
                             gpu->errors->errors.worst_link, gpu->errors->errors.worst_count),
                "Reseat the tray, reset the counters and run it under load again.");
    }
    if (!read)
        lack(racks, RACK_ERRORS, tray);
}

static void judge_spill(Racks *racks, const Tray *tray)
{
    double most = 0;
    bool has_paths = false;
    FOR_EACH_GPU(gpu, tray)
    {
        has_paths |= gpu->paths != NULL;
        most = fmax(most, gpu->paths ? gpu->paths->paths.by_nvlink : 0);
    }
    unsigned before = racks->defects->len;
    FOR_EACH_GPU(gpu, tray)
    {
        if (gpu->clique && probe_is_of_racks(gpu->clique) && !tray_clique(gpu))
            add_defect(racks, RACK_SPILL, tray, gpu_name(tray, gpu),
                       "has joined no NVLink domain, so a job that has it sends all its traffic "
                       "between trays over the fabric",
                       "Reset the GPU, and check its partition in NMX.");
        /* A GPU that the others cannot reach is to blame, and not they. */
        else if (gpu->paths && gpu->paths->paths.by_nvlink < fmax(most, 1))
            add_defect(racks, RACK_SPILL, tray, gpu_name(tray, gpu),
                       words_intern("reaches %.0f of its host's %.0f other GPUs over NVLink",
                                    gpu->paths->paths.by_nvlink, gpu->paths->paths.peers),
                       "Reset the GPU; if it stays, have the tray replaced.");
    }
    if (!has_paths || !tray->placed)
        lack(racks, RACK_SPILL, tray);
    else
        racks->passed[RACK_SPILL] += racks->defects->len == before;
}

static double links_lost(const Probe *links)
{
    const Gpu *known = gpu_find(links->model);
    return fmax(known ? known->nvlinks : 0, links->gpu.links) - links->gpu.active;
}

/* Each GPU has one link to each switch chip, so what all of a rack's lack is the switches'. One
 * tray cannot tell that from a fault of its own. */
static void judge_links(Racks *racks, const GPtrArray *rack)
{
    double shared = INFINITY;
    unsigned read = 0;
    FOR_EACH_POINTER (const Tray, tray, rack) {
        read += tray->gpus[0].links != NULL;
        FOR_EACH_GPU(gpu, tray)
        shared = gpu->links ? fmin(shared, links_lost(gpu->links)) : shared;
    }
    unsigned chips = read > 1 ? (unsigned)shared : 0;
    if (chips > 0)
        add_to_rack(racks, RACK_WHOLE, rack,
                    words_intern("lacks %s on every GPU, as when %s lost",
                                 words_count(chips, "NVLink"),
                                 chips == 1            ? "a switch chip is"
                                 : chips == TRAY_CHIPS ? "a switch tray is"
                                                       : "switch trays are"),
                    "Find the switch tray in NMX, and restart or replace it.")
            ->cuts_domain = false;
    FOR_EACH_POINTER (const Tray, tray, rack) {
        g_hash_table_insert(racks->lost_chips, (gpointer)tray->name, GUINT_TO_POINTER(chips));
        FOR_EACH_GPU(gpu, tray)
        {
            CliqueState state =
                gpu->clique ? (CliqueState)gpu->clique->clique.state : CLIQUE_JOINED;
            if (gpu->links && links_lost(gpu->links) > chips)
                add_defect(racks, RACK_LINKS, tray, gpu_name(tray, gpu),
                           words_intern("has %.0f NVLinks active", gpu->links->gpu.active),
                           "Reseat the tray and reset the GPU.");
            else if (state == CLIQUE_UNHEALTHY || (state == CLIQUE_DEGRADED && chips == 0))
                add_defect(racks, RACK_WHOLE, tray, gpu_name(tray, gpu),
                           state == CLIQUE_UNHEALTHY ? "calls its NVLink fabric unhealthy"
                                                     : "calls its NVLink bandwidth degraded",
                           "Read its health in NMX, and reset the GPU.")
                    ->cuts_domain = state == CLIQUE_UNHEALTHY;
        }
    }
}

static void judge_cliques(Racks *racks, const GPtrArray *rack)
{
    g_autoptr(GPtrArray) cliques = g_ptr_array_new();
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const Tray, tray, rack)
        FOR_EACH_GPU(gpu, tray)
        {
            gpointer clique = (gpointer)tray_clique(gpu);
            if (!clique)
                continue;
            words_add_once(cliques, clique);
            g_hash_table_insert(
                sizes, clique,
                GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(sizes, clique)) + 1));
        }
    for (unsigned i = 0; i < cliques->len; i++)
        cliques->pdata[i] =
            (gpointer)words_number(GPOINTER_TO_UINT(g_hash_table_lookup(sizes, cliques->pdata[i])));
    if (cliques->len > 1)
        add_to_rack(racks, RACK_WHOLE, rack,
                    words_intern("is split into %u NVLink domains, of %s GPUs", cliques->len,
                                 words_list(cliques, HOSTS_LISTED)),
                    "Put all its GPUs into one partition in NMX.");
}

/* What most of the rack's trays have, if there is a majority; otherwise 0. */
static uint64_t usual_unit(const GPtrArray *rack)
{
    g_autoptr(Tally) tally = tally_new();
    FOR_EACH_POINTER (const Tray, tray, rack)
        if (tray->placed && tray->host && tray->host->unit)
            tally_add(tally, tray->host->unit);
    Winner winner = tally_close(tally);
    return 3 * winner.votes > 2 * winner.cast ? winner.value : 0;
}

static void add_out_of_place(Racks *racks, const Tray *tray, const char *detail, const char *action)
{
    RackDefect *defect = add_defect(racks, RACK_WHOLE, tray, tray->name, detail, action);
    defect->cuts_domain = false;
    defect->of_fabric = !tray->misplaced;
}

static void judge_trays(Racks *racks, const GPtrArray *rack)
{
    uint64_t unit = usual_unit(rack);
    FOR_EACH_POINTER (const Tray, tray, rack) {
        if (tray->absent && !tray->placed)
            add_out_of_place(
                racks, tray,
                words_intern(
                    "is planned in rack %s, and neither the fabric nor nvidia-smi shows it",
                    tray->rack),
                "Power the tray up, or have it replaced.");
        else if (!tray->placed)
            lack(racks, RACK_WHOLE, tray);
        else if (tray->misplaced)
            add_out_of_place(
                racks, tray,
                words_intern("is in the NVLink domain of rack %s, and is planned in %s", tray->rack,
                             tray->planned),
                "Move the tray, or correct its name or the plan.");
        else if (unit && tray->host && tray->host->unit && tray->host->unit != unit)
            add_out_of_place(
                racks, tray,
                words_intern("is in rack %s, and is cabled to another unit's leaves", tray->rack),
                "Move its cables to its own rack's leaves.");
    }
}

/* Trays that are `absent` are reported as that, and explain as many hosts that are not ready. */
static const char *imex_complaint(const Probe *status, unsigned absent)
{
    double ready = status->imex.nodes - status->imex.unready;
    return status->imex.unready > absent ? words_intern("has IMEX not ready on %.0f of %.0f hosts",
                                                        status->imex.unready, status->imex.nodes)
           : status->imex.other_versions > 0
               ? "has hosts whose IMEX versions differ, and they cannot talk"
           : status->imex.other_maps > 0
               ? "has hosts whose IMEX node maps differ, and they cannot talk"
           : status->imex.unconnected > status->imex.nodes * status->imex.nodes - ready * ready
               ? "has hosts whose IMEX daemons are not connected"
           : status->imex.down > 0 && status->imex.unready == 0
               ? "has an IMEX domain that is not up"
               : NULL;
}

#define IMEX_ACTION "Run one version of nvidia-imex, with one nodes_config.cfg, on all its hosts."

static bool judge_imex(Racks *racks, const GPtrArray *rack)
{
    bool read = false;
    unsigned absent = 0;
    FOR_EACH_POINTER (const Tray, tray, rack)
        absent += tray->absent && !tray->placed;
    FOR_EACH_POINTER (const Tray, tray, rack) {
        read |= tray->imex != NULL;
        const char *complaint = tray->imex ? imex_complaint(tray->imex, absent) : NULL;
        if (complaint) {
            /* A host that is not ready may be one that is gone, and that no job has. */
            add_to_rack(racks, RACK_SCHEDULABLE, rack, complaint, IMEX_ACTION)->stops_jobs =
                tray->imex->imex.unready == 0 ||
                tray->imex->imex.nodes - tray->imex->imex.unready < rack->len - absent;
            break;
        }
    }
    return read;
}

/* The block that most of its trays are in, or NULL. */
static const char *block_of(const GPtrArray *rack)
{
    const char *usual = NULL;
    unsigned most = 0;
    for (unsigned i = 0; i < rack->len && 2 * most <= rack->len; i++) {
        const char *block = ((const Tray *)rack->pdata[i])->block;
        unsigned votes = 0;
        FOR_EACH_POINTER (const Tray, tray, rack)
            votes += block && tray->block == block;
        usual = votes > most ? block : usual;
        most = MAX(most, votes);
    }
    return usual;
}

/* `owners` has each block's first rack. */
static bool judge_blocks(Racks *racks, const GPtrArray *rack, GHashTable *owners)
{
    static const char ACTION[] = "Make each rack one block; `ibtwin export` writes them.";
    const char *block = block_of(rack);
    const char *owner = block ? g_hash_table_lookup(owners, block) : NULL;
    if (!block)
        return false;
    if (owner)
        add_to_rack(racks, RACK_SCHEDULABLE, rack,
                    words_intern("shares Slurm's block %s with rack %s, and no NVLink joins them",
                                 block, owner),
                    ACTION);
    else
        g_hash_table_insert(owners, (gpointer)block,
                            (gpointer)((const Tray *)rack->pdata[0])->rack);
    FOR_EACH_POINTER (const Tray, tray, rack)
        if (tray->block != block && !tray->absent)
            add_defect(racks, RACK_SCHEDULABLE, tray, tray->name,
                       words_intern("is in %s, and the rest of rack %s in %s",
                                    tray->block ? words_intern("Slurm's block %s", tray->block)
                                                : "none of Slurm's blocks",
                                    tray->rack, block),
                       ACTION);
    return true;
}

static bool has_defect_since(const Racks *racks, unsigned first, RackTest test)
{
    for (unsigned i = first; i < racks->defects->len; i++)
        if (g_array_index(racks->defects, RackDefect, i).test == test)
            return true;
    return false;
}

static void judge_rack(Racks *racks, const GPtrArray *rack, GHashTable *owners)
{
    unsigned first = racks->defects->len;
    unsigned unread = racks->unread[RACK_WHOLE]->len;
    judge_links(racks, rack);
    judge_cliques(racks, rack);
    judge_trays(racks, rack);
    bool in_fabric = false; /* or else nothing says what trays it should have */
    FOR_EACH_POINTER (const Tray, tray, rack)
        in_fabric |= tray->host != NULL;
    racks->passed[RACK_WHOLE] += in_fabric && racks->unread[RACK_WHOLE]->len == unread &&
                                 !has_defect_since(racks, first, RACK_WHOLE);
    bool has_imex = judge_imex(racks, rack);
    if (judge_blocks(racks, rack, owners) && has_imex)
        racks->passed[RACK_SCHEDULABLE] += !has_defect_since(racks, first, RACK_SCHEDULABLE);
    else
        g_ptr_array_add(racks->unread[RACK_SCHEDULABLE],
                        (gpointer)words_intern("rack %s", ((const Tray *)rack->pdata[0])->rack));
}

/* A new array of arrays of Trays, in the order of their first trays. */
static GPtrArray *group_by_rack(const GArray *trays)
{
    GPtrArray *racks = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    FOR_EACH (const Tray, tray, trays) {
        if (!tray->rack)
            continue;
        if (!g_hash_table_contains(named, tray->rack)) {
            g_ptr_array_add(racks, g_ptr_array_new());
            g_hash_table_insert(named, (gpointer)tray->rack, racks->pdata[racks->len - 1]);
        }
        g_ptr_array_add(g_hash_table_lookup(named, tray->rack), (gpointer)tray);
    }
    return racks;
}

Racks racks_judge(const GArray *probes, Layout *layout, const Layout *design, bool joined)
{
    Racks racks = {trays_read(probes, layout, joined ? design : NULL),
                   g_array_new(FALSE, FALSE, sizeof(RackDefect)),
                   .lost_chips = g_hash_table_new(NULL, NULL)};
    for (RackTest test = 0; test < RACK_TESTS; test++)
        racks.unread[test] = g_ptr_array_new();
    FOR_EACH (const Tray, tray, racks.trays) {
        /* Slurm may name hosts of which nothing else is known. */
        bool known = tray->host || tray->gpus[0].links || tray->gpus[0].clique;
        if (known || tray->gpus[0].errors)
            judge_errors(&racks, tray);
        if (joined && (known || tray->gpus[0].paths))
            judge_spill(&racks, tray);
        if (!tray->rack && tray->imex && imex_complaint(tray->imex, 0))
            add_defect(&racks, RACK_SCHEDULABLE, tray, words_intern("the domain of %s", tray->name),
                       imex_complaint(tray->imex, 0), IMEX_ACTION);
    }
    g_autoptr(GPtrArray) grouped = group_by_rack(racks.trays);
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; joined && i < grouped->len; i++)
        judge_rack(&racks, grouped->pdata[i], owners);
    return racks;
}

void racks_clear(Racks *racks)
{
    g_array_unref(racks->trays);
    g_array_unref(racks->defects);
    for (RackTest test = 0; test < RACK_TESTS; test++)
        g_ptr_array_unref(racks->unread[test]);
    g_hash_table_unref(racks->lost_chips);
}

bool racks_were_read(const GArray *probes)
{
    FOR_EACH (const Probe, probe, probes)
        if (probe->kind == PROBE_IMEX || probe_is_of_racks(probe))
            return true;
    return false;
}
