#include "inspector/report/inspection/basis.h"

#include "inspector/report/doc/listing.h"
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

static void write_files(Page *page, const GArray *files, bool skipped, bool every_file)
{
    g_autoptr(Listing) listing = listing_new();
    FOR_EACH (const SourceFile, file, files) {
        if (skipped && file->skipped)
            listing_add(listing, words_intern("%s: %s", file->path, file->skipped), NULL, NULL);
        else if (!skipped && !file->skipped)
            listing_add(
                listing,
                words_intern("%s: %s, %s", file->path, file->format, moment_date(file->dated)),
                NULL, file->sha256 ? words_intern("SHA-256 %s", file->sha256) : NULL);
    }
    if (listing->len > 0)
        page_heading(page, skipped ? "Files skipped" : "Files used");
    listing_write(page, INDENT, listing, every_file ? LIST_ALL : FILES_LISTED);
}

void report_text_files(Page *page, const Evidence *evidence, bool every_file)
{
    write_files(page, evidence->files, false, every_file);
    write_files(page, evidence->files, true, every_file);
}
