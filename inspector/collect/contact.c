#include "inspector/collect/contact.h"

#include "models/base/error.h"

static bool fail_to_discover(const Access *access, GError **error)
{
    return error_set(error, "discovery failed: the local adapter did not answer. %s",
                     access && access->subnet_keys
                         ? "Is its M_Key among those given?"
                         : "If the fabric has an M_Key, 'collect' and 'link' take it with --keys");
}

bool contact_open(Contact *contact, const Access *access, GError **error)
{
    *contact = (Contact){.terminal = stderr};
    FILE *nowhere = fopen("/dev/null", "we");
    stderr = nowhere ? nowhere : stderr;

    /* libibnetdisc sends by itself: it cannot be paced, counted, stopped or given a key for each
     * device. One port at a time: ibsim cannot tell whose reply is whose. */
    contact->snapshot = access || collect_is_too_large() ? NULL : collect_discover();
    contact->querier = querier_open_with(access ? access : &(Access){0}, error);
    if (!contact->querier)
        return false;
    contact->snapshot = contact->snapshot ? contact->snapshot : collect_walk(contact->querier);
    if (!contact->snapshot)
        return fail_to_discover(access, error);

    const Topology *topology = contact->snapshot->topology;
    for (PortId port = 0; port < topology->port_count; port++)
        querier_learn_lid(contact->querier, snapshot_lid(contact->snapshot, port),
                          collect_port_guid(topology, port));
    snapshot_note_whole(contact->snapshot);
    return true;
}

void contact_clear(Contact *contact)
{
    g_clear_pointer(&contact->querier, querier_close);
    g_clear_pointer(&contact->snapshot, snapshot_unref);
    FILE *nowhere = stderr;
    stderr = contact->terminal;
    if (nowhere != contact->terminal)
        fclose(nowhere);
}
