#include "inspector/collect/query.h"

#include "inspector/collect/local_ports.h"
#include "models/base/error.h"

#include <string.h>

/* The waits for a busy device add up to about one time-out. */
enum { TIMEOUT_MS = 500, FIRST_BUSY_WAIT_US = 250, BUSY_ROUNDS = 11 };

/* Each request that is given up costs two seconds on hardware. After this many in a row a device is
 * left alone; and if none has ever been answered, the fabric does not offer the class. */
enum { PATIENCE = 4 };

typedef struct {
    struct ibmad_port *port;
    bool ever_answered;
    unsigned failures; /* in a row */
    ib_portid_t last;  /* the device that was asked last */
    unsigned failures_there;
} ClassRecord;

struct Querier {
    Access access;
    Pace unlimited;
    uint64_t route_key;
    uint64_t own_guid; /* of the port that it sends by */
    GHashTable *guid_of_lid;
    ClassRecord subnet;
    ClassRecord performance;
    ClassRecord vendor;
    unsigned silences;
    unsigned excused; /* those of the last request, if it was of the vendor class */
};

static struct ibmad_port *open_port(PortName *name, int *classes, int count)
{
    struct ibmad_port *port = mad_rpc_open_port(name->ca, name->number, classes, count);
    if (port) {
        mad_rpc_set_timeout(port, TIMEOUT_MS);
        mad_rpc_set_retries(port, 1); /* `get` does the retrying, so that it can count */
    }
    return port;
}

Querier *querier_open_with(const Access *access, GError **error)
{
    LocalPorts local;
    if (!local_ports_find(access->ca, access->port, &local, error))
        return NULL;
    int classes[] = {IB_SMI_DIRECT_CLASS, IB_SMI_CLASS, IB_PERFORMANCE_CLASS, VENDOR_CLASS};
    bool paired = !g_str_equal(local.subnet.ca, local.general.ca);
    g_autoptr(Querier) querier = g_new0(Querier, 1);
    querier->access = *access;
    querier->own_guid = local.guid;
    querier->route_key = keys_for(access->subnet_keys, local.guid);
    querier->guid_of_lid = g_hash_table_new(NULL, NULL);
    querier->subnet.port = open_port(&local.subnet, classes, paired ? 2 : 4);
    querier->performance.port = querier->vendor.port =
        paired ? open_port(&local.general, classes + 2, 2) : querier->subnet.port;
    if (querier->subnet.port && querier->vendor.port)
        return g_steal_pointer(&querier);
    error_set(
        error,
        "cannot open %s: is the ib_umad module loaded, and may you open /dev/infiniband/umad*?",
        querier->subnet.port ? local.general.ca : local.subnet.ca);
    return NULL;
}

Querier *querier_open(GError **error)
{
    return querier_open_with(&(Access){0}, error);
}

void querier_close(Querier *querier)
{
    if (querier->vendor.port && querier->vendor.port != querier->subnet.port)
        mad_rpc_close_port(querier->vendor.port);
    if (querier->subnet.port)
        mad_rpc_close_port(querier->subnet.port);
    g_hash_table_unref(querier->guid_of_lid);
    g_free(querier);
}

Pace *querier_pace(Querier *querier)
{
    return querier->access.pace ? querier->access.pace : &querier->unlimited;
}

const Keys *querier_subnet_keys(const Querier *querier)
{
    return querier->access.subnet_keys;
}

void querier_use_key(Querier *querier, uint64_t key)
{
    querier->route_key = key;
}

void querier_learn_lid(Querier *querier, unsigned lid, uint64_t port_guid)
{
    g_hash_table_insert(querier->guid_of_lid, GUINT_TO_POINTER(lid), GSIZE_TO_POINTER(port_guid));
}

static uint64_t key_at(const Querier *querier, const Keys *keys, unsigned lid)
{
    gpointer guid = keys ? g_hash_table_lookup(querier->guid_of_lid, GUINT_TO_POINTER(lid)) : NULL;
    return keys_for(keys, GPOINTER_TO_SIZE(guid));
}

uint64_t querier_own_guid(const Querier *querier)
{
    return querier->own_guid;
}

void querier_try_again(Querier *querier)
{
    querier->subnet.failures = querier->performance.failures = querier->vendor.failures = 0;
}

unsigned querier_take_silences(Querier *querier)
{
    unsigned silences = querier->silences;
    querier->silences = 0;
    return silences;
}

void querier_count_last_silences(Querier *querier)
{
    querier->silences += querier->excused;
    querier->excused = 0;
}

static bool is_worth_asking(ClassRecord *record, const ib_portid_t *to)
{
    const ib_dr_path_t *last = &record->last.drpath;
    if (to->lid != record->last.lid || to->drpath.cnt != last->cnt ||
        memcmp(to->drpath.p, last->p, last->cnt + 1) != 0) {
        record->last = *to;
        record->failures_there = 0;
    }
    return record->failures_there < PATIENCE &&
           (record->ever_answered || record->failures < PATIENCE);
}

/* Asks until the device is no longer busy, waiting longer each time. False without an answer;
 * `call->rstatus` then says whether it refused. */
static bool ask_when_free(Querier *querier, struct ibmad_port *port, ib_rpc_v1_t *call,
                          ib_portid_t *to, uint8_t *data)
{
    const ib_rpc_v1_t question = *call;
    for (unsigned round = 0;; round++) {
        *call = question;
        if (mad_rpc(port, (ib_rpc_t *)call, to, data, data))
            return true;
        if (!(call->rstatus & MAD_STATUS_BUSY))
            return false;
        call->rstatus = 0; /* a device that stays busy has not answered */
        if (round == BUSY_ROUNDS || !pace_admit(querier_pace(querier)))
            return false;
        g_usleep((gulong)FIRST_BUSY_WAIT_US << round);
    }
}

