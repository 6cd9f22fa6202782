/* nvidia-imex-ctl -N: whether the hosts of a domain can share their GPUs' memory.
 *
 *     Node #0   * 10.76.179.115 *    - READY                - Version: 580.178.04
 *      Nodes From\To  0   1
 *            0        C  !V!
 *     Domain State: UP
 *
 * The domain reads UP even when pairs cannot talk, so the table decides. */
#include "models/base/error.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

#include <string.h>

static bool take_row(Probe *imex, const char *line)
{
    g_auto(GStrv) cells = g_regex_split(scan_regex("\\s+"), line, 0);
    for (char **cell = cells + 1; *cell; cell++) {
        imex->imex.other_versions += g_str_equal(*cell, "!V!");
        imex->imex.other_maps += g_str_equal(*cell, "!M!");
        imex->imex.unconnected += **cell != '!' && !g_str_equal(*cell, "C");
    }
    return g_strv_length(cells) - 1 == imex->imex.nodes;
}

static bool read_status(const TextFile *file, Recording *recording, GError **error)
{
    Probe imex = {.kind = PROBE_IMEX};
    unsigned rows = 0;
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *line = file->lines[i];
        if (g_str_has_prefix(line, "Node #")) {
            imex.imex.nodes++;
            imex.imex.unready += !scan_matches(line, "- READY\\b");
        } else if (scan_matches(line, "^\\d+(\\h+(!?[A-Z]!?))+$")) {
            rows += take_row(&imex, line);
        } else if (g_str_has_prefix(line, "Domain State:")) {
            imex.imex.down = !scan_matches(line, ":\\h*UP$");
        }
    }
    if (rows != imex.imex.nodes)
        return error_at(error, file->path, text_file_line(file, file->line_count - 1),
                        "nvidia-imex-ctl lists %.0f nodes, and its table has a whole row for %u",
                        imex.imex.nodes, rows);
    recording_add_probe(recording, file, imex);
    return true;
}

const Reader READER_IMEX = {"nvidia-imex-ctl", "^Node #\\d+\\h+[-*] .* - Version:", read_status,
                            .gathers = true,
                            .openings = {{"Connectivity Table Legend:", .once = true}}};
