/* From many recordings to one snapshot a day, and one design. */
#include "replay/intake/intake.h"

#include "models/base/words.h"
#include "models/evidence/merge.h"
#include "models/evidence/planes/planes.h"
#include "models/fabric/devices.h"

enum { FILES_LISTED = 3 };

/* Sources that know more come first, since the first to speak stands. */
static int authority(const Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    bool has_guids = g_hash_table_size(topology->by_guid) > 0;
    bool has_models = topology->node_count > 0 && topology->nodes[0].device_id != 0;
    return 4 * (int)snapshot_number(snapshot, FIELD_WHOLE_FABRIC, 0) + 2 * has_guids + has_models;
}

static bool is_earlier(const Part *one, const Part *other)
{
    Moment x = one->snapshot->taken;
    Moment y = other->snapshot->taken;
    return x == y ? one->order < other->order : x < y;
}

static int compare_parts(gconstpointer a, gconstpointer b)
{
    const Snapshot *x = ((const Part *)a)->snapshot;
    const Snapshot *y = ((const Part *)b)->snapshot;
    if (x->taken / DAY_S != y->taken / DAY_S)
        return x->taken < y->taken ? -1 : 1;
    const Part *one = a;
    const Part *other = b;
    if (one->superseded != other->superseded)
        return one->superseded ? -1 : 1;
    if (one->superseded)
        return is_earlier(one, other) ? -1 : 1;
    if (authority(x) != authority(y))
        return authority(y) - authority(x);
    if (one->undated != other->undated)
        return one->undated ? 1 : -1;
    if (x->taken != y->taken) /* before size: the later dump is the one that lacks a dead link */
        return x->taken > y->taken ? -1 : 1;
    if (one->file == other->file && one->reader == other->reader)
        return is_earlier(one, other) ? 1 : -1;
    if (x->topology->node_count != y->topology->node_count)
        return x->topology->node_count > y->topology->node_count ? -1 : 1;
    return words_compare(one->path, other->path);
}

/* Blending two dumps would hide a link that died between them. A file's parts lie together. */
static void mark_superseded(GArray *parts)
{
    for (unsigned i = 0; i < parts->len; i++) {
        Part *part = &g_array_index(parts, Part, i);
        if (!snapshot_has(part->snapshot, FIELD_WHOLE_FABRIC))
            continue;
        for (unsigned j = i; j-- > 0 && g_array_index(parts, Part, j).file == part->file;) {
            Part *last = &g_array_index(parts, Part, j);
            if (!last->superseded && last->reader == part->reader &&
                last->snapshot->taken / DAY_S == part->snapshot->taken / DAY_S &&
                snapshot_has(last->snapshot, FIELD_WHOLE_FABRIC)) {
                (is_earlier(last, part) ? last : part)->superseded = true;
                break;
            }
        }
    }
}

/* Most tools print no date. Their files are taken to be from the last day that any file states. */
static void date_undated_parts(Intake *intake)
{
    Moment last = intake->evidence->latest ? intake->evidence->latest->taken : MOMENT_UNKNOWN;
    FOR_EACH (const Part, part, intake->parts)
        last = MAX(last, part->snapshot->taken);
    g_autoptr(GPtrArray) undated = g_ptr_array_new();
    for (unsigned i = 0; last != MOMENT_UNKNOWN && i < intake->parts->len; i++) {
        Part *part = &g_array_index(intake->parts, Part, i);
        if (part->snapshot->taken == MOMENT_UNKNOWN) {
            part->snapshot->taken = last;
            part->undated = true;
            if (undated->len == 0 || undated->pdata[undated->len - 1] != part->path)
                g_ptr_array_add(undated, (gpointer)part->path);
        }
    }
    if (undated->len > 0)
        evidence_note(intake->evidence, "Taken to be from %s, for want of a date of their own: %s.",
                      moment_date(last), words_list(undated, FILES_LISTED));
}

static void merge_part(Intake *intake, Merger *merger, Snapshot *merged, const Part *part,
                       const char *first)
{
    Evidence *evidence = intake->evidence;
    g_autofree char *name = g_path_get_basename(part->path);
    MergeReport report =
        merger_add(merger, part->snapshot, &(MergeOptions){.wiring = true, .origin = name});
    merged->taken = MAX(merged->taken, part->snapshot->taken);
    if (snapshot_has(part->snapshot, FIELD_TOOL_ERRORS) &&
        g_hash_table_size(part->snapshot->topology->by_guid) == 0)
        return; /* a log's lines are kept whole, whether or not their devices were found */
    if (report.unmatched > 0 && report.unmatched == part->snapshot->topology->node_count)
        intake_skip(intake, part, words_intern("none of its devices could be found in %s", first));
    else if (report.unmatched > 0)
        evidence_note(evidence, "%s: left out %s that could not be found in %s.", part->path,
                      words_count(report.unmatched, "device"), first);
    if (report.conflicts > 0)
        evidence_note(evidence, "%s: differs at %s from %s, which was believed.", part->path,
                      words_count(report.conflicts, "port"), first);
}

