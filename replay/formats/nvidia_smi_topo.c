/* nvidia-smi topo -m: of each GPU, how many of its host's others it reaches over NVLink.
 *
 *             GPU0    GPU1    CPU Affinity
 *     GPU0     X      NV18    0-71
 */
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    unsigned gpus; /* in the heading */
} Parser;

static char **cells_of(const char *line)
{
    return g_regex_split(scan_regex("\\s+"), line, 0);
}

static bool take_row(const Parser *parser, const TextFile *file, char **cells)
{
    uint64_t index = 0;
    if (g_strv_length(cells) <= parser->gpus || !parse_unsigned(cells[0] + 3, 10, &index) ||
        index >= parser->gpus || !g_str_equal(cells[1 + index], "X"))
        return false;
    Probe gpu = {.kind = PROBE_PATHS, .paths = {(double)index, parser->gpus - 1, 0}};
    for (unsigned i = 1; i <= parser->gpus; i++)
        gpu.paths.by_nvlink += g_str_has_prefix(cells[i], "NV");
    recording_add_probe(parser->recording, file, gpu);
    return true;
}

/* The rest is the adapters' rows and the legends. */
static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    if (!scan_matches(file->lines[index], "^GPU\\d"))
        return LINE_TAKEN;
    g_auto(GStrv) cells = cells_of(file->lines[index]);
    if (!cells[1] || !g_str_equal(cells[1], "GPU1"))
        return line_whole_if(take_row(parser, file, cells));
    parser->gpus = 0;
    while (scan_matches(cells[parser->gpus], "^GPU\\d+$"))
        parser->gpus++;
    return LINE_TAKEN;
}

static bool read_matrix(const TextFile *file, Recording *recording, GError **error)
{
    return lines_read(file, recording, "a GPU's row, with a cell for each GPU of the heading",
                      take_line, &(Parser){.recording = recording}, error) != LINES_FAILED;
}

const Reader READER_GPU_TOPOLOGY = {"nvidia-smi topo -m", "^\\h*GPU0\\h+GPU1\\h", read_matrix,
                                    .gathers = true};
