#include "cli/common/access.h"

#include "cli/common/values.h"
#include "models/base/error.h"
#include "scenarios/live/exec.h"

void access_options_clear(AccessOptions *typed)
{
    g_free(typed->ca);
    g_free(typed->port);
    g_free(typed->rate);
    g_strfreev(typed->key_paths);
    g_strfreev(typed->vendor_key_paths);
}

bool access_options_are_given(const AccessOptions *typed)
{
    return typed->ca || typed->port || typed->key_paths || typed->vendor_key_paths;
}

bool mad_access_open(MadAccess *mads, const AccessOptions *typed, GError **error)
{
    bool on_twin = exec_twin_time() != MOMENT_UNKNOWN;
    mads->pace.rate =
        option_whole("--rate", typed->rate, on_twin ? 0 : USUAL_MAD_RATE, 0, G_USEC_PER_SEC, error);
    unsigned port = option_whole("--port", typed->port, 0, 1, MAX_PORT_NUMBER, error);
    if (typed->key_paths && !*error)
        mads->subnet_keys = keys_read(typed->key_paths, error);
    if (mads->subnet_keys)
        keys_serve_discovery(mads->subnet_keys, error);
    if (typed->vendor_key_paths && !*error)
        mads->vendor_keys = keys_read(typed->vendor_key_paths, error);
    mads->access = (Access){.ca = typed->ca,
                            .port = (int)port,
                            .subnet_keys = mads->subnet_keys,
                            .vendor_keys = mads->vendor_keys,
                            .pace = &mads->pace};
    return !*error;
}

void mad_access_clear(MadAccess *mads)
{
    g_clear_pointer(&mads->subnet_keys, keys_free);
    g_clear_pointer(&mads->vendor_keys, keys_free);
}

bool mad_access_serve(MadAccess *mads, const AccessOptions *typed, SourceRequest *request,
                      GError **error)
{
    bool given = access_options_are_given(typed) || typed->rate;
    request->live = typed->live;
    if (!source_reads_attached_fabric(request))
        return !given ||
               error_set(error, "--ca, --port, --keys, --vendor-keys and --rate go with --live");
    if (!mad_access_open(mads, typed, error))
        return false;
    /* Where there is nothing to pace or unlock, libibnetdisc is quicker. */
    request->access = given || mads->pace.rate > 0 ? &mads->access : NULL;
    return true;
}
