/* Lists of hosts as Slurm and MPI write them. Names are interned. A function that takes `error`
 * sets it when it returns false. */
#pragma once

#include "replay/io/text_file.h"

/* Appends the names in "gpu-[001-016,020],login1", in that order. */
bool hostlist_expand(const char *list, GPtrArray *names, GError **error);

/* Appends the hosts of a hostfile, each once. Comments and numbers of slots are passed over. */
bool hostlist_read(const TextFile *file, GPtrArray *names, GError **error);

/* The names as one list, with ranges wherever they follow each other. Interned. */
const char *hostlist_compress(const GPtrArray *names);
