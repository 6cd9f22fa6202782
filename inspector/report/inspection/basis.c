
#include "inspector/report/inspection/text_parts.h"
#include "inspector/score/phrases.h"
#include "models/base/words.h"

enum { INDENT = 2, FILES_LISTED = 20 };

void report_text_judgement(Page *page, const Inspection *inspection)
{
    const GArray *rulings = inspection->judgement.rulings;
    if (rulings->len > 0)
        page_heading(page, "Exclusions and waivers");
    FOR_EACH (const Ruling, ruling, rulings) {
        page_bullet(page, INDENT, phrase_ruling(ruling));
        FOR_EACH (const SetAside, aside, ruling->items)
            page_bullet(page, 2 * INDENT,
                        words_intern("%s: %s", aside->rule->check->id, aside->item.subject));
    }
}

static void write_file(Page *page, const SourceFile *file)
{
    if (file->skipped) {
        page_bullet(page, INDENT, words_intern("%s: %s", file->path, file->skipped));
        return;
    }
    page_bullet(page, INDENT,
                words_intern("%s: %s, %s", file->path, file->format, moment_date(file->dated)));
    if (file->sha256)
        page_paragraph(page, 2 * INDENT, INK_DIM, "SHA-256 %s", file->sha256);
}

static void write_files(Page *page, const GArray *files, bool skipped, bool every_file)
{
    unsigned count = 0;
    FOR_EACH (const SourceFile, file, files) {
        if ((file->skipped != NULL) != skipped)
            continue;
        if (count++ == 0)
            page_heading(page, skipped ? "Files skipped" : "Files used");
        if (every_file || count <= FILES_LISTED)
            write_file(page, file);
    }
    if (!every_file && count > FILES_LISTED)
        page_paragraph(page, INDENT, INK_DIM, "- and %s more (--all lists them)",
                       words_number(count - FILES_LISTED));
}

void report_text_files(Page *page, const Evidence *evidence, bool every_file)
{
    write_files(page, evidence->files, false, every_file);
    write_files(page, evidence->files, true, every_file);
}
