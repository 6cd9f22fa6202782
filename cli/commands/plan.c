#include "cli/common/reporting.h"

#include "cli/common/replacing.h"
#include "inspector/repair/punch_list.h"
#include "inspector/repair/selection.h"
#include "inspector/report/plan/plan.h"
#include "inspector/rules/rules.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "replay/io/scan.h"

#include <string.h>

static char **fixes;
static char *target;
static char *budget;
static int gpus;
static char *costs_path;
static char *punch_list_path;

static const GOptionEntry OPTIONS[] = {
    {"fix", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &fixes,
     "Rules, findings, ports, high, closing or all; or a file of them", "WHAT,..."},
    {"target", 0, 0, G_OPTION_ARG_STRING, &target, "Find the cheapest way to this share of design",
     "95%"},
    {"budget", 0, 0, G_OPTION_ARG_STRING, &budget, "Spend at most this many technician hours",
     "HOURS"},
    {"gpus", 0, 0, G_OPTION_ARG_INT, &gpus, "The job to plan for; the largest by default", "N"},
    {"costs", 0, 0, G_OPTION_ARG_FILENAME, &costs_path, "Other times and prices", "FILE"},
    {"punch-list", 0, 0, G_OPTION_ARG_FILENAME, &punch_list_path,
     "Write the steps for a technician", "CSV"},
    G_OPTION_ENTRY_NULL};

/* NaN unless the text is a number and then the unit. */
static double number_before(const char *text, const char *unit)
{
    g_autofree char *number =
        text && g_str_has_suffix(text, unit) ? g_strndup(text, strlen(text) - strlen(unit)) : NULL;
    return number ? parse_real(g_strstrip(number)) : NAN;
}

static bool parse_goal(Goal *goal, GError **error)
{
    goal->share = number_before(target, "%") / 100;
    goal->budget_hours = fmax(number_before(budget, "h"), number_before(budget, ""));
    if (target && !(goal->share > 0 && goal->share <= 2))
        return error_set(error, "--target takes a share of design with its sign, such as 95%%");
    return !budget || (goal->budget_hours >= 0 && isfinite(goal->budget_hours)) ||
           error_set(error, "--budget takes technician hours, such as 4 or 2.5h");
}

static bool check_job(const Planner *planner, GError **error)
{
    if (!planner->modelled)
        return !(target || budget || gpus) ||
               error_set(error, "--target, --budget and --gpus need a model. %s",
                         planner->inspection->benchmarks.premise);
    unsigned per_node = planner->job_model.gpus_per_node;
    unsigned most = planner->job_model.fabric.hosts->len;
    return (gpus % (int)per_node == 0 && planner->nodes >= 2 && planner->nodes <= most) ||
           error_set(error, "--gpus must be a multiple of %u, from %u to %u", per_node,
                     2 * per_node, most * per_node);
}

static GPtrArray *chosen_steps(const Planner *planner, Goal goal, GError **error)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    if (!fixes && !target && !budget)
        g_ptr_array_extend(steps, planner->steps, NULL, NULL);
    for (char **fix = fixes; fix && *fix; fix++)
        if (!selection_add_list(planner, *fix, steps, error))
            return NULL;
    double hours = 0;
    FOR_EACH_POINTER (const Step, step, steps)
        hours += step->hours;
    if (hours > goal.budget_hours + 1e-9) {
        error_set(error, "the steps of --fix alone take %g hours, which is over the budget", hours);
        return NULL;
    }
    return g_steal_pointer(&steps);
}

static bool deliver(const Options *options, const RepairPlan *plan, const char *title,
                    Output *output, GError **error)
{
    if (punch_list_path) {
        g_autoptr(GString) sheet = g_string_new(NULL);
        punch_list_write(plan->steps, sheet);
        if (!file_write(punch_list_path, sheet, error))
            return false;
    }
    if (output_wants_doc(options) &&
        !output_doc(options, plan_doc(plan, title, options->all), error))
        return false;
    if (!options->json)
        plan_text(&output->page, plan, title, options->all);
    else if (inspection_benchmark(plan->after.inspection, error))
        output->json = plan_json(plan, title);
    return !*error;
}

static int run(const Options *options, Output *output, GError **error)
{
    Goal goal = {0};
    if (!parse_goal(&goal, error) ||
        !output_may_write(options, punch_list_path, OUTPUT_STEPS, error))
        return EXIT_BAD_INPUT;
    g_autoptr(Costs) costs = costs_load(costs_path, error);
    g_autoptr(Rules) rules = costs ? rules_load(options->rules, error) : NULL;
    g_autoptr(Source) source = rules ? source_open(&options->source, error) : NULL;
    g_autoptr(Inspection) inspection =
        source ? reporting_inspect(source, rules, NULL, error) : NULL;
    if (!inspection)
        return EXIT_BAD_INPUT;
    goal.hourly_rate = costs->hourly_rate;
    g_auto(Planner) planner;
    planner_open(&planner, inspection, costs, gpus);
    GPtrArray *steps = check_job(&planner, error) ? chosen_steps(&planner, goal, error) : NULL;
    if (!steps)
        return EXIT_BAD_INPUT;
    g_auto(RepairPlan) plan;
    repair_plan_make(&plan, &planner, costs, steps, goal);
    deliver(options, &plan, source->title, output, error);
    return target && !repair_plan_meets_target(&plan) ? EXIT_NOT_MET : EXIT_DONE;
}

const Command COMMAND_PLAN = {
    .name = "plan",
    .arguments = "SOURCE...",
    .summary = "Estimate what repairs recover, and find the cheapest",
    .takes = TAKES_PAPERS | TAKES_SEED | TAKES_RULES | TAKES_JSON | TAKES_PAGE,
    .own_options = OPTIONS,
    .run = run,
};
