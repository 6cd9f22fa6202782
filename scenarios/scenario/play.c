/* Running a scenario. */
#include "scenarios/scenario/scenario.h"

#include "inspector/collect/collect.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "scenarios/paths/deliver.h"
#include "scenarios/scenario/jobs.h"
#include "scenarios/scenario/twin_runs.h"
#include "twin/assembly/recorded.h"
#include "twin/mad/agent.h"
#include "twin/sm/manager.h"
#include "twin/telemetry/gpus.h"
#include "twin/untidy/build.h"
#include "twin/untidy/papers.h"

static bool plant_faults(const Scenario *scenario, Twin *twin, GError **error)
{
    FOR_EACH (const ScenarioFault, fault, scenario->faults) {
        g_autoptr(GError) cause = NULL;
        if (!twin_plant(twin, &fault->order, &cause))
            return error_at(error, scenario->path, fault->line, "%s", error_words(cause));
    }
    if (scenario->wear > 0)
        twin_plant_wear(twin, scenario->wear, scenario->duration_s);
    return true;
}

static Untidiness untidiness_of(const Scenario *scenario)
{
    Dice dice = {.key = noise_key_text(scenario->seed, "untidy")};
    Untidiness kinds = !scenario->all_untidy
                           ? scenario->untidy
                           : untidy_draw(&dice, 1) & ~(scenario->recorded ? UNTIDY_BUILDS : 0);
    return kinds & ~(scenario_is_ethernet(scenario) ? UNTIDY_OF_INFINIBAND : 0);
}

static Snapshot *design_of(const Scenario *scenario, GError **error)
{
    const Evidence *recorded = scenario->recorded;
    if (!recorded)
        return untidy_build(&scenario->fabric, untidiness_of(scenario), scenario->seed, error);
    return snapshot_ref(recorded->latest ? recorded->latest : recorded->papers.design);
}

/* Plans leave out the links inside a director, for one. */
static void note_unreached(const Twin *twin)
{
    unsigned count = 0;
    for (NodeId node = 0; node < twin->state->size.nodes; node++)
        count += state_node(twin->state, node)->kind == NODE_SWITCH &&
                 !state_node(twin->state, node)->reachable;
    if (count > 0)
        words_add_once(twin->assumptions,
                       words_intern("The twin's source is in pieces: no cable in it leads from the "
                                    "first host to %s of its %s.",
                                    words_number(count),
                                    words_count(twin->state->size.tables, "switch")));
}

/* The scenario's platform, if NVLink joins the hosts of its racks. */
static const Platform *racks_platform(const Scenario *scenario)
{
    const Platform *platform =
        scenario->site.platform ? platform_find(scenario->site.platform) : NULL;
    return platform && platform_has_racks(platform) ? platform : NULL;
}

Twin *scenario_build(const Scenario *scenario, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Snapshot) design = design_of(scenario, &cause);
    TwinOptions options = {.seed = scenario->seed,
                           .start = scenario->start,
                           .load = scenario->load,
                           .routing = scenario->routing,
                           .untidy = untidiness_of(scenario),
                           .rack_hosts = scenario->rack_hosts,
                           .nvlink_racks = racks_platform(scenario) != NULL,
                           .root_guids = scenario->root_guids,
                           .rail_mates =
                               scenario->fabric.dgx ? scenario->fabric.preset->dgx_mates : NULL};
    g_autoptr(Twin) twin = design ? twin_build(design, &options, &cause) : NULL;
    if (!twin) {
        error_at(error, scenario->path, scenario->fabric_line, "%s", error_words(cause));
        return NULL;
    }
    if (scenario->recorded) {
        recorded_assumptions(design, twin->assumptions);
        note_unreached(twin);
    }
    twin->state->keys = scenario->keys;
    if (twin->untidy)
        words_add_once(twin->assumptions,
                       words_intern("The twin is untidy, by %s.", untidy_words(twin->untidy)));
    if (scenario->busy > 0)
        twin->state->busy_share = (float)scenario->busy;
    twin->state->active_copper = scenario->active_copper;
    if (scenario->site.licence.declared)
        twin->state->licence = scenario->site.licence;
    if (scenario->site.takeover.declared)
        twin->state->takeover = scenario->site.takeover;
    return scenario_submit_jobs(scenario, twin, error) && plant_faults(scenario, twin, error)
               ? g_steal_pointer(&twin)
               : NULL;
}

/* A scenario's own inspector needs no keys, which are for rehearsing with. Gives those to put back.
 */
static TwinKeys let_in(const Twin *twin)
{
    TwinKeys keys = twin->state->keys;
    twin->state->keys = (TwinKeys){0};
    return keys;
}

Snapshot *scenario_collect(Twin *twin, GError **error)
{
    if (state_is_ethernet(twin->state))
        return twin_telemetry(twin);
    Snapshot *snapshot = NULL;
    TwinKeys keys = let_in(twin);
    bool tables =
        twin->state->subnet.active != ROUTING_ADAPTIVE || twin->state->subnet.tables_programmed;
    if (tables || !manager_routes_are_whole(twin->state))
        manager_program_tables(twin);
    if (agent_attach(twin->state))
        snapshot = collect_fabric(
            &(Collection){.now = twin->state->start + twin->state->now_s, .tables = tables}, error);
    else
        error_set(error, "this build would send its MADs to real hardware instead of the twin");
    agent_attach(NULL);
    twin->state->keys = keys;
    if (snapshot)
        manager_files(twin, snapshot);
    return snapshot;
}

/* The papers that came with a recording stand. With no design among them, the recording is its own.
 */
