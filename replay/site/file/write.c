/* Writes the site file. */
#include "replay/site/file/sections.h"
#include "replay/site/site.h"

/* `key` carries its own indentation. What is not known is left out. */
static void write_text(GString *out, const char *key, const char *text)
{
    if (text && *text)
        g_string_append_printf(out, "%s: %s\n", key, yaml_quote(text));
}

static void write_answer(GString *out, const char *key, Answer answer)
{
    if (answer != ANSWER_UNKNOWN)
        g_string_append_printf(out, "%s: %s\n", key, answer == ANSWER_YES ? "true" : "false");
}

static void write_number(GString *out, const char *key, double number)
{
    if (number > 0)
        g_string_append_printf(out, "%s: %.15g\n", key, number);
}

static void write_proposed(GString *out, bool proposed)
{
    write_answer(out, "    proposed", proposed ? ANSWER_YES : ANSWER_UNKNOWN);
}

static void write_hosts(const GArray *hosts, GString *out)
{
    for (unsigned i = 0; i < length_of(hosts); i++) {
        const HostDeclaration *declared = &g_array_index(hosts, HostDeclaration, i);
        g_string_append_printf(out, "%s  - names: %s\n    role: %s\n", i ? "" : "hosts:\n",
                               yaml_quote(declared->names), HOST_ROLE_NAMES[declared->role]);
        write_number(out, "    gpus", declared->gpus);
        write_text(out, "    rack", declared->rack);
        write_proposed(out, declared->proposed);
    }
}

static void write_claims(const Claims *claims, GString *out)
{
    g_string_append(out, "claims:\n");
    write_number(out, "  tiers", claims->tiers);
    write_number(out, "  oversubscription", claims->oversubscription);
    write_number(out, "  bisection_Tbps", claims->bisection_Tbps);
    write_answer(out, "  rail_optimized", claims->rail_optimized);
    write_answer(out, "  sharp", claims->sharp);
    write_text(out, "  routing", claims->routing);
    write_text(out, "  master", claims->master);
    if (claims->bandwidth_count > 0)
        g_string_append(out, "  all_reduce_GBps:\n");
    for (unsigned i = 0; i < claims->bandwidth_count; i++)
        g_string_append_printf(out, "    %u: %.15g\n", claims->bandwidth[i].gpus,
                               claims->bandwidth[i].busbw_GBps);
}

static void write_licence(const Licence *licence, GString *out)
{
    g_string_append(out, "licence:\n");
    write_text(out, "  product", licence->product);
    write_text(out, "  holder", licence->holder);
    write_answer(out, "  assignable", licence->assignable);
    if (licence->expires != MOMENT_UNKNOWN)
        write_text(out, "  expires",
                   licence->expires == LICENCE_PERPETUAL ? "never" : moment_date(licence->expires));
    if (licence->nodes == LICENCE_UNLIMITED)
        write_text(out, "  nodes", "unlimited");
    else
        write_number(out, "  nodes", licence->nodes);
    write_answer(out, "  support_assignable", licence->support_assignable);
}

static void write_takeover(const Takeover *takeover, GString *out)
{
    g_string_append(out, "takeover:\n");
    write_answer(out, "  escrowed", takeover->escrowed);
    g_string_append(out, "  updated:\n");
    for (Document document = 0; document < DOCUMENT_COUNT; document++)
        if (takeover->updated[document] != MOMENT_UNKNOWN)
            g_string_append_printf(out, "    %s: %s\n", DOCUMENT_NAMES[document],
                                   moment_date(takeover->updated[document]));
}

static void write_judgement(const Site *site, GString *out)
{
    for (unsigned i = 0; i < length_of(site->exclusions); i++) {
        const Exclusion *exclusion = &g_array_index(site->exclusions, Exclusion, i);
        write_text(out, i ? "  - devices" : "exclusions:\n  - devices", exclusion->devices);
        write_text(out, "    reason", exclusion->reason);
        write_proposed(out, exclusion->proposed);
    }
    for (unsigned i = 0; i < length_of(site->waivers); i++) {
        const Waiver *waiver = &g_array_index(site->waivers, Waiver, i);
        write_text(out, i ? "  - rule" : "waivers:\n  - rule", waiver->rule);
        write_text(out, "    subject", waiver->subject);
        write_text(out, "    reason", waiver->reason);
        write_text(out, "    author", waiver->author);
        write_text(out, "    expires", moment_date(waiver->expires));
        write_proposed(out, waiver->proposed);
    }
    for (unsigned i = 0; i < length_of(site->manual_findings); i++) {
        const ManualFinding *finding = &g_array_index(site->manual_findings, ManualFinding, i);
        write_text(out, i ? "  - title" : "findings:\n  - title", finding->title);
        write_text(out, "    detail", finding->detail);
        write_text(out, "    author", finding->author);
        g_string_append_printf(out, "    layer: %s\n    severity: %s\n    points: %u\n",
                               LAYER_NAMES[finding->layer], SEVERITY_NAMES[finding->severity],
                               finding->points);
    }
}

static void write_closing(const Closing *closing, GString *out)
{
    if (length_of(closing->rules) > 0 || closing->bandwidth_share > 0)
        g_string_append(out, "closing:\n");
    for (unsigned i = 0; i < length_of(closing->rules); i++)
        g_string_append_printf(out, "%s    - %s\n", i ? "" : "  fix:\n",
                               yaml_quote(g_array_index(closing->rules, const char *, i)));
    if (closing->bandwidth_share > 0)
        g_string_append_printf(out, "  bandwidth: %.15g%%\n", 100 * closing->bandwidth_share);
}

void site_write(const Site *site, GString *out)
{
    g_string_append_printf(out, "format: %d\n", SITE_FORMAT);
    write_text(out, "name", site->name);
    write_text(out, "platform", site->platform);
    write_hosts(site->hosts, out);
    write_claims(&site->claims, out);
    if (site->licence.declared)
        write_licence(&site->licence, out);
    if (site->takeover.declared)
        write_takeover(&site->takeover, out);
    write_judgement(site, out);
    write_closing(&site->closing, out);
    site_write_loan(&site->loan, out);
}
