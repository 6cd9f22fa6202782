#include "scenarios/paths/deliver.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/designs/designs.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/ufm_rest.h"
#include "replay/formats/writers.h"
#include "replay/intake/sources.h"
#include "replay/io/file.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"
#include "replay/trace/trace.h"
#include "scenarios/paths/devices.h"
#include "scenarios/paths/hosts.h"
#include "scenarios/paths/scratch.h"
#include "scenarios/paths/terminal_noise.h"
#include "scenarios/paths/tools.h"
#include "twin/sm/manager.h"

#define TRACE_NAME "evidence.trace"

enum { MOST_TRIES = 5, SCREENFUL = 1000 };

struct Delivery {
    EvidencePath path;
    Twin *twin;
    Evidence *source;
    Scratch *scratch; /* these three are a trace's */
    char *trace;
    TraceWriter *writer;
};

Delivery *delivery_open(EvidencePath path, Twin *twin, GError **error)
{
    g_autoptr(Delivery) delivery = g_new(Delivery, 1);
    *delivery = (Delivery){path, twin, .source = evidence_new()};
    if (path.kind != PATH_TRACE)
        return g_steal_pointer(&delivery);
    delivery->scratch = scratch_new(g_get_tmp_dir(), error);
    if (!delivery->scratch)
        return NULL;
    delivery->trace = g_build_filename(delivery->scratch->path, TRACE_NAME, NULL);
    delivery->source->tap_context = delivery->writer =
        trace_writer_open(delivery->trace, TRACE_NEW, error);
    delivery->source->tap = trace_writer_add;
    return delivery->writer ? g_steal_pointer(&delivery) : NULL;
}

void delivery_free(Delivery *delivery)
{
    g_clear_pointer(&delivery->writer, trace_writer_free);
    g_clear_pointer(&delivery->scratch, scratch_free);
    g_free(delivery->trace);
    evidence_free(delivery->source);
    g_free(delivery);
}

Evidence *delivery_source(const Delivery *delivery)
{
    return delivery->source;
}

static bool deliver_trace(Delivery *delivery, Evidence *evidence, GError **error)
{
    g_autoptr(GBytes) bytes = trace_writer_finish(delivery->writer, delivery->source, error)
                                  ? trace_or_file_read(delivery->trace, error)
                                  : NULL;
    return bytes && trace_read(TRACE_NAME, bytes, evidence, error);
}

static void round_powers(Snapshot *snapshot)
{
    static const Field POWERS[] = {FIELD_RX_POWER_DBM, FIELD_TX_POWER_DBM};
    for (size_t i = 0; i < G_N_ELEMENTS(POWERS); i++)
        for (size_t row = 0; row < snapshot_rows(snapshot, POWERS[i]); row++)
            snapshot_set_real(snapshot, POWERS[i], row,
                              rint(snapshot_real(snapshot, POWERS[i], row)));
}

static void add_written(const Handover *handover, const char *name, SnapshotWriter write)
{
    handed_files_add(handover->files, name, handover_written(handover->collected, write));
}

/* UFM keeps its own record of the fabric, so it loses nothing to a request that is dropped. */
static void add_ufm_replies(const Handover *handover)
{
    g_autoptr(Snapshot) record = twin_telemetry(handover->twin);
    for (UfmResource resource = 0; resource < UFM_RESOURCE_COUNT; resource++) {
        GString *reply = g_string_new(NULL);
        write_ufm_reply(record, resource, &(UfmQuery){.page_number = 1, .cable_info = true}, reply);
        handed_files_add(handover->files, words_intern("%s.json", UFM_RESOURCE_NAMES[resource]),
                         reply);
    }
    handed_files_add(handover->files, "telemetry.csv",
                     handover_written(record, write_telemetry_csv));
}

/* The commands of one session may share a file, and a dump may be appended to an earlier one. */
typedef struct {
    const Handover *handover;
    Dice dice;
    GString *text;
} Session;

static void save_session(Session *session, const char *name)
{
    if (session->text->len > 0)
        terminal_noise_save(session->text, &session->dice);
    handed_files_add(session->handover->files, words_intern("%s.txt", name), session->text);
    session->text = g_string_new(NULL);
}

static bool type_command(Session *session, Tool tool, const char *options, GError **error)
{
    const Twin *twin = session->handover->twin;
    const char *command = words_intern("%s%s", TOOL_NAMES[tool], options);
    if (!path_has_tool(session->handover->path, tool))
        return true;
    g_autoptr(GString) output = tools_run(twin, command, error);
    /* Whoever gets next to nothing from a tool types the command again. */
    for (unsigned i = 1;
         i < MOST_TRIES && output && output->len < SCREENFUL && twin->state->busy_share > 0; i++) {
        g_string_free(output, TRUE);
        output = tools_run(twin, command, error);
    }
    if (!output)
        return false;
    if (tool == TOOL_IBNETDISCOVER && !twin->state->planar && dice_chance(&session->dice, 0.15))
        write_ibnetdiscover(twin->as_built, session->text);
    terminal_noise_command(session->text, command, output, &session->dice);
    if (dice_chance(&session->dice, 0.5))
        save_session(session, TOOL_NAMES[tool]);
    return true;
}

