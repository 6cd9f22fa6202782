/* What people wrote is withheld, since it may say anything. A pattern would not match the aliases,
 * so it is replaced by the list of what it matches. */
#include "replay/trace/anonymise/site.h"

#include "models/base/words.h"
#include "models/fabric/labels.h"
#include "models/fabric/layout/infer.h"

#include <string.h>

#define WITHHELD "withheld"

typedef struct {
    const Aliases *aliases;
    const char *pattern; /* with its case folded */
    GPtrArray *matches;  /* interned */
    GHashTable *seen;    /* the same, as a set */
} Search;

static void search_add(const Search *search, const char *alias)
{
    if (g_hash_table_add(search->seen, (gpointer)alias))
        g_ptr_array_add(search->matches, (gpointer)alias);
}

static bool search_matches(const Search *search, const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_pattern_match_simple(search->pattern, folded);
}

static void search_node(const Search *search, const Topology *topology, NodeId id)
{
    const Node *node = &topology->nodes[id];
    const char *label = topology_node_label(topology, id);
    bool is_switch = node->kind == NODE_SWITCH || g_str_has_prefix(node->description, "MF0;");
    NodeName name = name_parse(alias_description(search->aliases, node), is_switch);
    const char *alias = name.full ? name.full : alias_reference(search->aliases, label);
    g_autofree char *first_word = g_strndup(label, strcspn(label, " "));
    bool by_host = search_matches(search, first_word);
    if (by_host && name.full && !is_switch) /* a star also takes in adapters that are absent */
        search_add(search, words_intern("%s%s", name.host,
                                        g_str_has_suffix(search->pattern, "*") ? "*" : ""));
    else if (by_host || search_matches(search, label))
        search_add(search, alias);
    else
        FOR_EACH_PORT (port, topology, id) {
            unsigned number = topology->ports[port].number;
            if (search_matches(search, topology_port_label(topology, port)) ||
                search_matches(search, words_intern("%s port %u", label, number)))
                search_add(search, words_intern("%s port %u", alias, number));
        }
}

