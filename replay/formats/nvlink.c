/* nvidia-smi nvlink -s, and -e.
 *
 *     GPU 0: NVIDIA A100-SXM4-80GB (UUID: GPU-5269b708-...)
 *              Link 0: 25 GB/s
 *              Link 1: <inactive>
 *
 *              Link 0: Symbol Errors: 0
 */
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

#include <math.h>
#include <string.h>

enum { MOST_GPUS = 1024 };

typedef struct {
    Recording *recording;
    ProbeKind kind;
    bool has_gpu;      /* which is the recording's last probe */
    double link_count; /* the errors of its last link */
} Parser;

static bool recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^\\s*GPU \\d+: .*\\(UUID") &&
           text_file_opens_with(file, "Link \\d+: ([\\d.]+ GB/s|<inactive>)|NVML: .*NVLink");
}

static bool take_gpu(Parser *parser, const TextFile *file, Cursor model)
{
    const char *uuid = strstr(model, " (UUID");
    uint64_t index = 0;
    if (!uuid || !scan_unsigned(&model, 10, &index) || index >= MOST_GPUS ||
        !scan_literal(&model, ":") || model >= uuid)
        return false;
    bool chosen = scan_matches(file->command, "nvidia-smi.*\\s(-i|--id)[\\s=]*\\w");
    Probe gpu = {.kind = parser->kind,
                 .model = words_intern("%.*s", (int)(uuid - model - 1), model + 1),
                 .gpu = {.index = (double)index}};
    if (parser->kind == PROBE_GPU) {
        gpu.gpu.slowest_GBps = NAN;
        gpu.gpu.chosen = chosen;
    }
    recording_add_probe(parser->recording, file, gpu);
    return parser->has_gpu = true;
}

/* A link's number starts again under each GPU, so one that does not rise has lost its heading. */
static bool take_link(const Parser *parser, Cursor text)
{
    GArray *probes = parser->recording->probes;
    uint64_t number = 0;
    if (!parser->has_gpu || !scan_unsigned(&text, 10, &number) || !scan_literal(&text, ":"))
        return false;
    Probe *gpu = &g_array_index(probes, Probe, probes->len - 1);
    bool inactive = scan_literal(&text, "<inactive>");
    const char *unit = strstr(text, "GB/s");
    g_autofree char *figure = unit ? g_strstrip(g_strndup(text, unit - text)) : NULL;
    double GBps = parse_real(figure);
    if (!(inactive || GBps >= 0) || (double)number < gpu->gpu.links)
        return false;
    gpu->gpu.links++;
    gpu->gpu.active += !inactive;
    gpu->gpu.slowest_GBps = fmin(gpu->gpu.slowest_GBps, GBps);
    return true;
}

/* Only what FEC did not mend. Raw errors and the FEC bins are above 0 on a healthy link, and CRC
 * errors and replays are the same thing on older GPUs, where a recovery is what counts. */
static bool take_counter(Parser *parser, Cursor text)
{
    static const char *const HARD[] = {"Effective Errors",
                                       "Symbol Errors",
                                       "Total link recovery events",
                                       "Local link integrity Errors",
                                       "Recovery Errors",
                                       NULL};
    GArray *probes = parser->recording->probes;
    uint64_t link = 0;
    uint64_t count = 0;
    if (!parser->has_gpu || !scan_unsigned(&text, 10, &link) || !scan_literal(&text, ":"))
        return false;
    Probe *gpu = &g_array_index(probes, Probe, probes->len - 1);
    if ((double)link + 1 < gpu->errors.links)
        return false;
    if ((double)link >= gpu->errors.links)
        parser->link_count = 0;
    gpu->errors.links = (double)link + 1;
    const char *value = NULL;
    g_autofree char *key = line_split(text, ':', &value);
    if (!key || words_index(g_strstrip(key), HARD) < 0 || g_str_equal(value, "N/A"))
        return true;
    if (!parse_unsigned(value, 10, &count))
        return false;
    gpu->errors.noisy_links += count > 0 && parser->link_count == 0;
    parser->link_count += (double)count;
    if (parser->link_count > gpu->errors.worst_count) {
        gpu->errors.worst_count = parser->link_count;
        gpu->errors.worst_link = (double)link;
    }
    return true;
}

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    Cursor line = file->lines[index];
    if (scan_literal(&line, "GPU "))
        return line_whole_if(take_gpu(parser, file, line));
    if (scan_literal(&line, "Link "))
        return line_whole_if(parser->kind == PROBE_GPU ? take_link(parser, line)
                                                       : take_counter(parser, line));
    return line_known_if(g_str_has_prefix(line, "NVML:"));
}

static bool read_status(const TextFile *file, Recording *recording, GError **error)
{
    return lines_read(file, recording, "a GPU, or under it a link's rate in GB/s or <inactive>",
                      take_line, &(Parser){.recording = recording, .kind = PROBE_GPU},
                      error) != LINES_FAILED;
}

static bool recognise_errors(const TextFile *file)
{
    return text_file_opens_with(file, "^\\s*GPU \\d+: .*\\(UUID") &&
           text_file_opens_with(file, "Link \\d+: [A-Za-z ]+ Errors: ");
}

static bool read_errors(const TextFile *file, Recording *recording, GError **error)
{
    return lines_read(file, recording, "a GPU, or under it a link's counter", take_line,
                      &(Parser){.recording = recording, .kind = PROBE_NVLINK_ERRORS},
                      error) != LINES_FAILED;
}

const Reader READER_NVLINK_ERRORS = {"nvidia-smi nvlink -e", .recognise = recognise_errors,
                                     .read = read_errors, .gathers = true};

const Reader READER_NVLINK = {"nvidia-smi nvlink", .recognise = recognise, .read = read_status,
                              .gathers = true, .openings = {{"GPU ", .holds = "(UUID"}}};
