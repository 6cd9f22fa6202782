/* What a lender asks, answered for today and for closing. */
#include "inspector/checks/catalogue.h"
#include "inspector/report/lender/report.h"
#include "inspector/reverify/since.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

typedef struct Question {
    const char *words;
    void (*answer)(const LenderReport *report, const struct Question *question,
                   const FabricState *state);
    LenderQuestion asks;
} Question;

static void answer_largest_job(const LenderReport *report, G_GNUC_UNUSED const Question *question,
                               const FabricState *state)
{
    Doc *doc = report->doc;
    if (!state->modelled)
        doc_cell(doc, INK_DIM, "Not known");
    else if (state->largest_job_gpus == 0)
        doc_cell(doc, INK_BAD, "None (modelled)");
    else
        doc_cell(doc, state->largest_job_gpus < state->gpus ? INK_WARN : INK_GOOD,
                 "%s of %s (modelled)", words_number(state->largest_job_gpus),
                 words_count(state->gpus, "GPU"));
}

static void answer_whole_cluster(const LenderReport *report, G_GNUC_UNUSED const Question *question,
                                 const FabricState *state)
{
    Doc *doc = report->doc;
    const char *logged = state->run ? words_intern("; %s", fabric_state_log_words(state)) : "";
    if (!state->modelled)
        doc_cell(doc, INK_DIM, "Not known");
    else if (state->busbw_GBps == 0)
        doc_cell(doc, INK_BAD, "No: the job cannot run (modelled)%s", logged);
    else if (2 * state->busbw_GBps < state->design_GBps)
        doc_cell(doc, INK_BAD, "Barely: %s at %.1f%% of design (modelled)%s",
                 words_count(state->gpus, "GPU"), percent_of(state->busbw_GBps, state->design_GBps),
                 logged);
    else
        doc_cell(doc,
                 fabric_state_least_GBps(state) >= FULL_SERVICE_SHARE * state->design_GBps
                     ? INK_GOOD
                     : INK_WARN,
                 "Yes: %s at %.1f%% of design (modelled)%s", words_count(state->gpus, "GPU"),
                 percent_of(state->busbw_GBps, state->design_GBps), logged);
}

/* A waiver changes the score and not the facts, so each check is asked afresh. */
static void answer_by_rules(const LenderReport *report, const Question *question,
                            const FabricState *state)
{
    Doc *doc = report->doc;
    g_autoptr(GPtrArray) faults = g_ptr_array_new();
    g_autoptr(GPtrArray) lacks = g_ptr_array_new();
    bool blind = false;
    for (const Check *const *check = CHECKS; *check; check++) {
        if ((*check)->question != question->asks)
            continue;
        const Finding *reported = inspection_finding(state->inspection, *check);
        Finding *finding =
            reported ? inspection_check_again(state->inspection, reported->rule) : NULL;
        blind |= !finding || finding->coverage == COVERAGE_NONE;
        if (!finding) {
            words_add_once(lacks, words_intern("the rules leave out %s", (*check)->id));
            continue;
        }
        if (finding->items->len > 0)
            words_add_once(faults, phrase_finding(finding));
        if (phrase_shortfall(finding))
            words_add_once(lacks, phrase_shortfall(finding));
        finding_free(finding);
    }
    if (faults->len > 0)
        doc_cell(doc, INK_BAD, "No: %s", words_list(faults, faults->len));
    else if (lacks->len > 0)
        doc_cell(doc, blind ? INK_DIM : INK_WARN, "%s: %s",
                 blind ? "Not known" : "Yes, except for what could not be verified",
                 words_list(lacks, lacks->len));
    else
        doc_cell(doc, INK_GOOD, "Yes");
}

static const Question QUESTIONS[] = {
    {"How large a job gets 95% of its design bandwidth?", answer_largest_job, QUESTION_NONE},
    {"Can one job run on every available server?", answer_whole_cluster, QUESTION_NONE},
    {"Does the collateral schedule match the equipment?", answer_by_rules, QUESTION_SCHEDULE},
    {"After a default, could a new operator keep the fabric manager and its support?",
     answer_by_rules, QUESTION_LICENCE},
    {"Is the takeover package complete, current and in escrow?", answer_by_rules,
     QUESTION_TAKEOVER},
};

void lender_questions(const LenderReport *report)
{
    Doc *doc = report->doc;
    bool changes = report->steps->len > 0;
    doc_section(doc, "The lender's questions");
    doc_table(doc,
              changes ? "Question|As inspected|At closing (projected)" : "Question|As inspected");
    for (const Question *question = QUESTIONS; question < QUESTIONS + G_N_ELEMENTS(QUESTIONS);
         question++) {
        doc_cell(doc, INK_PLAIN, "%s", question->words);
        question->answer(report, question, &report->now);
        if (changes)
            question->answer(report, question, &report->after);
    }
    doc_note(
        doc, "%sRents and recovery values are for the lender to assume.",
        changes ? "A projection assumes that every repair works. It does not prove that they will. "
                : "");
}
