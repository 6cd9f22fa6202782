/* The results of commissioning tests. */
#include "replay/trace/records/records.h"

#include <math.h>

static void code_probe(Codec *codec, void *element)
{
    Probe *probe = element;
    probe->kind = code_number(codec, probe->kind, PROBE_KINDS - 1);
    probe->part = code_number(codec, probe->part, PART_COUNT - 1);
    probe->path = code_required_text(codec, probe->path);
    probe->host = code_text(codec, probe->host);
    probe->model = code_text(codec, probe->model);
    probe->taken = code_moment(codec, probe->taken);
    for (unsigned i = 0; i < PROBE_FIGURES; i++) {
        probe->figures[i] = code_real(codec, probe->figures[i]);
        codec_require(codec, !(probe->figures[i] < 0 || isinf(probe->figures[i])));
    }
}

void probes_code(Codec *codec, GArray *probes, unsigned first)
{
    code_array(codec, probes, first, code_probe);
}
