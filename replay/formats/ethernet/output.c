#include "replay/formats/ethernet/output.h"

#include "models/base/words.h"
#include "models/link/fec_codes.h"
#include "replay/io/scan.h"

DeviceRecord *output_record(const TextFile *file, Recording *recording, NodeKind kind,
                            Telling tells)
{
    DeviceRecord *record = record_new(kind, tells);
    record->path = file->path;
    record->name = file->host;
    record->taken = recording_date(file);
    if (!recording->records)
        recording->records = g_ptr_array_new_with_free_func((GDestroyNotify)record_unref);
    g_ptr_array_add(recording->records, record);
    return record;
}

PortRecord *output_port(const TextFile *file, Recording *recording, DeviceRecord *record)
{
    static const char AFTER_TOOL[] =
        "\\b(?:ethtool|mlnx_qos)(?: +-[\\w-]+)* +([A-Za-z][\\w.-]*)(?: |$)";
    static const char INTERFACE[] =
        "(?<![A-Za-z\\d])((?:eth|en[opsxP]|rdma|swp)\\d[A-Za-z\\d]*)(?![A-Za-z\\d])";
    const char *name = scan_group(file->heading, AFTER_TOOL);
    name = name ? name : scan_group(file->heading, INTERFACE);
    name = name ? name : scan_group(file->command, AFTER_TOOL);
    g_autofree char *base = g_path_get_basename(file->path);
    name = name ? name : scan_group(base, INTERFACE);
    if (record->name && record->name == file->heading && ethernet_port_kind(record->name))
        record->name = NULL; /* the loop was over interfaces, and not over hosts */
    if (name)
        return record_port(record, name, NULL);
    if (record->tells != TELLS_LITTLE)
        recording_note(recording, file->path,
                       "it does not say which interface it is of; put that in the file's name.");
    base[strcspn(base + 1, ".") + 1] = '\0';
    return record_port(record, base, NULL);
}

bool output_each_json(const TextFile *file, Recording *recording,
                      void (*take)(json_t *json, void *context), void *context, GError **error)
{
    g_autoptr(GError) cause = NULL;
    for (unsigned index = 0;;) {
        while (index < file->line_count && *file->lines[index] == '#')
            index++;
        g_autoptr(json_t) json = lines_next_json(file, &index, recording, &cause);
        if (!json)
            break;
        take(json, context);
    }
    if (!cause)
        return true;
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

double leading_real(const char *text)
{
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : NAN;
    return end == text ? NAN : value;
}

/* Which Reed-Solomon code it is depends on the lanes' speed, which the intake settles. */
void readings_fec(GArray *readings, Field field, const char *name)
{
    static const char *const NAMES[] = {"rs", "none", "off", NULL};
    int index = name ? words_index(name, NAMES) : -1;
    if (index >= 0)
        readings_number(readings, field, index == 0 ? FEC_RS544 : FEC_NONE);
}
