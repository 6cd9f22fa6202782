#include "inspector/survey/lists.h"

void sentences_add(GPtrArray *sentences, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(sentences, (gpointer)words_intern_va(format, args));
    va_end(args);
}

void sentences_add_once(GPtrArray *sentences, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    words_add_once(sentences, words_intern_va(format, args));
    va_end(args);
}

void sentences_add_names(GPtrArray *sentences, const char *lead, GPtrArray *names, unsigned most)
{
    g_ptr_array_sort(names, words_compare_indirect);
    if (names->len > 0)
        sentences_add_once(sentences, "%s %s.", lead, words_list(names, most));
}
