/* The options that commands share, and their exit statuses. */
#pragma once

#include "cli/common/access.h"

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
