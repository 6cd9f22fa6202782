#include "inspector/findings/check.h"

#include "models/base/error.h"
#include "models/base/words.h"

/* Each row names a Check that its own file defines. */
/* clang-format off */
#define ALL_CHECKS(ROW) \
    ROW(CHECK_UNSCHEDULED_OPTIC) \
    ROW(CHECK_MISSING_SWITCH) \
    ROW(CHECK_CLAIM_NOT_MET) \
    ROW(CHECK_MISWIRED) \
    ROW(CHECK_DARK) \
    ROW(CHECK_EXTRA_CABLE) \
    ROW(CHECK_UNEVEN_UPLINKS) \
    ROW(CHECK_HIGH_BER) \
    ROW(CHECK_REDUCED_WIDTH) \
    ROW(CHECK_REDUCED_SPEED) \
    ROW(CHECK_LINK_ERRORS) \
    ROW(CHECK_FLAPPING) \
    ROW(CHECK_FAILED_POWER_SUPPLY) \
    ROW(CHECK_FAILED_FAN) \
    ROW(CHECK_RX_POWER_DRIFT) \
    ROW(CHECK_FIRMWARE_DRIFT) \
    ROW(CHECK_LICENCE_NOT_ASSIGNABLE) \
    ROW(CHECK_RUNBOOK_STALE) \
    ROW(CHECK_MISSING_ASSET) \
    ROW(CHECK_DUPLICATE_GUID) \
    ROW(CHECK_UNREADABLE) \
    ROW(CHECK_WEAK_LANE) \
    ROW(CHECK_LIGHT_LOSS) \
    ROW(CHECK_OVERHEATING) \
    ROW(CHECK_COUNTERS_CLEARED) \
    ROW(CHECK_ADAPTER_FIRMWARE_DRIFT) \
    ROW(CHECK_WRONG_FEC) \
    ROW(CHECK_SMALL_MTU) \
    ROW(CHECK_SL_TO_VL) \
    ROW(CHECK_PARTITION_MEMBERSHIP) \
    ROW(CHECK_NO_SUBNET_MANAGER) \
    ROW(CHECK_NO_STANDBY_MANAGER) \
    ROW(CHECK_MANAGER_PRIORITY) \
    ROW(CHECK_ROUTING_FALLBACK) \
    ROW(CHECK_ROUTING_NOT_AS_CLAIMED) \
    ROW(CHECK_LICENCE_EXPIRED) \
    ROW(CHECK_LICENCE_TOO_SMALL) \
    ROW(CHECK_SUPPORT_NOT_ASSIGNABLE) \
    ROW(CHECK_TAKEOVER_INCOMPLETE) \
    ROW(CHECK_TAKEOVER_STALE) \
    ROW(CHECK_TAKEOVER_NOT_ESCROWED) \
    ROW(CHECK_LINK_NOT_ACTIVE) \
    ROW(CHECK_NO_LID) \
    ROW(CHECK_LOOPBACK_CABLE) \
    ROW(CHECK_OVERSUBSCRIBED) \
    ROW(CHECK_SINGLE_POINT_OF_FAILURE) \
    ROW(CHECK_TOOL_ALARM)
/* clang-format on */

#define DECLARE(check) extern const Check check;
#define POINT_TO(check) &(check),

ALL_CHECKS(DECLARE)

const Check *const CHECKS[] = {ALL_CHECKS(POINT_TO) NULL};

const Check *check_find(const char *id, GError **error)
{
    const char *ids[G_N_ELEMENTS(CHECKS)];
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++)
        ids[i] = CHECKS[i] ? CHECKS[i]->id : NULL;
    int index = words_index(id, ids);
    if (index < 0)
        error_set(error, "unknown rule '%s': %s", id, words_suggest(id, ids));
    return index < 0 ? NULL : CHECKS[index];
}
