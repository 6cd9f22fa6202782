/* Reads a fabric through its manager: UFM's REST resources, and UFM Telemetry's sheet. */
#pragma once

#include "inspector/collect/http.h"
#include "models/evidence/snapshot.h"

typedef struct {
    const char *url;           /* with or without /ufmRest */
    const char *telemetry_url; /* NULL to look for it at `url`. It is never sent the token */
    const char *token;         /* may be NULL */
    unsigned page_size;
    HttpOptions http;
} UfmAccess;

/* False, with an error, if http_check_url refuses either URL. */
bool ufm_check_access(const UfmAccess *access, GError **error);

/* One snapshot, stamped `now` unless the server is a twin, which sets *simulated. What could not be
 * read stays unknown, with an interned sentence in `failures`. Release it with snapshot_unref.
 * NULL, with an error, if not even one page came or the records cannot be read. */
Snapshot *collect_ufm(const UfmAccess *access, Moment now, bool *simulated, GPtrArray *failures,
                      GError **error);