static bool add_saved_outputs(const Handover *handover, GError **error)
{
    const Twin *twin = handover->twin;
    Session session = {
        handover, {.key = noise_key_text(twin->state->seed, "terminal")}, g_string_new(NULL)};
    bool ran =
        type_command(&session, TOOL_IBNETDISCOVER, twin->state->planar ? " -C smi0" : "", error) &&
        type_command(&session, TOOL_IBLINKINFO, dice_chance(&session.dice, 0.5) ? " -l" : "",
                     error) &&
        type_command(&session, TOOL_IBQUERYERRORS, " --skip-sl", error);
    save_session(&session, "session");
    if (path_has_tool(handover->path, TOOL_IBSTAT))
        hosts_write_ibstat(twin, session.text);
    save_session(&session, "hosts");
    if (path_has_tool(handover->path, TOOL_MLXLINK))
        hosts_write_mlxlink(twin, session.text);
    save_session(&session, "links");
    g_string_free(session.text, TRUE);
    if (path_has_tool(handover->path, TOOL_IBDIAGNET))
        add_written(handover, "ibdiagnet2.db_csv", write_db_csv);
    if (path_has_tool(handover->path, TOOL_OPENSM)) {
        add_written(handover, "opensm.conf", write_opensm_conf);
        add_written(handover, "opensm.log", write_opensm_log);
        add_written(handover, "partitions.conf", write_partitions_conf);
    }
    return ran;
}

/* The scenario's own judgement and roles are the inspector's, and stay out of the borrower's file,
 * which does not say of its entries that they are only proposed. */
static void add_site_file(GArray *files, const Site *whole, Site *inspectors)
{
    Site site = site_copy(whole);
    site_clear(inspectors);
    *inspectors = (Site){.hosts = g_steal_pointer(&site.hosts),
                         .closing = site.closing,
                         .waivers = g_steal_pointer(&site.waivers),
                         .manual_findings = g_steal_pointer(&site.manual_findings)};
    site.closing = (Closing){0};
    if (length_of(site.exclusions) > 0 && !g_array_index(site.exclusions, Exclusion, 0).proposed)
        inspectors->exclusions = g_steal_pointer(&site.exclusions);
    site_mark_proposed(&site, &(Site){0}, false);
    GString *text = g_string_new(NULL);
    site_write(&site, text);
    site_clear(&site);
    handed_files_add(files, "site.yaml", text);
}

static void add_sheets(GArray *files, const Papers *papers)
{
    if (papers->design)
        handed_files_add(files, "cabling-plan.csv",
                         handover_written(papers->design, design_sheet_write));
    GString *schedule = g_string_new(NULL);
    if (papers->schedule)
        schedule_write(papers->schedule, schedule);
    handed_files_add(files, "schedule.csv", schedule);
}

static bool deliver_files(Delivery *delivery, Evidence *evidence, GError **error)
{
    const Evidence *source = delivery->source;
    g_autoptr(GArray) files = handed_files_new();
    g_autoptr(Snapshot) collected = snapshot_copy(source->latest);
    if (untidy_has(delivery->twin->untidy, UNTIDY_COARSE_OPTICS))
        round_powers(collected);
    const Handover handover = {delivery->twin, delivery->path, collected, files};
    bool gathered = true;
    if (delivery->path.kind == PATH_UFM) {
        add_ufm_replies(&handover);
    } else if (state_is_ethernet(delivery->twin->state)) {
        gathered = devices_hand_over(&handover, error);
    } else {
        manager_program_tables(delivery->twin);
        gathered =
            (delivery->path.kind == PATH_KIT ? tools_run_kit : add_saved_outputs)(&handover, error);
    }
    add_sheets(files, &source->papers);
    add_site_file(files, &source->papers.site, &evidence->papers.site);
    if (!gathered || !sources_read(&(SourcePaths){.handed = files}, evidence, error))
        return false;
    FOR_EACH_POINTER (const Measurement, run, source->measurements)
        evidence_add_measurement(evidence, run);
    g_array_append_vals(evidence->probes, source->probes->data, source->probes->len);
    g_ptr_array_extend(evidence->notes, source->notes, NULL, NULL);
    FOR_EACH (const SourceFile, file, evidence->files)
        if (!evidence->latest && file->skipped)
            return error_at(error, file->path, 0, "%s", file->skipped);
    return evidence->latest || error_set(error, "the tools %s showed nothing of this fabric",
                                         path_text(delivery->path));
}

bool delivery_finish(Delivery *delivery, Evidence *evidence, GError **error)
{
    return (delivery->path.kind == PATH_TRACE ? deliver_trace : deliver_files)(delivery, evidence,
                                                                               error);
}
