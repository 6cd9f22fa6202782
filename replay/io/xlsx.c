/* A workbook is a zip of XML parts (ECMA-376). Each part is streamed, an element at a time. */
#include "replay/io/xlsx.h"

#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/archive.h"
#include "replay/io/scan.h"
#include "replay/io/xlsx_number.h"

#include <libxml/parserInternals.h>
#include <libxml/xmlreader.h>
#include <string.h>

enum { MOST_SHEET_COLUMNS = 16384, LONGEST_FORMAT = 255 }; /* Excel's own */

typedef struct {
    const char *path;
    GHashTable *parts;   /* name to GBytes */
    GHashTable *targets; /* a relationship's id to its part's name */
    GHashTable *codes;   /* a number format's id to its code */
    GPtrArray *formats;  /* by cell style: a code, or NULL */
    GPtrArray *strings;
    bool counts_from_1904;
    GPtrArray *tables;
    int64_t room;
    GError *error;
} Workbook;

typedef struct {
    Workbook *book;
    Table *table;
    unsigned line;
    GHashTable *merges; /* a merged range's first cell, such as "B2", to its last row */
    GPtrArray *cells;   /* by column: the text of the current row */
    GArray *last_rows;  /* by column: how far down that text is merged */
} Sheet;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlTextReader, xmlFreeTextReader)

#define FOR_EACH_CHILD(child, parent)                                                              \
    for (const xmlNode *(child) = (parent)->children; (child); (child) = (child)->next)

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && g_str_equal(node->name, name);
}

/* In any namespace. "" if it is absent. */
static const char *attribute(const xmlNode *element, const char *name)
{
    for (const xmlAttr *property = element->properties; property; property = property->next)
        if (g_str_equal(property->name, name) && property->children && property->children->content)
            return (const char *)property->children->content;
    return "";
}

static unsigned whole_attribute(const xmlNode *element, const char *name)
{
    uint64_t value = parse_unsigned_or_0(attribute(element, name), 10);
    return MIN(value, INT_MAX);
}

/* libxml2 has no code for its limit on nesting. It tells of it by the limit's value. */
static void notice_depth(void *too_deep, xmlErrorPtr message)
{
    *(bool *)too_deep |=
        message->code == XML_ERR_INTERNAL_ERROR && message->int1 == (int)xmlParserMaxDepth;
}

/* Entities need a document type, which no workbook has: refusing that refuses them all. */
static void each_element(Workbook *book, const char *part, const char *name,
                         void (*take)(const xmlNode *element, void *context), void *context)
{
    if (!g_hash_table_contains(book->parts, part) || book->error)
        return;
    g_autoptr(GBytes) bytes = g_bytes_ref(g_hash_table_lookup(book->parts, part));
    g_autoptr(xmlTextReader) reader = xmlReaderForMemory(
        g_bytes_get_data(bytes, NULL), (int)g_bytes_get_size(bytes), NULL, NULL, XML_PARSE_NONET);
    bool too_deep = false;
    if (reader) /* there is none for an empty part */
        xmlTextReaderSetStructuredErrorHandler(reader, notice_depth, &too_deep);
    int status = reader ? xmlTextReaderRead(reader) : -1;
    while (status == 1 && !book->error &&
           xmlTextReaderNodeType(reader) != XML_READER_TYPE_DOCUMENT_TYPE) {
        bool wanted = xmlTextReaderNodeType(reader) == XML_READER_TYPE_ELEMENT &&
                      g_str_equal(xmlTextReaderConstLocalName(reader), name);
        const xmlNode *element = wanted ? xmlTextReaderExpand(reader) : NULL;
        if (element)
            take(element, context);
        status = element ? xmlTextReaderNext(reader) : xmlTextReaderRead(reader);
    }
    if (too_deep)
        error_at(&book->error, book->path, 0, "%s is nested deeper than the limit of %u levels",
                 part, xmlParserMaxDepth);
    else if (status != 0)
        error_at(&book->error, book->path, 0, "the workbook is damaged: %s %s", part,
                 status == 1 ? "declares a document type" : "is not well-formed XML");
}

