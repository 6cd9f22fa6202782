#include "models/evidence/history.h"

#include "models/fabric/match.h"

typedef struct {
    Moment taken;
    float *values[SERIES_COUNT]; /* by PortId of the latest snapshot; NULL if it had none */
} Frame;

struct History {
    GArray *frames;
    Snapshot *latest;
    Incidents *incidents;
    PortId *sources; /* of a recast history, by port: its place in the frames that it shares */
};

static void frame_clear(gpointer data)
{
    Frame *frame = data;
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++)
        g_free(frame->values[kind]);
}

History *history_new(void)
{
    History *history = g_new0(History, 1);
    history->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
    g_array_set_clear_func(history->frames, frame_clear);
    history->incidents = incidents_new();
    return history;
}

void history_free(History *history)
{
    g_array_unref(history->frames);
    g_clear_pointer(&history->latest, snapshot_unref);
    incidents_unref(history->incidents);
    g_free(history->sources);
    g_free(history);
}

static Frame *frame_at(const History *history, unsigned index)
{
    return &g_array_index(history->frames, Frame, index);
}

static const Field SOURCES[SERIES_COUNT] = {
    [SERIES_RX_POWER_DBM] = FIELD_RX_POWER_DBM, [SERIES_BER_WINDOW_S] = FIELD_BER_WINDOW_S,
    [SERIES_RAW_ERRORS] = FIELD_RAW_ERRORS,     [SERIES_EFFECTIVE_ERRORS] = FIELD_EFFECTIVE_ERRORS,
    [SERIES_LINK_DOWNED] = FIELD_LINK_DOWNED,
};

static double reading(const Snapshot *snapshot, SeriesKind kind, PortId port)
{
    Field field = SOURCES[kind];
    if (FIELDS[field].scope != SCOPE_LANE)
        return snapshot_real(snapshot, field, port);
    double value = snapshot_real(snapshot, field, lane_row(port, 0));
    for (unsigned lane = 1; lane < LANES; lane++) {
        double next = snapshot_real(snapshot, field, lane_row(port, lane));
        if (kind != SERIES_RX_POWER_DBM)
            value += isnan(next) ? 0 : next;
        else if (isnan(value) || next < value)
            value = next;
    }
    return value;
}

static Frame take_frame(const Snapshot *snapshot)
{
    Frame frame = {.taken = snapshot->taken};
    uint32_t ports = snapshot->topology->port_count;
    for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++) {
        if (!snapshot_has(snapshot, SOURCES[kind]))
            continue;
        frame.values[kind] = g_new(float, ports);
        for (PortId port = 0; port < ports; port++)
            frame.values[kind][port] = (float)reading(snapshot, kind, port);
    }
    return frame;
}

static void reindex(float **values, const PortId *earlier, uint32_t ports)
{
    g_autofree float *old = *values;
    *values = old ? g_new(float, ports) : NULL;
    for (PortId port = 0; old && port < ports; port++)
        (*values)[port] = earlier[port] == NO_ID ? NAN : old[earlier[port]];
}

/* For each port of `now`, the same port in the latest snapshot so far. Re-indexes the frames. */
static PortId *follow_ports(History *history, const Topology *now)
{
    const Topology *before = history->latest->topology;
    PortId *earlier = g_new(PortId, now->port_count);
    if (now == before) {
        for (PortId port = 0; port < now->port_count; port++)
            earlier[port] = port;
        return earlier;
    }
    g_autoptr(Match) match = match_new(now, before);
    match_by_guid(match);
    match_by_name(match);
    for (PortId port = 0; port < now->port_count; port++)
        earlier[port] = match_port(match, port);
    FOR_EACH (Frame, frame, history->frames)
        for (SeriesKind kind = 0; kind < SERIES_COUNT; kind++)
            reindex(&frame->values[kind], earlier, now->port_count);
    return earlier;
}

static bool module_changed(const Snapshot *before, const Snapshot *now, const PortId *earlier,
                           PortId port)
{
    const char *was = snapshot_text(before, FIELD_MODULE_SERIAL, earlier[port]);
    const char *is = snapshot_text(now, FIELD_MODULE_SERIAL, port);
    return was && is && was != is;
}

