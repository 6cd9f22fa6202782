/* The files that a command was given, by their roles. */
#pragma once

#include <glib.h>

/* A file that is in memory. */
typedef struct {
    const char *name;
    GBytes *bytes;
} HandedFile;

/* Lists are NULL-terminated, and anything may be NULL. */
typedef struct {
    char **paths;         /* files, folders and archives */
    char **pasted;        /* a text for each path, which then only names it; or NULL */
    const GArray *handed; /* of HandedFile: read as a folder's files are; borrowed */
    char **designs;       /* the same, or a preset such as "h100-ndr:256" */
    char *schedule;
    char *site;
    char *platform;       /* a shipped platform, or a platform file */
    char *mapping;        /* which planned device is which */
    char *columns;        /* what a cabling sheet calls its columns */
    GPtrArray *conflicts; /* borrowed: see the Recording's */
} SourcePaths;
