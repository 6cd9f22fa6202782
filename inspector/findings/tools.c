#include "inspector/findings/tools.h"

#include "models/base/words.h"

const char *tool_shows(const Topology *topology, Shown shown, const char *what)
{
    static const char *const TOOLS[SHOWN_KINDS][2] = {
        [SHOWS_WIRING] = {"ibnetdiscover", "LLDP"},
        [SHOWS_LINKS] = {"iblinkinfo", "'show interfaces status'"},
        [SHOWS_HOST_PORTS] = {"ibstat on the host", "ethtool on the host"},
        [SHOWS_ERROR_RATIOS] = {"mlxlink -c", "'show interfaces counters fec-stats'"},
        [SHOWS_OPTICS] = {"mlxlink -m", "the module's EEPROM"},
        [SHOWS_TEMPERATURES] = {"ibswinfo or mlxlink -m", "'show platform temperature'"},
        [SHOWS_FANS] = {"ibswinfo", "'show platform fan'"},
        [SHOWS_POWER_SUPPLIES] = {"ibswinfo", "'show platform psustatus'"},
        [SHOWS_FIRMWARE] = {"flint query", "'show version', or ethtool -i on a host,"}};
    return words_intern("%s shows %s", TOOLS[shown][topology_is_ethernet(topology)], what);
}

const char *tool_source(const Topology *topology, const char *what, const char *tools)
{
    return words_intern("%s, from %s", what,
                        topology_is_ethernet(topology) ? "each device, as the kit gathers it"
                                                       : tools);
}
