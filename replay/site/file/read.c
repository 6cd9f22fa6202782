/* Reads the site file: its root, and what the borrower declares. */
#include "replay/site/site.h"

#include "models/base/words.h"
#include "models/nccl/job.h"
#include "replay/io/scan.h"
#include "replay/site/file/lists.h"
#include "replay/site/file/sections.h"

enum { MOST_TIERS = 8 };

static Answer read_answer(Yaml value)
{
    if (!yaml_present(value))
        return ANSWER_UNKNOWN;
    return yaml_flag(value, false) ? ANSWER_YES : ANSWER_NO;
}

/* Cuts between characters, so that what is kept is still UTF-8. */
static void read_into(Yaml value, char *buffer, size_t size)
{
    g_strlcpy(buffer, yaml_text(value, ""), size);
    const char *end = NULL;
    g_utf8_validate(buffer, -1, &end);
    buffer[end - buffer] = '\0';
}

unsigned site_read_bandwidth(Yaml mapping, BandwidthClaim *figures)
{
    g_autoptr(GArray) entries = yaml_entries(mapping);
    if (entries->len > MAX_BANDWIDTH_CLAIMS)
        yaml_fail(mapping, "at most %d job sizes can be given", MAX_BANDWIDTH_CLAIMS);
    unsigned count = MIN(entries->len, MAX_BANDWIDTH_CLAIMS);
    for (unsigned i = 0; i < count; i++) {
        Yaml entry = yaml_at(entries, i);
        figures[i] = (BandwidthClaim){yaml_whole(yaml_key(mapping, entry), 2, 2, 1 << 20),
                                      yaml_number(yaml_require(mapping, entry.key), 1, 0.1, 1e5)};
        for (unsigned earlier = 0; earlier < i; earlier++)
            if (figures[earlier].gpus == figures[i].gpus)
                yaml_fail(entry, "%u GPUs are given twice", figures[i].gpus);
    }
    return count;
}

double site_read_ratio(Yaml value)
{
    if (!yaml_present(value))
        return 0;
    g_auto(GStrv) parts = g_strsplit(yaml_text(value, ""), ":", 2);
    double ratio = parse_real(parts[0]) / (parts[0] && parts[1] ? parse_real(parts[1]) : 1);
    if (ratio >= 0.01 && ratio <= 1000)
        return ratio;
    yaml_fail(value, "'%s' must be a ratio, such as 2:1", value.key);
    return 0;
}

static bool says(Yaml value, const char *word)
{
    return g_ascii_strcasecmp(yaml_text(value, ""), word) == 0;
}

/* Vendors add engines, so any name is taken. What can be no name would only make a finding. */
static const char *read_engine(Yaml value)
{
    const char *name = yaml_text(value, NULL);
    if (name && !g_regex_match_simple("^[a-zA-Z0-9_-]+$", name, 0, 0))
        yaml_fail(value, "'%s' must be 'adaptive' or one engine's name, such as ftree, not '%s'",
                  value.key, name);
    return name;
}

static void read_claims(Yaml mapping, Claims *claims)
{
    YAML_ALLOW(mapping, "all_reduce_GBps", "tiers", "oversubscription", "bisection_Tbps",
               "rail_optimized", "sharp", "routing", "master");
    claims->tiers = yaml_whole(yaml_get(mapping, "tiers"), 0, 1, MOST_TIERS);
    claims->oversubscription = site_read_ratio(yaml_get(mapping, "oversubscription"));
    claims->bisection_Tbps = yaml_number(yaml_get(mapping, "bisection_Tbps"), 0, 0.001, 1e6);
    claims->rail_optimized = read_answer(yaml_get(mapping, "rail_optimized"));
    claims->sharp = read_answer(yaml_get(mapping, "sharp"));
    claims->routing = read_engine(yaml_get(mapping, "routing"));
    claims->master = yaml_text(yaml_get(mapping, "master"), NULL);
    claims->bandwidth_count =
        site_read_bandwidth(yaml_get(mapping, "all_reduce_GBps"), claims->bandwidth);
}

