/* The MAD agent. An input is a byte that chooses a twin, and then requests: each a LID and the
 * start of a MAD. */
#include "models/base/words.h"
#include "models/fabric/wire.h"
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/stage.h"
#include "twin/mad/administration.h"
#include "twin/mad/agent.h"
#include "twin/sm/manager.h"

#include <infiniband/mad.h>
#include <infiniband/umad_sa.h>

enum { LID_BYTES = 2, REQUEST_BYTES = 192, MOST_REQUESTS = 16, METHOD = 3, CLASS = 1 };
enum { ROUTED, COLD, PLANAR, TWINS };

typedef struct {
    Twin *twin;
    TwinState *pristine;
} Fabric;

static Twin *build(unsigned which)
{
    g_autoptr(Snapshot) design =
        which == PLANAR
            ? fat_tree_build(&(FatTree){.preset = preset_find("b300-xdr", NULL), .nodes = 1}, NULL)
            : snapshot_ref(sample()->evidence->papers.design);
    Twin *twin = twin_build(
        design,
        &(TwinOptions){.seed = 1, .start = sample()->scenario->start, .routing = ROUTING_MINHOP},
        NULL);
    g_assert(twin && twin->state->planar == (which == PLANAR));
    if (which == COLD)
        manager_remove(twin);
    return twin;
}

static Twin *fresh_twin(unsigned which)
{
    static Fabric fabrics[TWINS];
    Fabric *fabric = &fabrics[which];
    if (!fabric->twin) {
        fabric->twin = build(which);
        fabric->pristine = g_memdup2(fabric->twin->state, fabric->twin->state->bytes);
    }
    memcpy(fabric->twin->state, fabric->pristine, fabric->pristine->bytes);
    g_clear_pointer(&fabric->twin->seen, topology_unref);
    return fabric->twin;
}

/* Whether it was answered. A Set is followed by the sweep that the attendant would make. */
static bool ask(Twin *twin, uint8_t *mad, unsigned lid)
{
    bool sets = mad[METHOD] == IB_MAD_METHOD_SET;
    agent_is_for_local_manager(twin->state, mad, (Destination){.lid = lid});
    if (mad[CLASS] == IB_SA_CLASS) {
        g_autofree uint8_t *reply = administration_answer(twin->state, mad, lid).bytes;
        return reply != NULL;
    }
    bool answered = agent_answer(twin->state, mad, (Destination){.lid = lid});
    if (sets)
        manager_sweep_if_due(twin);
    return answered;
}

bool fuzz_mads(const Input *input, GError **error)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(input->bytes, &size);
    if (size <= REQUEST_BYTES)
        return NOT_RECOGNISED(error);
    Twin *twin = fresh_twin(bytes[0] % TWINS);
    bool answered = false;
    for (size_t i = 0; i < MIN((size - 1) / REQUEST_BYTES, MOST_REQUESTS); i++) {
        const uint8_t *request = bytes + 1 + i * REQUEST_BYTES;
        uint8_t mad[IB_MAD_SIZE] = {0};
        memcpy(mad, request + LID_BYTES, REQUEST_BYTES - LID_BYTES);
        answered |= ask(twin, mad, wire_get(request, 0, LID_BYTES));
    }
    if (input->thorough)
        snapshot_unref(twin_telemetry(twin));
    return answered || NOT_RECOGNISED(error);
}

static void add_request(GString *seed, unsigned lid, const uint8_t *mad)
{
    uint8_t address[LID_BYTES];
    wire_put(address, 0, LID_BYTES, lid);
    g_string_append_len(seed, (const char *)address, LID_BYTES);
    g_string_append_len(seed, (const char *)mad, REQUEST_BYTES - LID_BYTES);
}

/* A Get from the switch next door, a Set of what that gave, and the Get again. */
static void sow_exchange(Seeds *seeds, unsigned which, unsigned class, unsigned attribute,
                         unsigned modifier)
{
    Twin *twin = fresh_twin(which);
    const TwinManager *master = manager_leading(twin->state);
    unsigned lid = class == IB_SMI_DIRECT_CLASS     ? 0xffff
                   : class == IB_SA_CLASS && master ? manager_lid(twin->state, master)
                                                    : 1;
    uint8_t get[IB_MAD_SIZE] = {1, class, 1,
                                class == IB_SA_CLASS ? IB_MAD_METHOD_GET_TABLE : IB_MAD_METHOD_GET};
    mad_set_field(get, 0, IB_MAD_ATTRID_F, attribute);
    mad_set_field(get, 0, IB_MAD_ATTRMOD_F, modifier);
    mad_set_field(get, 0, IB_DRSMP_HOPCNT_F, 1);
    get[128 + 1] = get[IB_PC_DATA_OFFS + 1] = get[REGISTER_DATA + REGISTER_LOCAL_PORT] = 1;
    uint8_t set[IB_MAD_SIZE];
    memcpy(set, get, sizeof set);
    if (!ask(twin, set, lid) || mad_get_field(set, 0, IB_DRSMP_STATUS_F) != IB_MAD_STS_OK)
        return;
    set[METHOD] = IB_MAD_METHOD_SET;
    GString *seed = g_string_append_c(g_string_new(NULL), (char)which);
    add_request(seed, lid, get);
    add_request(seed, lid, set);
    add_request(seed, lid, get);
    seeds_add(seeds, words_intern("made/mads-%u-%x-%x-%x", which, class, attribute, modifier),
              seed);
}

void mads_sow(Seeds *seeds)
{
    static const unsigned REGISTERS[] = {REGISTER_PMLP, REGISTER_PPCNT, REGISTER_PLIB,
                                         REGISTER_PDDR, REGISTER_PPHCR, REGISTER_FORE,
                                         REGISTER_MTMP, REGISTER_MSPS,  REGISTER_MSGI};
    static const unsigned CLASSES[] = {IB_SMI_DIRECT_CLASS, IB_PERFORMANCE_CLASS, IB_SA_CLASS,
                                       VENDOR_CLASS};
    for (unsigned which = 0; which < TWINS; which++) {
        for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++)
            for (unsigned attribute = 1; attribute <= UMAD_SA_ATTR_MCMEMBER_REC; attribute++)
                sow_exchange(seeds, which, CLASSES[i], attribute, attribute % 3 == 0);
        sow_exchange(seeds, which, IB_SMI_CLASS, IB_ATTR_MLNX_EXT_PORT_INFO, 1);
        for (size_t i = 0; i < G_N_ELEMENTS(REGISTERS); i++)
            sow_exchange(seeds, which, VENDOR_CLASS, VENDOR_REGISTER, REGISTERS[i]);
    }
}
