#include "replay/formats/recording.h"

/* Each row names a Reader that its own file defines. The first to recognise a file reads it. */
#define EACH_READER(ROW)                                                                           \
    ROW(READER_DB_CSV)                                                                             \
    ROW(READER_NET_DUMP)                                                                           \
    ROW(READER_NET_DUMP_EXT)                                                                       \
    ROW(READER_LST)                                                                                \
    ROW(READER_CABLES)                                                                             \
    ROW(READER_IBDIAGNET_SM)                                                                       \
    ROW(READER_IBDIAGNET_PKEY)                                                                     \
    ROW(READER_IBDIAGNET_LOG)                                                                      \
    ROW(READER_IBNETDISCOVER)                                                                      \
    ROW(READER_IBNETDISCOVER_PORTS)                                                                \
    ROW(READER_IBLINKINFO)                                                                         \
    ROW(READER_IBQUERYERRORS)                                                                      \
    ROW(READER_PERFQUERY)                                                                          \
    ROW(READER_IBSTAT)                                                                             \
    ROW(READER_IBSWINFO)                                                                           \
    ROW(READER_MLXLINK)                                                                            \
    ROW(READER_MLXLINK_JSON)                                                                       \
    ROW(READER_IBROUTE)                                                                            \
    ROW(READER_UFM_REST)                                                                           \
    ROW(READER_TELEMETRY_CSV)                                                                      \
    ROW(READER_OPENSM_CONF)                                                                        \
    ROW(READER_OPENSM_LOG)                                                                         \
    ROW(READER_PARTITIONS_CONF)                                                                    \
    ROW(READER_PERFTEST)                                                                           \
    ROW(READER_NVLINK)                                                                             \
    ROW(READER_PTP4L)                                                                              \
    ROW(READER_ROCE_COUNTERS)                                                                      \
    ROW(READER_NODE_NAME_MAP)

#define DECLARE(reader) extern const Reader reader;
#define POINT_TO(reader) &(reader),

EACH_READER(DECLARE)

const Reader *const READERS[] = {EACH_READER(POINT_TO) NULL};

const Reader *reader_for(const TextFile *file)
{
    const Reader *const *reader = READERS;
    while (*reader && !(*reader)->recognise(file))
        reader++;
    return *reader;
}
