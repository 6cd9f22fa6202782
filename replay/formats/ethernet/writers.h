/* What the commands of commands.h would print of a snapshot. Each appends to `out`, and leaves out
 * what is not known. */
#pragma once

#include "replay/formats/ethernet/shown.h"

typedef void DeviceWriter(const Snapshot *snapshot, const ShownDevice *device, GString *out);

DeviceWriter write_system, write_sonic_system;
DeviceWriter write_lldpctl, write_sysfs, write_show_gids, write_mlnx_qos;
DeviceWriter write_ethtool, write_ethtool_counters, write_ethtool_modules;
DeviceWriter write_sonic_version, write_config_db, write_appl_db, write_state_db, write_counters_db;
