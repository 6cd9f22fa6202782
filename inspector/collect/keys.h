/* Management keys, from the files that a subnet manager keeps. No message ever quotes such a file.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A wrong key is a violation that the device counts and reports, so few are ever tried. */
enum { MOST_KEYS_TRIED = 3 };

typedef struct Keys Keys;

/* Each line of each file is a key for every device; a port GUID and its key, as in OpenSM's
 * guid2mkey and guid2vskey; or the two ends of a link, as in its neighbors. Free the result with
 * keys_free. NULL, with an error, for a bad file or if there is no key. */
Keys *keys_read(char *const *paths, GError **error);
void keys_free(Keys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keys, keys_free)

/* False, with an error, unless a device can be given its key before it has said who it is, as
 * discovery needs. */
bool keys_serve_discovery(const Keys *keys, GError **error);

/* The port's own key, or else the commonest. 0 if `keys` is NULL. */
uint64_t keys_for(const Keys *keys, uint64_t port_guid);

/* Fills `tries` with the keys that whatever lies beyond a port may have, the likeliest first, and
 * returns how many: at least one. `keys` may be NULL. */
unsigned keys_beyond(const Keys *keys, uint64_t port_guid, unsigned port_number,
                     uint64_t tries[MOST_KEYS_TRIED]);
