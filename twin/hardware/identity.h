/* Names, numbers and parts for what a design leaves open. */
#pragma once

#include "twin/hardware/state.h"

/* A copy of the design in which every node has a GUID, a device id and all its ports, every link a
 * rate, everything a LID, and each switch of a design without GUIDs its aggregation node. The
 * caller unrefs it. NULL, with `error` set, if it has no adapter to run the tools on, or does not
 * fit one subnet. */
Snapshot *identity_complete(const Snapshot *design, uint64_t seed, GError **error);

/* The generation of a node's fastest link, or `fallback` if none has a known speed. */
Speed identity_node_speed(const Snapshot *design, NodeId node, Speed fallback);

/* A serial number as NVIDIA writes them: year and week of manufacture, a factory code and a
 * running number. No two `number`s below 2,600,000 give the same one. */
void identity_serial(char *serial, size_t size, uint64_t seed, char line, uint32_t number);

/* Sets the node's firmware from a version such as "31.2012.1024". */
void identity_firmware(TwinNode *node, const char *version);

/* Dates the label in the week that a serial from identity_serial states. */
void identity_date_code(ModuleLabel *label, const char *serial);

/* Dates it by a text such as "2024-01-18". */
void identity_set_date(ModuleLabel *label, const char *date);
