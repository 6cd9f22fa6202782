#include "inspector/survey/survey.h"

#include "inspector/survey/lists.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "replay/site/mapping.h"

enum { NAMES_LISTED = 4 };

static void remark_on_numbering(const Layout *layout, GPtrArray *notes)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    g_autoptr(GPtrArray) undecided = g_ptr_array_new();
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        if (host->numbering != NUMBERING_USUAL)
            g_ptr_array_add(host->numbering == NUMBERING_OWN ? own : undecided,
                            (gpointer)host->name);
    sentences_add_names(
        notes,
        "Hosts that number their adapters in another order than their peers, and whose "
        "cables are in the right leaves (inferred):",
        own, NAMES_LISTED);
    sentences_add_names(
        notes,
        "It is not decidable whether these hosts have cables swapped or only number their "
        "adapters differently; nvidia-smi topo -m on each would tell:",
        undecided, NAMES_LISTED);
}

/* A mistyped name would otherwise leave the guess in force without a word. */
static void remark_on_idle_declarations(const Survey *survey, GPtrArray *notes)
{
    const GArray *declared = survey->evidence->papers.site.hosts;
    g_autofree bool *used = g_new0(bool, length_of(declared) + 1);
    for (uint32_t i = 0; i < survey->layout->host_count; i++)
        used[survey->layout->hosts[i].declaration] = true;
    g_autoptr(GPtrArray) idle = g_ptr_array_new();
    for (unsigned i = 0; survey->whole && i < length_of(declared); i++)
        if (!used[i + 1])
            g_ptr_array_add(idle, (gpointer)g_array_index(declared, HostDeclaration, i).names);
    sentences_add_names(notes, "Entries of `hosts` in the site file that apply to no host:", idle,
                        NAMES_LISTED);
}

static void remark_on_hosts(const Survey *survey, GPtrArray *notes)
{
    const Layout *layout = survey->layout;
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    g_autoptr(GPtrArray) inferred = g_ptr_array_new();
    g_autoptr(GPtrArray) disputed = g_ptr_array_new();
    for (const Host *host = layout->hosts; host < layout->hosts + layout->host_count; host++)
        if (!host->compute)
            g_ptr_array_add(host->declared && host->other_role ? declared : inferred,
                            (gpointer)host->name);
        else if (host->disputed)
            g_ptr_array_add(disputed, (gpointer)host->name);
    sentences_add_names(notes, "No GPU nodes, as the site file declares:", declared, NAMES_LISTED);
    sentences_add_names(
        notes,
        "Not taken for GPU nodes (inferred from their names and adapters; `hosts` in the "
        "site file overrules this):",
        inferred, NAMES_LISTED);
    sentences_add_names(notes,
                        "Taken for GPU nodes, whatever a handed-over site file declares; name it "
                        "with --site to agree with it:",
                        disputed, NAMES_LISTED);
    remark_on_idle_declarations(survey, notes);
    remark_on_numbering(layout, notes);
    unsigned unnamed = 0;
    for (NodeId node = 0; node < survey->topology->node_count; node++)
        unnamed += survey->topology->nodes[node].kind == NODE_ADAPTER &&
                   !survey->topology->nodes[node].name.full &&
                   !topology_is_unplugged(survey->topology, node);
    if (unnamed > 0)
        sentences_add_once(notes, "Left out of rails and jobs, having no host name: %s.",
                           words_count(unnamed, "adapter"));
}

static void remark_on_leaves(const Survey *survey, GPtrArray *notes)
{
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    for (NodeId node = 0; survey->layout->units > 0 && node < survey->topology->node_count; node++)
        if (survey->layout->positions[node].tier == 1 && survey->layout->positions[node].unit == 0)
            g_ptr_array_add(leaves, (gpointer)topology_node_label(survey->topology, node));
    sentences_add_names(notes,
                        "Leaves with no named GPU node, whose uplinks were not compared:", leaves,
                        NAMES_LISTED);
}

