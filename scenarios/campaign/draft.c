#include "scenarios/campaign/draft.h"

#include "scenarios/scenario/read.h"

/* Counters that a repair has cleared must run for a day before they count as evidence. */
enum { SOAK_DAYS = 2 };

bool draft_strikes_first(const FaultKind *kind)
{
    return kind->recables || kind->target == TARGET_OPTIC;
}

static void write_count(GString *text, const char *key, unsigned count)
{
    if (count > 0)
        g_string_append_printf(text, ", %s: %u", key, count);
}

static void write_fabric(GString *text, const FatTree *fabric)
{
    g_string_append_printf(text, "fabric: {preset: %s", fabric->preset->name);
    write_count(text, "nodes", fabric->nodes);
    write_count(text, "unit_nodes", fabric->unit_nodes);
    write_count(text, "tiers", fabric->tiers);
    write_count(text, "spines", fabric->spines);
    if (fabric->manager_slot)
        g_string_append(text, ", manager_slot: true");
    if (fabric->dgx)
        g_string_append(text, ", hosts: dgx");
    if (fabric->copper != COPPER_NONE)
        g_string_append_printf(text, ", copper: %s",
                               fabric->copper == COPPER_ALL ? "all" : "uplinks");
    g_string_append(text, "}\n");
}

static void write_fault(GString *text, const DraftFault *fault)
{
    g_string_append_printf(text, "  - {kind: %s", fault->kind->name);
    if (fault->target)
        g_string_append_printf(text, ", %s: [%s]", scenario_names_key(fault->kind), fault->target);
    g_string_append(text, fault->arguments);
    if (fault->day > 0 && !fault->kind->before_end_s)
        g_string_append_printf(text, ", at: %ud", fault->day);
}

/* Swaps that share a cable can only be undone last first, so each repair has its own minute. */
static void write_repair(GString *text, const Draft *draft, const DraftFault *fault,
                         unsigned minute)
{
    if (fault->kind->before_end_s)
        g_string_append_printf(text, ", at: %" G_GINT64_FORMAT "h",
                               ((int64_t)draft->days * DAY_S - fault->kind->before_end_s) / HOUR_S);
    g_string_append_printf(text, ", repair: %ud%um", draft->days, minute);
}

/* Only a test run shows a fault inside a host. */
static bool needs_test_run(const Draft *draft)
{
    for (unsigned i = 0; i < draft->fault_count; i++)
        if (!draft->faults[i].kind->found_as || draft->faults[i].kind->needs & SEEN_TEST_RUN)
            return true;
    return false;
}

static void write_evidence(GString *text, const Draft *draft, bool repaired)
{
    if (draft->untidy)
        g_string_append_printf(text, "untidy: [%s]\n", untidy_words(draft->untidy));
    if (draft->path.kind != PATH_MADS)
        g_string_append_printf(text, "evidence: %s\n", path_text(draft->path));
    if (draft->no_design || draft->no_claims)
        g_string_append_printf(text, "withhold: [%s]\n",
                               !draft->no_claims   ? "design"
                               : !draft->no_design ? "claims"
                                                   : "design, claims");
    if (needs_test_run(draft) && !repaired)
        g_string_append_printf(text, "benchmarks: [%ud]\n", draft->days);
}

char *draft_text(const Draft *draft, bool repaired)
{
    GString *text = g_string_new(NULL);
    if (draft->recorded)
        g_string_append_printf(text, "fabric: {from: %s}\n", draft->recorded);
    else
        write_fabric(text, &draft->fabric);
    g_string_append_printf(text, "seed: %u\nduration: %ud\n", draft->seed,
                           draft->days + (repaired ? SOAK_DAYS : 0));
    if (draft->routing != ROUTING_ADAPTIVE && !draft->recorded)
        g_string_append_printf(
            text, "routing: %s\n",
            draft->protocol == PROTOCOL_ETHERNET ? "ecmp" : ROUTING_NAMES[draft->routing]);
    write_evidence(text, draft, repaired);
    if (draft->fault_count > 0)
        g_string_append(text, "faults:\n");
    unsigned left = draft->fault_count;
    for (int first = 1; first >= 0; first--)
        for (const DraftFault *fault = draft->faults; fault < draft->faults + draft->fault_count;
             fault++) {
            if (draft_strikes_first(fault->kind) != first)
                continue;
            write_fault(text, fault);
            if (repaired)
                write_repair(text, draft, fault, left--);
            g_string_append(text, "}\n");
        }
    return g_string_free(text, FALSE);
}

Scenario *draft_scenario(const Draft *draft, bool repaired, GError **error)
{
    g_autofree char *text = draft_text(draft, repaired);
    return scenario_parse_text("the scenario", text, error);
}

bool draft_plant(Twin *twin, const Draft *draft, const DraftFault *fault)
{
    g_autoptr(GString) text = g_string_new("faults:\n");
    write_fault(text, fault);
    g_string_append(text, "}\n");
    g_autoptr(TextFile) file = text_file_new("the fault", text->str, text->len, NULL);
    g_autoptr(YamlFile) yaml = yaml_open(file, SCENARIO_FORMAT, NULL);
    if (!yaml)
        return false;
    g_autoptr(GArray) faults = yaml_list(yaml_get(yaml_root(yaml), "faults"));
    FaultOrder order = scenario_read_fault(yaml_at(faults, 0), (int64_t)draft->days * DAY_S);
    bool planted = yaml_finish(yaml, NULL) && twin_plant(twin, &order, NULL);
    g_clear_pointer(&order.names, g_ptr_array_unref);
    return planted;
}

Draft draft_without(const Draft *draft, unsigned fault)
{
    Draft fewer = *draft;
    fewer.fault_count--;
    for (unsigned i = fault; i < fewer.fault_count; i++)
        fewer.faults[i] = draft->faults[i + 1];
    return fewer;
}
