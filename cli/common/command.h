/* What the commands share: their options, and how they print. */
#pragma once

#include "cli/common/access.h"
#include "inspector/report/doc/doc.h"
#include "inspector/report/inspection/json.h"
#include "inspector/report/doc/page.h"
#include "scenarios/source/source.h"

enum { EXIT_DONE = 0, EXIT_NOT_MET = 1, EXIT_BAD_INPUT = 2 };

/* The groups of options that a command may take. */
enum {
    TAKES_PAPERS = 1,
    TAKES_SEED = 2,
    TAKES_RULES = 4,
    TAKES_JSON = 8,
    TAKES_OUTPUT = 16,
    TAKES_PAGE = 32,
    TAKES_FORCE = 64,
    TAKES_LIVE = 128,   /* --live and --rate */
    TAKES_ACCESS = 256, /* the local port, and the keys */
};

typedef struct {
    SourceRequest source; /* its paths are the arguments that are no options */
    char **after_dashes;  /* what followed "--"; NULL if nothing */
    char *rules;
    char *output;
    char *html;
    char *markdown;
    gboolean json;
    gboolean all;
    gboolean force;
    AccessOptions access;
} Options;

typedef struct {
    const char *name;
    const char *arguments;
    const char *summary;
    unsigned takes;
    const GOptionEntry *own_options; /* may be NULL */
    /* Returns the exit status. With an error set, that is EXIT_BAD_INPUT whatever it returns. */
    int (*run)(const Options *options, GError **error);
} Command;

/* Parses the arguments, of which the first is the command's name, and runs the command. */
int command_main(const Command *command, char **arguments);

/* A page set up for standard output. Hand it to output_page, which frees it. */
Page output_start(void);
bool output_page(Page *page, GError **error);
bool output_json(const json_t *object, GError **error);
bool output_flush(GError **error); /* as both of those do */
void output_error(const char *message);

/* Returns `printed`. If that is false, the error says that the work was done all the same: whoever
 * took it for a refusal would do the work twice. */
bool output_after_work(bool printed, GError **error);

/* Writes the files that --html and --markdown name, and frees the document. Build one only if it is
 * wanted. */
bool output_doc(const Options *options, Doc *doc, GError **error);

static inline bool output_wants_doc(const Options *options)
{
    return options->html || options->markdown;
}