/* The text of a value, a string or its formatted runs; not a formula or a phonetic guide. */
static void append_text(GString *text, const xmlNode *parent)
{
    FOR_EACH_CHILD (child, parent) {
        if (is_element(child, "is") || is_element(child, "r"))
            append_text(text, child);
        if (is_element(child, "t") || is_element(child, "v"))
            FOR_EACH_CHILD (piece, child)
                g_string_append(text, piece->content ? (const char *)piece->content : "");
    }
}

static char *text_within(const xmlNode *element)
{
    GString *text = g_string_new(NULL);
    append_text(text, element);
    g_string_replace(text, "_x000D_", "", 0); /* how Excel stores a carriage return */
    return g_string_free(text, FALSE);
}

static void take_string(const xmlNode *element, void *book)
{
    g_ptr_array_add(((Workbook *)book)->strings, text_within(element));
}

static void take_code(const xmlNode *element, void *book)
{
    g_hash_table_insert(((Workbook *)book)->codes,
                        GUINT_TO_POINTER(whole_attribute(element, "numFmtId")),
                        g_strndup(attribute(element, "formatCode"), LONGEST_FORMAT));
}

static void take_styles(const xmlNode *styles, void *context)
{
    Workbook *book = context;
    FOR_EACH_CHILD (style, styles) {
        if (!is_element(style, "xf"))
            continue;
        unsigned id = whole_attribute(style, "numFmtId");
        const char *code = g_hash_table_lookup(book->codes, GUINT_TO_POINTER(id));
        g_ptr_array_add(book->formats, (gpointer)(code ? code : xlsx_builtin_format(id)));
    }
}

static void take_target(const xmlNode *element, void *book)
{
    const char *target = attribute(element, "Target");
    g_hash_table_insert(((Workbook *)book)->targets, g_strdup(attribute(element, "Id")),
                        *target == '/' ? g_strdup(target + 1) : g_strconcat("xl/", target, NULL));
}

static void take_properties(const xmlNode *element, void *book)
{
    const char *flag = attribute(element, "date1904");
    ((Workbook *)book)->counts_from_1904 |= g_str_equal(flag, "1") || g_str_equal(flag, "true");
}

static char *cell_text(Workbook *book, const xmlNode *cell)
{
    g_autofree char *stored = text_within(cell);
    const char *type = attribute(cell, "t");
    unsigned style = whole_attribute(cell, "s");
    uint64_t index = 0;
    if (!*stored || (*type && !strchr("nb", *type) && !g_str_equal(type, "s")))
        return g_steal_pointer(&stored);
    if (*type == 'b')
        return g_strdup(*stored == '0' ? "FALSE" : "TRUE");
    if (*type != 's')
        return xlsx_number_text(stored,
                                style < book->formats->len ? book->formats->pdata[style] : NULL,
                                book->counts_from_1904);
    if (parse_unsigned(stored, 10, &index) && index < book->strings->len)
        return g_strdup(book->strings->pdata[index]);
    error_at(&book->error, book->path, 0, "the workbook is damaged: cell %s has lost its text",
             attribute(cell, "r"));
    return g_strdup("");
}

static void take_merge(const xmlNode *element, void *sheet)
{
    g_auto(GStrv) corners = g_strsplit(attribute(element, "ref"), ":", 2);
    uint64_t last = 0;
    if (g_strv_length(corners) == 2 && parse_unsigned(strpbrk(corners[1], "123456789"), 10, &last))
        g_hash_table_insert(((Sheet *)sheet)->merges, g_strdup(corners[0]),
                            GUINT_TO_POINTER(MIN(last, INT_MAX)));
}

/* A program that writes a workbook leaves its formulas for a spreadsheet to work out. One that
 * gives empty text has the type "str". */
static bool lacks_value(const xmlNode *cell)
{
    FOR_EACH_CHILD (child, cell)
        if (is_element(child, "f"))
            return !g_str_equal(attribute(cell, "t"), "str");
    return false;
}

