/* The inspector's own entries in the site file. Each must say why, so that a reader can object. */
#include "replay/site/file/lists.h"
#include "replay/site/file/sections.h"

static const char *required_text(Yaml mapping, const char *key)
{
    return yaml_text(yaml_require(mapping, key), "");
}

static void read_exclusion(Yaml entry, GArray *exclusions)
{
    YAML_ALLOW(entry, "devices", "reason", "proposed");
    g_autoptr(GArray) patterns = yaml_list(yaml_require(entry, "devices"));
    FOR_EACH_VALUE (Yaml, pattern, patterns)
        g_array_append_val(exclusions,
                           ((Exclusion){yaml_text(pattern, ""), required_text(entry, "reason"),
                                        yaml_flag(yaml_get(entry, "proposed"), false)}));
}

static void read_waiver(Yaml entry, GArray *waivers)
{
    YAML_ALLOW(entry, "rule", "subject", "reason", "author", "expires", "proposed");
    Waiver waiver = {.rule = required_text(entry, "rule"),
                     .subject = yaml_text(yaml_get(entry, "subject"), NULL),
                     .proposed = yaml_flag(yaml_get(entry, "proposed"), false)};
    waiver.reason = required_text(entry, "reason");
    waiver.author = required_text(entry, "author");
    waiver.expires = yaml_date(yaml_require(entry, "expires"), MOMENT_UNKNOWN);
    g_array_append_val(waivers, waiver);
}

static void read_finding(Yaml entry, GArray *findings)
{
    YAML_ALLOW(entry, "title", "detail", "author", "layer", "severity", "points");
    ManualFinding finding = {.title = required_text(entry, "title"),
                             .detail = yaml_text(yaml_get(entry, "detail"), NULL)};
    finding.author = required_text(entry, "author");
    finding.layer = yaml_choice(yaml_require(entry, "layer"), LAYER_NAMES, 0);
    finding.severity = yaml_choice(yaml_require(entry, "severity"), SEVERITY_NAMES, 0);
    finding.points = yaml_whole(yaml_require(entry, "points"), 0, 0, LAYER_POINTS);
    g_array_append_val(findings, finding);
}

static void read_closing_rule(Yaml entry, GArray *rules)
{
    g_autofree char *lower = g_ascii_strdown(yaml_text(entry, ""), -1);
    if (g_regex_match_simple("^f?-?[0-9]+$", lower, 0, 0))
        yaml_fail(entry,
                  "'%s' is a finding's number, and numbers move between inspections: name its "
                  "rule instead, as `ibtwin list rules` does",
                  yaml_text(entry, ""));
    const char *rule = g_intern_string(lower);
    FOR_EACH_VALUE (const char *, listed, rules)
        if (listed == rule)
            return;
    if (*rule)
        g_array_append_val(rules, rule);
}

static void read_closing(Yaml mapping, Closing *closing)
{
    if (!yaml_present(mapping))
        return;
    YAML_ALLOW(mapping, "fix", "bandwidth");
    g_clear_pointer(&closing->rules, g_array_unref);
    site_read_list(yaml_get(mapping, "fix"), &closing->rules, sizeof(const char *),
                   read_closing_rule);
    closing->bandwidth_share = yaml_share(yaml_get(mapping, "bandwidth"), 0);
}

void site_read_judgement(Yaml mapping, Site *site)
{
    site_read_list(yaml_get(mapping, "exclusions"), &site->exclusions, sizeof(Exclusion),
                   read_exclusion);
    site_read_list(yaml_get(mapping, "waivers"), &site->waivers, sizeof(Waiver), read_waiver);
    site_read_list(yaml_get(mapping, "findings"), &site->manual_findings, sizeof(ManualFinding),
                   read_finding);
    read_closing(yaml_get(mapping, "closing"), &site->closing);
}
