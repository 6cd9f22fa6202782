#include "tests/accuracy/curves.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "models/nccl/predict.h"
#include "replay/io/table.h"

#include <math.h>
#include <string.h>

/* A site is one cluster. A curve belongs to the first of these that its name contains, or else is
 * a site of its own. */
static const char *const SITES[] = {"xxrjun", "together-b200", "gtc24", "i309a", "superbench"};

static const char *const POOLED_NETWORKS[] = {"IB", "NVLink", "unstated", NULL};

static const char *site_of(const char *curve)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SITES); i++)
        if (strstr(curve, SITES[i]))
            return words_keep(SITES[i]);
    return curve;
}

static const char *cell(const Table *table, const Row *row, const char *column)
{
    const char *text = row_cell(row, row_find(table_row(table, 0), column, NO_COLUMN));
    return text ? text : "";
}

static double number(const Table *table, const Row *row, const char *column)
{
    return g_ascii_strtod(cell(table, row, column), NULL);
}

/* A curve on racks is named after its shape, racks by trays: oci-gb200-3x16-alltoall. */
static unsigned racks_of(const char *curve)
{
    g_autoptr(GRegex) shape = g_regex_new("-([1-9][0-9]{0,2})x[0-9]+", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(shape, curve, 0, &match))
        return 1;
    g_autofree char *racks = g_match_info_fetch(match, 1);
    return (unsigned)g_ascii_strtoull(racks, NULL, 10);
}

/* Two adapters for a GPU count as one of twice the rate. */
static Predictor as_built(Predictor job, const char *curve, double host_gbps)
{
    if (platform_has_racks(job.platform)) {
        job.domains = racks_of(curve);
        job.domain_gpus = job.least_domain_gpus = predictor_ranks(&job) / job.domains;
    }
    Speed speed = job.platform->speed;
    for (Speed other = SPEED_EDR; other <= SPEED_XDR; other++)
        if (job.platform->lanes * speed_lane_gbps(other) * job.gpus_per_node == host_gbps)
            speed = other;
    return predictor_with_adapters(job, job.gpus_per_node, speed, job.platform->lanes);
}

static bool read_point(const Table *table, const Row *row, bool beyond_infiniband, Point *point)
{
    const Platform *platform = platform_for_gpu(cell(table, row, "gpu"));
    int collective = words_index(cell(table, row, "collective"), COLLECTIVE_NAMES);
    int forced = words_index(cell(table, row, "algo"), ALGORITHM_NAMES);
    double nodes = number(table, row, "nodes");
    double gpus = number(table, row, "gpus_per_node");
    if (!platform || collective < 0 || !(nodes >= 1 && nodes <= 1e6 && gpus >= 1 && gpus <= 8))
        return false;
    Settings settings = USUAL_SETTINGS;
    settings.algorithm = forced < 0 ? ALGORITHM_ANY : (Algorithm)forced;
    settings.sharp = g_str_equal(cell(table, row, "sharp"), "yes");
    point->curve = words_keep(cell(table, row, "curve_id"));
    point->site = site_of(point->curve);
    point->job = predictor_ideal(platform, settings, (Collective)collective, (unsigned)nodes,
                                 (unsigned)gpus);
    if (beyond_infiniband)
        point->job = as_built(point->job, point->curve,
                              number(table, row, "nics_per_node") * number(table, row, "nic_gbps"));
    point->bytes = number(table, row, "bytes");
    point->method = tuner_choose(&point->job, point->bytes);
    point->time_s = 1e-6 * number(table, row, "time_us");
    if (point->time_s == 0) /* charts and reports give only the bandwidth */
        point->time_s = point_busbw_GBps(point, 1) / number(table, row, "busbw_GBps");
    return point->bytes > 0 && point->time_s > 0 && isfinite(point->time_s);
}

GArray *points_read(const char *path, bool beyond_infiniband, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, error);
    if (!file)
        return NULL;
    g_autoptr(Table) table = table_from_csv(file, 0, file->line_count);
    g_autoptr(GArray) points = g_array_new(false, false, sizeof(Point));
    for (unsigned i = 1; i < table->rows->len; i++) {
        const Row *row = table_row(table, i);
        if (g_str_has_prefix(cell(table, row, "curve_id"), "sick-") ||
            (!beyond_infiniband && words_index(cell(table, row, "network"), POOLED_NETWORKS) < 0))
            continue;
        Point point;
        if (!read_point(table, row, beyond_infiniband, &point)) {
            error_at(error, path, row->line, "the row lacks a known GPU, job, size or time");
            return NULL;
        }
        g_array_append_val(points, point);
    }
    if (points->len > 0)
        return g_steal_pointer(&points);
    error_at(error, path, 0, "it holds no healthy curve");
    return NULL;
}
