#include "scenarios/paths/path.h"

#include "models/base/words.h"
#include "twin/faults/fault.h"

const char *const PATH_NAMES[PATH_KINDS + 1] = {"mads", "trace", "kit", "saved", "ufm"};
const char *const TOOL_NAMES[TOOL_KINDS + 1] = {
    "ibnetdiscover", "iblinkinfo", "ibqueryerrors", "ibdiagnet", "opensm", "ibstat", "mlxlink"};

#define BY_UFM                                                                                     \
    (SEEN_WIRING | SEEN_SPEEDS | SEEN_PORT_STATES | SEEN_MTU | SEEN_COUNTERS | SEEN_BER |          \
     SEEN_SERIALS | SEEN_TEMPERATURES | SEEN_FIRMWARE | SEEN_BUSY_DEVICES | SEEN_DATE)
#define BY_IBDIAGNET                                                                               \
    (BY_UFM | SEEN_ALL_OF_IT | SEEN_FEC | SEEN_UPTIME | SEEN_LIGHT | SEEN_CHASSIS |                \
     SEEN_MANAGERS | SEEN_PKEYS | SEEN_ADAPTER_FIRMWARE | SEEN_CLEARINGS)
#define BY_KIT (BY_IBDIAGNET | SEEN_MANAGER_FILES)
#define BY_MADS (BY_KIT | SEEN_SL_TO_VL | SEEN_SILENCES | SEEN_COPIES | SEEN_HISTORY)

Readings path_readings(EvidencePath path, bool planar)
{
    static const Readings BY_PATH[PATH_KINDS] = {BY_MADS, BY_MADS, BY_KIT, 0, BY_UFM};
    /* Of infiniband-diags before release 56, only ibnetdiscover can use an adapter with planes, and
     * it prints NDR for XDR. */
    const Readings by_tool[TOOL_KINDS] = {
        [TOOL_IBNETDISCOVER] =
            SEEN_WIRING | SEEN_ALL_OF_IT | SEEN_DATE | (planar ? 0 : SEEN_SPEEDS),
        [TOOL_IBLINKINFO] =
            planar ? 0 : SEEN_WIRING | SEEN_ALL_OF_IT | SEEN_SPEEDS | SEEN_PORT_STATES,
        [TOOL_IBQUERYERRORS] = planar ? 0 : SEEN_COUNTERS,
        [TOOL_IBDIAGNET] = BY_IBDIAGNET,
        [TOOL_OPENSM] = SEEN_MANAGER_FILES,
        [TOOL_IBSTAT] = SEEN_HOST_LISTINGS,
        [TOOL_MLXLINK] = SEEN_LINK_STATUS};
    Readings readings = BY_PATH[path.kind];
    for (Tool tool = 0; tool < TOOL_KINDS; tool++)
        readings |= path_has_tool(path, tool) ? by_tool[tool] : 0;
    return readings;
}

/* A device that does not answer is only a gap there, so nothing counts silences. The files are of
 * one visit, and SONiC's database counts from its start, whatever a user has cleared. */
Readings path_ethernet_readings(EvidencePath path)
{
    Readings readings = (BY_IBDIAGNET & ~(SEEN_MANAGERS | SEEN_PKEYS)) | SEEN_MANAGER_FILES |
                        SEEN_LOSSLESS | SEEN_PAUSES;
    return path_is_files(path) ? readings & ~SEEN_CLEARINGS : readings | SEEN_HISTORY;
}

const char *path_text(EvidencePath path)
{
    g_autoptr(GString) tools = g_string_new(NULL);
    for (Tool tool = 0; tool < TOOL_KINDS; tool++)
        if (path_has_tool(path, tool))
            g_string_append_printf(tools, "%s%s", tools->len ? ", " : "", TOOL_NAMES[tool]);
    return tools->len ? words_intern("[%s]", tools->str) : PATH_NAMES[path.kind];
}

bool path_can_run(PathKind kind)
{
    g_autofree char *found = g_find_program_in_path("ibnetdiscover");
    return (kind != PATH_KIT && kind != PATH_SAVED) || found ||
           g_file_test("/usr/sbin/ibnetdiscover", G_FILE_TEST_IS_EXECUTABLE);
}
