#include "twin/faults/fault.h"

#include "models/base/each.h"
#include "models/base/error.h"
#include "models/base/words.h"
#include "twin/faults/takeover.h"
#include "twin/hardware/counters.h"

/* Each row names a FaultKind that another file in this folder defines. */
/* clang-format off */
#define KINDS(ROW) \
    ROW(FAULT_RAIL_SWAP) \
    ROW(FAULT_CROSSED) \
    ROW(FAULT_WRONG_UNIT) \
    ROW(FAULT_HOST_ON_SPINE) \
    ROW(FAULT_EXTRA_CABLE) \
    ROW(FAULT_LOOPBACK_CABLE) \
    ROW(FAULT_DARK) \
    ROW(FAULT_STUCK_LINK) \
    ROW(FAULT_NO_LID) \
    ROW(FAULT_DEAD_MODULE) \
    ROW(FAULT_OVERSUBSCRIPTION) \
    ROW(FAULT_SINGLE_SPINE) \
    ROW(FAULT_HALF_WIDTH) \
    ROW(FAULT_REDUCED_SPEED) \
    ROW(FAULT_WRONG_FEC) \
    ROW(FAULT_FLAPPING) \
    ROW(FAULT_BAD_PACKETS) \
    ROW(FAULT_BER_DRIFT) \
    ROW(FAULT_MARGINAL_OPTIC) \
    ROW(FAULT_RX_POWER_DRIFT) \
    ROW(FAULT_DIRTY_CONNECTOR) \
    ROW(FAULT_DYING_LANE) \
    ROW(FAULT_DIM_LANE) \
    ROW(FAULT_POOR_SIGNAL) \
    ROW(FAULT_FAILING_ADAPTER) \
    ROW(FAULT_HOT_SWITCH) \
    ROW(FAULT_DEAD_SWITCH) \
    ROW(FAULT_DEAD_HOST) \
    ROW(FAULT_MISSING_SWITCH) \
    ROW(FAULT_MUTE_SWITCH) \
    ROW(FAULT_MAD_LOSS) \
    ROW(FAULT_COLLECTOR_CUT_OFF) \
    ROW(FAULT_DUPLICATE_GUID) \
    ROW(FAULT_FAILED_POWER_SUPPLY) \
    ROW(FAULT_FAILED_FAN) \
    ROW(FAULT_OPTIC_SWAPPED) \
    ROW(FAULT_SERIAL_NOWHERE) \
    ROW(FAULT_FIRMWARE_DRIFT) \
    ROW(FAULT_ADAPTER_FIRMWARE_DRIFT) \
    ROW(FAULT_COUNTERS_CLEARED) \
    ROW(FAULT_NO_MANAGER) \
    ROW(FAULT_NO_STANDBY) \
    ROW(FAULT_MASTER_LOST) \
    ROW(FAULT_WRONG_PRIORITY) \
    ROW(FAULT_ROUTING_FALLBACK) \
    ROW(FAULT_STATIC_ROUTING) \
    ROW(FAULT_WRONG_PARTITION) \
    ROW(FAULT_BAD_SL_TO_VL) \
    ROW(FAULT_SMALL_MTU) \
    ROW(FAULT_LICENCE_GAP) \
    ROW(FAULT_LICENCE_EXPIRED) \
    ROW(FAULT_LICENCE_TOO_SMALL) \
    ROW(FAULT_SUPPORT_GAP) \
    ROW(FAULT_STALE_RUNBOOK) \
    ROW(FAULT_STALE_TAKEOVER) \
    ROW(FAULT_INCOMPLETE_TAKEOVER) \
    ROW(FAULT_NO_ESCROW) \
    ROW(FAULT_PFC_OFF) \
    ROW(FAULT_CLASS_MISMATCH) \
    ROW(FAULT_SMALL_HEADROOM) \
    ROW(FAULT_LATE_ECN) \
    ROW(FAULT_WATCHDOG_OFF) \
    ROW(FAULT_PAUSE_STORM) \
    ROW(FAULT_WRONG_GID_INDEX) \
    ROW(FAULT_SESSION_DOWN) \
    ROW(FAULT_UNEQUAL_MTU) \
    ROW(FAULT_UNEQUAL_FEC) \
    ROW(FAULT_POLARISED_HASH)