/* Patterns that match among the aliases what this one does among the names. Never empty. */
static GPtrArray *translate(const Aliases *aliases, const Evidence *original, const char *pattern)
{
    g_autofree char *folded = g_utf8_casefold(pattern ? pattern : "", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Search search = {aliases, folded, g_ptr_array_new(), seen};
    const Snapshot *const fabrics[] = {original->latest, original->papers.design};
    bool selects = folded[strspn(folded, "*")] != '\0';
    for (size_t i = 0; selects && i < G_N_ELEMENTS(fabrics); i++)
        for (NodeId node = 0; fabrics[i] && node < fabrics[i]->topology->node_count; node++)
            search_node(&search, fabrics[i]->topology, node);
    const char *product = original->papers.site.licence.product;
    if (selects && *product && search_matches(&search, product))
        g_ptr_array_add(search.matches, (gpointer)alias_prose(aliases, product));
    if (search.matches->len == 0)
        g_ptr_array_add(search.matches, (gpointer)alias_words(aliases, pattern));
    return search.matches;
}

static void copy_exclusions(Aliases *aliases, const Evidence *original, GArray *into)
{
    const GArray *exclusions = original->papers.site.exclusions;
    for (unsigned i = 0; i < length_of(exclusions); i++) {
        const Exclusion *exclusion = &g_array_index(exclusions, Exclusion, i);
        g_autoptr(GPtrArray) patterns = translate(aliases, original, exclusion->devices);
        FOR_EACH_POINTER (const char, pattern, patterns)
            g_array_append_val(into, ((Exclusion){pattern, WITHHELD, exclusion->proposed}));
    }
}

static void copy_waivers(Aliases *aliases, const Evidence *original, GArray *into)
{
    const GArray *waivers = original->papers.site.waivers;
    for (unsigned i = 0; i < length_of(waivers); i++) {
        const Waiver *waiver = &g_array_index(waivers, Waiver, i);
        const char *author = alias_identity(aliases, "person-", waiver->author);
        g_autoptr(GPtrArray) patterns = translate(aliases, original, waiver->subject);
        FOR_EACH_POINTER (const char, pattern, patterns)
            g_array_append_val(into, ((Waiver){waiver->rule, pattern, WITHHELD, author,
                                               waiver->expires, waiver->proposed}));
    }
}

static void copy_findings(Aliases *aliases, const GArray *findings, GArray *into)
{
    for (unsigned i = 0; i < length_of(findings); i++) {
        const ManualFinding *finding = &g_array_index(findings, ManualFinding, i);
        g_array_append_val(into,
                           ((ManualFinding){words_intern("Manual finding %u", i + 1), NULL,
                                            alias_identity(aliases, "person-", finding->author),
                                            finding->layer, finding->severity, finding->points}));
    }
}

static GArray *shared_windows(Aliases *aliases, const Evidence *original)
{
    const GArray *windows = original->papers.site.loan.change_windows;
    GArray *shared = g_array_new(FALSE, FALSE, sizeof(ChangeWindow));
    for (unsigned i = 0; i < length_of(windows); i++) {
        const ChangeWindow *window = &g_array_index(windows, ChangeWindow, i);
        g_autoptr(GPtrArray) patterns = translate(aliases, original, window->devices);
        FOR_EACH_POINTER (const char, pattern, patterns)
            g_array_append_val(shared, ((ChangeWindow){window->from, window->to, pattern, NULL}));
    }
    return shared;
}

/* Aliases do not show what a host is for, so the roles that names gave are written down. */
static GArray *shared_hosts(const Aliases *aliases, const Evidence *original)
{
    GArray *shared = g_array_new(FALSE, FALSE, sizeof(HostDeclaration));
    const Snapshot *fabric = original->latest ? original->latest : original->papers.design;
    g_autoptr(Layout) layout = fabric ? layout_infer(fabric, original->papers.site.hosts) : NULL;
    for (uint32_t i = 0; layout && i < layout->host_count; i++) {
        const Host *host = &layout->hosts[i];
        if (host->declared || !host->compute)
            g_array_append_val(
                shared,
                ((HostDeclaration){
                    alias_reference(aliases, host->name),
                    host->compute ? HOST_COMPUTE : HOST_MANAGEMENT, .gpus = host->gpus,
                    .rack = host->rack ? alias_token(aliases, RACK_PREFIX, host->rack) : NULL}));
    }
    return shared;
}

static GArray *copy_of(GArray *array)
{
    return array ? g_array_copy(array) : NULL;
}

static LoanRecord shared_loan(Aliases *aliases, const Evidence *original)
{
    const LoanRecord *loan = &original->papers.site.loan;
    LoanRecord shared = {.from = loan->from,
                         .change_windows = shared_windows(aliases, original),
                         .serial_reports = copy_of(loan->serial_reports),
                         .explanations = copy_of(loan->explanations),
                         .refreshes = copy_of(loan->refreshes),
                         .holidays = copy_of(loan->holidays)};
    for (unsigned i = 0; i < length_of(shared.serial_reports); i++) {
        SerialReport *report = &g_array_index(shared.serial_reports, SerialReport, i);
        report->serial = alias_identity(aliases, SERIAL_PREFIX, report->serial);
        report->replaces = alias_identity(aliases, SERIAL_PREFIX, report->replaces);
    }
    for (unsigned i = 0; i < length_of(shared.explanations); i++)
        g_array_index(shared.explanations, DriftExplanation, i).reason = WITHHELD;
    return shared;
}

/* Members are copied by name, so that one added to Site is dropped until it is listed here. */
Site site_anonymised(Aliases *aliases, const Evidence *original)
{
    const Site *site = &original->papers.site;
    Site shared = {.name = alias_identity(aliases, "site-", site->name),
                   .platform = site->platform,
                   .hosts = shared_hosts(aliases, original),
                   .claims = site->claims,
                   .licence = {site->licence.declared, .assignable = site->licence.assignable,
                               .expires = site->licence.expires, .nodes = site->licence.nodes,
                               .support_assignable = site->licence.support_assignable},
                   .takeover = site->takeover,
                   .closing = site->closing,
                   .exclusions = g_array_new(FALSE, FALSE, sizeof(Exclusion)),
                   .waivers = g_array_new(FALSE, FALSE, sizeof(Waiver)),
                   .manual_findings = g_array_new(FALSE, FALSE, sizeof(ManualFinding))};
    if (shared.closing.rules)
        g_array_ref(shared.closing.rules);

    shared.claims.master = alias_reference(aliases, site->claims.master);
    if (*site->licence.holder)
        g_strlcpy(shared.licence.holder, alias_identity(aliases, "person-", site->licence.holder),
                  sizeof shared.licence.holder);
    if (*site->licence.product)
        g_strlcpy(shared.licence.product,
                  alias_identity(aliases, "product-", site->licence.product),
                  sizeof shared.licence.product);
    copy_exclusions(aliases, original, shared.exclusions);
    copy_waivers(aliases, original, shared.waivers);
    copy_findings(aliases, site->manual_findings, shared.manual_findings);
    shared.loan = shared_loan(aliases, original);
    return shared;
}
