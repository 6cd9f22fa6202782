#include "cli/collect/collect.h"

#include "inspector/collect/outcome.h"
#include "models/base/words.h"

enum { SILENCES_LISTED = 10 };

static bool is_whole(const Harvest *harvest)
{
    return snapshot_number(harvest->last, FIELD_WHOLE_FABRIC, 0);
}

static json_t *summary_json(const Errand *errand, const Harvest *harvest, const GPtrArray *silences)
{
    Census census = topology_census(harvest->last->topology);
    json_t *read = json_object();
    for (ReadKind kind = 0; kind < READ_KINDS; kind++) {
        ReadShare share = outcome_share(harvest->last, kind);
        json_object_set_new(read, share.key,
                            json_pack("{sisi}", "read", share.read, "of", share.wanted));
    }
    /* clang-format off */
    return json_pack("{si so ss sb si so sb sb s{sisisi} sI sI so so so so so so}",
        "schema", JSON_SCHEMA,
        "trace", json_text(harvest->path),
        "through", errand->ufm.url ? "ufm" : "mad",
        "simulated", harvest->simulated,
        "snapshots", harvest->snapshots,
        "taken", json_moment(harvest->last->taken),
        "interrupted", errand->mads.pace.stopped,
        "whole", is_whole(harvest),
        "fabric", "switches", census.switches, "adapters", census.adapters, "links", census.links,
        "queries", (json_int_t)errand->mads.pace.queries,
        "unanswered", (json_int_t)errand->mads.pace.unanswered,
        "rate_limit", json_figure(errand->mads.pace.rate > 0 ? errand->mads.pace.rate : NAN),
        "seconds", json_figure(harvest->busy_s),
        "readings", read,
        "silent", json_texts(silences),
        "failures", json_texts(harvest->failures),
        "warnings", json_texts(harvest->warnings));
    /* clang-format on */
}

static void print_effort(Page *page, const Errand *errand, const Harvest *harvest)
{
    const Pace *pace = &errand->mads.pace;
    page_paragraph(page, 0, INK_PLAIN, "Sent %s in %.1f s%s; %s went unanswered.",
                   words_count(pace->queries, errand->ufm.url ? "GET" : "MAD"), harvest->busy_s,
                   pace->rate > 0
                       ? words_intern(", at most %s a second", words_number((uint64_t)pace->rate))
                       : "",
                   pace->unanswered ? words_number(pace->unanswered) : "none");
    int64_t on_site_s = (int64_t)(pace->queries / harvest->snapshots / USUAL_MAD_RATE);
    if (!errand->ufm.url && pace->rate == 0 && harvest->simulated && on_site_s > 0)
        page_paragraph(page, 0, INK_DIM,
                       "On hardware, at %s a second, a snapshot takes at least %s.",
                       words_number(USUAL_MAD_RATE), span_words(on_site_s));
}

static void print_gaps(Page *page, const Errand *errand, const Harvest *harvest)
{
    g_autoptr(GPtrArray) gaps = g_ptr_array_copy(harvest->failures, NULL, NULL);
    for (ReadKind kind = 0; kind < READ_KINDS; kind++) {
        ReadShare share = outcome_share(harvest->last, kind);
        if (share.read < share.wanted)
            words_add_once(gaps, words_intern("The %s of %s of the %s.", share.name,
                                              words_number(share.wanted - share.read),
                                              words_count(share.wanted, share.noun)));
    }
    if (!errand->ufm.url && !harvest->cut_short && snapshot_has(harvest->last, FIELD_LINK_DOWNED) &&
        !snapshot_has(harvest->last, FIELD_FIRMWARE))
        words_add_once(gaps, "No device answered NVIDIA's vendor class. If the fabric has a key "
                             "for it, give that with --vendor-keys.");
    if (gaps->len > 0)
        page_heading(page, "Not read");
    for (unsigned i = 0; i < gaps->len; i++)
        page_bullet(page, 2, gaps->pdata[i]);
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

bool summary_print(const Options *options, const Errand *errand, const Harvest *harvest,
                   GError **error)
{
    g_autoptr(GPtrArray) silences = outcome_silences(harvest->last);
    if (options->json) {
        g_autoptr(json_t) object = summary_json(errand, harvest, silences);
        return output_json(object, error);
    }
    Page page = output_start();
    Census census = topology_census(harvest->last->topology);
    page_paragraph(&page, 0, INK_BOLD, "Added %s%s to %s.",
                   words_count(harvest->snapshots, "snapshot"),
                   harvest->simulated ? " of a twin" : "", harvest->path);
    page_paragraph(&page, 0, INK_PLAIN, "At %s: %s, %s and %s%s.",
                   moment_iso8601(harvest->last->taken), words_count(census.switches, "switch"),
                   words_count(census.adapters, "adapter"), words_count(census.links, "link"),
                   is_whole(harvest) ? "" : ", which may not be all");
    print_effort(&page, errand, harvest);
    if (harvest->cut_short)
        page_paragraph(&page, 0, INK_WARN,
                       "Interrupted. What was not reached is marked as unread.");
    if (harvest->dropped)
        page_paragraph(&page, 0, INK_WARN,
                       "Interrupted. The unfinished snapshot is left out, since an inspection "
                       "judges the last one.");
    print_silences(&page, silences);
    print_gaps(&page, errand, harvest);
    return output_page(&page, error);
}
