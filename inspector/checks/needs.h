/* What to collect, in the words that several checks give to finding_require. */
#pragma once

#define NEEDS_TOPOLOGY "the topology, from ibnetdiscover or ibdiagnet"
#define NEEDS_DESIGN_FOR_PATTERN                                                                   \
    "the design (--design); without it, only breaks in the pattern show"
#define NEEDS_WHOLE_TOPOLOGY "the whole topology, from ibnetdiscover or ibdiagnet"
#define NEEDS_PORT_SETTINGS "port settings, from ibdiagnet"
#define NEEDS_ERROR_RATIOS "error ratios, from ibdiagnet --get_phy_info or mlxlink -c"
#define NEEDS_OPTICS "optical readings, from ibdiagnet --get_cable_info or mlxlink -m"
#define NEEDS_OPENSM "the subnet manager's opensm.conf and its log"
#define NEEDS_DATE "a date on the fabric's evidence"
