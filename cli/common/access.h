/* How every command that sends MADs reaches the fabric: the local port, the keys and the rate. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "inspector/collect/query.h"
#include "scenarios/source/source.h"

/* As they were typed. */
typedef struct {
    gboolean live;
    char *ca, *port, *rate;
    char **key_paths, **vendor_key_paths;
} AccessOptions;

void access_options_clear(AccessOptions *typed);
bool access_options_are_given(const AccessOptions *typed); /* any but --live and --rate */

/* It points into itself, so it stays where it was opened. */
typedef struct {
    Pace pace;
    Access access;
    Keys *subnet_keys, *vendor_keys;
} MadAccess;

/* A real fabric is asked at USUAL_MAD_RATE unless --rate says otherwise, and a twin without limit.
 * Clear `mads` even if this fails. */
bool mad_access_open(MadAccess *mads, const AccessOptions *typed, GError **error);
void mad_access_clear(MadAccess *mads);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MadAccess, mad_access_clear)

/* Makes the request read the attached fabric through `mads`, if it is to read it at all. */
bool mad_access_serve(MadAccess *mads, const AccessOptions *typed, SourceRequest *request,
                      GError **error);
