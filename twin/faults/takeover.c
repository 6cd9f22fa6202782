/* What can be wrong with the takeover package. */
#include "twin/faults/takeover.h"

/* The documents but the runbooks, in the order of their enum. */
static const char *const DOCUMENTS[] = {"topology", "configuration", "firmware", NULL};

/* A document without a date of its own is refreshed on time. */
static void freeze(TwinState *state, const TwinEvent *event, Document document)
{
    Moment written = state->start + state->now_s - (int64_t)event->arguments[0];
    state->takeover.updated[document] = event->repairs ? MOMENT_UNKNOWN : written / DAY_S * DAY_S;
}

static void freeze_runbooks(TwinState *state, const TwinEvent *event)
{
    freeze(state, event, DOCUMENT_RUNBOOKS);
}

static void freeze_document(TwinState *state, const TwinEvent *event)
{
    freeze(state, event, (Document)event->arguments[1]);
}

static void withhold(TwinState *state, const TwinEvent *event)
{
    unsigned bit = 1U << (unsigned)event->arguments[0];
    state->withheld_documents = (state->withheld_documents & ~bit) | (event->repairs ? 0 : bit);
}

static void set_escrow(TwinState *state, const TwinEvent *event)
{
    state->takeover.escrowed = event->repairs ? ANSWER_YES : ANSWER_NO;
}

const FaultKind FAULT_STALE_RUNBOOK = {
    .name = "stale-runbook",
    .summary = "Nobody updates the runbooks any more",
    .found_as = "runbook-stale",
    .needs = SEEN_TAKEOVER | SEEN_DATE,
    .target = TARGET_SITE,
    .parameters = {{"age", PARAMETER_DURATION, 310 * DAY_S, 0, 3650 * DAY_S,
                    .help = "their age when the fault starts"}},
    .repaired_by = BY_NO_ACT,
    /* The limit is 90 days. */
    .range = {.key = "age", 180, 900, "d", .weight = DRAWN_SELDOM},
    .apply = freeze_runbooks,
};

const FaultKind FAULT_STALE_TAKEOVER = {
    .name = "stale-takeover",
    .summary = "Nobody updates another document of the takeover package",
    .found_as = "takeover-stale",
    .needs = SEEN_TAKEOVER | SEEN_DATE,
    .target = TARGET_SITE,
    .parameters = {{"age", PARAMETER_DURATION, 310 * DAY_S, 0, 3650 * DAY_S,
                    .help = "its age when the fault starts"},
                   {"document", PARAMETER_CHOICE, DOCUMENT_CONFIGURATION, .help = "which one",
                    .choices = DOCUMENTS}},
    .repaired_by = BY_NO_ACT,
    .range = {.key = "age", 180, 900, "d", .weight = DRAWN_SELDOM},
    .apply = freeze_document,
};

const FaultKind FAULT_INCOMPLETE_TAKEOVER = {
    .name = "incomplete-takeover",
    .summary = "The takeover package lacks a document",
    .found_as = "takeover-incomplete",
    .needs = SEEN_TAKEOVER,
    .target = TARGET_SITE,
    .parameters = {{"document", PARAMETER_CHOICE, DOCUMENT_CONFIGURATION, .help = "which one",
                    .choices = DOCUMENTS}},
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .apply = withhold,
};

const FaultKind FAULT_NO_ESCROW = {
    .name = "no-escrow",
    .summary = "Only the borrower holds the takeover package",
    .found_as = "takeover-not-escrowed",
    .needs = SEEN_TAKEOVER,
    .target = TARGET_SITE,
    .repaired_by = BY_NO_ACT,
    .range = {.weight = DRAWN_SELDOM},
    .apply = set_escrow,
};