/* A step in received power across a new module or a moved cable is no trend. */
static void restart_changed_paths(History *history, const Snapshot *now, const PortId *earlier)
{
    const Snapshot *before = history->latest;
    for (PortId port = 0; port < now->topology->port_count; port++) {
        PortId peer = now->topology->ports[port].peer;
        if (earlier[port] == NO_ID || peer == NO_ID)
            continue;
        bool moved = before->topology->ports[earlier[port]].peer != earlier[peer];
        if (!moved && !module_changed(before, now, earlier, port) &&
            !module_changed(before, now, earlier, peer))
            continue;
        FOR_EACH (const Frame, frame, history->frames)
            if (frame->values[SERIES_RX_POWER_DBM])
                frame->values[SERIES_RX_POWER_DBM][port] = NAN;
    }
}

/* The frame to give up when full: one that has aged out, or else the most crowded one. The last
 * is kept, since rates are taken against it. */
static unsigned least_useful_frame(const History *history, Moment now)
{
    if (now - frame_at(history, 0)->taken > (Moment)HISTORY_DAYS * DAY_S)
        return 0;
    unsigned crowded = 1;
    for (unsigned i = 2; i + 1 < history->frames->len; i++)
        if (frame_at(history, i + 1)->taken - frame_at(history, i - 1)->taken <
            frame_at(history, crowded + 1)->taken - frame_at(history, crowded - 1)->taken)
            crowded = i;
    return crowded;
}

void history_add(History *history, Snapshot *snapshot)
{
    g_assert(!history->sources);
    g_autofree PortId *earlier = history->latest ? follow_ports(history, snapshot->topology) : NULL;
    incidents_add(history->incidents, history->latest, snapshot, earlier);
    if (history->latest) {
        restart_changed_paths(history, snapshot, earlier);
        snapshot_unref(history->latest);
    }
    history->latest = snapshot_ref(snapshot);
    if (snapshot->taken == MOMENT_UNKNOWN)
        return;
    if (history->frames->len == HISTORY_FRAMES)
        g_array_remove_index(history->frames, least_useful_frame(history, snapshot->taken));
    Frame frame = take_frame(snapshot);
    g_array_append_val(history->frames, frame);
}

static PortId place_in_frames(const History *history, PortId port)
{
    return history->sources && port != NO_ID ? history->sources[port] : port;
}

History *history_recast(const History *history, Snapshot *latest, const PortId *sources)
{
    History *recast = g_new(History, 1);
    *recast = (History){g_array_ref(history->frames), snapshot_ref(latest),
                        incidents_ref(history->incidents),
                        g_new(PortId, latest->topology->port_count + 1)};
    for (PortId port = 0; port < latest->topology->port_count; port++)
        recast->sources[port] = place_in_frames(history, sources[port]);
    return recast;
}

static float value_in(const Frame *frame, SeriesKind kind, PortId place)
{
    return frame->values[kind] && place != NO_ID ? frame->values[kind][place] : NAN;
}

static Series series_from(const History *history, unsigned first, SeriesKind kind, PortId place)
{
    Series series; /* not zeroed: checks ask for millions */
    series.length = 0;
    for (unsigned i = first; i < history->frames->len; i++) {
        series.times[series.length] = (double)frame_at(history, i)->taken;
        series.values[series.length] = value_in(frame_at(history, i), kind, place);
        series.length += !isnan(series.values[series.length]);
    }
    return series;
}

Series history_series(const History *history, SeriesKind kind, PortId port)
{
    return series_from(history, 0, kind, place_in_frames(history, port));
}

Series history_last_two(const History *history, SeriesKind kind, PortId port)
{
    PortId place = place_in_frames(history, port);
    unsigned first = history->frames->len;
    for (unsigned known = 0; first > 0 && known < 2;)
        known += !isnan(value_in(frame_at(history, --first), kind, place));
    return series_from(history, first, kind, place);
}

unsigned history_frames(const History *history)
{
    return history->frames->len;
}

Moment history_taken(const History *history, unsigned frame)
{
    return frame_at(history, frame)->taken;
}

double history_value(const History *history, unsigned frame, SeriesKind kind, PortId port)
{
    return value_in(frame_at(history, frame), kind, place_in_frames(history, port));
}

Field history_field(SeriesKind kind)
{
    return SOURCES[kind];
}

const Incidents *history_incidents(const History *history)
{
    return history->incidents;
}
