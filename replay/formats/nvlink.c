/* nvidia-smi nvlink -s, of one host, or of many through pdsh or clush.
 *
 *     GPU 0: NVIDIA A100-SXM4-80GB (UUID: GPU-5269b708-...)
 *              Link 0: 25 GB/s
 *              Link 1: <inactive>
 */
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/recording.h"
#include "replay/text/scan.h"

#include <math.h>
#include <string.h>

enum { MOST_GPUS = 1024 };

static bool recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^(\\S+: )?\\s*GPU \\d+: .*\\(UUID") &&
           text_file_opens_with(file, "Link \\d+: ([\\d.]+ GB/s|<inactive>)|NVML: .*NVLink");
}

/* Lines from many hosts can be mixed, so `last` gives each host's last GPU: its index, plus 1. */
static Probe *current_gpu(const Recording *recording, GHashTable *last, const char *host)
{
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(last, host));
    return place ? &g_array_index(recording->probes, Probe, place - 1) : NULL;
}

/* False if the line is not a GPU's heading. */
static bool take_gpu(const TextFile *file, const char *line, Recording *recording, GHashTable *last,
                     bool chosen)
{
    const char *gpu = strstr(line, "GPU ");
    const char *uuid = gpu ? strstr(gpu, " (UUID") : NULL;
    Cursor model = gpu;
    uint64_t index = 0;
    if (!uuid || !scan_literal(&model, "GPU") || !scan_unsigned(&model, 10, &index) ||
        index >= MOST_GPUS || !scan_literal(&model, ":") || model >= uuid)
        return false;
    Probe probe = {.kind = PROBE_GPU,
                   .host = recording_host_prefix(line, gpu),
                   .model = words_intern("%.*s", (int)(uuid - model - 1), model + 1),
                   .gpu = {.index = (double)index, .slowest_GBps = NAN, .chosen = chosen}};
    recording_add_probe(recording, file, probe);
    g_hash_table_insert(last, (gpointer)probe.host, GUINT_TO_POINTER(recording->probes->len));
    return true;
}

static bool take_link(Probe *gpu, Cursor text)
{
    bool inactive = scan_past(&text, ":") && scan_literal(&text, "<inactive>");
    const char *unit = strstr(text, "GB/s");
    g_autofree char *figure = unit ? g_strstrip(g_strndup(text, unit - text)) : NULL;
    double GBps = parse_real(figure);
    if (!gpu || !(inactive || GBps >= 0))
        return false;
    gpu->gpu.links++;
    gpu->gpu.active += !inactive;
    gpu->gpu.slowest_GBps = fmin(gpu->gpu.slowest_GBps, GBps);
    return true;
}

static bool read_status(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    bool chosen = false;
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *line = file->lines[i];
        if (strstr(line, "nvidia-smi "))
            chosen =
                g_regex_match_simple("nvidia-smi.*\\s(-i|--id)[\\s=]*\\w", line, G_REGEX_RAW, 0);
        const char *link = strstr(line, "Link ");
        if (!take_gpu(file, line, recording, last, chosen) && link &&
            g_ascii_isdigit(link[strlen("Link ")]) &&
            !take_link(current_gpu(recording, last, recording_host_prefix(line, link)), link))
            return error_at(error, file->path, i + 1,
                            "expected a link's rate in GB/s, or <inactive>, under its GPU");
    }
    return true;
}

const Reader READER_NVLINK = {"nvidia-smi nvlink", recognise, read_status};
