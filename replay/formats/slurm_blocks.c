/* Slurm's block topology, from topology.conf or `scontrol show topology`.
 *
 *     BlockName=rack11 Nodes=srv[1101-1118]
 */
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/formats/writers.h"
#include "replay/io/hostlist.h"
#include "replay/io/scan.h"

enum { MOST_BLOCKED_HOSTS = 1 << 17 };

static bool read_blocks(const TextFile *file, Recording *recording, GError **error)
{
    if (g_str_has_suffix(file->path, PROPOSED_BLOCKS) &&
        g_str_has_prefix(file->text, BLOCKS_MARK)) {
        recording->skipped = "it holds the blocks that an export proposed, and not Slurm's own";
        return true;
    }
    for (unsigned i = 0; i < file->line_count; i++) {
        const char *block = scan_group(file->lines[i], "(?i)^BlockName=([^\\s#]+)");
        const char *list = scan_group(file->lines[i], "(?i)^[^#]*\\sNodes=([^\\s#]+)");
        if (!block || !list || g_str_equal(list, "(null)"))
            continue;
        g_autoptr(GError) cause = NULL;
        g_autoptr(GPtrArray) hosts = g_ptr_array_new();
        if (!hostlist_expand(list, hosts, &cause))
            return error_at(error, file->path, text_file_line(file, i), "%s", error_words(cause));
        if (length_of(recording->probes) + hosts->len > MOST_BLOCKED_HOSTS)
            return error_at(error, file->path, text_file_line(file, i),
                            "the blocks name more than the limit of %s",
                            words_count(MOST_BLOCKED_HOSTS, "host"));
        FOR_EACH_POINTER (const char, host, hosts)
            recording_add_probe(recording, file,
                                (Probe){.kind = PROBE_BLOCK, .host = host, .model = block});
    }
    return true;
}

const Reader READER_SLURM_BLOCKS = {"Slurm blocks", "(?i)^\\h*BlockName=", read_blocks,
                                    .gathers = true};
