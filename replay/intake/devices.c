/* From the outputs of an Ethernet fabric's devices to its design and one part for each day. */
#include "replay/intake/intake.h"

#include "models/base/words.h"
#include "replay/designs/align.h"
#include "replay/intake/ethernet/day.h"
#include "replay/intake/ethernet/naming.h"

#define CONFIGURATIONS "the switches' DEVICE_NEIGHBOR tables"

static GPtrArray *records_of(const Intake *intake, bool as_design)
{
    GPtrArray *records = g_ptr_array_new();
    FOR_EACH (const DeviceOutput, output, intake->outputs)
        if (output->as_design == as_design)
            g_ptr_array_extend(records, output->records, NULL, NULL);
    records_name(records);
    return records;
}

static void leave_nameless_out(Intake *intake, GPtrArray *records)
{
    static const char REASON[] = "nothing says which device it is of; give each device a folder";
    FOR_EACH (const DeviceOutput, output, intake->outputs) {
        SourceFile *listed = &g_array_index(intake->evidence->files, SourceFile, output->file);
        FOR_EACH_POINTER (const DeviceRecord, record, output->records) {
            if (record->name)
                continue;
            if (output->stands_alone && listed->outputs <= 1 && output->records->len == 1)
                listed->skipped = REASON;
            else
                evidence_note(intake->evidence, "%s: left out an output: %s.", record->path,
                              REASON);
        }
    }
    unsigned kept = 0;
    FOR_EACH_POINTER (DeviceRecord, record, records)
        if (record->name)
            records->pdata[kept++] = record;
    g_ptr_array_set_size(records, (int)kept);
}

/* Configurations that were only found among the files serve where there is no other design, and
 * what they contradict each other on is then no error. */
static bool add_configurations(Intake *intake, const GPtrArray *records, bool named, GError **error)
{
    Recording *sheets = &intake->sheets[PROTOCOL_ETHERNET];
    g_autoptr(GPtrArray) conflicts = g_ptr_array_new();
    unsigned before = sheets->snapshot->topology->node_count;
    sheets->conflicts = intake->paths->conflicts || named ? intake->paths->conflicts : conflicts;
    bool read = design_configurations_read(records, CONFIGURATIONS, sheets, error);
    sheets->conflicts = NULL;
    if (!named && sheets->snapshot->topology->node_count > before)
        evidence_note(intake->evidence, "The design is taken from " CONFIGURATIONS ".");
    if (conflicts->len > 0)
        evidence_note(intake->evidence, "Left out %s that the design plans twice. The first: %s.",
                      words_count(conflicts->len, "cable"), (const char *)conflicts->pdata[0]);
    return read;
}

static bool has_design(const Intake *intake)
{
    return intake->paths->designs || intake->evidence->papers.design ||
           intake->design_parts->len > 0 ||
           intake->sheets[PROTOCOL_ETHERNET].snapshot->topology->node_count > 0;
}

static bool are_papers(const GPtrArray *records)
{
    bool plans = false;
    FOR_EACH_POINTER (const DeviceRecord, record, records) {
        if (record->tells == TELLS_STATE)
            return false;
        plans |= record->plan->len > 0;
    }
    return plans;
}

/* Gate 4 takes loose counters to be from after an incast. Those in a device's folder, beside its
 * neighbours, are a collection's: they are judged as readings, by what they gain between two. */
static void drop_collected_probes(GArray *probes, const GPtrArray *records)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH_POINTER (const DeviceRecord, record, records)
        if (record->lists_neighbours)
            g_hash_table_add(folders, g_path_get_dirname(record->path));
    unsigned kept = 0;
    FOR_EACH (const Probe, probe, probes) {
        g_autofree char *folder =
            probe->kind == PROBE_ROCE ? g_path_get_dirname(probe->path) : NULL;
        if (!folder || !g_hash_table_contains(folders, folder))
            g_array_index(probes, Probe, kept++) = *probe;
    }
    g_array_set_size(probes, kept);
}

static Moment time_of(const DeviceRecord *record)
{
    return record->taken == MOMENT_UNKNOWN ? INT64_MAX : record->taken;
}

static int compare_times(gconstpointer a, gconstpointer b)
{
    Moment x = time_of(*(DeviceRecord *const *)a);
    Moment y = time_of(*(DeviceRecord *const *)b);
    return (x > y) - (x < y);
}

