/* The results of commissioning tests. */
#include "replay/trace/records.h"

#include <math.h>

void probes_encode(const GArray *probes, unsigned first, GString *out)
{
    put_number(out, probes->len - first);
    for (const Probe *probe = probe_at(probes, first); first < probes->len; first++, probe++) {
        put_number(out, probe->kind);
        put_number(out, probe->part);
        put_text(out, probe->path);
        put_text(out, probe->host);
        put_text(out, probe->model);
        put_signed(out, probe->taken);
        for (unsigned i = 0; i < PROBE_FIGURES; i++)
            put_real(out, probe->figures[i]);
    }
}

void probes_decode(ByteCursor *cursor, GArray *probes)
{
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        Probe probe = {.kind = get_at_most(cursor, PROBE_KINDS - 1)};
        probe.part = get_at_most(cursor, PART_COUNT - 1);
        probe.path = get_required_text(cursor);
        probe.host = get_text(cursor);
        probe.model = get_text(cursor);
        probe.taken = get_moment(cursor);
        for (unsigned i = 0; i < PROBE_FIGURES; i++) {
            probe.figures[i] = get_real(cursor);
            cursor->bad |= probe.figures[i] < 0 || isinf(probe.figures[i]);
        }
        if (!cursor->bad)
            g_array_append_val(probes, probe);
    }
}
