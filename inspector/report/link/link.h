/* One link's readings, for people and for programs. The caller frees JSON with json_decref. */
#pragma once

#include "inspector/collect/link.h"
#include "inspector/report/doc/page.h"
#include "inspector/report/inspection/json.h"

/* With mlxlink's sections and labels, so that the reader of mlxlink's output takes it too. */
void link_text(Page *page, const LinkReading *reading);
json_t *link_json(const LinkReading *reading);

/* What both forms say of an end. All are interned, and NULL when unknown. */
const char *link_state(const Snapshot *snapshot, const LinkEnd *end);
const char *link_physical_state(const Snapshot *snapshot, const LinkEnd *end);
const char *link_fec(const Snapshot *snapshot, PortId port);

/* Why an end has no readings; NULL if it has. */
const char *link_gap(const LinkReading *reading, unsigned plane, unsigned side);

/* Errors are shown for the lanes in use. Light is shown for all, since an idle one may be dark. */
unsigned link_lanes(const Snapshot *snapshot, Field field, PortId port);