static void take_cell(Sheet *sheet, const xmlNode *cell, unsigned column)
{
    g_autofree char *text = cell_text(sheet->book, cell);
    sheet->book->room -= (int64_t)strlen(text);
    if (!*text && !sheet->table->loss && lacks_value(cell))
        table_lose(sheet->table, sheet->line,
                   words_intern("cell %s has a formula and no value; open the workbook in a "
                                "spreadsheet, and save it",
                                attribute(cell, "r")));
    if (!*text)
        return;
    if (column >= sheet->cells->len) {
        g_ptr_array_set_size(sheet->cells, (gint)column + 1);
        g_array_set_size(sheet->last_rows, column + 1);
    }
    g_free(sheet->cells->pdata[column]);
    sheet->cells->pdata[column] = g_steal_pointer(&text);
    unsigned merged = GPOINTER_TO_UINT(g_hash_table_lookup(sheet->merges, attribute(cell, "r")));
    g_array_index(sheet->last_rows, unsigned, column) = MAX(merged, sheet->line);
}

/* A cell merged downwards, such as a switch's name beside its ports, counts in each of its rows. */
static void take_row(const xmlNode *row, void *context)
{
    Sheet *sheet = context;
    Workbook *book = sheet->book;
    sheet->line = MAX(whole_attribute(row, "r"), sheet->line + 1);
    unsigned next = 0;
    FOR_EACH_CHILD (cell, row) {
        if (!is_element(cell, "c") || book->room < 0)
            continue;
        int named = column_from_letters(attribute(cell, "r"));
        unsigned column = named == NO_COLUMN ? next : (unsigned)named;
        if (column < MOST_SHEET_COLUMNS)
            take_cell(sheet, cell, column);
        next = column + 1;
    }
    for (unsigned column = 0; column < sheet->cells->len && book->room >= 0; column++) {
        bool filled = g_array_index(sheet->last_rows, unsigned, column) >= sheet->line;
        const char *text = filled ? sheet->cells->pdata[column] : "";
        book->room -= (int64_t)(strlen(text) + sizeof text);
        table_set(sheet->table, sheet->line, column, text, strlen(text));
    }
    if (book->room < 0)
        error_at(&book->error, book->path, 0, "its cells hold more than the limit of %s",
                 words_bytes(MOST_CELL_BYTES));
}

static void take_sheet(const xmlNode *element, void *context)
{
    Workbook *book = context;
    const char *name = attribute(element, "name");
    const char *part = g_hash_table_lookup(book->targets, attribute(element, "id"));
    Table *table = table_new(words_intern("%s[%s]", book->path, name));
    g_ptr_array_add(book->tables, table);
    table->hidden = strstr(attribute(element, "state"), "idden") != NULL; /* or veryHidden */
    if (table->hidden)
        return;
    if (!part || !g_hash_table_contains(book->parts, part)) {
        error_at(&book->error, book->path, 0, "the workbook is damaged: sheet '%s' is missing",
                 name);
        return;
    }
    g_autoptr(GHashTable) merges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) last_rows = g_array_new(FALSE, TRUE, sizeof(unsigned));
    Sheet sheet = {book, table, 0, merges, cells, last_rows};
    each_element(book, part, "mergeCell", take_merge, &sheet);
    each_element(book, part, "row", take_row, &sheet);
    g_hash_table_remove(book->parts, part); /* so that no part is read over and over */
}

static bool keep_part(const char *name, GBytes *contents, void *parts, GError **error G_GNUC_UNUSED)
{
    g_hash_table_insert(parts, g_strdup(name), g_bytes_ref(contents));
    return true;
}

GPtrArray *xlsx_read(const char *path, GBytes *bytes, GError **error)
{
    g_autoptr(GHashTable) parts =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) codes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) formats = g_ptr_array_new();
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    Workbook book = {path,    parts, targets, codes,           formats,
                     strings, false, tables,  MOST_CELL_BYTES, NULL};
    archive_walk(path, bytes, &(Allowance){.most_bytes = MOST_WORKBOOK_BYTES}, keep_part, parts,
                 &book.error);
    each_element(&book, "xl/_rels/workbook.xml.rels", "Relationship", take_target, &book);
    each_element(&book, "xl/sharedStrings.xml", "si", take_string, &book);
    each_element(&book, "xl/styles.xml", "numFmt", take_code, &book);
    each_element(&book, "xl/styles.xml", "cellXfs", take_styles, &book);
    each_element(&book, WORKBOOK_PART, "workbookPr", take_properties, &book);
    each_element(&book, WORKBOOK_PART, "sheet", take_sheet, &book);
    if (!book.error)
        return g_steal_pointer(&tables);
    g_propagate_error(error, book.error);
    return NULL;
}
