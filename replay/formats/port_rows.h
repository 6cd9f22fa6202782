/* Listings with a row for each port, as `ibnetdiscover -p` and iblinkinfo print them. A row may
 * point at a device that is listed further down, so rows are gathered first and joined after. */
#pragma once

#include "replay/formats/lines.h"

typedef struct {
    NodeKind kind;
    uint64_t guid; /* a switch's own, or else the port's; 0 if the row gives none */
    uint64_t lid;
    unsigned number;         /* 0 at a far end that is absent or did not answer */
    const char *description; /* interned */
} RowEnd;

typedef struct {
    unsigned line;
    RowEnd near;
    RowEnd far;
    const char *logical_state; /* interned; NULL in a listing that has none */
    unsigned width;
    unsigned speed;
    unsigned possible_width; /* from a "Could be" hint, or else 0; like the next */
    unsigned possible_speed;
} PortRow;

/* Fills the recording from an array of PortRow and judges whether the listing is the whole fabric.
 * Counts "ports", "adapter_ports", "unlinked_ports", "listed_switches" and "listed_links".
 * False, with an error, if two rows disagree on one port. */
bool port_rows_join(const GArray *rows, LinesEnd end, const char *path, Recording *recording,
                    GError **error);

/* iblinkinfo's row from its LID on, which ibqueryerrors prints too. */
bool port_row_scan_link(const char *text, PortRow *row);
