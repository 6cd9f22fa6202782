/* The site file's `monitoring`: what has passed between borrower and lender since closing. */

#include "models/base/words.h"
#include "replay/site/file/lists.h"
#include "replay/site/file/sections.h"

static Moment required_date(Yaml mapping, const char *key)
{
    return yaml_date(yaml_require(mapping, key), MOMENT_UNKNOWN);
}

static void read_window(Yaml entry, GArray *windows)
{
    YAML_ALLOW(entry, "from", "to", "devices", "reason");
    ChangeWindow window = {.from = required_date(entry, "from"),
                           .reason = yaml_text(yaml_get(entry, "reason"), NULL)};
    Yaml to = yaml_get(entry, "to");
    if (strchr(yaml_text(to, ""), ':'))
        window.to = yaml_date(to, window.from);
    else /* a date takes in its whole day */
        window.to = yaml_date(to, window.from) / DAY_S * DAY_S + DAY_S - 1;
    if (window.to < window.from)
        yaml_fail(to, "the change window ends before it begins");
    Yaml devices = yaml_get(entry, "devices");
    g_autoptr(GArray) patterns = yaml_list(devices);
    if (!yaml_present(devices))
        g_array_append_val(windows, window);
    else if (patterns->len == 0)
        yaml_fail(devices, "'devices' names none: leave it out for a window that covers all");
    FOR_EACH_VALUE (Yaml, pattern, patterns) {
        window.devices = yaml_text(pattern, "");
        g_array_append_val(windows, window);
    }
}

static const char *read_serial(Yaml value)
{
    const char *serial = yaml_text(value, NULL);
    g_autofree char *upper = serial ? g_ascii_strup(serial, -1) : NULL;
    return upper ? words_keep(g_strstrip(upper)) : NULL;
}

static void read_serial_report(Yaml entry, GArray *reports)
{
    YAML_ALLOW(entry, "serial", "replaces", "reported");
    SerialReport report = {.serial = read_serial(yaml_require(entry, "serial"))};
    report.replaces = read_serial(yaml_get(entry, "replaces"));
    report.reported = required_date(entry, "reported");
    g_array_append_val(reports, report);
}

static void read_explanation(Yaml entry, GArray *explanations)
{
    YAML_ALLOW(entry, "seen", "given", "reason");
    DriftExplanation explanation = {.seen = required_date(entry, "seen")};
    explanation.given = required_date(entry, "given");
    explanation.reason = yaml_text(yaml_require(entry, "reason"), "");
    if (explanation.given / DAY_S < explanation.seen / DAY_S)
        yaml_fail(entry, "the explanation is given before the change was seen; a change that was "
                         "approved beforehand belongs in 'change_windows'");
    g_array_append_val(explanations, explanation);
}

static void add_refreshes(Yaml dates, Document document, GArray *refreshes)
{
    g_autoptr(GArray) entries = yaml_list(dates);
    FOR_EACH_VALUE (Yaml, date, entries) {
        Refresh refresh = {document, yaml_date(date, MOMENT_UNKNOWN)};
        if (refresh.date != MOMENT_UNKNOWN)
            g_array_append_val(refreshes, refresh);
    }
}

/* A date is a refresh of the whole package, and a mapping gives dates by document. */
static void read_refresh(Yaml entry, GArray *refreshes)
{
    bool by_document = yaml_is_mapping(entry);
    if (by_document)
        yaml_allow(entry, DOCUMENT_NAMES);
    for (Document document = 0; document < DOCUMENT_COUNT; document++)
        add_refreshes(by_document ? yaml_get(entry, DOCUMENT_NAMES[document]) : entry, document,
                      refreshes);
}

static void read_holiday(Yaml entry, GArray *holidays)
{
    Moment day = yaml_date(entry, MOMENT_UNKNOWN);
    if (day != MOMENT_UNKNOWN)
        g_array_append_val(holidays, day);
}

void site_read_loan(Yaml mapping, LoanRecord *loan)
{
    YAML_ALLOW(mapping, "from", "change_windows", "serial_changes", "explanations",
               "takeover_refreshes", "holidays");
    loan->from = yaml_date(yaml_get(mapping, "from"), loan->from) / DAY_S * DAY_S;
    site_read_list(yaml_get(mapping, "change_windows"), &loan->change_windows, sizeof(ChangeWindow),
                   read_window);
    site_read_list(yaml_get(mapping, "serial_changes"), &loan->serial_reports, sizeof(SerialReport),
                   read_serial_report);
    site_read_list(yaml_get(mapping, "explanations"), &loan->explanations, sizeof(DriftExplanation),
                   read_explanation);
    site_read_list(yaml_get(mapping, "takeover_refreshes"), &loan->refreshes, sizeof(Refresh),
                   read_refresh);
    site_read_list(yaml_get(mapping, "holidays"), &loan->holidays, sizeof(Moment), read_holiday);
}

static const char *optional(const char *key, const char *text)
{
    return text ? words_intern(", %s: %s", key, yaml_quote(text)) : "";
}

static void write_lists(const LoanRecord *loan, GString *out)
{
    for (unsigned i = 0; i < length_of(loan->change_windows); i++) {
        const ChangeWindow *window = &g_array_index(loan->change_windows, ChangeWindow, i);
        g_string_append_printf(out, "%s    - {from: \"%s\", to: \"%s\"%s%s}\n",
                               i ? "" : "  change_windows:\n", moment_iso8601(window->from),
                               moment_iso8601(window->to), optional("devices", window->devices),
                               optional("reason", window->reason));
    }
    for (unsigned i = 0; i < length_of(loan->serial_reports); i++) {
        const SerialReport *report = &g_array_index(loan->serial_reports, SerialReport, i);
        g_string_append_printf(out, "%s    - {reported: %s%s%s}\n", i ? "" : "  serial_changes:\n",
                               moment_date(report->reported), optional("serial", report->serial),
                               optional("replaces", report->replaces));
    }
    for (unsigned i = 0; i < length_of(loan->explanations); i++) {
        const DriftExplanation *explanation =
            &g_array_index(loan->explanations, DriftExplanation, i);
        g_string_append_printf(out, "%s    - {seen: %s, given: %s%s}\n",
                               i ? "" : "  explanations:\n", moment_date(explanation->seen),
                               moment_date(explanation->given),
                               optional("reason", explanation->reason));
    }
    for (unsigned i = 0; i < length_of(loan->refreshes); i++) {
        const Refresh *refresh = &g_array_index(loan->refreshes, Refresh, i);
        g_string_append_printf(out, "%s    - {%s: %s}\n", i ? "" : "  takeover_refreshes:\n",
                               DOCUMENT_NAMES[refresh->document], moment_date(refresh->date));
    }
    for (unsigned i = 0; i < length_of(loan->holidays); i++)
        g_string_append_printf(out, "%s    - %s\n", i ? "" : "  holidays:\n",
                               moment_date(g_array_index(loan->holidays, Moment, i)));
}

void site_write_loan(const LoanRecord *loan, GString *out)
{
    g_autoptr(GString) body = g_string_new(NULL);
    if (loan->from != MOMENT_UNKNOWN)
        g_string_append_printf(body, "  from: %s\n", moment_date(loan->from));
    write_lists(loan, body);
    if (body->len > 0)
        g_string_append_printf(out, "monitoring:\n%s", body->str);
}
