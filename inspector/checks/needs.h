/* What to collect, in the words that several checks give to finding_require. */
#pragma once

#include "inspector/findings/tools.h"

#define NEEDS_TOPOLOGY(survey)                                                                     \
    tool_source((survey)->topology, "the topology", "ibnetdiscover or ibdiagnet")
#define NEEDS_DESIGN_FOR_PATTERN                                                                   \
    "the design (--design); without it, only breaks in the pattern show"
#define NEEDS_WHOLE_TOPOLOGY(survey)                                                               \
    tool_source((survey)->topology, "the whole topology", "ibnetdiscover or ibdiagnet")
#define NEEDS_PORT_SETTINGS(survey) tool_source((survey)->topology, "port settings", "ibdiagnet")
#define NEEDS_ERROR_RATIOS(survey)                                                                 \
    tool_source((survey)->topology, "error ratios", "ibdiagnet --get_phy_info or mlxlink -c")
#define NEEDS_OPTICS(survey)                                                                       \
    tool_source((survey)->topology, "optical readings", "ibdiagnet --get_cable_info or mlxlink -m")
#define NEEDS_OPENSM "the subnet manager's opensm.conf and its log"
#define NEEDS_DATE "a date on the fabric's evidence"