/* Undated records join the last day. A collection that runs past midnight is still one. */
static bool starts_day(const DeviceRecord *before, const DeviceRecord *record)
{
    return record->taken != MOMENT_UNKNOWN && record->taken / DAY_S != before->taken / DAY_S &&
           record->taken - before->taken > HOUR_S;
}

/* Within a day the latest record comes first, since the first to speak stands. */
static Day *day_of(DeviceRecord *const *records, unsigned count)
{
    g_autoptr(GPtrArray) ordered = g_ptr_array_new();
    unsigned dated = count;
    while (dated > 0 && records[dated - 1]->taken == MOMENT_UNKNOWN)
        dated--;
    for (unsigned end = dated, first = dated; end > 0; end = first) {
        while (first > 0 && records[first - 1]->taken == records[end - 1]->taken)
            first--;
        for (unsigned i = first; i < end; i++)
            g_ptr_array_add(ordered, records[i]);
    }
    for (unsigned i = dated; i < count; i++)
        g_ptr_array_add(ordered, records[i]);
    return day_new((DeviceRecord **)ordered->pdata, count);
}

static GPtrArray *days_of(GPtrArray *records)
{
    GPtrArray *days = g_ptr_array_new_with_free_func((GDestroyNotify)day_free);
    g_ptr_array_sort(records, compare_times);
    DeviceRecord **sorted = (DeviceRecord **)records->pdata;
    for (unsigned first = 0, end = 1; first < records->len; first = end++) {
        while (end < records->len && !starts_day(sorted[end - 1], sorted[end]))
            end++;
        g_ptr_array_add(days, day_of(sorted + first, end - first));
    }
    return days;
}

static void note_day(Evidence *evidence, const Day *day)
{
    if (day->left_out > 0)
        evidence_note(evidence, "Left out %s for management or on other networks.",
                      words_count(day->left_out, "port"));
    if (day->untraced > 0)
        evidence_note(evidence, "Left out %s that LLDP gives no device or no port for.",
                      words_count(day->untraced, "neighbour"));
    if (day->contradictions > 0)
        evidence_note(evidence,
                      "Left out %s that the far end denies, or that share a port with another.",
                      words_count(day->contradictions, "LLDP neighbour"));
    if (day->unnumbered > 0)
        evidence_note(evidence, "Left out %s past the limit of %d on a switch.",
                      words_count(day->unnumbered, "port"), MAX_PORT_NUMBER);
}

/* The design and every day are numbered together, so that a port has one number in all. */
static void add_days(Intake *intake, GPtrArray *records)
{
    Papers *papers = &intake->evidence->papers;
    g_autoptr(GPtrArray) days = days_of(records);
    g_autoptr(Panels) panels = panels_new();
    const Snapshot *last = intake->evidence->latest;
    if (last)
        panels_learn_topology(panels, last->topology, true);
    if (papers->design)
        panels_learn_topology(panels, papers->design->topology, false);
    FOR_EACH_POINTER (Day, day, days) {
        day_find_members(day, papers->design ? papers->design->topology : NULL);
        day_teach_panels(day, panels);
    }
    FOR_EACH_POINTER (Day, day, days) {
        Part part = {.snapshot = day_snapshot(day, panels), .path = day->path, .order = day_index};
        note_day(intake->evidence, day);
        if (part.snapshot->topology->node_count == 0) {
            snapshot_unref(part.snapshot);
            continue;
        }
        g_array_append_val(intake->parts, part);
        last = part.snapshot;
    }
    if (papers->design && last && (days->len > 0 || intake->design_parts->len > 0)) {
        g_autoptr(Snapshot) planned = papers->design;
        papers->design = design_align(planned, panels, last);
    }
}

bool intake_assemble_ethernet(Intake *intake, GError **error)
{
    g_autoptr(GPtrArray) plans = records_of(intake, true);
    g_autoptr(GPtrArray) records = records_of(intake, false);
    leave_nameless_out(intake, records);
    if (!add_configurations(intake, plans, true, error) ||
        (!has_design(intake) && !add_configurations(intake, records, false, error)))
        return false;
    intake_assemble_design(intake);
    if (are_papers(records))
        g_ptr_array_set_size(records, 0);
    drop_collected_probes(intake->evidence->probes, records);
    add_days(intake, records);
    return true;
}
