#include "inspector/score/phrases.h"

#include "inspector/findings/summary.h"
#include "models/base/words.h"
#include "models/fabric/labels.h"

static const double NOTICEABLE_AVAILABILITY = 0.9995;

const char *phrase_result(Result result)
{
    g_autofree char *words = g_strdelimit(g_strdup(RESULT_NAMES[result]), "-", ' ');
    return words_keep(words);
}

static const char *phrase_shape(const Layout *layout)
{
    if (layout->rails < 2 || layout->units == 0)
        return "";
    if (!layout->rail_optimized)
        return words_intern("; %u adapters a host, not rail-optimized", layout->rails);
    return words_intern("; %s of %u rails%s, rail-optimized", words_count(layout->units, "unit"),
                        layout->rails, layout->planes > 1 ? " in 2 planes" : "");
}

static const char *phrase_oversubscription(const Survey *survey)
{
    const Oversubscription *measured = &survey->oversubscription;
    if (isnan(measured->overall))
        return survey->layout->tiers == 1 ? "No uplinks, so no oversubscription."
                                          : "Oversubscription is not known.";
    bool uneven = measured->worst > 1.05 * MAX(measured->overall, 1);
    return words_intern(
        "Oversubscription %s%s%s.", oversubscription_words(measured->overall),
        measured->overall <= 1 ? " (none)" : "",
        uneven ? words_intern(", and %s at %s", oversubscription_words(measured->worst),
                              topology_node_label(survey->topology, measured->worst_leaf))
               : "");
}

static const char *phrase_bisection(const Survey *survey)
{
    if (isnan(survey->bisection.Tbps))
        return "Bisection is not known.";
    return words_intern("Bisection is %s each way: the %s.",
                        bisection_words(survey->bisection.Tbps),
                        survey->layout->rail_optimized
                            ? "smaller minimum cut of the hosts halved by unit and by rail"
                            : "minimum cut of the hosts halved by unit");
}

const char *phrase_fabric(const Inspection *inspection)
{
    const Survey *survey = inspection->survey;
    const char *counts = words_intern(
        "%s, %s and %s", words_count(survey->census.switches, "switch"),
        words_count(survey->census.adapters, "adapter"), words_count(survey->census.links, "link"));
    if (snapshot_is_cut_off(survey->snapshot))
        return "Nothing was seen of the fabric. Collect again from an adapter whose link is up.";
    if (!survey->whole)
        return words_intern(
            "Part of a fabric: %s. Oversubscription is not known.",
            survey->census.links
                ? counts
                : words_intern("readings of %s on %s",
                               words_count(survey->topology->port_count, "port"),
                               words_count(survey->topology->node_count, "device")));
    return words_intern("%s in %s%s. %s %s", counts, words_count(survey->layout->tiers, "tier"),
                        phrase_shape(survey->layout), phrase_oversubscription(survey),
                        phrase_bisection(survey));
}

const char *phrase_evidence(const Inspection *inspection)
{
    const Evidence *evidence = inspection->survey->evidence;
    const char *origin = evidence->simulated ? "Simulated evidence" : "Evidence";
    if (evidence->latest->taken == MOMENT_UNKNOWN)
        return words_intern("%s without a date.", origin);
    const char *taken = moment_date(evidence->latest->taken);
    if (evidence->snapshot_count == 1)
        return words_intern("%s of %s.", origin, taken);
    return words_intern("%s of %s, the last of %s since %s.", origin, taken,
                        words_count(evidence->snapshot_count, "snapshot"),
                        moment_date(evidence->first_taken));
}

const char *phrase_finding(const Finding *finding)
{
    return words_intern("%s%s", finding_summary(finding),
                        finding_is_inferred(finding) ? " (inferred)" : "");
}

