/* What faults cost a job, against NCCL's own graph search and against public measurements. */
#include "models/base/words.h"
#include "models/fabric/layout/infer.h"
#include "models/nccl/job_fabric.h"
#include "models/nccl/supply.h"
#include "replay/io/table.h"
#include "tests/support/corpus.h"
#include "tests/support/support.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

typedef struct {
    Platform platform;
    unsigned hosts, gpus;
    unsigned rack_hosts; /* 0 if NVLink joins no hosts */
    Collective collective;
    double bytes;
    Settings settings;
    /* The faults, in so many hosts. `rails` has a bit for each that is dark or narrow.
     */
    unsigned faulty_hosts, rails, width;
    double nvlink_share;
} Run;

static double busbw_of(const Run *run)
{
    const char *preset = run->platform.speed == SPEED_HDR   ? "a100-hdr"
                         : run->platform.speed == SPEED_XDR ? "b300-xdr"
                                                            : "h100-ndr";
    g_autoptr(Snapshot) fabric = design_of(preset, run->hosts);
    g_autoptr(Layout) layout = layout_infer(fabric, NULL);
    /* The first host is a tree's root, and carries less than the rest. */
    unsigned first_faulty = (run->hosts - run->faulty_hosts) / 2;
    for (unsigned h = 0; h < run->hosts; h++) {
        if (run->rack_hosts)
            layout->hosts[h].rack = words_intern("%u", h / run->rack_hosts);
        for (unsigned rail = 0;
             h >= first_faulty && h < first_faulty + run->faulty_hosts && rail < run->gpus;
             rail++) {
            PortId port = layout_adapter_port(layout, layout->hosts[h].adapters[rail]);
            if (run->rails >> rail & 1 && run->width)
                snapshot_set_rate(fabric, port, run->width, run->platform.speed);
            else if (run->rails >> rail & 1)
                topology_disconnect(fabric->topology, port);
        }
    }
    g_auto(JobFabric) ready;
    job_fabric_open(&ready, fabric, layout, run->platform.speed, ROUTING_ADAPTIVE);
    g_auto(Job) job = job_fabric_first_nodes(&ready, run->hosts, run->gpus);
    Predictor predictor =
        supply_predictor(&run->platform, run->settings, run->collective, &job, ready.network);
    predictor.nvlink_share = run->nvlink_share > 0 ? run->nvlink_share : 1;
    return supply_busbw_GBps(&predictor, run->bytes, predictor_at(&predictor, run->bytes).time_s);
}

static double share_of(Run run)
{
    double faulty = busbw_of(&run);
    run.faulty_hosts = 0;
    run.nvlink_share = 1;
    return faulty / busbw_of(&run);
}

static Run run_on(const char *platform, unsigned hosts, Collective collective)
{
    const Platform *found = platform_find(platform);
    return (Run){*found,     hosts,  found->host_gpus, platform_has_racks(found) ? 18 : 0,
                 collective, 0x1p34, USUAL_SETTINGS,   .faulty_hosts = 1};
}

static const char *cell(const Table *table, unsigned row, const char *column)
{
    const char *text =
        row_cell(table_row(table, row), row_find(table_row(table, 0), column, NO_COLUMN));
    return text ? text : "";
}

/* Such as "dark 0+3", "half all" or "nvlink-17-of-18 3". NCCL takes a slot of half the width, if it
 * sees it, as it takes a link of half the rate. */
static void plant(Run *run, const char *fault)
{
    g_auto(GStrv) words = g_strsplit_set(fault, " +", -1);
    if (g_str_has_prefix(fault, "nvlink-")) {
        run->nvlink_share = g_ascii_strtod(fault + strlen("nvlink-"), NULL) / 18;
        return;
    }
    run->width = g_str_equal(words[0], "dark") ? 0 : g_str_equal(words[0], "quarter") ? 1 : 2;
    for (char **word = words + 1; *word; word++)
        run->rails |= g_str_equal(*word, "all") ? 0xffU : 1U << (**word - '0');
}

