/* `rdma statistic show link`: "link mlx5_0/1", then names and counts, on one line or on many. */
#include "replay/formats/ethernet/host_counters.h"
#include "replay/formats/ethernet/output.h"
#include "replay/io/scan.h"

typedef struct {
    Recording *recording;
    DeviceRecord *record;
    PortRecord *port;
} Parser;

static LineUse take_line(void *context, const TextFile *file, unsigned index)
{
    Parser *parser = context;
    if (*file->lines[index] == '#')
        return LINE_TAKEN;
    if (lines_stop_within(file, index))
        return LINE_BROKEN;
    g_auto(GStrv) words = g_regex_split(scan_regex("\\s+"), file->lines[index], 0);
    char **word = words;
    for (uint64_t count = 0; word[0] && word[1]; word += 2) {
        if (g_str_equal(word[0], "link")) {
            word[1][strcspn(word[1], "/")] = '\0';
            parser->port = record_port(parser->record, NULL, word[1]);
        } else if (parser->port && parse_unsigned(word[1], 10, &count)) {
            host_counter_add(parser->port, word[0], count);
            recording_count(parser->recording, "counters", 1);
        } else {
            break;
        }
    }
    return line_known_if(!*word);
}

static bool read_counters(const TextFile *file, Recording *recording, GError **error)
{
    Parser parser = {recording, output_record(file, recording, NODE_ADAPTER, TELLS_STATE), NULL};
    return lines_read(file, recording, "a counter and its value", take_line, &parser, error) !=
           LINES_FAILED;
}

const Reader READER_RDMA_STATISTIC = {"rdma statistic", "^link \\S+/\\d+\\s+(?!state )\\w+ \\d",
                                      read_counters, .gathers = true, .unquoted = true};
