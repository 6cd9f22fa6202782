/* Values that several tools print alike. A blank, "N/A" or a sentinel sets nothing. */
#pragma once

#include "models/evidence/snapshot.h"

/* A row of a reader's table: what the tool calls a reading, and its field. */
typedef struct {
    const char *key;
    Field field;
} KeyedField;

/* The text, or NULL if it stands for no value. */
const char *reading_text(const char *text);

/* Sets a field of any type from its text. A ratio's "15E-255" is 0, and a counter keeps the larger
 * of two values, since a legacy register and its extended twin can each be the one that counts. */
void reading_set(Snapshot *snapshot, Field field, size_t row, const char *text);

/* Like snapshot_set_rate, but a peer that has a rate of its own keeps it: the two ends are read at
 * different moments, and a link that retrains in between shows as they differ. */
void reading_set_rate(Snapshot *snapshot, PortId port, unsigned width, Speed speed);

/* The number of a port from the number itself, a switch's label such as "1/17/2", or an adapter's,
 * which ends in it: "B184D0F0/0/0/1". 0 if it is none of those. */
unsigned reading_port_label(const char *label);

/* The field of a counter as infiniband-diags, ibdiagnet or the kernel names it, or FIELD_COUNT. */
Field reading_counter_field(const char *name);

/* Sets a port's state from a physical state's name, if that tells: "LinkUp", "Polling". */
void reading_set_physical_state(Snapshot *snapshot, PortId port, const char *name);

/* Likewise from "Down", "Initializing", "Armed" or "Active". */
void reading_set_logical_state(Snapshot *snapshot, PortId port, const char *name);

/* Port `number` of the node that `nodes` holds for `key`, such as a LID or a port GUID. A new key
 * adds a node without a GUID. `nodes` is a g_hash_table_new(NULL, NULL). */
PortId reading_keyed_port(Topology *topology, GHashTable *nodes, uint64_t key, NodeKind kind,
                          unsigned number);

/* The port that has this GUID. A switch's ports share the switch's own; any other node is kept in
 * `nodes`, as by reading_keyed_port. */
PortId reading_port_by_guid(Topology *topology, GHashTable *nodes, NodeKind kind,
                            uint64_t port_guid, unsigned number);

/* Gives a node the description that stands in double quotes at the cursor, if one does, and moves
 * past it. */
void reading_scan_description(const char **cursor, Topology *topology, NodeId node);

/* The lanes in a text that starts with them, such as "4X". 0 for NULL, and for a width that links
 * cannot have. */
unsigned reading_width(const char *text);
