/* Targets for what a site hands over: tools' output, plans and sheets. */
#include "inspector/bandwidth/measured.h"
#include "inspector/gates/acceptance.h"
#include "inspector/gates/judge.h"
#include "models/evidence/merge.h"
#include "models/evidence/planes/planes.h"
#include "replay/designs/designs.h"
#include "replay/designs/flow_list.h"
#include "replay/formats/lines.h"
#include "replay/formats/nccl_log.h"
#include "replay/intake/capture.h"
#include "replay/intake/nccl_logs.h"
#include "replay/intake/outputs.h"
#include "replay/intake/sources.h"
#include "replay/site/mapping.h"
#include "replay/site/schedule.h"
#include "tests/fuzz/uses.h"

static const Reader *recognise(const Input *input)
{
    static GHashTable *readers_of; /* matching names for each input would halve the speed */
    if (!readers_of)
        readers_of = g_hash_table_new(NULL, NULL);
    GSList *own = g_hash_table_lookup(readers_of, input->target);
    if (!own) {
        for (const Reader *const *reader = READERS; *reader; reader++)
            if (target_has_reader(input->target, *reader))
                own = g_slist_append(own, (gpointer)*reader);
        g_hash_table_insert(readers_of, (gpointer)input->target, own);
    }
    g_autoptr(GPtrArray) outputs = outputs_of((TextFile *)input->text);
    for (; own; own = own->next)
        for (unsigned i = 0; i < outputs->len; i++)
            if (reader_recognises(own->data, outputs->pdata[i]))
                return own->data;
    return NULL;
}

static void judge_gates(const Evidence *evidence)
{
    g_autoptr(GPtrArray) logbook = logbook_new();
    logbook_add(evidence->latest, logbook);
    acceptance_free(acceptance_judge(evidence, logbook, sample()->rules, GATE_COUNT));
}

static void judge_probes(const GArray *probes)
{
    g_autoptr(Evidence) evidence = sample_evidence();
    g_array_append_vals(evidence->probes, probes->data, probes->len);
    judge_gates(evidence);
}

/* Alone if it has cables, or else as readings of the sample's fabric. */
static void inspect_recording(const Input *input, const Snapshot *recorded)
{
    bool alone = topology_census(recorded->topology).links > 0;
    g_autoptr(Snapshot) merged = snapshot_new(NULL);
    snapshot_merge(merged, recorded, &(MergeOptions){.wiring = true, .origin = "input"});
    if (!alone)
        snapshot_merge(merged, sample()->evidence->papers.design, &(MergeOptions){.wiring = true});
    g_autoptr(Snapshot) folded = planes_fold(merged);
    g_autoptr(Evidence) evidence = evidence_new();
    evidence_add(evidence, folded);
    evidence->papers.design = snapshot_ref(sample()->evidence->papers.design);
    use_evidence(input, evidence, NULL);
}

bool fuzz_reader(const Input *input, GError **error)
{
    enum { MOST_INSPECTED = 3 };
    if (!recognise(input))
        return NOT_RECOGNISED(error);
    g_auto(Capture) capture = {0};
    if (!capture_read((TextFile *)input->text, &capture, error))
        return false;
    for (unsigned i = 0; i < MIN(capture.recordings->len, MOST_INSPECTED); i++) {
        const Recording *recording = &g_array_index(capture.recordings, Recording, i);
        if (recording->probes)
            judge_probes(recording->probes);
        else if (!recording->names)
            inspect_recording(input, recording->snapshot);
    }
    return true;
}

/* An Ethernet device's output means nothing until the intake has joined it with its neighbours. */
static bool inspect_handed(const Input *input, GError **error)
{
    g_autoptr(GArray) handed = g_array_new(FALSE, FALSE, sizeof(HandedFile));
    g_array_append_val(handed, ((HandedFile){"leaf-1/input", input->bytes}));
    g_autoptr(Evidence) evidence = evidence_new();
    if (!sources_read(&(SourcePaths){.handed = handed}, evidence, error))
        return false;
    if (!evidence->latest && evidence->papers.design)
        evidence_add(evidence, evidence->papers.design);
    if (!evidence->latest)
        return NOT_RECOGNISED(error);
    use_evidence(input, evidence, NULL);
    return true;
}

bool fuzz_device(const Input *input, GError **error)
{
    return recognise(input) ? inspect_handed(input, error) : NOT_RECOGNISED(error);
}

bool fuzz_ethernet_plan(const Input *input, GError **error)
{
    return design_dot_recognise(input->text) || design_minigraph_recognise(input->text)
               ? inspect_handed(input, error)
               : NOT_RECOGNISED(error);
}

