/*     /proc/sys/kernel/hostname:gpu-001
 *     /sys/class/infiniband/mlx5_0/tc/1/traffic_class:Global tclass=106
 *     /sys/class/infiniband/mlx5_0/device/net/eth0/ecn/roce_rp/enable/3:1
 *     /etc/nccl.conf:NCCL_IB_GID_INDEX=3
 */
#include "replay/formats/ethernet/kernel_files.h"

#include "models/base/words.h"
#include "models/link/lossless.h"
#include "replay/formats/ethernet/host_counters.h"
#include "replay/formats/ethernet/output.h"
#include "replay/io/scan.h"

#define NCCL_SETTING "^(?:\\S*nccl\\.conf:)?(?:export )?NCCL_IB_"

/* From `systemctl show swss`, in microseconds. Reloading SONiC's configuration restarts that. */
#define SWSS_START "ActiveEnterTimestampMonotonic="

typedef struct {
    const TextFile *file;
    Recording *recording;
    DeviceRecord *record; /* NULL until it is needed */
    GHashTable
        *reacting; /* a PortRecord to the priorities that it lists for DCQCN, and their bits */
} Parser;

static DeviceRecord *record_of(Parser *parser)
{
    if (!parser->record)
        parser->record = output_record(parser->file, parser->recording, NODE_UNKNOWN, TELLS_LITTLE);
    return parser->record;
}

/* A set is known only once all eight priorities are. */
static void take_dcqcn(const Parser *parser, PortRecord *port, const char *digit, const char *value)
{
    enum { ALL = (1 << ETHERNET_PRIORITIES) - 1 };
    uint64_t priority = 0;
    if (!parse_unsigned(digit, 10, &priority) || priority >= ETHERNET_PRIORITIES)
        return;
    unsigned bits = GPOINTER_TO_UINT(g_hash_table_lookup(parser->reacting, port));
    bits |= (1U << ETHERNET_PRIORITIES | g_str_equal(value, "1")) << priority;
    g_hash_table_insert(parser->reacting, port, GUINT_TO_POINTER(bits));
    if (bits >> ETHERNET_PRIORITIES == ALL)
        readings_number(port->readings, FIELD_DCQCN_PRIORITIES, bits & ALL);
}

static void take_interface(const Parser *parser, PortRecord *port, Cursor name, const char *value)
{
    if (g_str_equal(name, "address")) {
        port->mac = mac_parse(value);
        port->is_infiniband |= strlen(value) > sizeof(MacText);
    } else if (g_str_equal(name, "mtu")) {
        readings_parse(port->readings, FIELD_FRAME_BYTES, value);
    } else if (g_str_equal(name, "speed")) {
        port->mbps = parse_unsigned_or_0(value, 10);
    } else if (g_str_equal(name, "operstate") && scan_matches(value, "^up$|down$")) {
        port->state = g_str_equal(value, "up") ? LINK_UP : LINK_DOWN;
    } else if (g_str_equal(name, "carrier_down_count")) {
        readings_parse(port->readings, FIELD_LINK_DOWNED, value);
    } else if (scan_literal(&name, "ecn/roce_rp/enable/")) {
        take_dcqcn(parser, port, name, value);
    }
}

static void take_adapter(PortRecord *port, Cursor name, const char *value)
{
    uint64_t number = 0;
    if (g_str_equal(name, "fw_ver"))
        readings_parse(port->readings, FIELD_FIRMWARE, value);
    else if (g_str_equal(name, "board_id"))
        readings_parse(port->readings, FIELD_PSID, value);
    else if (g_str_equal(name, "device/device"))
        port->device_id = (uint16_t)parse_unsigned_or_0(value, 16);
    else if (g_str_equal(name, "tc/1/traffic_class"))
        readings_parse(port->readings, FIELD_TRAFFIC_CLASS,
                       scan_group(value, "^Global tclass=(\\d+)$"));
    else if (g_str_equal(name, "ports/1/link_layer"))
        port->is_infiniband = g_str_equal(value, "InfiniBand");
    else if (scan_literal(&name, "ports/1/hw_counters/") && parse_unsigned(value, 10, &number))
        host_counter_add(port, name, number);
}

/* The folder at the cursor, which moves into it. */
static char *take_folder(Cursor *path)
{
    size_t length = strcspn(*path, "/");
    char *name = g_strndup(*path, length);
    *path += length + ((*path)[length] == '/');
    return name;
}

