#include "tests/support/corpus.h"

#include "models/base/words.h"

static const char *corpus_folder(void)
{
    const char *folder = g_getenv("IBTWIN_CORPUS");
    return folder ? folder : g_getenv("IBTWIN_DEFAULT_CORPUS");
}

void corpus_require(void)
{
    if (!corpus_folder() || !g_file_test(corpus_folder(), G_FILE_TEST_IS_DIR))
        skip();
}

const char *corpus_path(const char *name)
{
    corpus_require();
    return words_intern("%s/%s", corpus_folder(), name);
}

const char *corpus_file_text(const char *name)
{
    g_autofree char *text = NULL;
    REQUIRE(g_file_get_contents(corpus_path(name), &text, NULL, NULL));
    return words_keep(text);
}

Table *corpus_table(const char *name)
{
    g_autoptr(TextFile) file = text_file_open(corpus_path(name), NULL);
    REQUIRE(file);
    return table_from_csv(file, 0, file->line_count);
}