bool fuzz_nccl_log(const Input *input, GError **error)
{
    if (!recognise(input))
        return NOT_RECOGNISED(error);
    g_autoptr(Evidence) evidence = sample_evidence();
    g_autoptr(GPtrArray) tests = nccl_log_read((TextFile *)input->text, evidence->notes, error);
    if (!tests)
        return false;
    for (unsigned i = 0; i < tests->len; i++)
        evidence_add_measurement(evidence, tests->pdata[i]);
    Survey *survey = survey_new(evidence, sample()->rules);
    g_array_unref(measured_runs(survey));
    survey_free(survey);
    if (input->thorough) {
        use_evidence(input, evidence, NULL);
        judge_gates(evidence);
    }
    return true;
}

static bool inspect_against(const Input *input, const Recording *plan)
{
    g_autoptr(Evidence) evidence = evidence_new();
    evidence_add(evidence, sample()->evidence->latest);
    evidence->papers.design = planes_fold(plan->snapshot);
    use_evidence(input, evidence, NULL);
    return true;
}

static bool read_sheet(const Input *input, const TextFile *text, const ColumnMap *map,
                       GError **error)
{
    g_autoptr(Table) table = table_from_csv(text, 0, text->line_count);
    if (!design_sheet_recognise(table, map))
        return NOT_RECOGNISED(error);
    g_auto(Recording) plan = recording_new();
    return design_sheet_read(table, map, &plan, error) && inspect_against(input, &plan);
}

bool fuzz_sheet(const Input *input, GError **error)
{
    return read_sheet(input, input->text, NULL, error);
}

bool fuzz_topo(const Input *input, GError **error)
{
    if (!design_topo_recognise(input->text))
        return NOT_RECOGNISED(error);
    g_auto(Recording) plan = recording_new();
    return design_topo_read(input->text, &plan, error) && inspect_against(input, &plan);
}

/* A bundle of a column map and its sheet. */
bool fuzz_columns(const Input *input, GError **error)
{
    g_autoptr(GArray) members = bundle_split(input->bytes);
    if (members->len != 2)
        return NOT_RECOGNISED(error);
    const GString *first = g_array_index(members, Member, 0).contents;
    const GString *second = g_array_index(members, Member, 1).contents;
    g_autoptr(TextFile) yaml = text_file_new("columns", first->str, first->len, error);
    g_autoptr(ColumnMap) map = yaml ? column_map_read(yaml, error) : NULL;
    g_autoptr(TextFile) sheet =
        map ? text_file_new("sheet", second->str, second->len, error) : NULL;
    return sheet && read_sheet(input, sheet, map, error);
}

bool fuzz_schedule(const Input *input, GError **error)
{
    g_autoptr(Table) table = table_from_csv(input->text, 0, input->text->line_count);
    if (!schedule_recognise(table))
        return NOT_RECOGNISED(error);
    g_autoptr(GArray) assets = g_array_new(FALSE, FALSE, sizeof(Asset));
    if (!schedule_read(table, assets, &(Unread){0}, error))
        return false;
    g_autoptr(Evidence) evidence = sample_evidence();
    evidence->papers.schedule = g_array_new(FALSE, FALSE, sizeof(Asset));
    schedule_join(evidence->papers.schedule, assets);
    use_evidence(input, evidence, NULL);
    return true;
}

bool fuzz_mapping(const Input *input, GError **error)
{
    g_autoptr(Table) table = table_from_csv(input->text, 0, input->text->line_count);
    g_autoptr(Evidence) evidence = sample_evidence();
    if (!mapping_read(table, &evidence->papers.pins, error))
        return false;
    use_evidence(input, evidence, NULL);
    return true;
}

/* Flows of a few packets are also run. */
bool fuzz_flows(const Input *input, GError **error)
{
    enum { MOST_HOPS = 20000 };
    g_autoptr(Evidence) evidence = sample_evidence();
    g_autoptr(GArray) flows = flow_list_read(scratch_file("flows.csv", input->bytes),
                                             evidence->latest->topology, SENDER_NCCL, error);
    if (!flows)
        return false;
    g_autoptr(PacketFabric) fabric =
        packet_fabric_new(evidence->latest, NULL, SPEED_NDR, &USUAL_QUEUES);
    g_autoptr(PacketSim) sim = packet_sim_new(fabric, (const void *)flows->data, flows->len);
    if (packet_sim_hops_due(sim) <= MOST_HOPS)
        packet_sim_run(sim, INFINITY);
    return true;
}