static void remark_on_design(const Comparison *comparison, GPtrArray *notes)
{
    const Match *match = comparison->match;
    unsigned guessed = 0;
    unsigned doubtful = 0;
    for (NodeId node = 0; node < match->from->node_count; node++)
        if (match->basis[node] == MATCH_NEIGHBOURS &&
            match->from->nodes[node].kind != NODE_AGGREGATION) {
            guessed++;
            doubtful += mapping_doubt(match, node) != NULL;
        }
    if (guessed > 0)
        sentences_add_once(
            notes,
            "Matched to the design by their neighbours alone: %s, %s of them in doubt. "
            "--write-mapping writes the list for editing.",
            words_count(guessed, "device"), words_number(doubtful));
    if (comparison->uncovered_cables > 0)
        sentences_add_once(notes,
                           "The design covers part of the fabric, and judges only "
                           "that: %s of its %s are in place, and %s in the "
                           "fabric are not covered.",
                           words_number(comparison->present_cables),
                           words_count(comparison->planned_cables, "cable"),
                           words_number(comparison->uncovered_cables));
}

static void remark_on_older_readings(const Survey *survey, GPtrArray *notes)
{
    const Moment *taken = survey->evidence->field_taken;
    for (Field first = 0; first < FIELD_COUNT; first++) {
        if (!snapshot_has(survey->snapshot, first) || taken[first] == survey->snapshot->taken)
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (Field field = 0; field < FIELD_COUNT; field++)
            if (snapshot_has(survey->snapshot, field) && taken[field] == taken[first])
                g_ptr_array_add(
                    names,
                    (gpointer)(field == FIELD_WHOLE_FABRIC ? "the topology" : FIELDS[field].name));
        sentences_add_once(notes, "Taken from %s, since the last day lacks them: %s.",
                           moment_date(taken[first]), words_list(names, names->len));
    }
}

static void remark_on_racks(const Survey *survey, GPtrArray *notes)
{
    enum { DEFECTS_LISTED = 8 };
    g_auto(Racks) racks = survey_racks(survey);
    g_autoptr(GPtrArray) unplaced = g_ptr_array_new();
    FOR_EACH (const Tray, tray, racks.trays)
        if (tray->host && !tray->rack)
            g_ptr_array_add(unplaced, (gpointer)tray->name);
    sentences_add_names(notes,
                        "Trays whose rack is not known, which nvidia-smi -q, a rack column in the "
                        "cabling plan or `hosts` in the site file would tell:",
                        unplaced, NAMES_LISTED);
    for (unsigned i = 0; i < MIN(racks.defects->len, DEFECTS_LISTED); i++) {
        const RackDefect *defect = &g_array_index(racks.defects, RackDefect, i);
        sentences_add_once(notes, "NVLink: %s %s. %s", defect->subject, defect->detail,
                           defect->action);
    }
    if (racks.defects->len > DEFECTS_LISTED)
        sentences_add_once(notes, "NVLink: `ibtwin accept` lists %s.",
                           words_count(racks.defects->len - DEFECTS_LISTED, "more defect"));
    sentences_add_names(
        notes, "Taken to be in their racks' NVLink domains, without nvidia-smi -q to show it:",
        racks.unread[RACK_WHOLE], NAMES_LISTED);
}

void survey_remark(const Survey *survey, GPtrArray *notes)
{
    if (survey->misfit)
        words_add_once(notes, survey->misfit);
    g_ptr_array_extend(notes, survey->pin_problems, NULL, NULL);
    if (survey->comparison)
        remark_on_design(survey->comparison, notes);
    remark_on_older_readings(survey, notes);
    if (evidence_has_racks(survey->evidence))
        remark_on_racks(survey, notes);
    if (!survey->whole)
        return;
    remark_on_hosts(survey, notes);
    if (!survey->comparison)
        remark_on_leaves(survey, notes);
}