/* Whether it has XDR switches as whole chassis, where other tools list each of their chips. */
static bool has_whole_chassis(const Snapshot *snapshot)
{
    const Topology *topology = snapshot->topology;
    for (PortId port = 0; port < topology->port_count; port++)
        if (topology_is_cabled(topology, port) && device_has_planes(topology_owner(topology, port)))
            return !planes_are_present(snapshot);
    return false;
}

static void fold_alike(Part *first, const Part *end)
{
    bool folds = false;
    for (const Part *part = first; !folds && end - first > 1 && part < end; part++)
        folds = has_whole_chassis(part->snapshot);
    for (Part *part = first; folds && part < end; part++) {
        g_autoptr(Snapshot) recorded = part->snapshot;
        part->snapshot = planes_fold(recorded);
    }
}

static Snapshot *merge_parts(Intake *intake, const Part *first, const Part *end)
{
    /* Nothing else holds the first part, so one that stands for itself needs no copy. */
    bool stands = g_hash_table_size(first->snapshot->topology->by_guid) > 0;
    Snapshot *merged = stands ? snapshot_ref(first->snapshot) : snapshot_new(NULL);
    g_autoptr(Merger) merger = merger_new(merged);
    for (const Part *part = first + stands; part < end; part++)
        merge_part(intake, merger, merged, part, first->path);
    return merged;
}

/* As with the tools' own --node-name-map, a name in the map wins. */
static void apply_names(Topology *topology, GHashTable *names)
{
    for (NodeId node = 0; g_hash_table_size(names) > 0 && node < topology->node_count; node++) {
        const char *name = g_hash_table_lookup(names, GSIZE_TO_POINTER(topology->nodes[node].guid));
        if (name && topology->nodes[node].kind != NODE_AGGREGATION)
            topology_describe(topology, node, name);
    }
}

/* With no XDR link among its planes, a recording more likely comes from an old tool than from a
 * fabric whose every link is slow. Another tool's file may still give the speeds. */
static void doubt_old_tool(Intake *intake, Snapshot *recorded)
{
    uint64_t best = SPEED_UNKNOWN;
    for (PortId port = 0; port < recorded->topology->port_count; port++)
        best = MAX(best, snapshot_number(recorded, FIELD_SPEED, port));
    if (best != SPEED_NDR || !planes_are_present(recorded))
        return;
    for (PortId port = 0; port < recorded->topology->port_count; port++)
        if (snapshot_number(recorded, FIELD_SPEED, port) == SPEED_NDR)
            snapshot_forget(recorded, FIELD_SPEED, port);
    evidence_note(intake->evidence,
                  "Link speeds are taken as unknown: no link of these XDR switches "
                  "reads above NDR, and older tools print NDR for XDR.");
}

void intake_assemble_days(Intake *intake)
{
    FOR_EACH (const Part, part, intake->parts)
        doubt_old_tool(intake, part->snapshot);
    date_undated_parts(intake);
    mark_superseded(intake->parts);
    g_array_sort(intake->parts, compare_parts);
    Part *parts = (void *)intake->parts->data;
    for (unsigned first = 0, end = 0; first < intake->parts->len; first = end) {
        end = first + 1;
        while (end < intake->parts->len && !parts[first].superseded &&
               parts[end].snapshot->taken / DAY_S == parts[first].snapshot->taken / DAY_S)
            end++;
        fold_alike(parts + first, parts + end);
        g_autoptr(Snapshot) merged = merge_parts(intake, parts + first, parts + end);
        g_autoptr(Snapshot) day = planes_fold(merged);
        apply_names(day->topology, intake->names);
        evidence_add(intake->evidence, day);
    }
}

void intake_assemble_design(Intake *intake)
{
    GArray *parts = intake->design_parts;
    Snapshot *sheets = intake->sheets[intake->protocol].snapshot;
    if (intake->paths->designs) /* or a trace's own would pass for an empty one */
        g_clear_pointer(&intake->evidence->papers.design, snapshot_unref);
    if (sheets->topology->node_count > 0)
        g_array_append_val(
            parts, ((Part){.snapshot = snapshot_ref(sheets), .path = "the cabling sheets"}));
    if (parts->len == 0)
        return;
    Papers *papers = &intake->evidence->papers;
    const Part *first = (const void *)parts->data;
    g_clear_pointer(&papers->design, snapshot_unref);
    g_autoptr(Snapshot) merged = snapshot_ref(first->snapshot);
    papers->design_as_built = false;
    g_autoptr(Merger) merger = merger_new(merged);
    for (const Part *part = first + 1; part < first + parts->len; part++) {
        snapshot_forget(merged, FIELD_WHOLE_FABRIC, 0); /* each may cover another part */
        merge_part(intake, merger, merged, part, first->path);
    }
    papers->design = planes_fold(merged);
    apply_names(papers->design->topology, intake->names);
}
