#include "scenarios/rehearsal/visit.h"

#include "models/base/words.h"

const Assumed ASSUMED = {.answer_s = 0.001,
                         .register_s = 0.01,
                         .mlxlink_s = 2,
                         .launch_s = 2 * MINUTE_S,
                         .drain_s = 30 * MINUTE_S};

void visit_contradict(Visit *day, const char *kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    Remark remark = {words_keep(kind), words_intern_va(format, args)};
    va_end(args);
    g_array_append_val(day->contradictions, remark);
}

void visit_free(Visit *day)
{
    g_clear_pointer(&day->inspection, inspection_free);
    g_clear_pointer(&day->expected, evidence_free);
    g_clear_pointer(&day->given, evidence_free);
    g_clear_pointer(&day->ceiling.unchecked, g_ptr_array_unref);
    g_array_unref(day->contradictions);
    g_array_unref(day->foreseen);
    g_array_unref(day->missing);
    g_array_unref(day->access);
    g_array_unref(day->soaks);
    g_array_unref(day->window.runs_planned);
    g_ptr_array_unref(day->notes);
    g_free(day);
}
