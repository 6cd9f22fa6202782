#include "tests/fuzz/seeds.h"

#include "inspector/report/inspection/json.h"
#include "models/base/words.h"
#include "replay/designs/designs.h"
#include "replay/formats/ibdiagnet/db_csv.h"
#include "replay/formats/ufm_rest.h"
#include "replay/formats/writers.h"
#include "replay/io/json.h"
#include "replay/site/schedule.h"
#include "replay/site/site.h"
#include "replay/trace/frames.h"
#include "replay/trace/trace.h"
#include "tests/fuzz/stage.h"

#include <glob.h>

static int compare_names(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

Seeds *seeds_new(void)
{
    return g_tree_new_full(compare_names, NULL, NULL, (GDestroyNotify)g_bytes_unref);
}

void seeds_add(Seeds *seeds, const char *name, GString *contents)
{
    g_tree_insert(seeds, (gpointer)words_keep(name), g_string_free_to_bytes(contents));
}

void seeds_add_files(Seeds *seeds, const char *pattern)
{
    glob_t found = {0};
    glob(words_intern(SOURCE_ROOT "/%s", pattern), GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        GBytes *bytes = file_read(found.gl_pathv[i], NULL);
        if (bytes)
            g_tree_insert(seeds, (gpointer)words_keep(found.gl_pathv[i] + strlen(SOURCE_ROOT "/")),
                          bytes);
    }
    globfree(&found);
}

static void sow_exports(Seeds *seeds, const Evidence *evidence)
{
    static const struct {
        const char *name;
        void (*write)(const Snapshot *snapshot, GString *out);
    } WRITERS[] = {{"made/ibnetdiscover", write_ibnetdiscover},
                   {"made/db_csv", write_db_csv},
                   {"made/opensm.conf", write_opensm_conf},
                   {"made/opensm.log", write_opensm_log},
                   {"made/partitions.conf", write_partitions_conf},
                   {"made/telemetry.csv", write_telemetry_csv},
                   {"made/cabling.csv", design_sheet_write}};
    GString *out = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(WRITERS); i++) {
        WRITERS[i].write(evidence->latest, out = g_string_new(NULL));
        seeds_add(seeds, WRITERS[i].name, out);
    }
    for (UfmResource resource = 0; resource < UFM_RESOURCE_COUNT; resource++) {
        write_ufm_reply(evidence->latest, resource, &(UfmQuery){1, 3, true, true},
                        out = g_string_new(NULL));
        seeds_add(seeds, words_intern("made/%s.json", UFM_RESOURCE_NAMES[resource]), out);
    }
    schedule_write(evidence->papers.schedule, out = g_string_new(NULL));
    seeds_add(seeds, "made/schedule.csv", out);
    site_write(&evidence->papers.site, out = g_string_new(NULL));
    seeds_add(seeds, "made/site.yaml", out);
}

static void sow_folder(Seeds *seeds, const char *name, const char *pattern)
{
    GString *bundle = g_string_new(NULL);
    for (GTreeNode *seed = g_tree_node_first(seeds); seed; seed = g_tree_node_next(seed))
        if (g_regex_match_simple(pattern, g_tree_node_key(seed), 0, 0))
            bundle_add(bundle, strrchr(g_tree_node_key(seed), '/') + 1,
                       g_bytes_get_data(g_tree_node_value(seed), NULL),
                       g_bytes_get_size(g_tree_node_value(seed)));
    seeds_add(seeds, words_intern("made/folder-%s", name), bundle);
}

/* A bundle of every kind of record. */
static GString *trace_records(void)
{
    char *paths[] = {(char[]){SOURCE_ROOT "/tests/fixtures/nccl/sagging.log"},
                     (char[]){SOURCE_ROOT "/tests/fuzz/seeds/perftest.txt"},
                     (char[]){SOURCE_ROOT "/tests/fuzz/seeds/mapping.csv"},
                     (char[]){SOURCE_ROOT "/tests/fuzz/seeds/schedule.csv"},
                     (char[]){SOURCE_ROOT "/tests/fuzz/seeds/site.yaml"},
                     NULL};
    const char *path = words_intern("%s/trace", scratch_folder());
    g_autoptr(GError) error = NULL;
    g_autoptr(Evidence) evidence = sample_evidence();
    g_autoptr(TraceWriter) writer = trace_writer_open(path, TRACE_REPLACE, NULL);
    trace_writer_add(evidence->latest, writer);
    trace_writer_add(evidence->latest, writer);
    if (!sources_read(&(SourcePaths){.paths = paths}, evidence, &error) ||
        !trace_writer_finish(writer, evidence, &error))
        g_error("%s", error->message);
    g_autoptr(GBytes) trace = file_read(path, NULL);
    g_autoptr(GArray) frames = frames_list(path, trace, NULL);
    g_autoptr(GString) record = g_string_new(NULL);
    GString *bundle = g_string_new(NULL);
    FOR_EACH (const Frame, frame, frames) {
        frame_unpack(frame, record);
        bundle_add(bundle, words_number(frame->kind), record->str, record->len);
    }
    return bundle;
}

void seeds_sow(Seeds *seeds)
{
    seeds_add_files(seeds, "{tests/fixtures/*/*,tests/fuzz/seeds/*,cli/starters/*,"
                           "scenarios/{library,drill/course}/*,inspector/*/*.yaml}");
    sow_exports(seeds, sample()->evidence);
    sow_folder(seeds, "ibsim", "ibsim/(ibnetdiscover|iblinkinfo|ibqueryerrors|dump_fts).txt");
    sow_folder(seeds, "ibdiagnet", "ibdiagnet/small\\.[^d]");
    sow_folder(seeds, "hosts", "written/(ib.*\\.txt|mlxlink.txt|node-name-map|ber.csv)");
    sow_folder(seeds, "ethernet", "ethernet/(leaf-1|gpu-1|topology)");
    sow_folder(seeds, "papers", "made/(ibnetdiscover|opensm|partitions|cabling|site)");
    seeds_add(seeds, "made/trace", trace_records());
    g_autoptr(json_t) report = report_json(sample()->inspection, "sample");
    g_autofree char *text = json_dumps(report, JSON_INDENT(1));
    seeds_add(seeds, "made/report.json", g_string_new(text));
    mads_sow(seeds);
    replies_sow(seeds);
}
