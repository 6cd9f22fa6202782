/* The one place where the collector sends anything, beside libibnetdisc. Every request is a Get,
 * and only registers whose reading is known to be harmless can be asked for. */
#pragma once

#include "inspector/collect/keys.h"
#include "inspector/collect/pace.h"
#include "models/fabric/wire.h"

#include <glib.h>
#include <infiniband/mad.h>
#include <stdbool.h>

enum { QUERY_ATTEMPTS = 4 };

typedef struct Querier Querier;

/* The way into a fabric. All zero is the first active port, no keys and no limit. */
typedef struct {
    const char *ca;
    int port;
    const Keys *subnet_keys; /* M_Keys */
    const Keys *vendor_keys;
    Pace *pace;
} Access;

/* Borrows what `access` points to. Free the result with querier_close. NULL, with an error, if no
 * port can be opened. */
Querier *querier_open_with(const Access *access, GError **error);
Querier *querier_open(GError **error);
void querier_close(Querier *querier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Querier, querier_close)

/* Both are borrowed. */
Pace *querier_pace(Querier *querier);
const Keys *querier_subnet_keys(const Querier *querier); /* may be NULL */

/* The M_Key that requests by directed route carry from now on. At first it is the local port's. */
void querier_use_key(Querier *querier, uint64_t key);

/* Says whose LID this is, so that requests to it carry that port's keys. */
void querier_learn_lid(Querier *querier, unsigned lid, uint64_t port_guid);

/* How many requests have gone unanswered since the last call, whether or not a retry was. */
unsigned querier_take_silences(Querier *querier);

/* A vendor request that is never answered is not counted, unless the caller says here that the
 * device must know it. */
void querier_count_last_silences(Querier *querier);

/* Each returns false if the device refuses or does not answer. */

/* An SMP, routed by LID (IBA 14.2.1.1) or, if `to` has none, by directed route (14.2.1.2). `data`
 * takes IB_SMP_DATA_SIZE bytes. */
bool query_subnet(Querier *querier, ib_portid_t *to, unsigned attribute, unsigned modifier,
                  uint8_t *data);

/* `data` takes IB_PC_DATA_SZ bytes. */
bool query_performance(Querier *querier, unsigned lid, unsigned attribute, unsigned port_number,
                       uint8_t *data);

/* `mad` takes the whole reply, IB_MAD_SIZE bytes. GeneralInfo is attribute 0x17 of the vendor class
 * 0x0A. */
bool query_general_info(Querier *querier, unsigned lid, uint8_t *mad);

/* `data` holds REGISTER_MAX_SIZE bytes. Its first ones say what is wanted; the rest are zero. The
 * request is attribute 0x51 of the vendor class, which unlike 0xFF52 reads without a Set. */
bool query_register(Querier *querier, unsigned lid, unsigned id, size_t size, uint8_t *data);

/* Whether reading this register with these index bytes leaves the device as it was. */
bool query_register_is_harmless(unsigned id, const uint8_t *data);

uint64_t querier_own_guid(const Querier *querier);

/* Asks once more in the classes that were given up because no device had answered. */
void querier_try_again(Querier *querier);