static void read_licence(Yaml mapping, Licence *licence)
{
    YAML_ALLOW(mapping, "product", "holder", "assignable", "expires", "nodes",
               "support_assignable");
    Yaml expires = yaml_get(mapping, "expires");
    Yaml nodes = yaml_get(mapping, "nodes");
    *licence = (Licence){
        .declared = true,
        .assignable = read_answer(yaml_get(mapping, "assignable")),
        .expires = says(expires, "never") ? LICENCE_PERPETUAL : yaml_date(expires, MOMENT_UNKNOWN),
        .nodes = says(nodes, "unlimited") ? LICENCE_UNLIMITED : yaml_whole(nodes, 0, 1, G_MAXINT),
        .support_assignable = read_answer(yaml_get(mapping, "support_assignable"))};
    read_into(yaml_get(mapping, "product"), licence->product, sizeof licence->product);
    read_into(yaml_get(mapping, "holder"), licence->holder, sizeof licence->holder);
}

static void read_takeover(Yaml mapping, Takeover *takeover)
{
    YAML_ALLOW(mapping, "updated", "escrowed");
    *takeover =
        (Takeover){.declared = true, .escrowed = read_answer(yaml_get(mapping, "escrowed"))};
    Yaml updated = yaml_get(mapping, "updated");
    yaml_allow(updated, DOCUMENT_NAMES);
    for (Document document = 0; document < DOCUMENT_COUNT; document++)
        takeover->updated[document] =
            yaml_date(yaml_get(updated, DOCUMENT_NAMES[document]), MOMENT_UNKNOWN);
}

static void read_hosts(Yaml entry, GArray *hosts)
{
    YAML_ALLOW(entry, "names", "role", "gpus", "rack", "proposed");
    HostDeclaration declared = {
        .role = yaml_choice(yaml_get(entry, "role"), HOST_ROLE_NAMES, HOST_COMPUTE),
        .gpus = yaml_whole(yaml_get(entry, "gpus"), 0, 1, MOST_GPUS_PER_NODE),
        .rack = yaml_text(yaml_get(entry, "rack"), NULL),
        .proposed = yaml_flag(yaml_get(entry, "proposed"), false)};
    if (!declared.gpus && !declared.rack)
        yaml_require(entry, "role");
    else if (declared.gpus && declared.role != HOST_COMPUTE)
        yaml_fail(yaml_get(entry, "gpus"), "only a compute host has 'gpus'");
    g_autoptr(GArray) patterns = yaml_list(yaml_require(entry, "names"));
    FOR_EACH_VALUE (Yaml, pattern, patterns) {
        declared.names = yaml_text(pattern, "");
        g_array_append_val(hosts, declared);
    }
}

void site_read_yaml(Yaml mapping, Site *site)
{
    YAML_ALLOW(mapping, "format", "name", "platform", "claims", "licence", "takeover", "exclusions",
               "waivers", "findings", "closing", "monitoring", "hosts");
    site_read_list(yaml_get(mapping, "hosts"), &site->hosts, sizeof(HostDeclaration), read_hosts);
    site_read_judgement(mapping, site);
    site_read_loan(yaml_get(mapping, "monitoring"), &site->loan);
    site->name = yaml_text(yaml_get(mapping, "name"), site->name);
    site->platform = yaml_text(yaml_get(mapping, "platform"), site->platform);
    if (site->platform && !platform_find(site->platform))
        yaml_fail(yaml_get(mapping, "platform"), "there is no platform '%s': %s", site->platform,
                  words_suggest(site->platform, PLATFORM_NAMES));
    if (yaml_present(yaml_get(mapping, "claims")))
        read_claims(yaml_get(mapping, "claims"), &site->claims);
    if (yaml_present(yaml_get(mapping, "licence")))
        read_licence(yaml_get(mapping, "licence"), &site->licence);
    if (yaml_present(yaml_get(mapping, "takeover")))
        read_takeover(yaml_get(mapping, "takeover"), &site->takeover);
}

bool site_recognise(const TextFile *file)
{
    return text_file_opens_with(file, "^[\"']?(licen[cs]e|takeover|claims|exclusions|waivers|"
                                      "closing|monitoring|platform|hosts)[\"']? *:");
}

bool site_read(const TextFile *file, Site *site, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(file, SITE_FORMAT, error);
    if (!yaml)
        return false;
    site_read_yaml(yaml_root(yaml), site);
    return yaml_finish(yaml, error);
}
