/* Targets for files with checksums. The input is a bundle, which is packed as the reader wants. */
#include "replay/designs/designs.h"
#include "replay/io/archive.h"
#include "replay/io/xlsx.h"
#include "replay/trace/frames.h"
#include "replay/trace/trace.h"
#include "tests/fuzz/uses.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t keep_block(struct archive *archive G_GNUC_UNUSED, void *packed, const void *block,
                             size_t size)
{
    g_byte_array_append(packed, block, size);
    return (la_ssize_t)size;
}

static GBytes *zip_of(GBytes *bundle)
{
    g_autoptr(GArray) members = bundle_split(bundle);
    GByteArray *packed = g_byte_array_new();
    struct archive *archive = archive_write_new();
    archive_write_set_format_zip(archive);
    archive_write_zip_set_compression_store(archive);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open(archive, packed, NULL, keep_block, NULL);
    FOR_EACH (const Member, member, members) {
        if (!*member->name)
            continue; /* libarchive cannot write it */
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (int64_t)member->contents->len);
        archive_write_header(archive, entry);
        archive_write_data(archive, member->contents->str, member->contents->len);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return g_byte_array_free_to_bytes(packed);
}

/* Each member is a record, named by its kind's number. */
static GBytes *trace_of(GBytes *bundle)
{
    g_autoptr(GArray) members = bundle_split(bundle);
    if (members->len == 0)
        return g_bytes_ref(bundle); /* which tries the header and the labels */
    GString *trace = g_string_new(NULL);
    frames_put_header(trace);
    FOR_EACH (const Member, record, members)
        frames_put(trace, trace->len, g_ascii_strtoull(record->name, NULL, 10), record->contents);
    return g_string_free_to_bytes(trace);
}

bool fuzz_trace(const Input *input, GError **error)
{
    g_autoptr(GBytes) trace = trace_of(input->bytes);
    g_autoptr(Evidence) evidence = evidence_new();
    if (!trace_read("input", trace, evidence, error))
        return false;
    use_evidence(input, evidence, NULL);
    return true;
}

bool fuzz_xlsx(const Input *input, GError **error)
{
    g_autoptr(GBytes) workbook = zip_of(input->bytes);
    if (!archive_is_workbook(workbook))
        return NOT_RECOGNISED(error);
    g_autoptr(GPtrArray) sheets = xlsx_read("input", workbook, error);
    g_auto(Recording) plan = recording_new();
    for (unsigned i = 0; sheets && i < sheets->len; i++)
        if (design_sheet_recognise(sheets->pdata[i], NULL) &&
            !design_sheet_read(sheets->pdata[i], NULL, &plan, error))
            return false;
    return sheets != NULL;
}

/* The whole way in: unpacking, recognising each file, and assembling what they say. */
bool fuzz_folder(const Input *input, GError **error)
{
    g_autoptr(GBytes) zip = zip_of(input->bytes);
    char *paths[] = {(char *)scratch_file("input.zip", zip), NULL};
    g_autoptr(Evidence) evidence = evidence_new();
    if (!sources_read(&(SourcePaths){.paths = paths}, evidence, error))
        return false;
    use_evidence(input, evidence, NULL);
    return true;
}