const char *phrase_layer(const Inspection *inspection, Layer layer)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH_POINTER (const Finding, finding, inspection->findings)
        if (finding->rule->layer == layer)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", phrase_finding(finding));
    const LayerScore *scored = &inspection->score.layers[layer];
    const Rules *rules = inspection->survey->rules;
    if (scored->result == RESULT_FAIL && scored->score < rules->layer.conditions)
        g_string_append_printf(
            text, ". A layer fails under %u%s", rules->layer.conditions,
            scored->score >= rules->wrecked_layer
                ? words_intern(", and the fabric only if one is under %u", rules->wrecked_layer)
                : "");
    if (text->len > 0)
        return words_keep(text->str);
    Result result = inspection->score.layers[layer].result;
    if (result == RESULT_NOT_ASSESSED)
        return inspection->scope && !inspection->scope->layers[layer] ? "not in scope as a whole"
                                                                      : "no evidence";
    return result == RESULT_PASS ? "no findings" : "no findings in what could be checked";
}

const char *phrase_shortfall(const Finding *finding)
{
    if (finding->gaps->len == 0 || finding->coverage == COVERAGE_NONE)
        return finding->needs ? words_intern("needs %s", finding->needs) : NULL;
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH (const Gap, gap, finding->gaps)
        words_add_once(reasons, gap->reason);
    const Check *check = finding->rule->check;
    const char *noun = check->looks_at ? check->looks_at : check->noun;
    return words_intern("%s of %s: %s", words_number(finding->gaps->len),
                        words_count(finding->population, noun ? noun : "item"),
                        words_list(reasons, reasons->len));
}

const char *phrase_ruling(const Ruling *ruling)
{
    const char *effect = words_intern("sets aside %s", words_count(ruling->items->len, "item"));
    if (ruling->gaps > 0)
        effect =
            words_intern("%s and %s that could not be judged", effect, words_number(ruling->gaps));
    if (ruling->items->len + ruling->gaps == 0)
        effect = ruling->void_because ? ruling->void_because : "matches no finding";
    if (ruling->exclusion)
        return words_intern("%s: %s (%s). It %s.",
                            ruling->void_because ? "Proposed as out of scope" : "Out of scope",
                            ruling->exclusion->devices, ruling->exclusion->reason, effect);
    const Waiver *waiver = ruling->waiver;
    return words_intern("Waiver of %s%s%s by %s until %s (%s). It %s.", waiver->rule,
                        waiver->subject ? " at " : "", waiver->subject ? waiver->subject : "",
                        waiver->author, moment_date(waiver->expires), waiver->reason, effect);
}

const char *phrase_points(const Score *score)
{
    unsigned assessed = 0;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        assessed += score->layers[layer].result != RESULT_NOT_ASSESSED;
    if (score->out_of < FULL_SCORE)
        return words_intern(
            "%s lost in the %s of %d that %s", words_count(score->out_of - score->total, "point"),
            words_count(assessed, "layer"), LAYER_COUNT,
            score->result == RESULT_NOT_ASSESSED ? "the scope takes in" : "could be assessed");
    return words_intern("%s%u/%u", score->result == RESULT_INCOMPLETE ? "at most " : "",
                        score->total, score->out_of);
}

const char *phrase_layer_points(const LayerScore *layer)
{
    if (layer->result == RESULT_NOT_ASSESSED)
        return "";
    return layer->result == RESULT_INCOMPLETE ? words_intern("at most %u", layer->score)
                                              : words_intern("%u/%d", layer->score, LAYER_POINTS);
}

const char *phrase_drops(const Benchmark *run)
{
    if (!(run->availability.share < NOTICEABLE_AVAILABILITY || run->availability.at_most) ||
        run->model.busbw_GBps == 0)
        return "";
    return words_intern("; link drops let it run %s%.1f%% of the time, which sustains %.1f GB/s",
                        run->availability.at_most ? "at most " : "",
                        percent_of(run->availability.share, 1), benchmark_sustained_GBps(run));
}

const char *phrase_score(const Score *score)
{
    if (score->out_of == 0)
        return phrase_result(score->result);
    return words_intern("%s, %s", phrase_result(score->result), phrase_points(score));
}

const char *phrase_rules(const char *name, const char *sha256)
{
    return words_intern("'%s' (SHA-256 %.*s)", name, HASH_DIGITS, sha256);
}
