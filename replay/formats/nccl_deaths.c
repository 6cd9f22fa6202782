/*     gpu-2:4108:4190 [0] transport/net_ib.cc:2244 NCCL WARN NET/IB: Got completion from peer ...
 *         with status=12 opcode=129 len=1048576 vendor err 129 (Recv) hca mlx5_3
 *     gpu-2: Test NCCL failure common.cu:307 'remote process exited or there was a network error'
 */
#include "replay/formats/nccl_deaths.h"

#include "models/base/words.h"
#include "models/fabric/names.h"
#include "replay/io/scan.h"

#include <string.h>

enum { MOST_DEATHS = 64, LINE_BYTES_READ = 1024 };

#define TRANSFER_FAILED "Got completion"

static bool says_so(const char *text)
{
    return (strstr(text, TRANSFER_FAILED) && strstr(text, "NCCL WARN")) ||
           strstr(text, ": Test NCCL failure") || strstr(text, ": Test timeout");
}

bool nccl_deaths_recognise(const TextFile *file)
{
    return says_so(file->text);
}

static Probe death_in(const char *whole, const TextFile *file, Moment taken)
{
    g_autofree char *line = g_strndup(whole, LINE_BYTES_READ);
    const char *adapter = scan_group(line, " hca (\\w+)");
    const char *status = scan_group(line, "with (?:status=(?:\\w+\\()?|error )(\\d{1,3})");
    return (Probe){PROBE_JOB_DIED,
                   .path = file->path,
                   .host = scan_group(line, "([A-Za-z][\\w.-]*)(?::\\d+:\\d+ \\[|: Test )"),
                   .model = adapter && name_is_generic(adapter) ? adapter : NULL,
                   .taken = taken,
                   .death.status = status ? g_ascii_strtod(status, NULL) : 0};
}

GArray *nccl_deaths_read(const TextFile *file, Moment taken)
{
    GArray *deaths = g_array_new(FALSE, FALSE, sizeof(Probe));
    g_autoptr(GHashTable) adapters = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    Probe first = {0};
    for (unsigned i = 0; i < file->line_count && deaths->len < MOST_DEATHS; i++) {
        if (!says_so(file->lines[i]))
            continue;
        Probe death = death_in(file->lines[i], file, taken);
        if (!first.path || (first.death.status == 0 && death.death.status > 0))
            first = death;
        g_hash_table_add(hosts, (gpointer)death.host);
        if (death.model && death.host &&
            g_hash_table_add(adapters, (gpointer)words_intern("%s %s", death.host, death.model)))
            g_array_append_val(deaths, death);
    }
    first.death.hosts = g_hash_table_size(hosts);
    if (deaths->len == 0 && first.path)
        g_array_append_val(deaths, first);
    return deaths;
}
