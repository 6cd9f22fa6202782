/* The papers, and the commit that ends a write. */
#include "replay/trace/records/records.h"

#include "models/base/limits.h"
#include "replay/site/site.h"

static void encode_design(const Papers *papers, GString *out)
{
    put_number(out, papers->design_as_built);
    topology_encode(papers->design->topology, out);
    snapshot_encode(papers->design, NULL, out);
}

static void decode_design(Codec *codec, Papers *papers, GPtrArray *skipped)
{
    bool as_built = code_number(codec, 0, 1);
    g_autoptr(Topology) topology = topology_decode(codec);
    g_autoptr(Snapshot) design = snapshot_decode(codec, topology, NULL, skipped);
    if (codec->bad) /* its links may lead anywhere */
        return;
    g_clear_pointer(&papers->design, snapshot_unref);
    papers->design = g_steal_pointer(&design);
    papers->design_as_built = as_built;
}

static void code_pin(Codec *codec, void *element)
{
    Pin *pin = element;
    pin->planned = code_required_text(codec, pin->planned);
    pin->actual = code_required_text(codec, pin->actual);
}

static void code_asset(Codec *codec, void *element)
{
    Asset *asset = element;
    asset->kind = code_number(codec, asset->kind, ASSET_KINDS - 1);
    asset->serial = code_text(codec, asset->serial);
    asset->part = code_text(codec, asset->part);
    asset->device = code_text(codec, asset->device);
    asset->port = code_number(codec, asset->port, MAX_PORT_NUMBER);
}

/* Quantities, costs and locations follow the list of assets, unless the schedule has none. */
static void code_schedule(Codec *codec, GArray *schedule)
{
    code_array(codec, schedule, 0, code_asset);
    bool plain = codec->out ? schedule_is_plain(schedule) : codec->at == codec->end;
    uint64_t counted = 0;
    FOR_EACH (Asset, asset, schedule) {
        if (!plain) {
            asset->quantity = code_number(codec, asset->quantity, MOST_COUNTED_ASSETS);
            asset->unit_cost = code_real(codec, asset->unit_cost);
            asset->location = code_text(codec, asset->location);
        }
        counted += asset->quantity;
        codec_require(codec, !asset->serial != !asset->quantity && counted <= MOST_COUNTED_ASSETS);
        codec_require(codec, isfinite(asset->unit_cost) && asset->unit_cost >= 0);
    }
}

static GArray *replace_array(GArray **array, size_t element_size)
{
    g_clear_pointer(array, g_array_unref);
    *array = g_array_new(FALSE, FALSE, element_size);
    return *array;
}

/* The site is kept as a site file, so whatever that can say, a trace can. */
static void encode_site(const Site *site, GString *out)
{
    g_autoptr(GString) blank = g_string_new(NULL);
    site_write(&(Site){0}, blank);
    site_write(site, out);
    if (g_string_equal(out, blank))
        g_string_truncate(out, 0);
}

static bool decode_site(Codec *codec, Site *site, GError **error)
{
    size_t size = codec->end - codec->at;
    g_autoptr(TextFile) file =
        text_file_new("its site file", code_bytes(codec, NULL, size), size, error);
    site_clear(site);
    return file && site_read(file, site, error);
}

void paper_encode(RecordKind kind, const Papers *papers, GString *out)
{
    if (kind == RECORD_DESIGN && papers->design)
        encode_design(papers, out);
    else if (kind == RECORD_PINS && papers->pins)
        code_array(&(Codec){.out = out}, papers->pins, 0, code_pin);
    else if (kind == RECORD_SCHEDULE && papers->schedule)
        code_schedule(&(Codec){.out = out}, papers->schedule);
    else if (kind == RECORD_SITE)
        encode_site(&papers->site, out);
}

bool paper_decode(RecordKind kind, Codec *codec, Papers *papers, GPtrArray *skipped, GError **error)
{
    if (kind == RECORD_DESIGN)
        decode_design(codec, papers, skipped);
    else if (kind == RECORD_PINS)
        code_array(codec, replace_array(&papers->pins, sizeof(Pin)), 0, code_pin);
    else if (kind == RECORD_SCHEDULE)
        code_schedule(codec, replace_array(&papers->schedule, sizeof(Asset)));
    return kind != RECORD_SITE || decode_site(codec, &papers->site, error);
}

static void code_file(Codec *codec, void *element)
{
    SourceFile *file = element;
    file->path = code_required_text(codec, file->path);
    file->sha256 = code_text(codec, file->sha256);
    file->format = code_text(codec, file->format);
    file->skipped = code_text(codec, file->skipped);
    file->dated = code_moment(codec, file->dated);
    codec_require(codec, file->format || file->skipped);
    size_t stored = code_count(codec, file->count_count);
    file->count_count = MIN(stored, MOST_FILE_COUNTS);
    for (size_t i = 0; i < stored && !codec->bad; i++) {
        FileCount *count = i < MOST_FILE_COUNTS ? &file->counts[i] : &(FileCount){0};
        count->name = code_required_text(codec, count->name);
        count->value = code_number(codec, count->value, UINT64_MAX);
    }
}

void commit_encode(const Evidence *evidence, unsigned first_file, GString *out)
{
    Codec codec = {.out = out};
    code_number(&codec, evidence->simulated, 1);
    code_texts(&codec, evidence->notes);
    code_array(&codec, evidence->files, first_file, code_file);
}

void commit_decode(Codec *codec, Evidence *evidence)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    evidence->simulated |= code_number(codec, 0, 1);
    code_texts(codec, notes);
    FOR_EACH_POINTER (const char, note, notes)
        evidence_note(evidence, "%s", note);
    code_array(codec, evidence->files, evidence->files->len, code_file);
}
