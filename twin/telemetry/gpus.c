#include "twin/telemetry/gpus.h"

#include "models/base/each.h"
#include "models/base/words.h"
#include "models/nccl/gpu.h"

#include <math.h>

/* NMX-M's default partition. */
enum { USUAL_CLIQUE = 32766, RACK_CHIPS = 18 };

static const double FIRST_CHASSIS = 1820000000000;

/* A run of hosts in the layout. A host that NVLink joins to no other is one by itself. */
typedef struct {
    const Host *first, *end;
    unsigned number; /* from 1 */
    unsigned chips_lost;
    unsigned imex_down, imex_different;
} Rack;

static const TwinNode *adapter_of(const Twin *twin, const Host *host, unsigned gpu)
{
    static const TwinNode NONE;
    return gpu < MAX_RAILS && host->adapters[gpu] != NO_ID
               ? state_node(twin->state, host->adapters[gpu])
               : &NONE;
}

static const TwinHost *tray_of(const Twin *twin, const Host *host)
{
    return &adapter_of(twin, host, 0)->host;
}

static bool is_off(const Twin *twin, const Host *host)
{
    for (unsigned rail = 0; rail < twin->layout->rails; rail++)
        if (host->adapters[rail] != NO_ID && !adapter_of(twin, host, rail)->off)
            return false;
    return true;
}

/* Start with all 0. False past the last. */
static bool next_rack(const Twin *twin, Rack *rack)
{
    const Host *end = twin->layout->hosts + twin->layout->host_count;
    const Host *host = rack->end ? rack->end : twin->layout->hosts;
    while (host < end && !host->compute)
        host++;
    if (host == end)
        return false;
    *rack = (Rack){host, host, .number = rack->number + 1};
    do {
        const TwinHost *tray = tray_of(twin, rack->end);
        bool down = tray->imex_down || is_off(twin, rack->end);
        rack->chips_lost += tray->chip_lost + 2U * tray->switch_tray_lost;
        rack->imex_down += down;
        rack->imex_different += tray->imex_differs && !down;
        rack->end++;
    } while (twin->nvlink_racks && host->rack && rack->end < end && rack->end->rack == host->rack);
    rack->chips_lost = MIN(rack->chips_lost, RACK_CHIPS);
    return true;
}

static unsigned clique_of(const Twin *twin, const Rack *rack, const Host *host)
{
    unsigned clique = 0;
    for (const Host *earlier = rack->first; earlier <= host; earlier++)
        clique += tray_of(twin, earlier)->starts_clique;
    return clique ? clique : USUAL_CLIQUE;
}

typedef struct {
    const Twin *twin;
    const Platform *platform;
    GArray *probes;
    Rack rack;
} Reading;

static void add(const Reading *reading, const Host *host, Probe probe)
{
    probe.path = words_keep(probe.kind == PROBE_BLOCK  ? "the twin's Slurm"
                            : probe.kind == PROBE_IMEX ? "the twin's nvidia-imex-ctl"
                                                       : "the twin's nvidia-smi");
    probe.host = host->name;
    probe.taken = reading->twin->state->start + reading->twin->state->now_s;
    g_array_append_val(reading->probes, probe);
}

static double active_links(const Reading *reading, const Host *host, unsigned gpu)
{
    return fmax((double)platform_gpu(reading->platform)->nvlinks - reading->rack.chips_lost -
                    adapter_of(reading->twin, host, gpu)->host.nvlinks_down,
                0);
}

static void read_links(const Reading *reading, const Host *host)
{
    const Gpu *gpu = platform_gpu(reading->platform);
    for (unsigned i = 0; i < reading->platform->host_gpus; i++)
        add(reading, host,
            (Probe){.kind = PROBE_GPU,
                    .model = words_keep(gpu->name),
                    .gpu = {i, gpu->nvlinks, active_links(reading, host, i),
                            gpu->shown_GBps *
                                (1 - adapter_of(reading->twin, host, i)->host.nvlink_loss),
                            0}});
}

