#include "scenarios/rehearsal/visit.h"

#include "models/base/words.h"

const Assumed ASSUMED = {.answer_s = 0.001,
                         .register_s = 0.01,
                         .mlxlink_s = 2,
                         .launch_s = 2 * MINUTE_S,
                         .drain_s = 30 * MINUTE_S};

void visit_contradict(Visit *visit, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Remark remark = {words_keep(kind), words_intern_va(format, args)};
    va_end(args);
    g_array_append_val(visit->contradictions, remark);
}

const char *visit_rate_words(const Visit *visit, Speed speed, unsigned width)
{
    if (visit_is_ethernet(visit))
        return words_intern("%.0fG", speed_lane_gbps(speed) * (width ? width : USUAL_WIDTH));
    return width ? words_intern("%ux %s", width, speed_name(speed)) : speed_name(speed);
}

void visit_free(Visit *visit)
{
    g_clear_pointer(&visit->inspection, inspection_free);
    g_clear_pointer(&visit->expected, evidence_free);
    g_clear_pointer(&visit->given, evidence_free);
    g_clear_pointer(&visit->best.unchecked, g_ptr_array_unref);
    g_array_unref(visit->contradictions);
    g_array_unref(visit->foreseen);
    g_array_unref(visit->missing);
    g_array_unref(visit->access);
    g_array_unref(visit->soaks);
    g_array_unref(visit->window.planned);
    g_ptr_array_unref(visit->notes);
    g_free(visit);
}
