/* The collector, on a twin whose replies are garbled. An input is a list of changes to them. */
#include "inspector/collect/collect.h"
#include "models/base/words.h"
#include "tests/fuzz/seeds.h"
#include "tests/fuzz/uses.h"
#include "twin/mad/agent.h"

enum { MOST_CHANGES = 32, TOPICS = 256, EVERY = 0, LOST = 255 };

typedef struct {
    uint8_t topic;  /* stands for an attribute or a register */
    uint8_t nth;    /* of the replies on that topic, or EVERY */
    uint8_t offset; /* in the reply's data, or LOST */
    uint8_t value;
} Garble;

static const Garble *changes;
static size_t change_count;
static unsigned replies_on[TOPICS];

/* The linker's --wrap gives them these names. */
typedef void *Call(const struct ibmad_port *port, ib_rpc_t *call, ib_portid_t *to, void *payload,
                   void *reply);
Call true_call __asm__("__real_mad_rpc"), garbled_call __asm__("__wrap_mad_rpc");

void *garbled_call(const struct ibmad_port *port, ib_rpc_t *call, ib_portid_t *to, void *payload,
                   void *reply)
{
    uint8_t *data = true_call(port, call, to, payload, reply);
    uint8_t class = call->mgtclass;
    bool of_register = class == VENDOR_CLASS && call->attr.id == VENDOR_REGISTER;
    uint8_t topic = of_register ? call->attr.mod + 0x80 : call->attr.id + (class & 0xe) * 0x10;
    unsigned nth = ++replies_on[topic];
    for (const Garble *change = changes; data && change < changes + change_count; change++) {
        if (change->topic != topic || (change->nth != EVERY && change->nth != nth))
            continue;
        if (change->offset == LOST)
            return NULL;
        data[change->offset % call->datasz] = change->value;
    }
    return data;
}

static Snapshot *collect_sample(GError **error)
{
    const Solution *solution = sample();
    if (!agent_attach(solution->twin->state))
        g_error("the twin does not stand in for the hardware");
    memset(replies_on, 0, sizeof replies_on);
    Snapshot *snapshot = collect_fabric(
        &(Collection){solution->evidence->latest->taken, .tables = true, .access = &(Access){0}},
        error);
    agent_attach(NULL);
    return snapshot;
}

bool fuzz_replies(const Input *input, GError **error)
{
    size_t size = 0;
    sample();
    changes = g_bytes_get_data(input->bytes, &size);
    change_count = MIN(size / sizeof(Garble), MOST_CHANGES);
    g_autoptr(Snapshot) snapshot = collect_sample(error);
    change_count = 0;
    if (!snapshot)
        return false;
    g_autoptr(Evidence) evidence = evidence_new();
    evidence_add(evidence, snapshot);
    use_evidence(input, evidence, NULL);
    return true;
}

void replies_sow(Seeds *seeds)
{
    snapshot_unref(collect_sample(NULL));
    for (unsigned topic = 0; topic < TOPICS; topic++) {
        const Garble seed[] = {{topic, 2, LOST, 0}, {topic, 3, 3, 1}, {topic, EVERY, 63, 0}};
        if (replies_on[topic] > 0)
            seeds_add(seeds, words_intern("made/replies-%02x", topic),
                      g_string_new_len((const char *)seed, sizeof seed));
    }
}
