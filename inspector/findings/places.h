/* Finding an item again. A link's subject changes when it is moved, so items go by their places. */
#pragma once

#include "inspector/findings/finding.h"
#include "inspector/survey/survey.h"

typedef struct {
    const Survey *survey;
    NameIndex *seen;
    NameIndex *planned;
    GHashTable *serials; /* a set of the devices' and the modules', in upper case */
} Places;

/* Borrows the survey. Release the result with places_clear. */
Places places_of(const Survey *survey);
void places_clear(Places *places);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Places, places_clear)

/* The place in the later fabric, or NO_ID. */
NodeId places_node(const Places *places, const Place *place);
PortId places_port(const Places *places, const Place *place);
bool places_has_serial(const Places *places, const char *serial);

/* `index` is a g_hash_table_new(NULL, NULL), in which places_find then gives `value` for any item
 * that shares a place with `item`, or its subject if it has no place; and otherwise NULL. */
void places_index(const Places *places, GHashTable *index, const Item *item, const void *value);
const void *places_find(const Places *places, GHashTable *index, const Item *item);

/* The same for what a check could not judge, with the Gap as the value. */
void places_index_gap(const Places *places, GHashTable *index, const Gap *gap);
