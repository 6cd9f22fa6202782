#include "tests/fuzz/uses.h"

#include "inspector/diff/compare.h"
#include "inspector/diff/diff.h"
#include "inspector/repair/projection.h"
#include "inspector/report/inspection/json.h"
#include "inspector/report/inspection/text.h"
#include "inspector/report/lender/lender.h"
#include "replay/designs/designs.h"
#include "replay/formats/ethernet/commands.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/writers.h"
#include "replay/trace/anonymise/anonymise.h"
#include "scenarios/scenario/read.h"

static void write_documents(Inspection *inspection, GString *out)
{
    g_autoptr(GError) error = NULL;
    g_auto(Projector) projector = {.inspection = inspection};
    g_autoptr(GArray) projections =
        inspection_benchmark(inspection, &error) ? projections_for(&projector, &error) : NULL;
    g_autoptr(Doc) doc =
        projections ? lender_report(inspection, projections, "input", true, &error) : NULL;
    if (!doc)
        g_error("%s", error_words(error));
    doc_write_html(doc, out);
    doc_write_markdown(doc, out);
}

static void write_exports(const Snapshot *snapshot, GString *out)
{
    static void (*const WRITERS[])(const Snapshot *, GString *) = {
        write_ibnetdiscover, write_db_csv,          write_opensm_conf,
        write_opensm_log,    write_partitions_conf, write_slurm_topology,
        write_telemetry_csv, write_prometheus,      design_sheet_write};
    for (size_t i = 0; i < G_N_ELEMENTS(WRITERS); i++)
        WRITERS[i](snapshot, g_string_truncate(out, 0));
    if (!topology_is_ethernet(snapshot->topology))
        return;
    g_auto(ShownDevices) shown = shown_devices(snapshot->topology);
    FOR_EACH (const ShownDevice, device, shown.devices)
        for (const ShowCommand *command = SHOW_COMMANDS[shown_system(snapshot->topology, device)];
             command->file; command++)
            command->write(snapshot, device, g_string_truncate(out, 0));
}

static void anonymise(const Evidence *evidence)
{
    g_autoptr(Anonymiser) anonymiser = anonymiser_new(SOURCE_ROOT "/tests/fuzz/seeds/keys", NULL);
    g_autoptr(Evidence) shared = evidence_new();
    anonymiser_add(evidence->latest, anonymiser);
    anonymiser_finish(anonymiser, evidence, shared);
    g_assert(shared->latest->topology->node_count == evidence->latest->topology->node_count);
}

static void make_twin(Snapshot *snapshot)
{
    Evidence *recorded = evidence_new();
    evidence_add(recorded, snapshot);
    g_autoptr(Scenario) scenario = scenario_of_recording("input", recorded, NULL);
    g_autoptr(Twin) twin = scenario_build(scenario, NULL);
    g_autoptr(Snapshot) seen = twin ? scenario_collect(twin, NULL) : NULL;
    Diff *diff = seen ? diff_new(snapshot, seen, NULL) : NULL;
    g_clear_pointer(&diff, diff_free);
}

void use_evidence(const Input *input, const Evidence *evidence, const Rules *rules)
{
    if (!evidence->latest)
        return;
    g_autoptr(Inspection) inspection = inspect(evidence, rules ? rules : sample()->rules);
    g_assert(inspection->score.total <= inspection->score.out_of);
    g_autoptr(GString) out = g_string_new(NULL);
    if (input->thorough) {
        write_documents(inspection, out);
        anonymise(evidence);
        if (evidence->latest != sample()->evidence->latest) {
            write_exports(evidence->latest, out);
            make_twin(evidence->latest);
        } else if (evidence->papers.design != sample()->evidence->papers.design) {
            make_twin(evidence->papers.design);
        }
    }
    report_text(&(Page){.out = out, .width = 100}, inspection, "input", input->thorough);
    json_decref(report_json(inspection, "input"));
}
