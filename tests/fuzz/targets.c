#include "tests/fuzz/fuzz.h"

#define READING(pattern) .run = fuzz_reader, .readers = "^(" pattern ")$"
#define DEVICE(pattern) .run = fuzz_device, .readers = "^(" pattern ")$"

const FuzzTarget TARGETS[] = {
    {"trace", fuzz_trace, .seeds = "^made/trace$", .binary = true},
    {"mads", fuzz_mads, .seeds = "^made/mads-", .binary = true},
    {"db_csv", READING("ibdiagnet db_csv")},
    {"nccl_log", fuzz_nccl_log, .readers = "^nccl-tests (log|JSON)$"},
    {"scenario", fuzz_scenario, .seeds = "^scenarios/|/scenario.yaml$"},
    {"replies", fuzz_replies, .seeds = "^made/replies-", .binary = true},
    {"sheet", fuzz_sheet, .seeds = "\\.csv$"},
    {"xlsx", fuzz_xlsx, .seeds = "\\.workbook$"},
    {"folder", fuzz_folder, .seeds = "^made/folder-"},
    {"ibnetdiscover", READING("ibnetdiscover")},
    {"telemetry_csv", READING("telemetry CSV")},
    {"ufm_rest", READING("UFM REST")},
    {"mlxlink", READING("mlxlink.*")},
    {"ibdiagnet_log", READING("ibdiagnet log")},
    {"net_dump", READING("ibdiagnet net_dump.*")},
    {"site", fuzz_site, .seeds = "site.yaml$"},
    {"rules", fuzz_rules, .seeds = "rules.*\\.yaml$"},
    {"yaml_edit", fuzz_yaml_edit, .seeds = "/(scenario|alpha-1|dark-bands).yaml$"},
    {"since", fuzz_since, .seeds = "^made/report.json$"},
    {"iblinkinfo", READING("iblinkinfo")},
    {"ibqueryerrors", READING("ibqueryerrors")},
    {"ibroute", READING("ibroute")},
    {"ibstat", READING("ibstat")},
    {"ibswinfo", READING("ibswinfo")},
    {"partitions_conf", READING("partitions.conf")},
    {"lst", READING("ibdiagnet lst")},
    {"cables", READING("ibdiagnet cables")},
    {"subnet", READING("ibdiagnet (sm|pkey)")},
    {"topo", fuzz_topo, .seeds = "\\.topo$"},
    {"columns", fuzz_columns, .seeds = "\\.columns$"},
    {"schedule", fuzz_schedule, .seeds = "schedule.csv$"},
    {"hosts", fuzz_hosts, .seeds = "/hostfile$"},
    {"journal", fuzz_journal, .seeds = "\\.jsonl$", .binary = true},
    {"answer", fuzz_answer, .seeds = "seeds/answer.yaml$"},
    {"ibnetdiscover_ports", READING("ibnetdiscover -p")},
    {"perfquery", READING("perfquery")},
    {"perftest", READING("perftest")},
    {"nvlink", READING("nvidia-smi nvlink( -e)?")},
    {"gpu_query", READING("nvidia-smi -q( -x)?")},
    {"gpu_topology", READING("nvidia-smi topo -m")},
    {"imex", READING("nvidia-imex-ctl")},
    {"slurm_blocks", READING("Slurm blocks")},
    {"ptp4l", READING("ptp4l log")},
    {"opensm_conf", READING("opensm.conf")},
    {"platform", fuzz_platform, .seeds = "platform.yaml$"},
    {"values", fuzz_values, .seeds = "/values$"},
    {"mapping", fuzz_mapping, .seeds = "mapping.csv$"},
    {"flows", fuzz_flows, .seeds = "flows.csv$"},
    {"repairs", fuzz_repairs, .seeds = "/repairs$"},
    {"keys", fuzz_keys, .seeds = "/keys$"},
    {"costs", fuzz_costs, .seeds = "costs.yaml$"},
    {"equivalents", fuzz_equivalents, .seeds = "equivalents.yaml$"},
    {"roce_counters", READING("RoCE counters")},
    {"opensm_log", READING("opensm.log")},
    {"node_name_map", READING("node-name-map")},
    {"ibstatus", READING("ibstatus")},
    {"ibv_devinfo", READING("ibv_devinfo")},
    {"ibdev2netdev", READING("ibdev2netdev")},
    {"sysfs", READING("sysfs")},
    {"pm", READING("ibdiagnet pm")},
    {"sonic_db", DEVICE("SONiC database")},
    {"sonic_show", DEVICE("SONiC (table|modules|version|platform table)")},
    {"lldpctl", DEVICE("lldpctl( JSON)?")},
    {"eos", DEVICE("EOS .*")},
    {"roce_host", DEVICE("ethtool|mlnx_qos|show_gids|rdma statistic|kernel files")},
    {"ethernet_plan", fuzz_ethernet_plan, .seeds = "ethernet/(topology.dot|minigraph.xml)$"},
    {.name = NULL},
};

const FuzzTarget *target_named(const char *name)
{
    const FuzzTarget *target = TARGETS;
    while (target->name && g_strcmp0(target->name, name) != 0)
        target++;
    if (!target->name)
        g_error("there is no target '%s'", name ? name : "");
    return target;
}

bool target_has_reader(const FuzzTarget *target, const Reader *reader)
{
    return target->readers && g_regex_match_simple(target->readers, reader->name, 0, 0);
}

GError *target_run(const FuzzTarget *target, GBytes *bytes, bool thorough)
{
    GError *error = NULL;
    g_autoptr(TextFile) text = target->binary
                                   ? NULL
                                   : text_file_new("input", g_bytes_get_data(bytes, NULL),
                                                   g_bytes_get_size(bytes), &error);
    bool taken = !error && target->run(&(Input){target, bytes, text, thorough}, &error);
    if (taken == (error != NULL))
        g_error("%s", taken ? error->message : "the input was refused without a reason");
    return error;
}
