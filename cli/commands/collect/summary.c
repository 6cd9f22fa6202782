#include "cli/commands/collect/collect.h"

#include "inspector/collect/outcome.h"
#include "models/base/words.h"
#include "replay/io/json.h"

enum { SILENCES_LISTED = 10 };

static bool is_whole(const CollectResult *result)
{
    return snapshot_number(result->last, FIELD_WHOLE_FABRIC, 0);
}

static json_t *summary_json(const CollectRequest *request, const CollectResult *result,
                            const GPtrArray *silences)
{
    Census census = topology_census(result->last->topology);
    json_t *read = json_object();
    for (ReadKind kind = 0; kind < READ_KINDS; kind++) {
        ReadShare share = outcome_share(result->last, kind);
        json_object_set_new(read, share.key,
                            json_pack("{sisi}", "read", share.read, "of", share.wanted));
    }
    /* clang-format off */
    return json_pack("{si so ss sb si so sb sb s{sisisi} sI sI so so so so so so}",
        "schema", JSON_SCHEMA,
        "trace", json_text(result->path),
        "through", request->ufm.url ? "ufm" : "mad",
        "simulated", result->simulated,
        "snapshots", result->snapshots,
        "taken", json_moment(result->last->taken),
        "interrupted", request->mads.pace.stopped,
        "whole", is_whole(result),
        "fabric", "switches", census.switches, "adapters", census.adapters, "links", census.links,
        "queries", (json_int_t)request->mads.pace.queries,
        "unanswered", (json_int_t)request->mads.pace.unanswered,
        "rate_limit", json_figure(request->mads.pace.rate > 0 ? request->mads.pace.rate : NAN),
        "seconds", json_figure(result->busy_s),
        "readings", read,
        "silent", json_texts(silences),
        "failures", json_texts(result->failures),
        "warnings", json_texts(result->warnings));
    /* clang-format on */
}

static void print_effort(Page *page, const CollectRequest *request, const CollectResult *result)
{
    const Pace *pace = &request->mads.pace;
    page_paragraph(page, 0, INK_PLAIN, "Sent %s in %.1f s%s; %s went unanswered.",
                   words_count(pace->queries, request->ufm.url ? "GET" : "MAD"), result->busy_s,
                   pace->rate > 0
                       ? words_intern(", at most %s a second", words_number((uint64_t)pace->rate))
                       : "",
                   pace->unanswered ? words_number(pace->unanswered) : "none");
    int64_t on_site_s = (int64_t)(pace->queries / result->snapshots / USUAL_MAD_RATE);
    if (!request->ufm.url && pace->rate == 0 && result->simulated && on_site_s > 0)
        page_paragraph(page, 0, INK_DIM,
                       "On hardware, at %s a second, a snapshot takes at least %s.",
                       words_number(USUAL_MAD_RATE), span_words(on_site_s));
}

static void print_gaps(Page *page, const CollectRequest *request, const CollectResult *result)
{
    g_autoptr(GPtrArray) gaps = g_ptr_array_copy(result->failures, NULL, NULL);
    for (ReadKind kind = 0; kind < READ_KINDS; kind++) {
        ReadShare share = outcome_share(result->last, kind);
        if (share.read < share.wanted)
            words_add_once(gaps, words_intern("The %s of %s of the %s.", share.name,
                                              words_number(share.wanted - share.read),
                                              words_count(share.wanted, share.noun)));
    }
    if (!request->ufm.url && !result->cut_short && snapshot_has(result->last, FIELD_LINK_DOWNED) &&
        !snapshot_has(result->last, FIELD_FIRMWARE))
        words_add_once(gaps, "No device answered NVIDIA's vendor class. If the fabric has a key "
                             "for it, give that with --vendor-keys.");
    output_list(page, "Not read", gaps);
}

static void print_silences(Page *page, const GPtrArray *silences)
{
    if (silences->len > 0)
        page_heading(page, "Did not answer");
    for (unsigned i = 0; i < MIN(silences->len, SILENCES_LISTED); i++)
        page_bullet(page, 2, silences->pdata[i]);
    if (silences->len > SILENCES_LISTED)
        page_bullet(page, 2,
                    words_intern("and %s more, which --json lists",
                                 words_number(silences->len - SILENCES_LISTED)));
}

void collect_summarise(const Options *options, const CollectRequest *request,
                       const CollectResult *result, Output *output)
{
    g_autoptr(GPtrArray) silences = outcome_silences(result->last);
    if (options->json) {
        output->json = summary_json(request, result, silences);
        return;
    }
    Page *page = &output->page;
    Census census = topology_census(result->last->topology);
    page_paragraph(page, 0, INK_BOLD, "Added %s%s to %s.",
                   words_count(result->snapshots, "snapshot"),
                   result->simulated ? " of a twin" : "", result->path);
    page_paragraph(page, 0, INK_PLAIN, "At %s: %s, %s and %s%s.",
                   moment_iso8601(result->last->taken), words_count(census.switches, "switch"),
                   words_count(census.adapters, "adapter"), words_count(census.links, "link"),
                   is_whole(result) ? "" : ", which may not be all");
    print_effort(page, request, result);
    if (result->cut_short)
        page_paragraph(page, 0, INK_WARN, "Interrupted. What was not reached is marked as unread.");
    if (result->dropped)
        page_paragraph(page, 0, INK_WARN,
                       "Interrupted. The unfinished snapshot is left out, since an inspection "
                       "judges the last one.");
    print_silences(page, silences);
    print_gaps(page, request, result);
}
