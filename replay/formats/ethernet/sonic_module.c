#include "replay/formats/ethernet/sonic_module.h"

#include "models/link/optics.h"
#include "replay/io/scan.h"

/* A register of all ones, which a module without limits has, reads 8.1647 dBm. */
static const double NO_LIMIT_FROM_DBM = 8.16;

/* Lane 0's "rxpower" is under "rx1power". */
static double lane_value(const json_t *sensors, const char *name, unsigned lane)
{
    char key[sizeof "tx1power"] = {name[0], name[1], (char)('1' + lane)};
    g_strlcat(key, name + 2, sizeof key);
    return leading_real(json_member(sensors, key));
}

static Medium medium_of(const json_t *info, const json_t *sensors)
{
    const char *compliance = json_member(info, "specification_compliance");
    if (scan_matches(json_member(info, "media_interface_technology"), "(?i)copper") ||
        scan_matches(compliance, "passive_copper|BASE-CR|Passive Cable"))
        return MEDIUM_COPPER;
    bool lit = scan_matches(compliance, "[sm]m_media_interface|BASE-[SLEDF]R");
    for (unsigned lane = 0; !lit && lane < MODULE_LANES; lane++)
        lit = lane_value(sensors, "txbias", lane) > 0;
    return lit ? MEDIUM_OPTICAL : MEDIUM_UNKNOWN;
}

static const char *either(const json_t *info, const char *key, const char *older)
{
    return json_member(info, json_member(info, key) ? key : older);
}

static void add_label(PortRecord *port, const json_t *info)
{
    readings_parse(port->readings, FIELD_MODULE_VENDOR,
                   either(info, "manufacturer", "manufacturename"));
    readings_parse(port->readings, FIELD_MODULE_PART, either(info, "model", "modelname"));
    readings_parse(port->readings, FIELD_MODULE_SERIAL, either(info, "serial", "serialnum"));
    readings_parse(port->readings, FIELD_MODULE_DATE, json_member(info, "vendor_date"));
    port->media_lanes =
        MIN(parse_unsigned_or_0(json_member(info, "media_lane_count"), 10), MODULE_LANES);
    /* A module with a socket states its reach there, which is not its fibre's length. */
    double length_m = leading_real(json_member(info, "cable_length"));
    if (length_m > 0 && scan_matches(json_member(info, "connector"), "(?i)no separable|pigtail"))
        readings_real(port->readings, FIELD_CABLE_M, 0, length_m);
}

/* No light reads -inf. So do all lanes of a module that measures nothing, not even its warmth. */
static void add_power(PortRecord *port, Field field, unsigned lane, double dbm)
{
    readings_real(port->readings, field, lane, dbm == -INFINITY ? DARK_DBM : dbm);
}

void sonic_module_add(PortRecord *port, const json_t *info, const json_t *sensors,
                      const json_t *limits)
{
    add_label(port, info);
    Medium medium = medium_of(info, sensors);
    if (medium != MEDIUM_UNKNOWN)
        readings_number(port->readings, FIELD_MEDIUM, medium);
    double temperature = leading_real(json_member(sensors, "temperature"));
    if (!isfinite(temperature) || temperature == 0)
        return;
    readings_real(port->readings, FIELD_MODULE_TEMPERATURE_C, 0, temperature);
    if (medium != MEDIUM_OPTICAL)
        return;
    double alarm = leading_real(json_member(limits ? limits : sensors, "rxpowerlowalarm"));
    if (alarm < NO_LIMIT_FROM_DBM)
        readings_real(port->readings, FIELD_RX_POWER_ALARM_DBM, 0, alarm);
    for (unsigned lane = 0; lane < MODULE_LANES; lane++) {
        add_power(port, FIELD_RX_POWER_DBM, lane, lane_value(sensors, "rxpower", lane));
        add_power(port, FIELD_TX_POWER_DBM, lane, lane_value(sensors, "txpower", lane));
        readings_real(port->readings, FIELD_BIAS_MA, lane, lane_value(sensors, "txbias", lane));
    }
}