/* `data` is the payload both ways. A refusal is an answer, and is not asked again. */
static bool get(Querier *querier, ClassRecord *record, ib_portid_t *to, ib_rpc_v1_t call,
                uint8_t *data)
{
    querier->excused = 0;
    if (!is_worth_asking(record, to))
        return false;
    call.method = IB_MAD_METHOD_GET;
    call.mgtclass |= IB_MAD_RPC_VERSION1;
    Pace *pace = querier_pace(querier);
    unsigned silences = 0;
    bool granted = false;
    for (; silences < QUERY_ATTEMPTS; silences++) {
        if (!pace_admit(pace))
            return false; /* no fault of the device's */
        ib_rpc_v1_t attempt = call;
        granted = ask_when_free(querier, record->port, &attempt, to, data);
        if (granted || attempt.rstatus != 0)
            break;
        pace->unanswered++;
    }
    bool answered = silences < QUERY_ATTEMPTS;
    record->ever_answered |= answered;
    record->failures = answered ? 0 : record->failures + 1;
    record->failures_there = answered ? 0 : record->failures_there + 1;
    /* Another maker's device ignores the vendor class, and that is no fault. */
    if (answered || (record->ever_answered && record != &querier->vendor))
        querier->silences += silences;
    else if (record->ever_answered)
        querier->excused = silences;
    return granted;
}

bool query_subnet(Querier *querier, ib_portid_t *to, unsigned attribute, unsigned modifier,
                  uint8_t *data)
{
    memset(data, 0, IB_SMP_DATA_SIZE);
    ib_rpc_v1_t call = {.mgtclass = to->lid ? IB_SMI_CLASS : IB_SMI_DIRECT_CLASS,
                        .attr = {attribute, modifier},
                        .mkey = to->lid ? key_at(querier, querier->access.subnet_keys, to->lid)
                                        : querier->route_key,
                        .dataoffs = IB_SMP_DATA_OFFS,
                        .datasz = IB_SMP_DATA_SIZE};
    return get(querier, &querier->subnet, to, call, data);
}

static ib_portid_t general_services(unsigned lid)
{
    return (ib_portid_t){.lid = (int)lid, .qp = 1, .qkey = IB_DEFAULT_QP1_QKEY};
}

bool query_performance(Querier *querier, unsigned lid, unsigned attribute, unsigned port_number,
                       uint8_t *data)
{
    ib_portid_t to = general_services(lid);
    memset(data, 0, IB_PC_DATA_SZ);
    mad_set_field(data, 0, IB_PC_PORT_SELECT_F, port_number);
    ib_rpc_v1_t call = {.mgtclass = IB_PERFORMANCE_CLASS,
                        .attr = {attribute, 0},
                        .dataoffs = IB_PC_DATA_OFFS,
                        .datasz = IB_PC_DATA_SZ};
    return lid && get(querier, &querier->performance, &to, call, data);
}

static bool vendor_get(Querier *querier, unsigned lid, unsigned attribute, unsigned modifier,
                       uint8_t *mad)
{
    ib_portid_t to = general_services(lid);
    wire_put(mad, VENDOR_KEY, 8, key_at(querier, querier->access.vendor_keys, lid));
    ib_rpc_v1_t call = {.mgtclass = VENDOR_CLASS,
                        .attr = {attribute, modifier},
                        .dataoffs = IB_VENDOR_RANGE1_DATA_OFFS,
                        .datasz = IB_VENDOR_RANGE1_DATA_SIZE};
    return lid && get(querier, &querier->vendor, &to, call, mad + IB_VENDOR_RANGE1_DATA_OFFS);
}

bool query_general_info(Querier *querier, unsigned lid, uint8_t *mad)
{
    memset(mad, 0, IB_MAD_SIZE);
    return vendor_get(querier, lid, VENDOR_GENERAL_INFO, 0, mad);
}

/* The clear bit of PPCNT (ppcnt_reg_ext in mstflint's register_access_table.adb) acts even on a
 * Get. */
bool query_register_is_harmless(unsigned id, const uint8_t *data)
{
    switch (id) {
    case REGISTER_PPCNT:
        return !(data[PPCNT_FLAGS] & PPCNT_FLAG_CLEAR);
    case REGISTER_PDDR:
    case REGISTER_PLIB:
    case REGISTER_PMLP:
    case REGISTER_PPHCR:
    case REGISTER_MSGI:
    case REGISTER_MSPS:
    case REGISTER_FORE:
    case REGISTER_MTMP:
        return true;
    default:
        return false;
    }
}

bool query_register(Querier *querier, unsigned lid, unsigned id, size_t size, uint8_t *data)
{
    if (!query_register_is_harmless(id, data))
        return false;
    uint8_t index[REGISTER_INDEX_SIZE];
    memcpy(index, data, sizeof index);
    for (size_t block = 0; block * REGISTER_BLOCK_SIZE < size; block++) {
        uint8_t mad[IB_MAD_SIZE] = {0};
        wire_put(mad, REGISTER_BLOCK_NUMBER, 2, block);
        memcpy(mad + REGISTER_DATA, index, sizeof index);
        if (!vendor_get(querier, lid, VENDOR_REGISTER, id, mad)) {
            querier_count_last_silences(querier); /* it has said that it has registers */
            return false;
        }
        memcpy(data + block * REGISTER_BLOCK_SIZE, mad + REGISTER_DATA, REGISTER_BLOCK_SIZE);
    }
    return true;
}