static void prefer_recorded_papers(const Scenario *scenario, Evidence *evidence)
{
    const Papers *given = &scenario->recorded->papers;
    Papers *papers = &evidence->papers;
    papers->design_as_built =
        given->design_as_built || !given->design || !scenario->recorded->latest;
    if (given->design && scenario->recorded->latest) {
        snapshot_unref(papers->design);
        papers->design = snapshot_ref(given->design);
        papers->pins = given->pins ? g_array_ref(given->pins) : NULL;
    }
    if (!scenario->invents_papers) {
        papers->site.licence = given->site.licence;
        papers->site.takeover = given->site.takeover;
    }
    /* A real schedule is no use against invented serials. */
    bool real_serials =
        scenario->recorded->latest && snapshot_has(scenario->recorded->latest, FIELD_MODULE_SERIAL);
    if (!scenario->invents_papers || (given->schedule && real_serials)) {
        g_clear_pointer(&papers->schedule, g_array_unref);
        papers->schedule = given->schedule && real_serials ? g_array_ref(given->schedule) : NULL;
    }
    if (scenario->invents_papers && !(given->schedule && given->site.licence.declared))
        evidence_note(evidence, "The twin assumes that the papers it was not given are in order.");
    g_array_append_vals(evidence->files, scenario->recorded->files->data,
                        scenario->recorded->files->len);
    g_ptr_array_extend(evidence->notes, scenario->recorded->notes, NULL, NULL);
    if (scenario->recorded->measurements->len > 0)
        evidence_note(evidence,
                      "The nccl-tests logs are left out: they did not measure this twin.");
}

/* A plan says nothing of health or configuration, and invented readings must earn no points. */
static void keep_wiring_only(Snapshot *snapshot)
{
    for (Field field = 0; field < FIELD_COUNT; field++)
        if (!FIELD_IS_WIRING[field])
            snapshot_forget_all(snapshot, field);
}

static bool visit(const Scenario *scenario, Twin *twin, Evidence *evidence, GError **error)
{
    evidence->simulated = true;
    bool plan_alone = !scenario->invents_papers && !scenario->recorded->latest;
    bool one_visit = plan_alone || scenario->withheld.kinds[WITHHELD_HISTORY] ||
                     path_is_files(scenario->path_taken);
    withhold_readings(&scenario->withheld, evidence);
    if (!twin_runs_advance(scenario, twin, !one_visit, evidence, error))
        return false;
    g_autoptr(Snapshot) inspected = scenario_collect(twin, error);
    if (!inspected)
        return false;
    if (plan_alone)
        keep_wiring_only(inspected);
    evidence_add(evidence, inspected);
    papers_clear(&evidence->papers);
    evidence->papers.site = site_copy(&scenario->site);
    twin_papers(twin, &evidence->papers);
    LoanRecord *loan = &evidence->papers.site.loan;
    if (scenario->invents_papers && !scenario->site.takeover.declared && !loan->refreshes &&
        !scenario->withheld.kinds[WITHHELD_TAKEOVER])
        loan->refreshes = twin_takeover_refreshes(twin);
    scenario_claim_shape(scenario, twin, &evidence->papers.site.claims);
    g_ptr_array_extend(evidence->notes, twin->assumptions, NULL, NULL);
    if (scenario->recorded)
        prefer_recorded_papers(scenario, evidence);
    untidy_papers(twin, &evidence->papers);
    withhold_papers(&scenario->withheld, &evidence->papers);
    return true;
}

static Readings readings_of(const Scenario *scenario, const Twin *twin)
{
    const GArray *days = scenario->benchmark_days;
    bool tested = length_of(days) > 0 &&
                  g_array_index(days, int64_t, days->len - 1) * DAY_S == scenario->duration_s;
    bool sheet = path_is_files(scenario->path_taken) || twin->untidy & UNTIDY_DESIGNS;
    Readings readings = (state_is_ethernet(twin->state)
                             ? path_ethernet_readings(scenario->path_taken)
                             : path_readings(scenario->path_taken, twin->state->planar)) |
                        SEEN_DESIGN | SEEN_SCHEDULE | SEEN_LICENCE | SEEN_TAKEOVER | SEEN_CLAIMS;
    readings |= tested ? SEEN_TEST_RUN : 0;
    readings |= sheet ? 0 : SEEN_EMPTY_PORTS;
    readings |= untidy_has(twin->untidy, UNTIDY_COUNTED_SCHEDULE) ? 0 : SEEN_LISTED_OPTICS;
    if (scenario->recorded && scenario->site.claims.oversubscription == 0)
        readings &= ~SEEN_CLAIMS; /* only a preset makes its own */
    return readings & ~withheld_readings(&scenario->withheld);
}

static bool visit_by_path(const Scenario *scenario, Twin *twin, Evidence *evidence, GError **error)
{
    twin->unseen = ~readings_of(scenario, twin);
    if (scenario->path_taken.kind == PATH_MADS)
        return visit(scenario, twin, evidence, error);
    g_autoptr(Delivery) delivery = delivery_open(scenario->path_taken, twin, error);
    if (!delivery || !visit(scenario, twin, delivery_source(delivery), error))
        return false;
    withhold_readings(&scenario->withheld, evidence);
    TwinKeys keys = let_in(twin);
    bool delivered = delivery_finish(delivery, evidence, error);
    twin->state->keys = keys;
    evidence->simulated = true;
    return delivered;
}

bool scenario_play(const Scenario *scenario, Twin *twin, Evidence *evidence, GError **error)
{
    if (!visit_by_path(scenario, twin, evidence, error))
        return false;
    /* Half of a rack's network is NVLink, so its inspector asks the trays too. */
    if (twin->nvlink_racks && scenario->invents_papers)
        twin_read_gpus(twin, racks_platform(scenario), evidence->probes);
    return true;
}
