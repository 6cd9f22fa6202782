/* ibdiagnet2.pm: for each port a line "Port=1 Lid=0x0001 GUID=0x.. Device=4119 Port Name=..", and
 * then its counters as "name=0x5". */
#include "replay/formats/ibdiagnet/run.h"

#include "replay/formats/lines.h"
#include "replay/formats/readings.h"
#include "replay/io/scan.h"

static const char SIGNATURE[] = "^Port=\\d+ Lid=0x\\w+ GUID=0x\\w+ Device=\\d+.*\\s+-*\\s*\\w+=";

static bool take_line(const char *line, Snapshot *snapshot, PortId port)
{
    const char *value = NULL;
    g_autofree char *name = line_split(line, '=', &value);
    if (!line_is_key(name))
        return false;
    Field field = reading_counter_field(name);
    uint64_t count = 0;
    if (field == FIELD_COUNT || port == NO_ID || !reading_text(value))
        return true;
    reading_set(snapshot, field, port, value);
    return parse_unsigned(value, 0, &count);
}

static bool read_counters(const TextFile *file, Recording *recording, GError **error)
{
    return run_read_ports(file, recording, "ports", take_line, error);
}

const Reader READER_IBDIAGNET_PM = {"ibdiagnet pm", SIGNATURE, .read = read_counters};
