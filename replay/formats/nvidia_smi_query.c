/* nvidia-smi -q, as text or as XML: of each GPU, the NVLink domain that it has joined.
 *
 *     GPU 00000008:01:00.0
 *         Product Name              : NVIDIA GB200
 *         Platform Info
 *             Chassis Serial Number : 1820625880038
 *         Fabric
 *             State                 : Completed
 *             CliqueId              : 3
 *
 * Nothing else is taken from it. A healthy GB200 shows a PCIe width of 1x, and two GPUs of a tray
 * show one serial number. */
#include "models/base/error.h"
#include "models/base/noise.h"
#include "models/base/words.h"
#include "replay/formats/lines.h"
#include "replay/io/scan.h"

#include <libxml/parser.h>
#include <math.h>
#include <string.h>

enum { PRODUCT, CHASSIS, STATE, STATUS, CLIQUE, CLUSTER, SUMMARY, BANDWIDTH, KEYS };

/* Those from STATE on count only under Fabric: other sections use the same words. */
static const char *const TEXT_KEYS[KEYS + 1] = {
    "Product Name", "Chassis Serial Number", "State",   "Status",
    "CliqueId",     "ClusterUUID",           "Summary", "Bandwidth"};
static const char *const XML_KEYS[KEYS + 1] = {
    "product_name", "chassis_serial_number", "state",   "status",
    "cliqueId",     "clusterUuid",           "summary", "bandwidth"};

typedef struct {
    const char *of[KEYS]; /* interned; NULL if it was not printed */
} Values;

/* A figure that only tells one text from another. 0 for none, as for a UUID of zeros. */
static double figure_of(const char *text)
{
    static const uint64_t EXACT = UINT64_C(1) << 52;
    if (!text || scan_matches(text, "^([0-]*|N/A)$"))
        return 0;
    uint64_t number = 0;
    return (double)(parse_unsigned(text, 10, &number) && number < EXACT
                        ? number
                        : EXACT + noise_key_text(0, text_lower_case(text)) % EXACT);
}

static CliqueState state_of(const Values *values)
{
    if (!scan_matches(values->of[STATE], "^Completed$") ||
        !scan_matches(values->of[STATUS], "^Success$") || figure_of(values->of[CLUSTER]) == 0)
        return CLIQUE_OUTSIDE;
    return scan_matches(values->of[SUMMARY], "^Unhealthy")    ? CLIQUE_UNHEALTHY
           : scan_matches(values->of[BANDWIDTH], "^Degraded") ? CLIQUE_DEGRADED
                                                              : CLIQUE_JOINED;
}

static void add_gpu(Recording *recording, const TextFile *file, unsigned index,
                    const Values *values)
{
    /* With -d, or cut short, the output does not reach the end of the section. */
    if (!values->of[STATE] || !values->of[CLUSTER])
        return;
    recording_add_probe(recording, file,
                        (Probe){.kind = PROBE_CLIQUE,
                                .model = values->of[PRODUCT],
                                .clique = {index, state_of(values), figure_of(values->of[CLUSTER]),
                                           (double)parse_unsigned_or_0(values->of[CLIQUE], 10),
                                           figure_of(values->of[CHASSIS])}});
}

static void note_if_none(Recording *recording, const TextFile *file, unsigned before)
{
    if (length_of(recording->probes) == before)
        recording_note(recording, file->path,
                       "no GPU in it has a Fabric section with a ClusterUUID.");
}

static bool read_text(const TextFile *file, Recording *recording, GError **error)
{
    (void)error;
    unsigned before = length_of(recording->probes);
    unsigned gpus = 0;
    bool in_fabric = false;
    Values values = {0};
    for (unsigned i = 0; i < file->line_count && !lines_stop_within(file, i); i++) {
        const char *line = file->lines[i];
        if (g_str_has_prefix(line, "GPU ") &&
            scan_matches(line, "^GPU [[:xdigit:]]+:\\w\\w:\\w\\w\\.\\d$")) {
            add_gpu(recording, file, gpus - 1, &values);
            values = (Values){0};
            in_fabric = false;
            gpus++;
            continue;
        }
        in_fabric |= g_str_equal(line, "Fabric");
        const char *value = NULL;
        g_autofree char *key = line_split(line, ':', &value);
        int index = key ? words_index(key, TEXT_KEYS) : -1;
        if (gpus > 0 && index >= 0 && !values.of[index] && (in_fabric || index < STATE))
            values.of[index] = words_keep(value);
    }
    add_gpu(recording, file, gpus - 1, &values);
    note_if_none(recording, file, before);
    return true;
}

static bool is_named(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

static void take_elements(const xmlNode *parent, bool in_fabric, Values *values)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        int index =
            node->type == XML_ELEMENT_NODE ? words_index((const char *)node->name, XML_KEYS) : -1;
        const xmlNode *text = index >= 0 ? node->children : NULL;
        if (text && text->type == XML_TEXT_NODE && (in_fabric || index < STATE))
            values->of[index] = words_keep((const char *)text->content);
        if (is_named(node, "fabric") || is_named(node, "platformInfo") || is_named(node, "health"))
            take_elements(node, in_fabric || is_named(node, "fabric"), values);
    }
}

/* The output names a document type, which is not loaded, and no entity is replaced. */
static bool read_xml(const TextFile *file, Recording *recording, GError **error)
{
    const char *start = strstr(file->text, "<nvidia_smi_log>");
    xmlDoc *document = xmlReadMemory(start, (int)strlen(start), NULL, "UTF-8",
                                     XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);
    if (!document)
        return error_at(error, file->path, text_file_line(file, file->line_count - 1),
                        "nvidia-smi's XML is cut off or not well-formed");
    unsigned before = length_of(recording->probes);
    unsigned gpus = 0;
    for (const xmlNode *node = xmlDocGetRootElement(document)->children; node; node = node->next) {
        Values values = {0};
        if (!is_named(node, "gpu"))
            continue;
        take_elements(node, false, &values);
        add_gpu(recording, file, gpus++, &values);
    }
    xmlFreeDoc(document);
    note_if_none(recording, file, before);
    return true;
}

const Reader READER_GPU_QUERY = {
    "nvidia-smi -q", "^\\h*GPU [[:xdigit:]]{4,8}:\\w\\w:\\w\\w\\.\\d\\h*$", read_text,
    .gathers = true, .openings = {{"==============NVSMI LOG", .once = true}}};

const Reader READER_GPU_QUERY_XML = {"nvidia-smi -q -x", "^\\h*<nvidia_smi_log>", read_xml,
                                     .gathers = true};
