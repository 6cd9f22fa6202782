/* The papers, and the commit that ends a write. */
#include "replay/trace/records.h"

#include "models/base/limits.h"
#include "replay/site/site.h"

static void encode_design(const Papers *papers, GString *out)
{
    put_number(out, papers->design_as_built);
    topology_encode(papers->design->topology, out);
    snapshot_encode(papers->design, NULL, out);
}

static void decode_design(ByteCursor *cursor, Papers *papers, GPtrArray *skipped)
{
    bool as_built = get_at_most(cursor, 1);
    g_autoptr(Topology) topology = topology_decode(cursor);
    g_autoptr(Snapshot) design = snapshot_decode(cursor, topology, NULL, skipped);
    if (cursor->bad) /* its links may lead anywhere */
        return;
    g_clear_pointer(&papers->design, snapshot_unref);
    papers->design = g_steal_pointer(&design);
    papers->design_as_built = as_built;
}

static void encode_pins(const GArray *pins, GString *out)
{
    put_number(out, pins->len);
    FOR_EACH (const Pin, pin, pins) {
        put_text(out, pin->planned);
        put_text(out, pin->actual);
    }
}

static void decode_pins(ByteCursor *cursor, GArray **pins)
{
    g_clear_pointer(pins, g_array_unref);
    *pins = g_array_new(FALSE, FALSE, sizeof(Pin));
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        Pin pin = {.planned = get_required_text(cursor)};
        pin.actual = get_required_text(cursor);
        g_array_append_val(*pins, pin);
    }
}

static void encode_schedule(const GArray *schedule, GString *out)
{
    put_number(out, schedule->len);
    FOR_EACH (const Asset, asset, schedule) {
        put_number(out, asset->kind);
        put_text(out, asset->serial);
        put_text(out, asset->part);
        put_text(out, asset->device);
        put_number(out, asset->port);
    }
    for (unsigned i = 0, more = schedule_is_plain(schedule) ? 0 : schedule->len; i < more; i++) {
        const Asset *asset = &g_array_index(schedule, Asset, i);
        put_number(out, asset->quantity);
        put_real(out, asset->unit_cost);
        put_text(out, asset->location);
    }
}

static void decode_schedule(ByteCursor *cursor, GArray **schedule)
{
    g_clear_pointer(schedule, g_array_unref);
    *schedule = g_array_new(FALSE, FALSE, sizeof(Asset));
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        Asset asset = {.kind = get_at_most(cursor, ASSET_KINDS - 1)};
        asset.serial = get_text(cursor);
        asset.part = get_text(cursor);
        asset.device = get_text(cursor);
        asset.port = get_at_most(cursor, MAX_PORT_NUMBER);
        g_array_append_val(*schedule, asset);
    }
    bool plain = cursor->at == cursor->end;
    uint64_t counted = 0;
    for (unsigned i = 0; i < (*schedule)->len; i++) {
        Asset *asset = &g_array_index(*schedule, Asset, i);
        asset->quantity = plain ? 0 : get_at_most(cursor, MOST_COUNTED_ASSETS);
        asset->unit_cost = plain ? 0 : get_real(cursor);
        asset->location = plain ? NULL : get_text(cursor);
        counted += asset->quantity;
        cursor->bad |= !asset->serial == !asset->quantity || counted > MOST_COUNTED_ASSETS ||
                       !isfinite(asset->unit_cost) || asset->unit_cost < 0;
    }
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

static bool decode_site(ByteCursor *cursor, Site *site, GError **error)
{
    size_t size = cursor->end - cursor->at;
    g_autoptr(TextFile) file =
        text_file_new("its site file", (const char *)get_bytes(cursor, size), size, error);
    site_clear(site);
    return file && site_read(file, site, error);
}

void paper_encode(RecordKind kind, const Papers *papers, GString *out)
{
    if (kind == RECORD_DESIGN && papers->design)
        encode_design(papers, out);
    else if (kind == RECORD_PINS && papers->pins)
        encode_pins(papers->pins, out);
    else if (kind == RECORD_SCHEDULE && papers->schedule)
        encode_schedule(papers->schedule, out);
    else if (kind == RECORD_SITE)
        encode_site(&papers->site, out);
}

bool paper_decode(RecordKind kind, ByteCursor *cursor, Papers *papers, GPtrArray *skipped,
                  GError **error)
{
    if (kind == RECORD_DESIGN)
        decode_design(cursor, papers, skipped);
    else if (kind == RECORD_PINS)
        decode_pins(cursor, &papers->pins);
    else if (kind == RECORD_SCHEDULE)
        decode_schedule(cursor, &papers->schedule);
    return kind != RECORD_SITE || decode_site(cursor, &papers->site, error);
}

static void encode_file(const SourceFile *file, GString *out)
{
    put_text(out, file->path);
    put_text(out, file->sha256);
    put_text(out, file->format);
    put_text(out, file->skipped);
    put_signed(out, file->dated);
    put_number(out, file->count_count);
    for (unsigned i = 0; i < file->count_count; i++) {
        put_text(out, file->counts[i].name);
        put_number(out, file->counts[i].value);
    }
}

static SourceFile decode_file(ByteCursor *cursor)
{
    SourceFile file = {.path = get_required_text(cursor)};
    file.sha256 = get_text(cursor);
    file.format = get_text(cursor);
    file.skipped = get_text(cursor);
    file.dated = get_moment(cursor);
    cursor->bad |= !file.format && !file.skipped;
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        FileCount count = {.name = get_required_text(cursor)};
        count.value = get_number(cursor);
        if (file.count_count < MOST_FILE_COUNTS)
            file.counts[file.count_count++] = count;
    }
    return file;
}

void commit_encode(const Evidence *evidence, unsigned first_file, GString *out)
{
    put_number(out, evidence->simulated);
    put_number(out, evidence->notes->len);
    for (unsigned i = 0; i < evidence->notes->len; i++)
        put_text(out, evidence->notes->pdata[i]);
    put_number(out, evidence->files->len - first_file);
    for (unsigned i = first_file; i < evidence->files->len; i++)
        encode_file(&g_array_index(evidence->files, SourceFile, i), out);
}

void commit_decode(ByteCursor *cursor, Evidence *evidence)
{
    evidence->simulated |= get_at_most(cursor, 1);
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--)
        evidence_note(evidence, "%s", get_required_text(cursor));
    for (size_t left = get_count(cursor); left > 0 && !cursor->bad; left--) {
        SourceFile file = decode_file(cursor);
        if (!cursor->bad)
            g_array_append_val(evidence->files, file);
    }
}
