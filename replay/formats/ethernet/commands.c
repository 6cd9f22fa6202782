#include "replay/formats/ethernet/commands.h"

#include "replay/formats/ethernet/writers.h"

#define SYSTEM "date -u +%Y-%m-%dT%H:%M:%SZ; grep -H . /proc/sys/kernel/hostname /proc/uptime"
#define SBIN "PATH=$PATH:/usr/sbin:/sbin; "

/* A whole configuration holds secrets, so tables are asked for by name. */
#define TABLES(database, patterns)                                                                 \
    "set -f; for t in " patterns "; do sonic-db-dump -n " database " -k $t || exit; echo; done"

#define EACH(interfaces, tool)                                                                     \
    SBIN "for p in " interfaces "; do n=${p##*/}; echo \"== " tool " $n\"; " tool " $n; done"
#define ADAPTER "/sys/class/infiniband/*/"
#define INTERFACE ADAPTER "device/net/*"
#define SWP "/sys/class/net/swp*"

static const ShowCommand HOST[] = {
    {"system.txt", SYSTEM "; grep -HsE '^NCCL_IB_(GID_INDEX|TC)=' /etc/nccl.conf || true",
     write_system},
    {"lldpctl.txt", SBIN "lldpctl", write_lldpctl},
    {"sysfs.txt",
     "grep -Hs . " ADAPTER "fw_ver " ADAPTER "board_id " ADAPTER "device/device " ADAPTER
     "tc/1/traffic_class " ADAPTER "ports/1/link_layer " ADAPTER "ports/1/hw_counters/* " INTERFACE
     "/address " INTERFACE "/dev_port " INTERFACE "/mtu " INTERFACE "/ecn/roce_rp/enable/* || true",
     write_sysfs},
    {"show_gids.txt", SBIN "show_gids", write_show_gids},
    {"ethtool.txt",
     SBIN "for p in " INTERFACE "; do n=${p##*/}; ethtool $n; ethtool --show-fec $n; done",
     write_ethtool},
    {"ethtool-S.txt", EACH(INTERFACE, "ethtool -S"), write_ethtool_counters},
    {"ethtool-m.txt", EACH(INTERFACE, "ethtool -m"), write_ethtool_modules},
    {"mlnx_qos.txt", EACH(INTERFACE, "mlnx_qos -i"), write_mlnx_qos},
    {0}};

/* DEVICE_METADATA comes last: only with it is a table that is absent taken to be empty. */
static const ShowCommand SONIC[] = {
    {"system.txt", SYSTEM "; systemctl show swss -p ActiveEnterTimestampMonotonic",
     write_sonic_system},
    {"show-version.txt", "show version", write_sonic_version},
    {"CONFIG_DB.json",
     TABLES("CONFIG_DB",
            "'PORT|*' 'PORT_QOS_MAP|*' 'DSCP_TO_TC_MAP|*' 'TC_TO_PRIORITY_GROUP_MAP|*' 'QUEUE|*' "
            "'WRED_PROFILE|*' 'BUFFER_P*' 'CABLE_LENGTH|*' 'PFC_WD|*' 'INTERFACE|*' 'ARS_*' "
            "'DEVICE_NEIGHBOR*' 'DEVICE_METADATA|*'"),
     write_config_db},
    {"APPL_DB.json", TABLES("APPL_DB", "'PORT_TABLE:*' 'BUFFER_P*' 'SWITCH_TABLE:*' 'LLDP_*'"),
     write_appl_db},
    {"STATE_DB.json",
     TABLES("STATE_DB", "'PORT_TABLE|*' 'TRANSCEIVER_*' 'NEIGH_STATE_TABLE|*' 'PSU_INFO|*' "
                        "'FAN_INFO|*' 'TEMPERATURE_INFO|*' 'CHASSIS_INFO|*'"),
     write_state_db},
    {"COUNTERS_DB.json", TABLES("COUNTERS_DB", "'COUNTERS_*_NAME_MAP' 'COUNTERS:*' 'RATES:*'"),
     write_counters_db},
    {0}};

static const ShowCommand CUMULUS[] = {
    {"system.txt", SYSTEM, NULL},
    {"lldpctl.txt", SBIN "lldpctl", NULL},
    {"sysfs.txt", "grep -Hs . " SWP "/operstate " SWP "/mtu " SWP "/carrier_down_count || true",
     NULL},
    {"ethtool.txt", SBIN "for p in " SWP "; do n=${p##*/}; ethtool $n; ethtool --show-fec $n; done",
     NULL},
    {"ethtool-m.txt", EACH(SWP, "ethtool -m"), NULL},
    {0}};

static const ShowCommand EOS[] = {{"lldp.json", "show lldp neighbors detail | json", NULL},
                                  {"status.json", "show interfaces status | json", NULL},
                                  {"counters.json", "show interfaces counters | json", NULL},
                                  {"transceivers.txt", "show interfaces transceiver detail", NULL},
                                  {0}};

const char *const SYSTEM_NAMES[SYSTEM_COUNT] = {"host", "sonic", "cumulus", "eos"};
const ShowCommand *const SHOW_COMMANDS[SYSTEM_COUNT] = {HOST, SONIC, CUMULUS, EOS};
