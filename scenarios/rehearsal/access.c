/* What to ask the operator for, and what to type. */
#include "scenarios/rehearsal/visit.h"

#include "models/base/words.h"

static GPtrArray *add_need(Visit *visit, const char *purpose, const char *needs,
                           const char *command)
{
    AccessNeed need = {purpose, needs, g_ptr_array_new()};
    if (command)
        g_ptr_array_add(need.commands, (gpointer)command);
    g_array_append_val(visit->access, need);
    return need.commands;
}

/* The options that name the papers again. Those that came as SOURCE are named as sources. */
static const char *paper_arguments(const SourcePaths *files, const char *evidence)
{
    g_autoptr(GString) line = g_string_new(evidence);
    if (files->paths && source_is_scenario(files->paths[0]))
        return words_intern("%s --design DESIGN --schedule SCHEDULE --site SITE", evidence);
    for (char **path = files->paths; path && *path; path++)
        g_string_append_printf(line, " %s", words_for_shell(*path));
    for (char **design = files->designs; design && *design; design++)
        g_string_append_printf(line, " --design %s", words_for_shell(*design));
    const char *const options[][2] = {{"schedule", files->schedule},
                                      {"site", files->site},
                                      {"mapping", files->mapping},
                                      {"columns", files->columns},
                                      {"platform", files->platform}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        if (options[i][1])
            g_string_append_printf(line, " --%s %s", options[i][0], words_for_shell(options[i][1]));
    return words_keep(line->str);
}

static void add_benchmarks(Visit *visit)
{
    const GArray *planned = visit->window.planned;
    if (planned->len == 0)
        return;
    GPtrArray *commands = add_need(visit, "Run the benchmarks",
                                   "Every GPU host, drained for the window, with nccl-tests "
                                   "built for MPI. The lines are Slurm's.",
                                   NULL);
    FOR_EACH (const WindowRun, run, planned) {
        const char *name = COLLECTIVE_NAMES[run->collective];
        words_add_once(
            commands,
            words_intern("srun -N %u -n %u%s %s_perf -b %d -e %uG -f 2 -w %d -n %d >>%s-%s.log",
                         run->nodes, run->gpus, run->each_unit ? " -w UNIT_HOSTS" : "", name,
                         SWEEP_SMALLEST_BYTES, (unsigned)(BENCHMARK_BYTES >> 30), SWEEP_WARM_UPS,
                         SWEEP_ITERATIONS, name,
                         run->each_unit ? "units" : words_intern("%u", run->gpus)));
    }
}

static void add_ethernet_needs(Visit *visit)
{
    add_need(visit, "Read the fabric, before the benchmarks and after",
             "An operator whose ssh reaches every switch and host without a prompt. The script "
             "runs fixed commands that change nothing. Hosts need lldpd running, and root for "
             "lldpctl, mlnx_qos and ethtool -m.",
             "sh collect.sh    # which --kit writes");
    add_need(visit, "Or, for SONiC switches that ssh may not reach",
             "The operator's techsupport archive of each. It also holds logs and the whole "
             "configuration, of which ibtwin keeps nothing secret.",
             "show techsupport");
}

static void add_infiniband_needs(Visit *visit)
{
    const char *master = visit->given->papers.site.claims.master;
    add_need(visit, "Read the fabric, before the benchmarks and after",
             "A shell on a host with an active port on this fabric, and the right to open "
             "/dev/infiniband/umad*, which is usually root's. Any management keys, for --keys "
             "and --vendor-keys.",
             "ibtwin collect -o visit.trace");
    add_need(
        visit, "Or, where there is no shell",
        "UFM's address, its certificate, and the token of a user who may only read.",
        "ibtwin collect --ufm https://UFM --ca-file UFM.pem --token-file TOKEN -o visit.trace");
    add_need(visit, "Or, where nothing may be installed",
             "An operator with the same rights, infiniband-diags, and ibdiagnet or mlxlink. "
             "Without either of those two there are no serials and no BER, and the verdict is "
             "incomplete.",
             "sh collect.sh    # which --kit writes");
    add_need(visit, "Look closer at a suspect link", "The same shell.", "ibtwin link PORT");
    add_need(visit, "Copy the subnet manager's files",
             words_intern("Read access to opensm.conf, opensm.log and partitions.conf on %s.",
                          master ? master : "the master's host"),
             NULL);
}

void visit_list_access(Visit *visit, const SourcePaths *files)
{
    const char *collected = visit_is_ethernet(visit) ? "ARCHIVE.tar.gz" : "visit.trace";
    (visit_is_ethernet(visit) ? add_ethernet_needs : add_infiniband_needs)(visit);
    add_benchmarks(visit);
    add_need(visit, "Judge it", "No access.",
             words_intern("ibtwin inspect %s",
                          paper_arguments(files, visit->window.planned->len
                                                     ? words_intern("%s *.log", collected)
                                                     : collected)));
}
