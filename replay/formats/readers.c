#include "replay/formats/nccl_log.h"
#include "replay/formats/recording.h"

#include <string.h>

/* Each row names a Reader that its own file defines. The first to recognise a file reads it. */
#define EACH_READER(ROW)                                                                           \
    ROW(READER_SONIC_DB)                                                                           \
    ROW(READER_LLDPCTL_JSON)                                                                       \
    ROW(READER_ETHTOOL)                                                                            \
    ROW(READER_MLNX_QOS)                                                                           \
    ROW(READER_SHOW_GIDS)                                                                          \
    ROW(READER_LLDPCTL)                                                                            \
    ROW(READER_SONIC_VERSION)                                                                      \
    ROW(READER_SONIC_SHOW)                                                                         \
    ROW(READER_SONIC_EEPROM)                                                                       \
    ROW(READER_SONIC_INI)                                                                          \
    ROW(READER_EOS_JSON)                                                                           \
    ROW(READER_EOS_TRANSCEIVERS)                                                                   \
    ROW(READER_RDMA_STATISTIC)                                                                     \
    ROW(READER_DB_CSV)                                                                             \
    ROW(READER_NET_DUMP)                                                                           \
    ROW(READER_NET_DUMP_EXT)                                                                       \
    ROW(READER_LST)                                                                                \
    ROW(READER_CABLES)                                                                             \
    ROW(READER_IBDIAGNET_PM)                                                                       \
    ROW(READER_IBDIAGNET_SM)                                                                       \
    ROW(READER_IBDIAGNET_PKEY)                                                                     \
    ROW(READER_IBDIAGNET_LOG)                                                                      \
    ROW(READER_IBNETDISCOVER)                                                                      \
    ROW(READER_IBNETDISCOVER_PORTS)                                                                \
    ROW(READER_IBLINKINFO)                                                                         \
    ROW(READER_IBQUERYERRORS)                                                                      \
    ROW(READER_PERFQUERY)                                                                          \
    ROW(READER_IBSTAT)                                                                             \
    ROW(READER_IBSTATUS)                                                                           \
    ROW(READER_IBV_DEVINFO)                                                                        \
    ROW(READER_IBDEV2NETDEV)                                                                       \
    ROW(READER_SYSFS)                                                                              \
    ROW(READER_IBSWINFO)                                                                           \
    ROW(READER_NCCL_JSON)                                                                          \
    ROW(READER_MLXLINK)                                                                            \
    ROW(READER_MLXLINK_JSON)                                                                       \
    ROW(READER_IBROUTE)                                                                            \
    ROW(READER_UFM_REST)                                                                           \
    ROW(READER_TELEMETRY_CSV)                                                                      \
    ROW(READER_OPENSM_CONF)                                                                        \
    ROW(READER_OPENSM_LOG)                                                                         \
    ROW(READER_PARTITIONS_CONF)                                                                    \
    ROW(READER_PERFTEST)                                                                           \
    ROW(READER_NVLINK_ERRORS)                                                                      \
    ROW(READER_GPU_QUERY_XML)                                                                      \
    ROW(READER_GPU_QUERY)                                                                          \
    ROW(READER_GPU_TOPOLOGY)                                                                       \
    ROW(READER_IMEX)                                                                               \
    ROW(READER_SLURM_BLOCKS)                                                                       \
    ROW(READER_NVLINK)                                                                             \
    ROW(READER_PTP4L)                                                                              \
    ROW(READER_ROCE_COUNTERS)                                                                      \
    ROW(READER_NODE_NAME_MAP)                                                                      \
    ROW(READER_NCCL_LOG)                                                                           \
    ROW(READER_KERNEL_FILES)

#define DECLARE(reader) extern const Reader reader;
#define POINT_TO(reader) &(reader),

EACH_READER(DECLARE)

const Reader *const READERS[] = {EACH_READER(POINT_TO) NULL};

bool reader_recognises(const Reader *reader, const TextFile *file)
{
    return reader->signature ? text_file_opens_with(file, reader->signature)
                             : reader->recognise(file);
}

const Reader *reader_for(const TextFile *file)
{
    const Reader *const *reader = READERS;
    while (*reader && !reader_recognises(*reader, file))
        reader++;
    return *reader;
}

typedef struct {
    const Opening *opening;
    const Reader *reader;
} ReaderOpening;

static int longest_first(gconstpointer a, gconstpointer b)
{
    return (int)strlen(((const ReaderOpening *)b)->opening->start) -
           (int)strlen(((const ReaderOpening *)a)->opening->start);
}

/* Every line of a capture is looked up, so the openings are kept by their first byte. */
static const GArray *openings_starting(guchar first)
{
    static GArray *lists[G_MAXUINT8 + 1];
    if (lists[first])
        return lists[first];
    lists[first] = g_array_new(FALSE, FALSE, sizeof(ReaderOpening));
    for (const Reader *const *reader = READERS; *reader; reader++)
        for (unsigned i = 0; i < MOST_OPENINGS && (*reader)->openings[i].start; i++)
            if ((guchar)(*reader)->openings[i].start[0] == first)
                g_array_append_val(lists[first],
                                   ((ReaderOpening){&(*reader)->openings[i], *reader}));
    g_array_sort(lists[first], longest_first);
    return lists[first];
}

const Opening *reader_opening(const char *line, const Reader **reader)
{
    const GArray *list = openings_starting(*line);
    FOR_EACH (const ReaderOpening, listed, list) {
        if (g_str_has_prefix(line, listed->opening->start) &&
            (!listed->opening->holds || strstr(line, listed->opening->holds))) {
            *reader = listed->reader;
            return listed->opening;
        }
    }
    return NULL;
}

const char *reader_advice(const TextFile *file)
{
    static const struct {
        const char *pattern;
        const char *advice;
    } TOOLS[] = {
        {"^(Switch|Ca)\\h*: 0x[[:xdigit:]]+ ports \\d",
         "it is from ibswitches, ibhosts or ibnodes, which list no links; capture ibnetdiscover"},
        {"^sminfo: sm lid",
         "it is from sminfo, which shows no standby; capture ibdiagnet's .sm file"},
        {"^# (Port|Node|Switch) info: ",
         "it is from smpquery; capture iblinkinfo or ibdiagnet's db_csv"},
        {"^From (ca|switch) \\{0x", "it is from ibtracert; capture dump_fts"},
        {"dump_ucast_routes: Switch 0x", "it is a .fdbs file of routes; capture dump_fts"},
        {"^FWInfo_\\w+=", "it is ibdiagnet's .nodes_info; hand over the same run's db_csv"},
        {"^\\| NVIDIA-SMI ",
         "it is from nvidia-smi, and shows no link's state; capture nvidia-smi nvlink -s"},
        {"^SwitchName=",
         "it is Slurm's topology.conf, which names no ports; capture ibnetdiscover"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(TOOLS); i++)
        if (text_file_opens_with(file, TOOLS[i].pattern))
            return TOOLS[i].advice;
    return NULL;
}
