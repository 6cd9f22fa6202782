/* Stand-ins for whatever says whose fabric it is. Names are numbered in their own order, so all are
 * learned before any is asked for. GUIDs and serials go through a keyed hash. Text is interned,
 * and NULL stands for NULL. */
#pragma once

#include "models/fabric/topology.h"
#include "replay/trace/anonymise/aliases_text.h"

/* Takes a reference to `key`. Free what it holds with aliases_clear. */
Aliases aliases_new(GBytes *key);
void aliases_clear(Aliases *aliases);

void aliases_learn_topology(Aliases *aliases, const Topology *topology);
void aliases_learn_reference(Aliases *aliases, const char *name);

/* Ends the learning of names. */
void aliases_settle(Aliases *aliases);

const char *alias_description(const Aliases *aliases, const Node *node);
const char *alias_reference(const Aliases *aliases, const char *name);