static Run search_row(const Table *table, unsigned row)
{
    const char *layout = cell(table, row, "layout");
    const char *graph = cell(table, row, "graph");
    Run run = run_on(g_str_equal(layout, "a100")   ? "a100-hdr"
                     : g_str_equal(layout, "b200") ? "b200-ndr"
                                                   : "h100-ndr",
                     16, g_str_has_prefix(graph, "send") ? ALLTOALL : ALL_REDUCE);
    if (g_str_equal(layout, "pairs"))
        run.platform.pcie_gpus = 2;
    if (run.collective == ALL_REDUCE)
        run.settings.algorithm = g_str_equal(graph, "Ring")   ? ALGORITHM_RING
                                 : g_str_equal(graph, "Tree") ? ALGORITHM_TREE
                                                              : ALGORITHM_NVLS_TREE;
    plant(&run, cell(table, row, "fault_on_one_of_16_hosts"));
    return run;
}

/* The table's share counts the load on the adapters and nothing else. Where something else binds,
 * this is the share that follows from it. */
static double share_for(const Run *run, double tabled)
{
    Algorithm algorithm = run->settings.algorithm;
    if (algorithm == ALGORITHM_NVLS_TREE && tabled < 0.2)
        return 0; /* NCCL runs no NVLS on one head */
    if (run->platform.generation != GPU_HOPPER)
        return tabled;
    /* Half of a GPU's NVLink holds up the heads, as NCCL's own estimate has it. */
    if (algorithm == ALGORITHM_NVLS_TREE && run->nvlink_share == 0.5)
        return 237.7 / 376.9;
    /* A healthy ring is bound by NVLink's 370.8 GB/s, and not by the adapters' 384. */
    return algorithm == ALGORITHM_RING && run->width == 2 && tabled == 0.5 ? 192 / 370.8 : tabled;
}

TEST(shares_agree_with_nccls_search_within_three_points)
{
    corpus_require();
    g_autoptr(Table) table = corpus_table("nccl-faults/search-16-hosts.csv");
    unsigned judged = 0, by_position = 0, off = 0;
    for (unsigned row = 1; row < table->rows->len; row++) {
        if (!*cell(table, row, "derived_share"))
            continue;
        Run run = search_row(table, row);
        double wanted = share_for(&run, g_ascii_strtod(cell(table, row, "derived_share"), NULL));
        double share = share_of(run);
        judged++;
        if (fabs(share - wanted) <= 0.03)
            continue;
        /* Where the position decides, the figure is the worse one and the range has the other. */
        run.settings.drops_half_rate = true;
        if (share < wanted && fabs(share_of(run) - wanted) <= 0.03) {
            by_position++;
            continue;
        }
        off++;
        print_message("%s, %s, %s: %.3f for %.3f\n", cell(table, row, "layout"),
                      cell(table, row, "fault_on_one_of_16_hosts"), cell(table, row, "graph"),
                      share, wanted);
    }
    print_message("%u rows, %u at a lucky position\n", judged, by_position);
    assert_true(judged > 400);
    assert_int_equal(off, 0);
}

/* The run that a row of measured.csv describes. False if the model has no such run. */
static bool measured_row(const Table *table, unsigned row, Run *run)
{
    g_auto(GStrv) words = g_strsplit(cell(table, row, "platform"), " ", 2);
    const Platform *platform = platform_for_gpu(words[0]);
    const char *condition = cell(table, row, "condition");
    if (!platform || strstr(condition, "sees no NVLink"))
        return false;
    *run = run_on(platform->name, (unsigned)g_ascii_strtoull(cell(table, row, "nodes"), NULL, 10),
                  (Collective)words_index(cell(table, row, "collective"), COLLECTIVE_NAMES));
    run->gpus = (unsigned)g_ascii_strtoull(cell(table, row, "gpus_per_node"), NULL, 10);
    if (*cell(table, row, "bytes"))
        run->bytes = g_ascii_strtod(cell(table, row, "bytes"), NULL);
    run->rack_hosts = 0; /* on racks, each row that is left has NVLink off between trays */
    run->faulty_hosts = strstr(condition, "NICs") ? run->hosts : 0;
    run->rails = 0xaa;
    run->settings.pxn = !strstr(condition, "PXN_DISABLE");
    if (strstr(condition, "Ring") || strstr(condition, "Tree"))
        run->settings.algorithm = strstr(condition, "Ring") ? ALGORITHM_RING : ALGORITHM_TREE;
    return true;
}