static void take_file(Parser *parser, Cursor path, const char *value)
{
    g_autofree char *adapter =
        scan_literal(&path, "/sys/class/infiniband/") ? take_folder(&path) : NULL;
    g_autofree char *interface = scan_literal(&path, adapter ? "device/net/" : "/sys/class/net/")
                                     ? take_folder(&path)
                                     : NULL;
    if (interface && adapter && g_str_equal(path, "dev_port")) {
        PortRecord *port = record_port(record_of(parser), interface, adapter);
        port->dev_port = MIN(parse_unsigned_or_0(value, 10), MAX_PORT_NUMBER - 1);
        port->parent = port->dev_port ? words_keep(adapter) : NULL;
    } else if (interface) {
        take_interface(parser, record_port(record_of(parser), interface, adapter), path, value);
    } else if (adapter) {
        take_adapter(record_port(record_of(parser), NULL, adapter), path, value);
    } else if (g_str_equal(path, "/proc/sys/kernel/hostname")) {
        record_of(parser)->name = words_keep(value);
    } else if (g_str_equal(path, "/proc/uptime")) {
        readings_parse(record_of(parser)->readings, FIELD_UPTIME_S,
                       scan_group(value, "^(\\d+)\\."));
    }
}

static void take_nccl(Parser *parser, const char *line)
{
    const char *index = scan_group(line, NCCL_SETTING "GID_INDEX=(\\d+)$");
    const char *class = scan_group(line, NCCL_SETTING "TC=(\\d+)$");
    if (index)
        readings_parse(record_of(parser)->readings, FIELD_CONFIGURED_GID_INDEX, index);
    if (class)
        readings_parse(record_of(parser)->readings, FIELD_TRAFFIC_CLASS, class);
}

static bool is_bare_uptime(const TextFile *file)
{
    return g_str_has_suffix(file->path, "/proc/uptime") &&
           text_file_opens_with(file, "\\A\\d+\\.\\d+ ");
}

void kernel_files_add(const TextFile *file, Recording *recording)
{
    g_autoptr(GHashTable) reacting = g_hash_table_new(NULL, NULL);
    Parser parser = {file, recording, NULL, reacting};
    if (is_bare_uptime(file))
        take_file(&parser, "/proc/uptime", file->lines[0]);
    for (unsigned i = 0; i < file->line_count && !lines_stop_within(file, i); i++) {
        const char *value = NULL;
        g_autofree char *path = line_split(file->lines[i], ':', &value);
        if (strstr(file->lines[i], "NCCL_IB_"))
            take_nccl(&parser, file->lines[i]);
        else if (g_str_has_prefix(file->lines[i], SWSS_START))
            record_of(&parser)->counting_from_s =
                parse_unsigned_or_0(file->lines[i] + strlen(SWSS_START), 10) / G_USEC_PER_SEC;
        else if (path && *path == '/')
            take_file(&parser, path, value);
    }
}

static LineUse take_line(void *context G_GNUC_UNUSED, const TextFile *file, unsigned index)
{
    return lines_stop_within(file, index)
               ? LINE_BROKEN
               : line_known_if(is_bare_uptime(file) ||
                               scan_matches(file->lines[index],
                                            "^(#|" SWSS_START
                                            "|grep: |/\\S+:|(export )?(NCCL|UCX)_\\w+=)"));
}

static bool read_files(const TextFile *file, Recording *recording, GError **error)
{
    kernel_files_add(file, recording);
    return lines_read(file, recording, "a file's name and its value", take_line, NULL, error) !=
           LINES_FAILED;
}

/* A job's script or log may set NCCL's variables too, but does not start with them. */
static bool is_listing(const TextFile *file)
{
    return is_bare_uptime(file) ||
           text_file_opens_with(file,
                                "^/proc/(uptime|sys/kernel/hostname):|^/sys/class/net/\\S+:|"
                                "^/sys/class/infiniband/\\S+/(fw_ver|traffic_class|address):|"
                                "^\\S*nccl\\.conf:NCCL_|\\A(#.*\\n|\\n)*+NCCL_\\w+=\\S*\\h*$");
}

const Reader READER_KERNEL_FILES = {"kernel files", .read = read_files, .recognise = is_listing,
                                    .gathers = true, .unquoted = true};
