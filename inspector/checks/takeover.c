/* The package that a new operator would be given, as the site file declares it. */
#include "inspector/checks/all.h"
#include "inspector/checks/needs.h"
#include "inspector/findings/margins.h"
#include "models/base/words.h"

#define NEEDS_PACKAGE "the takeover package, in the site file (--site)"

enum { MAX_AGE_DAYS };

/* Ages count from the evidence's date and never from today's: a report must not age. */
static void judge_ages(const Survey *survey, Document first, Document end, Finding *finding)
{
    const Takeover *takeover = &survey->evidence->papers.site.takeover;
    Moment now = survey->snapshot->taken;
    for (Document document = first; document < end; document++) {
        Moment updated = takeover->updated[document];
        int64_t age_days = now / DAY_S - updated / DAY_S;
        finding->population += updated != MOMENT_UNKNOWN;
        if (updated == MOMENT_UNKNOWN)
            continue;
        Margin age =
            margin_at_most("age (days)", (double)age_days, finding->rule->limits[MAX_AGE_DAYS]);
        margins_named(finding, DOCUMENT_NAMES[document], age);
        if (!age.beyond)
            continue;
        Item *item = finding_add(finding, DOCUMENT_NAMES[document]);
        item->value = age.value;
        item->limit = age.limit;
        item_describe(item, "%s old, last updated on %s; the limit is %.0f days",
                      span_words(age_days * DAY_S), moment_date(updated), item->limit);
    }
    if (finding_require(finding, finding->population > 0, NEEDS_PACKAGE))
        finding_require(finding, now != MOMENT_UNKNOWN, NEEDS_DATE);
}

static void check_runbooks(const Survey *survey, Finding *finding)
{
    judge_ages(survey, DOCUMENT_RUNBOOKS, DOCUMENT_COUNT, finding);
}

static void check_other_ages(const Survey *survey, Finding *finding)
{
    judge_ages(survey, 0, DOCUMENT_RUNBOOKS, finding);
}

static void check_complete(const Survey *survey, Finding *finding)
{
    const Takeover *takeover = &survey->evidence->papers.site.takeover;
    finding->population = DOCUMENT_COUNT;
    finding_require(finding, takeover->declared, NEEDS_PACKAGE);
    for (Document document = 0; takeover->declared && document < DOCUMENT_COUNT; document++)
        if (takeover->updated[document] == MOMENT_UNKNOWN)
            finding_add(finding, DOCUMENT_NAMES[document])->detail = "not in the package";
}

static void check_escrow(const Survey *survey, Finding *finding)
{
    Answer escrowed = survey->evidence->papers.site.takeover.escrowed;
    finding_require(finding, escrowed != ANSWER_UNKNOWN, NEEDS_PACKAGE);
    if (escrowed == ANSWER_NO)
        finding_add(finding, "the takeover package")->detail = "only the borrower holds it";
}

static const char *recheck_document(const Recheck *recheck, const Item *item)
{
    int document = words_index(item->subject, DOCUMENT_NAMES);
    const Takeover *takeover = &recheck->survey->evidence->papers.site.takeover;
    return document < 0 || takeover->updated[document] == MOMENT_UNKNOWN
               ? "the document is no longer in the package"
               : NULL;
}

static void put_in_escrow(Site *site, const Item *item G_GNUC_UNUSED, Moment now G_GNUC_UNUSED)
{
    site->takeover.escrowed = ANSWER_YES;
}

const Check CHECK_RUNBOOK_STALE = {
    .id = "runbook-stale",
    .predicate = "runbooks out of date",
    .limits = {{"max_age_days", .least = 0, .most = UNBOUNDED}},
    .run = check_runbooks,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_UPDATE_DOCUMENT},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the takeover package's dates with today's.",
             .always = "grep -E 'runbooks' papers/site.yaml"},
    .question = QUESTION_TAKEOVER,
};

const Check CHECK_TAKEOVER_STALE = {
    .id = "takeover-stale",
    .noun = "document",
    .predicate = "out of date",
    .limits = {{"max_age_days", .least = 0, .most = UNBOUNDED}},
    .run = check_other_ages,
    .recheck = recheck_document,
    .repair = {.kind = REPAIR_UPDATE_DOCUMENT},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Compare the takeover package's dates with today's.",
             .always = "grep {subject} papers/site.yaml"},
    .question = QUESTION_TAKEOVER,
};

const Check CHECK_TAKEOVER_INCOMPLETE = {
    .id = "takeover-incomplete",
    .noun = "document",
    .predicate = "missing from the takeover package",
    .run = check_complete,
    .recheck = recheck_alive,
    .repair = {.kind = REPAIR_ADD_DOCUMENT},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "The takeover package should have four documents.",
             .always = "sed -n '/updated:/,$p' papers/site.yaml"},
    .question = QUESTION_TAKEOVER,
};

const Check CHECK_TAKEOVER_NOT_ESCROWED = {
    .id = "takeover-not-escrowed",
    .predicate = "takeover package not escrowed",
    .run = check_escrow,
    .recheck = recheck_alive,
    .repair = {REPAIR_ESCROW_PACKAGE, .amend = put_in_escrow},
    .gate = FAILS_NO_GATE,
    .hint = {.look = "Ask who holds the takeover package.",
             .always = "grep -E 'escrowed' papers/site.yaml"},
    .question = QUESTION_TAKEOVER,
};