#define GATE_KINDS(ROW) \
    ROW(FAULT_SLOW_PCIE) \
    ROW(FAULT_NVLINK_DOWN) \
    ROW(FAULT_NVLINK_SLOW) \
    ROW(FAULT_NOISY_CLOCK) \
    ROW(FAULT_SLOW_GPU) \
    ROW(FAULT_HOT_ADAPTER) \
    ROW(FAULT_NO_CONGESTION_CONTROL) \
    ROW(FAULT_NO_QOS) \
    ROW(FAULT_SHORT_LIFETIME) \
    ROW(FAULT_UNPRIORITISED_PTP) \
    ROW(FAULT_POOR_OSCILLATOR) \
    ROW(FAULT_ONE_GRANDMASTER) \
    ROW(FAULT_SLOW_DRAIN) \
    ROW(FAULT_LONG_CABLE) \
    ROW(FAULT_BAD_ARBITRATION) \
    ROW(FAULT_OSCILLATING_CONTROL) \
    ROW(FAULT_NVLINK_NOISY) \
    ROW(FAULT_OUTSIDE_CLIQUE) \
    ROW(FAULT_NVSWITCH_LOST) \
    ROW(FAULT_SWITCH_TRAY_LOST) \
    ROW(FAULT_SPLIT_DOMAIN) \
    ROW(FAULT_IMEX_MISMATCH) \
    ROW(FAULT_IMEX_DOWN) \
    ROW(FAULT_WRONG_BLOCK)

#define OWN_KINDS(ROW) \
    ROW(FAULT_MODULE_LABEL) \
    ROW(FAULT_FIRMWARE_VERSION)
/* clang-format on */

#define DECLARE(kind) extern const FaultKind kind;
#define POINT_TO(kind) &(kind),

KINDS(DECLARE)
GATE_KINDS(DECLARE)
OWN_KINDS(DECLARE)

const FaultKind *const FAULT_KINDS[] = {KINDS(POINT_TO) NULL};

static const FaultKind *const ALL_KINDS[] = {KINDS(POINT_TO) GATE_KINDS(POINT_TO)
                                                 OWN_KINDS(POINT_TO) NULL};

const FaultKind *fault_kind_at(size_t index)
{
    return ALL_KINDS[MIN(index, G_N_ELEMENTS(ALL_KINDS) - 1)];
}

void fault_apply(TwinState *state, const TwinEvent *event)
{
    const FaultKind *kind = fault_kind_at(event->kind);
    kind->apply(state, event);
    if (event->repairs && !event->by_itself && kind->repair_clears_link)
        counters_clear_link(state, event->targets[0]);
}

/* Kinds that stop managers all work on the same ones. */
void fault_restore_others(const Twin *twin, const TwinEvent *ended)
{
    const FaultKind *kind = fault_kind_at(ended->kind);
    bool swaps = kind->recables && kind->target != TARGET_EMPTY_PORT;
    FOR_EACH (const Planted, other, twin->ledger) {
        bool alike = other->kind == kind ||
                     (other->kind->repaired_by & kind->repaired_by & BY_STARTING_MANAGER);
        if (alike && !kind->adds_up && !swaps && other->strike.targets[0] == ended->targets[0] &&
            planted_is_active(other, twin->state->now_s))
            fault_apply(twin->state, &other->strike);
    }
}

const char *const TARGET_WORDS[] = {[TARGET_SITE] = "the site",
                                    [TARGET_LINK] = "links",
                                    [TARGET_RECEIVER] = "ports",
                                    [TARGET_OPTIC] = "modules",
                                    [TARGET_MODULE] = "modules",
                                    [TARGET_EMPTY_PORT] = "empty ports",
                                    [TARGET_SWITCH] = "switches",
                                    [TARGET_ADAPTER] = "adapters",
                                    [TARGET_DEVICE] = "switches or adapters",
                                    [TARGET_HOST] = "hosts"};

const char *const TIER_NAMES[] = {"any", "host", "uplink", "leaf", "spine", "core", NULL};

const FaultKind *fault_kind_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(ALL_KINDS)] = {0};
    for (size_t i = 0; fault_kind_at(i); i++)
        names[i] = fault_kind_at(i)->name;
    int index = words_index(name, names);
    if (index < 0)
        error_set(error, "unknown fault kind '%s': %s", name, words_suggest(name, names));
    return index < 0 ? NULL : fault_kind_at(index);
}
