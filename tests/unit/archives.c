#include "tests/support/support.h"

#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/designs/designs.h"
#include "replay/io/archive.h"
#include "replay/io/xlsx.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

typedef struct {
    const char *name;
    const char *text; /* NULL for a link to elsewhere */
} Member;

static la_ssize_t keep_block(struct archive *archive G_GNUC_UNUSED, void *packed, const void *block,
                             size_t size)
{
    g_byte_array_append(packed, block, size);
    return (la_ssize_t)size;
}

/* Packs `count` members, `times` over. `filter` may be NULL. */
static GBytes *pack(const char *format, const char *filter, const Member *members, size_t count,
                    size_t times)
{
    GByteArray *packed = g_byte_array_new();
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format_by_name(archive, format), ARCHIVE_OK);
    if (filter)
        assert_int_equal(archive_write_add_filter_by_name(archive, filter), ARCHIVE_OK);
    archive_write_set_bytes_in_last_block(archive, 1);
    archive_write_open(archive, packed, NULL, keep_block, NULL);
    for (size_t i = 0; i < count * times; i++) {
        const Member *member = &members[i % count];
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, member->name);
        archive_entry_set_mode(entry, 0644 | (member->text ? AE_IFREG : AE_IFLNK));
        archive_entry_set_symlink(entry, member->text ? NULL : "elsewhere");
        archive_entry_set_size(entry, member->text ? (int64_t)strlen(member->text) : 0);
        archive_write_header(archive, entry);
        archive_write_data(archive, member->text, archive_entry_size(entry));
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return g_byte_array_free_to_bytes(packed);
}

static bool list_member(const char *name, GBytes *contents, void *listing,
                        GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(listing, "%s=", name);
    g_string_append_len(listing, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    g_string_append_c(listing, ' ');
    return true;
}

/* The members as "name=text ", or the error's message. */
static const char *walked(const char *path, GBytes *bytes)
{
    g_autoptr(GString) listing = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    assert_true(archive_recognise(bytes));
    bool whole = archive_walk(path, bytes, &(Allowance){.most_bytes = MOST_UNPACKED_BYTES},
                              list_member, listing, &error);
    return words_keep(whole ? listing->str : error->message);
}

TEST(every_kind_of_archive_gives_its_files)
{
    static const Member MEMBERS[] = {{"./run/a.txt", "one"}, {"link", NULL}, {"sch\xc3\xb6n", ""}};
    static const char *const KINDS[][2] = {
        {"zip"},         {"gnutar"},       {"gnutar", "gzip"}, {"ustar", "bzip2"},
        {"ustar", "xz"}, {"ustar", "zstd"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(GBytes) bytes = pack(KINDS[i][0], KINDS[i][1], MEMBERS, 3, 1);
        assert_string_equal(walked("x", bytes), "run/a.txt=one sch\xc3\xb6n= ");
        assert_int_equal(archive_zip_holds(bytes, "link"), i == 0);
    }
    g_autoptr(GBytes) lone = pack("raw", "gzip", MEMBERS, 1, 1);
    assert_string_equal(walked("in/fabric.lst.gz", lone), "fabric.lst=one ");
}

TEST(text_is_no_archive)
{
    static const char *const TEXTS[] = {"", "P", "PK,Serial\n1,2\n", "BZh is a host\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTS); i++) {
        g_autoptr(GBytes) bytes = g_bytes_new_static(TEXTS[i], strlen(TEXTS[i]));
        assert_false(archive_recognise(bytes));
        assert_false(archive_is_workbook(bytes));
    }
}

TEST(an_archive_that_is_cut_off_says_so)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < 2000; i++)
        g_string_append_printf(text, "%u\n", i * i);
    static const char *const KINDS[][2] = {{"zip"}, {"gnutar", "gzip"}, {"raw", "gzip"}};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        g_autoptr(GBytes) bytes = pack(KINDS[i][0], KINDS[i][1], &(Member){"a", text->str}, 1, 1);
        for (size_t size = 64; size + 200 < g_bytes_get_size(bytes); size += 397) {
            g_autoptr(GBytes) cut = g_bytes_new_from_bytes(bytes, 0, size);
            assert_contains(walked("x.tgz", cut), "x.tgz: the archive is damaged or cut off");
        }
    }
}

