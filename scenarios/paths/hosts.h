/* What tools print on the twin's hosts, where no real one can run. Each appends to `out`. */
#pragma once

#include "twin/twin.h"

/* `pdsh ibstat`, on every GPU host that has power. */
void hosts_write_ibstat(const Twin *twin, GString *out);

/* mlxlink on each adapter that a request reaches, under its command. */
void hosts_write_mlxlink(const Twin *twin, GString *out);

/* The end of the log of an NCCL job whose transfer through this adapter failed. */
void hosts_write_death(const Twin *twin, NodeId adapter, GString *out);
