#include "inspector/report/doc/listing.h"

#include "models/base/words.h"

#include <string.h>

enum { SECTION_INDENT = 2, DETAIL_INDENT = 4 };

typedef struct {
    const char *subject, *detail, *remark;
} Entry;

Listing *listing_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Entry));
}

void listing_add(Listing *listing, const char *subject, const char *detail, const char *remark)
{
    g_array_append_val(listing, ((Entry){subject, detail, remark}));
}

unsigned listing_shown(unsigned count, unsigned most)
{
    return count <= most || count - most == 1 ? count : most;
}

void listing_rest(Page *page, unsigned indent, unsigned count, unsigned most)
{
    if (listing_shown(count, most) < count)
        page_paragraph(page, indent, INK_DIM, "... and %s more (--all lists them)",
                       words_number(count - most));
}

static void write_row(Doc *doc, const Entry *entry)
{
    DOC_CELLS(doc, entry->subject,
              entry->remark ? words_intern("%s. %s", entry->detail, entry->remark) : entry->detail);
}

/* A detail that does not fit beside its subject starts on the next line. */
static void write_bullet(Page *page, unsigned indent, const Entry *entry)
{
    if (entry->detail) {
        page_tab(page, indent);
        page_write(page, INK_PLAIN, "- %s:", entry->subject);
        if (page->column + 1 + strlen(entry->detail) > page->width)
            page_newline(page);
        page_paragraph(page, indent + DETAIL_INDENT, INK_PLAIN, "%s", entry->detail);
    } else {
        page_bullet(page, indent, entry->subject);
    }
    if (entry->remark)
        page_paragraph(page, indent + DETAIL_INDENT, INK_PLAIN, "%s", entry->remark);
}

void listing_write(Page *page, unsigned indent, const Listing *listing, unsigned most)
{
    for (unsigned i = 0; i < listing_shown(listing->len, most); i++) {
        const Entry *entry = &g_array_index(listing, Entry, i);
        bool is_row = page->doc && entry->detail;
        if (is_row && i == 0)
            doc_table(page->doc, "Item|What was found");
        if (is_row)
            write_row(page->doc, entry);
        else
            write_bullet(page, indent, entry);
    }
    listing_rest(page, indent, listing->len, most);
}

void listing_sentences(Page *page, unsigned indent, const GPtrArray *sentences, unsigned most)
{
    for (unsigned i = 0; i < listing_shown(sentences->len, most); i++)
        page_bullet(page, indent, sentences->pdata[i]);
    listing_rest(page, indent, sentences->len, most);
}

void listing_section(Page *page, const char *heading, const GPtrArray *sentences, unsigned most)
{
    if (sentences->len > 0)
        page_heading(page, heading);
    listing_sentences(page, SECTION_INDENT, sentences, most);
}
