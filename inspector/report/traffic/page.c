/* The run as a page: its rates and queues in time, and its congestion trees on the map. */
#include "inspector/report/html/plot.h"
#include "inspector/report/map/map.h"
#include "inspector/report/traffic/traffic.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

enum { ALL_FLOWS = WATCHED_FLOWS };

static const Sample *sample_at(const Experiment *experiment, unsigned index)
{
    return &g_array_index(experiment->samples, Sample, index);
}

/* Long runs are plotted in milliseconds. */
static double unit_s(const Experiment *experiment)
{
    return sample_at(experiment, experiment->samples->len - 1)->at_s < 0.01 ? 1e-6 : 1e-3;
}

static Plot plot_in_time(const Experiment *experiment, const char *title, const char *y_label)
{
    return (Plot){.title = title,
                  .x_label = unit_s(experiment) < 1e-3 ? "Time (us)" : "Time (ms)",
                  .y_label = y_label,
                  .x_scale = SCALE_FROM_ZERO,
                  .y_scale = SCALE_FROM_ZERO};
}

/* Over several samples, since a slow flow has only a few packets in one. */
static void plot_rate(Plot *plot, const Experiment *experiment, unsigned watched)
{
    enum { SPAN = 4 };
    for (unsigned i = 1; i < experiment->samples->len; i++) {
        const Sample *from = sample_at(experiment, MAX(i, SPAN) - SPAN);
        const Sample *to = sample_at(experiment, i);
        double bytes = watched == ALL_FLOWS
                           ? to->delivered_bytes - from->delivered_bytes
                           : to->watched_bytes[watched] - from->watched_bytes[watched];
        plot_point(plot, to->at_s / unit_s(experiment), 8e-9 * bytes / (to->at_s - from->at_s));
    }
}

static void plot_rates(Doc *doc, const TrafficReport *report)
{
    static const Pen PENS[WATCHED_FLOWS] = {PEN_MODEL, PEN_DESIGN, PEN_REPAIRED, PEN_FAINT};
    const Experiment *experiment = report->experiment;
    Plot each = plot_in_time(experiment,
                             experiment->watched_count < experiment->flows->len
                                 ? "Rates of some of the flows"
                                 : "Rate of each flow",
                             "Gb/s");
    for (unsigned i = experiment->watched_count; i-- > 0;) {
        bool is_victim = report->has_victim && i + 1 == experiment->watched_count;
        plot_line(&each, PENS[experiment->watched_count - 1 - i],
                  words_intern("%s%s", traffic_flow_label(experiment, experiment->watched[i]),
                               is_victim ? " (victim)" : ""));
        plot_rate(&each, experiment, i);
    }
    plot_finish(&each, doc);
    Plot all = plot_in_time(experiment, "Rate of all flows together", "Gb/s");
    plot_line(&all, PEN_MODEL, "Delivered");
    plot_rate(&all, experiment, ALL_FLOWS);
    plot_finish(&all, doc);
}

static void plot_queues(Doc *doc, const Experiment *experiment)
{
    Plot plot = plot_in_time(experiment, "Queues in the switches", "KiB");
    for (int deepest = 0; deepest < 2; deepest++) {
        plot_line(&plot, deepest ? PEN_MODEL : PEN_DESIGN,
                  deepest ? "For the port with the most" : "For all ports together");
        FOR_EACH (const Sample, sample, experiment->samples)
            plot_point(&plot, sample->at_s / unit_s(experiment),
                       (deepest ? sample->deepest_queue_bytes : sample->queued_bytes) / 1024);
    }
    plot_finish(&plot, doc);
}

static void mark(Finding *finding, const Layout *layout, const Experiment *experiment, PortId port)
{
    const Topology *own = experiment->fabric->snapshot->topology;
    NodeId node = topology_find_guid(layout->topology, topology_owner(own, port)->guid);
    PortId there = own == layout->topology ? port
                   : node == NO_ID
                       ? NO_ID
                       : topology_find_port(layout->topology, node, own->ports[port].number);
    if (there != NO_ID && topology_is_cabled(layout->topology, there))
        item_describe(finding_add_link(finding, layout, there), "%s %s for %.1f us",
                      topology_port_label(own, port),
                      topology_is_ethernet(own) ? "was paused" : "waited",
                      1e6 * packet_sim_port(experiment->sim, port).waited_s);
}

/* The map marks findings, so the roots stand as one and the ports behind them as another. */
static void draw_trees(Doc *doc, const Experiment *experiment, const Inspection *inspection)
{
    static const Check ROOT = {.id = "root",
                               .noun = "link",
                               .predicate = "at the root of congestion",
                               .shape = SHAPE_DISC};
    static const Check VICTIM = {
        .id = "victim", .noun = "link", .predicate = "held up behind a root", .shape = SHAPE_DOWN};
    const Rule rules[] = {{&ROOT, .layer = LAYER_HEALTH, .severity = SEVERITY_HIGH},
                          {&VICTIM, .layer = LAYER_HEALTH, .severity = SEVERITY_MEDIUM}};
    g_autoptr(Finding) roots = finding_new(&rules[0]);
    g_autoptr(Finding) victims = finding_new(&rules[1]);
    FOR_EACH (const CongestionTree, tree, experiment->trees) {
        mark(roots, inspection->survey->layout, experiment, tree->root);
        FOR_EACH_VALUE (PortId, port, tree->victims)
            mark(victims, inspection->survey->layout, experiment, port);
    }
    Inspection shown = *inspection;
    g_autoptr(GPtrArray) findings = shown.findings = g_ptr_array_new();
    Finding *both[] = {roots, victims};
    for (size_t i = 0; i < 2; i++)
        if (both[i]->items->len > 0) {
            g_ptr_array_add(findings, both[i]);
            both[i]->number = findings->len;
        }
    map_write_html(doc_drawn_section(doc, "map", "Fabric map"), &shown);
}

Doc *traffic_doc(Doc *doc, const TrafficReport *report, const Inspection *inspection)
{
    Page page = doc_page(doc, BLOCK_SECTION);
    traffic_summary(&page, report);
    doc_section(doc, "In time");
    plot_rates(doc, report);
    plot_queues(doc, report->experiment);
    if (inspection && report->experiment->trees->len > 0)
        draw_trees(doc, report->experiment, inspection);
    traffic_details(&page, report);
    return doc;
}