TEST(archives_past_a_limit_are_refused)
{
    g_autoptr(GBytes) many = pack("ustar", NULL, &(Member){"a", ""}, 1, MOST_ARCHIVE_MEMBERS + 1);
    assert_contains(walked("x", many), "the limit of 20,000 members");

    char header[1024];
    size_t used = 0;
    struct archive *archive = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    archive_write_set_format_ustar(archive);
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open_memory(archive, header, sizeof header, &used);
    archive_entry_set_pathname(entry, "huge");
    archive_entry_set_mode(entry, AE_IFREG);
    archive_entry_set_size(entry, MOST_FILE_BYTES + 1);
    archive_write_header(archive, entry);
    g_autoptr(GBytes) huge = g_bytes_new(header, used);
    archive_entry_free(entry);
    archive_write_free(archive);
    assert_contains(walked("x", huge), "the limit of 1 GiB");
}

static GBytes *workbook(const char *properties, const char *first_sheet)
{
    const Member parts[] = {
        {"xl/worksheets/b.xml", first_sheet},
        {"xl/worksheets/a.xml",
         "<x:worksheet xmlns:x='urn:x'><x:sheetData><x:row><x:c><x:v>1</x:v>"
         "</x:c><x:c><x:v>2</x:v></x:c></x:row></x:sheetData></x:worksheet>"},
        {"xl/workbook.xml",
         words_intern("<workbook xmlns:r='urn:r'><workbookPr %s/><sheets>"
                      "<sheet name='Links' r:id='r2'/><sheet name='Old' state='hidden' r:id='r9'/>"
                      "<sheet name='R&amp;D' r:id='r1'/></sheets></workbook>",
                      properties)},
        {"xl/_rels/workbook.xml.rels",
         "<Relationships><Relationship Id='r1' Target='/xl/worksheets/a.xml'/>"
         "<Relationship Id='r2' Target='worksheets/b.xml'/></Relationships>"},
        {"xl/sharedStrings.xml", "<sst><si><t>A-Node</t></si><si/><si><r><t>leaf</t></r>"
                                 "<r><t>-1</t></r><rPh><t>guide</t></rPh></si></sst>"},
        {"xl/styles.xml",
         "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d/m/yy\\ h:mm'/>"
         "<numFmt numFmtId='165' formatCode='00000'/>"
         "<numFmt numFmtId='166' formatCode='[Red]0&quot; days&quot;'/></numFmts>"
         "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
         "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/><xf numFmtId='166'/>"
         "<xf numFmtId='9'/></cellXfs></styleSheet>"}};
    return pack("zip", NULL, parts, G_N_ELEMENTS(parts), 1);
}

/* Each sheet's path and rows, or the error's message. */
static const char *sheets_of(const char *properties, const char *first_sheet)
{
    g_autoptr(GBytes) bytes = workbook(properties, first_sheet);
    assert_true(archive_is_workbook(bytes) && !archive_recognise(bytes));
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) tables = xlsx_read("p.xlsx", bytes, &error);
    g_autoptr(GString) text = g_string_new(tables ? NULL : error->message);
    for (unsigned i = 0; tables && i < tables->len; i++) {
        const Table *table = tables->pdata[i];
        g_string_append_printf(text, "%s\n", table->path);
        for (const Row *row = table_row(table, 0); row < table_row(table, table->rows->len);
             row++) {
            g_string_append_printf(text, "%u:", row->line);
            csv_append_row(text, (const char *const *)row->cells->pdata, row->cells->len);
        }
    }
    return words_keep(text->str);
}

#define SHEET(rows) "<worksheet><sheetData>" rows "</sheetData></worksheet>"
#define INLINE(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"

TEST(a_workbook_gives_the_cells_of_its_visible_sheets)
{
    assert_string_equal(
        sheets_of("",
                  SHEET("<row r='2'><c r='A2' t='s'><v>0</v></c><c r='B2' s='1'/>"
                        "<c r='D2' t='s'><v>2</v></c>" INLINE(
                            "a &lt; b") "</row><row r='3'/>"
                                        "<row r='7'><c r='B7' t='str'><f>A1</f><v>007</v></c>"
                                        "<c t='b'><v>1</v></c><c t='e'><v>#REF!</v></c></row>")),
        "p.xlsx[Links]\n2:A-Node,,,leaf-1,a < "
        "b\n7:,007,TRUE,#REF!\np.xlsx[Old]\np.xlsx[R&D]\n1:1,2\n");
}

