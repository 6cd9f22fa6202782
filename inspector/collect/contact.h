/* An open line to the attached fabric, with its devices and links. Until it is cleared, `stderr`
 * leads nowhere: both libraries print a line for each unanswered request, and cannot be stopped. */
#pragma once

#include "inspector/collect/stages.h"

#include <stdio.h>

typedef struct {
    Querier *querier;
    Snapshot *snapshot;
    FILE *terminal; /* what `stderr` was */
} Contact;

/* `access` is NULL for the first adapter, no keys and no pace. False, with an error, if no port
 * opens or the local adapter is silent. Call contact_clear even then.
 */
bool contact_open(Contact *contact, const Access *access, GError **error);
void contact_clear(Contact *contact);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Contact, contact_clear)