TEST(the_median_error_on_measured_faults_is_within_ten_percent)
{
    corpus_require();
    g_autoptr(Table) table = corpus_table("nccl-faults/measured.csv");
    g_autoptr(GArray) errors = g_array_new(false, false, sizeof(double));
    for (unsigned row = 1; row < table->rows->len; row++) {
        if (*cell(table, row, "grade") > 'B')
            continue;
        Run run;
        double measured = g_ascii_strtod(cell(table, row, "faulty_GBps"), NULL);
        double modelled = measured_row(table, row, &run) ? busbw_of(&run) : 0;
        double error = fabs(modelled / measured - 1);
        g_array_append_val(errors, error);
        print_message("%s, %s: %.1f for %.1f GB/s\n", cell(table, row, "collective"),
                      cell(table, row, "condition"), modelled, measured);
    }
    double median = gsl_stats_median(&g_array_index(errors, double, 0), 1, errors->len);
    print_message("median error of %u rows: %.1f%%\n", errors->len, 100 * median);
    assert_true(errors->len >= 10 && median <= 0.10);
}

TEST(a_rack_has_adapters_to_spare_for_all_reduce_and_none_for_alltoall)
{
    Run run = run_on("gb200-nvl72", 36, ALL_REDUCE);
    run.faulty_hosts = 36;
    plant(&run, "dark 1");
    assert_near(share_of(run), 1, 0.005);
    run.collective = ALLTOALL;
    assert_near(share_of(run), 0.75, 0.04);
}

TEST(a_rack_spares_one_nvlink_and_pays_a_twentieth_for_two)
{
    Run run = run_on("gb200-nvl72", 18, ALL_REDUCE);
    plant(&run, "nvlink-17-of-18 5");
    assert_near(share_of(run), 1, 1e-6);
    plant(&run, "nvlink-16-of-18 5");
    assert_near(share_of(run), 871.2 / 917, 0.01);
}

TEST(two_small_domains_lose_an_eighth_with_an_adapter)
{
    Run run = run_on("gb200-nvl72", 4, ALL_GATHER);
    run.rack_hosts = 2;
    plant(&run, "dark 1");
    assert_near(share_of(run), 0.875, 0.01);
}

TEST(a_job_in_one_rack_needs_no_adapter)
{
    Run run = run_on("gb200-nvl72", 18, ALLTOALL);
    plant(&run, "dark 0+1+2");
    assert_near(share_of(run), 1, 1e-9);
}

TEST(with_sharp_on_unequal_adapters_stop_the_job)
{
    Run run = run_on("h100-ndr", 4, ALL_REDUCE);
    run.settings.sharp = true;
    plant(&run, "dark 3");
    assert_true(busbw_of(&run) == 0);
    run.faulty_hosts = 4;
    assert_true(busbw_of(&run) > 300);
}

RUN_TESTS(cmocka_unit_test(shares_agree_with_nccls_search_within_three_points),
          cmocka_unit_test(the_median_error_on_measured_faults_is_within_ten_percent),
          cmocka_unit_test(a_rack_has_adapters_to_spare_for_all_reduce_and_none_for_alltoall),
          cmocka_unit_test(a_rack_spares_one_nvlink_and_pays_a_twentieth_for_two),
          cmocka_unit_test(two_small_domains_lose_an_eighth_with_an_adapter),
          cmocka_unit_test(a_job_in_one_rack_needs_no_adapter),
          cmocka_unit_test(with_sharp_on_unequal_adapters_stop_the_job))