static void read_domain(const Reading *reading, const Host *host)
{
    const Gpu *gpu = platform_gpu(reading->platform);
    const char *model = words_keep(gpu->name);
    unsigned gpus = reading->platform->host_gpus;
    unsigned linked = 0;
    for (unsigned i = 0; i < gpus; i++) {
        const TwinHost *faults = &adapter_of(reading->twin, host, i)->host;
        double active = active_links(reading, host, i);
        bool joined = !faults->outside_clique && active > 0;
        linked += active > 0;
        add(reading, host,
            (Probe){.kind = PROBE_CLIQUE,
                    .model = model,
                    .clique = {i,
                               !joined                 ? CLIQUE_OUTSIDE
                               : active < gpu->nvlinks ? CLIQUE_DEGRADED
                                                       : CLIQUE_JOINED,
                               joined ? reading->rack.number : 0,
                               joined ? clique_of(reading->twin, &reading->rack, host) : 0,
                               FIRST_CHASSIS + reading->rack.number}});
        add(reading, host,
            (Probe){
                .kind = PROBE_NVLINK_ERRORS,
                .model = model,
                .errors = {i, gpu->nvlinks, faults->nvlink_errors > 0, 0, faults->nvlink_errors}});
    }
    for (unsigned i = 0; i < gpus; i++)
        add(reading, host,
            (Probe){.kind = PROBE_PATHS,
                    .paths = {i, gpus - 1, active_links(reading, host, i) > 0 ? linked - 1 : 0}});
}

static void read_imex(const Reading *reading, const Host *host)
{
    const Rack *rack = &reading->rack;
    double nodes = (double)(rack->end - rack->first);
    double ready = nodes - rack->imex_down;
    add(reading, host,
        (Probe){.kind = PROBE_IMEX,
                .imex = {nodes, rack->imex_down,
                         2 * rack->imex_different * (ready - rack->imex_different), 0,
                         nodes * nodes - ready * ready, rack->imex_down > 0}});
}

/* A host in the wrong block is in the first rack's, or from there in the second's. */
static void read_block(const Reading *reading, const Host *host)
{
    unsigned block = reading->rack.number;
    if (tray_of(reading->twin, host)->wrong_block)
        block = block == 1 ? 2 : 1;
    add(reading, host, (Probe){.kind = PROBE_BLOCK, .model = words_intern("block%02u", block)});
}

void twin_read_gpus(const Twin *twin, const Platform *platform, GArray *probes)
{
    Reading reading = {twin, platform, .probes = probes};
    while (next_rack(twin, &reading.rack)) {
        bool asked = false; /* one host's nvidia-imex-ctl shows its whole rack */
        for (const Host *host = reading.rack.first; host < reading.rack.end; host++) {
            bool in_rack = twin->nvlink_racks && host->rack;
            if (in_rack)
                read_block(&reading, host);
            if (is_off(twin, host))
                continue;
            read_links(&reading, host);
            if (in_rack)
                read_domain(&reading, host);
            if (in_rack && !asked && !tray_of(twin, host)->imex_down) {
                read_imex(&reading, host);
                asked = true;
            }
        }
    }
}

void twin_settle_racks(const Twin *twin)
{
    for (Rack rack = {0}; twin->nvlink_racks && next_rack(twin, &rack);)
        for (const Host *seen = rack.first; rack.first->rack && seen < rack.end; seen++) {
            Host *host = &twin->layout->hosts[seen - twin->layout->hosts];
            unsigned clique = clique_of(twin, &rack, host);
            host->clique =
                clique == USUAL_CLIQUE ? NULL : words_intern("%s, clique %u", host->rack, clique);
            host->nvlink_loss = (float)MIN(rack.chips_lost, RACK_CHIPS - 1) / RACK_CHIPS;
            host->off_clique = false;
            for (unsigned gpu = 0; gpu < twin->layout->rails; gpu++)
                host->off_clique |= adapter_of(twin, host, gpu)->host.outside_clique;
        }
}

const char *twin_imex_outcast(const Twin *twin, const GArray *hosts)
{
    const Host *all = twin->layout->hosts;
    FOR_EACH_VALUE (uint32_t, host, hosts) {
        const TwinHost *tray = tray_of(twin, &all[host]);
        if (!tray->imex_down && !tray->imex_differs)
            continue;
        FOR_EACH_VALUE (uint32_t, other, hosts)
            if (other != host && all[other].rack == all[host].rack &&
                (tray->imex_down || !tray_of(twin, &all[other])->imex_differs))
                return all[host].name;
    }
    return NULL;
}
