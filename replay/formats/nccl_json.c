/* What nccl-tests writes under -J. It also holds the job's environment, which is never looked at.
 */
#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/formats/nccl_row.h"
#include "replay/io/scan.h"

static bool recognise(const TextFile *file)
{
    return text_file_opens_with(file,
                                "^\\h*\\{\\s*\"version\"\\s*:\\s*\\d+\\s*,\\s*\"start_time\"") ||
           (text_file_opens_with(file, "\"out_of_place\"\\s*:") &&
            text_file_opens_with(file, "\"bus_bw\"\\s*:"));
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static unsigned count_at(const json_t *object, const char *key)
{
    return (unsigned)CLAMP(number_at(object, key), 0, MOST_RANKS);
}

/* The list has only the first GPU of each process. */
static void take_ranks(const json_t *config, PrintedTest *test)
{
    const json_t *devices = json_object_get(config, "devices");
    uint64_t process_gpus =
        MAX((uint64_t)count_at(config, "ngpus") * count_at(config, "nthreads"), 1);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        for (unsigned gpu = 0; gpu < process_gpus && test->ranks->len < MOST_RANKS; gpu++)
            g_array_append_val(test->ranks,
                               ((PrintedRank){count_at(device, "rank") + gpu,
                                              words_keep(text_at(device, "hostname"))}));
        test->split |= count_at(device, "group") > 0;
        if (*text_at(device, "device_info"))
            test->gpu = words_keep(text_at(device, "device_info"));
    }
    test->rank_lists = test->ranks->len > 0;
}

static void append_column(GString *row, const json_t *column)
{
    g_string_append_printf(row, " %.6f %.2f %.2f ",
                           number_at(column, "time") + number_at(column, "cpu_time"),
                           number_at(column, "alg_bw"), number_at(column, "bus_bw"));
    if (json_is_number(json_object_get(column, "nwrong")))
        g_string_append_printf(row, "%.0f", number_at(column, "nwrong"));
    else
        g_string_append(row, "N/A");
}

/* Set out as the table would have it, so that one piece of code judges a row. */
static bool take_result(const json_t *result, PrintedTest *test)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.0f %.0f %s %s %s", number_at(result, "size"),
                    number_at(result, "count"), text_at(result, "type"), text_at(result, "redop"),
                    text_at(result, "root"));
    append_column(text, json_object_get(result, "out_of_place"));
    append_column(text, json_object_get(result, "in_place"));
    PrintedRow row;
    if (nccl_row_read(text->str, &row, &(Moment){0}) != ROW_WHOLE)
        return false;
    if (row.row.bytes > 0)
        g_array_append_val(test->rows, row);
    return true;
}

static void take_run(const json_t *run, const TextFile *file, unsigned index, Recording *recording)
{
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(PrintedRank));
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(PrintedRow));
    const json_t *config = json_object_get(run, "config");
    const json_t *bounds = json_object_get(run, "out_of_bounds");
    const json_t *results = json_object_get(run, "results");
    PrintedTest test = {
        .path = file->path,
        .line = text_file_line(file, index),
        .name = scan_group(json_string_value(json_array_get(json_object_get(run, "args"), 0)),
                           "(\\w+)_perf\\w*$"),
        .taken = parse_moment(text_at(run, "start_time")),
        .most_bytes = (uint64_t)CLAMP(number_at(config, "maximum_bytes"), 0, MOST_MEASURED_BYTES),
        .gpus_per_thread = count_at(config, "ngpus"),
        .iterations = count_at(config, "iterations"),
        .ranks = ranks,
        .rows = rows,
        .has_footer = bounds != NULL,
        .in_bounds = bounds && number_at(bounds, "count") == 0,
        .failed = number_at(bounds, "count") > 0};
    take_ranks(config, &test);
    unsigned unsound = 0;
    for (size_t i = 0; i < json_array_size(results); i++)
        unsound += !take_result(json_array_get(results, i), &test);
    if (unsound > 0)
        recording_note(recording, file->path,
                       "left out %s, cut short or with figures that disagree.",
                       words_count(unsound, "result"));
    Measurement *measurement = printed_measurement(&test, recording->notes);
    if (measurement)
        recording_add_test(recording, measurement);
}

static bool read_runs(const TextFile *file, Recording *recording, GError **error)
{
    g_autoptr(GError) fault = NULL;

    for (unsigned index = 0;;) {
        unsigned first = index;
        g_autoptr(json_t) run = lines_next_json(file, &index, recording, &fault);
        if (!run)
            break;
        take_run(run, file, first, recording);
    }
    if (fault)
        return error_set(error, "%s", fault->message);
    const GPtrArray *notes = recording->notes;
    return recording->tests ||
           error_set(error, "%s",
                     notes->len ? (const char *)notes->pdata[notes->len - 1] : file->path);
}

const Reader READER_NCCL_JSON = {"nccl-tests JSON", .recognise = recognise, .read = read_runs,
                                 .may_be_void = true};
