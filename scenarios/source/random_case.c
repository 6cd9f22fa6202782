#include "scenarios/source/random_case.h"

#include "models/base/noise.h"
#include "models/base/words.h"

enum { MOST_FAULTS = 4 };

/* Each row is found by another rule, so that none masks the next. */
static const char *const FAULTS[][2] = {
    {"dark, tier: host", "dark, tier: uplink, count: 2"},
    {"rail-swap, rails: [2, 5]", "crossed, tier: uplink"},
    {"half-width, tier: host", "half-width, tier: uplink, count: 2"},
    {"ber-drift, at: 3d", "ber-drift, count: 3, at: 3d"},
    {"flapping, at: 20d", "bad-packets, at: 25d"},
    {"dirty-connector", "dim-lane"},
    {"firmware-drift", "adapter-firmware-drift, count: 2"},
    {"optic-swapped", "optic-swapped, count: 2"},
    {"no-standby", "routing-fallback"},
    {"licence-gap", "licence-expired, at: 20d"},
    {"stale-runbook", "no-escrow"},
    {"small-mtu", "wrong-fec"}};

static const char *const HERRINGS[] = {"flapping, per_day: 0.1", "ber-drift, ber: 3e-6",
                                       "dirty-connector, loss_db: 1.5", "bad-packets, per_hour: 5"};

const char *drill_random_case(uint64_t seed)
{
    uint64_t key = noise_key_text(seed, "drill");
    g_autoptr(GString) text = g_string_new("drill: {title: A fabric that nobody has seen}\n");
    g_string_append_printf(
        text, "fabric: {preset: h100-ndr, nodes: %u, unit_nodes: 8, spines: 4}\nfaults:\n",
        12 + (unsigned)(noise_key_text(key, "nodes") % 13));
    size_t wanted = 1 + noise_key_text(key, "count") % MOST_FAULTS;
    for (size_t row = 0; row < G_N_ELEMENTS(FAULTS); row++) {
        uint64_t draw = noise_key(key, row);
        if (draw % (G_N_ELEMENTS(FAULTS) - row) < wanted) {
            g_string_append_printf(text, "- {kind: %s}\n", FAULTS[row][noise_key(draw, 0) % 2]);
            wanted--;
        }
    }
    g_string_append_printf(text, "- {kind: %s}\n",
                           HERRINGS[noise_key_text(key, "herring") % G_N_ELEMENTS(HERRINGS)]);
    return words_keep(text->str);
}