TEST(numbers_and_dates_read_as_they_are_shown)
{
    const char *sheet = SHEET("<row><c s='1'><v>46303</v></c><c s='2'><v>46303.395833333336</v></c>"
                              "<c s='3'><v>42</v></c><c s='4'><v>30</v></c><c s='5'><v>0.07</v></c>"
                              "<c><v>1.1000000000000001</v></c><c><v>2.40912345678E+15</v></c>"
                              "<c s='1'><v>1e300</v></c></row>");
    assert_contains(sheets_of("", sheet),
                    "1:2026-10-08,2026-10-08 09:30:00,00042,30,7%,1.1,2409123456780000,1e+300\n");
    assert_contains(sheets_of("date1904='1'", sheet), "1:2030-10-09,");
}

TEST(a_workbook_with_merged_cells_is_a_plan)
{
    g_autoptr(GBytes) bytes = workbook(
        "", "<worksheet><sheetData><row><c t='s'><v>0</v></c>" INLINE("A-Port") INLINE("Z-Node")
                INLINE("Z-Port") "</row><row><c r='A2' t='s'><v>2</v></c><c><v>1</v></c>" INLINE(
                    "gpu-1") INLINE("mlx5_0") "</row><row><c r='B3'><v>2</v></c>" INLINE("gpu-2")
                    INLINE("mlx5_0") "</row><row><c r='B4'><v>3</v></c>" INLINE("gpu-3") INLINE(
                        "mlx5_0") "</row></sheetData>"
                                  "<mergeCells><mergeCell ref='A2:A3'/></mergeCells></worksheet>");
    g_autoptr(GPtrArray) tables = xlsx_read("p.xlsx", bytes, NULL);
    g_auto(Recording) design = recording_new();
    REQUIRE(tables && design_sheet_read(tables->pdata[0], NULL, &design, NULL));
    assert_false(design_sheet_recognise(tables->pdata[1], NULL));
    const Topology *topology = design.snapshot->topology;
    assert_int_equal(topology_census(topology).links, 2);
    assert_int_equal(topology->ports[port_named(topology, "leaf-1 port 2")].peer,
                     port_named(topology, "gpu-2 mlx5_0"));
}

TEST(damaged_workbooks_name_the_cause)
{
    assert_contains(sheets_of("", "<worksheet><sheetData><row><c>"), "b.xml is not well-formed");
    assert_contains(sheets_of("", ""), "b.xml is not well-formed");
    assert_contains(sheets_of("", SHEET("<row><c r='A1' t='s'><v>3</v></c></row>")),
                    "cell A1 has lost its text");
    assert_contains(sheets_of("", "<!DOCTYPE worksheet [<!ENTITY e 'text'>]>" SHEET(
                                      "<row>" INLINE("&e;") "</row>")),
                    "declares a document type");
}

TEST(a_workbook_that_repeats_itself_is_refused)
{
    g_autoptr(GString) sheet = g_string_new("<worksheet><row><c r='A1' t='str'><v>");
    g_string_append_printf(sheet, "%*s</v></c></row>", 1 << 20, "x");
    for (unsigned i = 0; i < 300; i++)
        g_string_append(sheet, "<row/>");
    g_string_append(sheet, "<mergeCell ref='A1:A301'/></worksheet>");
    assert_contains(sheets_of("", sheet->str), "the limit of 256 MiB");
}

RUN_TESTS(cmocka_unit_test(every_kind_of_archive_gives_its_files),
          cmocka_unit_test(text_is_no_archive),
          cmocka_unit_test(an_archive_that_is_cut_off_says_so),
          cmocka_unit_test(archives_past_a_limit_are_refused),
          cmocka_unit_test(a_workbook_gives_the_cells_of_its_visible_sheets),
          cmocka_unit_test(numbers_and_dates_read_as_they_are_shown),
          cmocka_unit_test(a_workbook_with_merged_cells_is_a_plan),
          cmocka_unit_test(damaged_workbooks_name_the_cause),
          cmocka_unit_test(a_workbook_that_repeats_itself_is_refused))
