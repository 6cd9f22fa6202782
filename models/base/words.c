#include "models/base/words.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

/* Not GLib's own table, which leaks each time that it grows, and takes a lock. */
static GHashTable *kept;
static GStringChunk *for_ever;

/* The strings that were first seen in the open scope. NULL outside one. */
static GPtrArray *scoped;

const char *words_keep(const char *text)
{
    if (!text)
        return NULL;
    if (!kept) {
        kept = g_hash_table_new(g_str_hash, g_str_equal);
        for_ever = g_string_chunk_new(CHUNK_BYTES);
    }
    char *copy = g_hash_table_lookup(kept, text);
    if (copy)
        return copy;
    copy = scoped ? g_strdup(text) : g_string_chunk_insert(for_ever, text);
    if (scoped)
        g_ptr_array_add(scoped, copy);
    g_hash_table_add(kept, copy);
    return copy;
}

static void forget(gpointer text)
{
    g_hash_table_remove(kept, text);
    g_free(text);
}

void words_open_scope(void)
{
    scoped = scoped ? scoped : g_ptr_array_new_with_free_func(forget);
}

void words_close_scope(void)
{
    g_clear_pointer(&scoped, g_ptr_array_unref);
}

unsigned words_kept_count(void)
{
    return kept ? g_hash_table_size(kept) : 0;
}

const char *words_intern_va(const char *format, va_list args)
{
    g_autofree char *text = g_strdup_vprintf(format, args);
    return words_keep(text);
}

const char *words_intern(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = words_intern_va(format, args);
    va_end(args);
    return text;
}

void words_add_once(GPtrArray *sentences, const char *sentence)
{
    if (!g_ptr_array_find(sentences, sentence, NULL))
        g_ptr_array_add(sentences, (gpointer)sentence);
}

/* Compares the runs of digits at *a and *b by value, and steps past them. */
static int compare_digits(const char **a, const char **b)
{
    *a += strspn(*a, "0");
    *b += strspn(*b, "0");
    size_t length_a = strspn(*a, "0123456789");
    size_t length_b = strspn(*b, "0123456789");
    if (length_a != length_b)
        return length_a < length_b ? -1 : 1;
    int order = strncmp(*a, *b, length_a);
    *a += length_a;
    *b += length_b;
    return order;
}

int words_compare(const char *a, const char *b)
{
    const char *x = a;
    const char *y = b;
    while (*x || *y) {
        int order = g_ascii_isdigit(*x) && g_ascii_isdigit(*y)
                        ? compare_digits(&x, &y)
                        : g_ascii_tolower(*x++) - g_ascii_tolower(*y++);
        if (order != 0)
            return order;
    }
    return strcmp(a, b);
}

int words_compare_indirect(const void *a, const void *b)
{
    return words_compare(*(const char *const *)a, *(const char *const *)b);
}

const char *words_number(guint64 number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return words_keep(text->str);
}

const char *words_count(guint64 count, const char *noun)
{
    const char *plural = g_str_has_suffix(noun, "ch") ? "es" : "s";
    return words_intern("%s %s%s", words_number(count), noun, count == 1 ? "" : plural);
}

const char *words_bytes(guint64 bytes)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    double amount = (double)bytes;
    unsigned unit = 0;
    for (; amount >= 999.5; unit++) /* three digits, and never an exponent */
        amount /= 1024;
    return words_intern("%.3g %s", amount, UNITS[unit]);
}

const char *words_list(const GPtrArray *entries, unsigned most)
{
    g_autoptr(GString) text = g_string_new(NULL);
    unsigned shown = MIN(entries->len, most);
    for (unsigned i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(text, i + 1 == entries->len ? " and " : ", ");
        g_string_append(text, entries->pdata[i]);
    }
    if (shown < entries->len)
        g_string_append_printf(text, " and %s more", words_number(entries->len - shown));
    return words_keep(text->str);
}

int words_index(const char *word, const char *const *choices)
{
    for (int i = 0; choices[i]; i++)
        if (g_ascii_strcasecmp(word, choices[i]) == 0)
            return i;
    return -1;
}

/* Levenshtein distance, one row at a time. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

const char *words_suggest(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t length = strlen(word);
    size_t least = MAX(length / 3, 2) + 1;
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (; *choices; choices++) {
        bool too_long = length >= strlen(*choices) + least; /* it may be megabytes */
        size_t distance = too_long ? least : edit_distance(word, *choices);
        if (distance < least) {
            least = distance;
            nearest = *choices;
        }
        g_ptr_array_add(all, (gpointer)*choices);
    }
    if (nearest)
        return words_intern("did you mean '%s'?", nearest);
    return all->len ? words_intern("the choices are %s", words_list(all, 24)) : "there are none";
}

const char *words_for_shell(const char *text)
{
    g_autofree char *quoted = g_shell_quote(text);
    bool plain = *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+./:,")];
    return words_keep(plain ? text : quoted);
}

char *words_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool outside_xml = character == 0xfffe || character == 0xffff;
        if (g_unichar_iscntrl(character) || g_unichar_type(character) == G_UNICODE_FORMAT ||
            outside_xml)
            g_string_append_printf(printable, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        else
            g_string_append_unichar(printable, character);
    }
    return g_string_free(printable, FALSE);
}
