/* Reading cabling plans as designs. A plan links the ports that it names, and says nothing of any
 * other. The readers add to `recording`, joining devices by name, so several files make one design.
 * A function that takes `error` sets it when it returns false or NULL. The recording is then fit
 * only to be cleared. */
#pragma once

#include "replay/formats/recording.h"
#include "replay/io/table.h"

/* Which columns of an unusual sheet hold what, by heading or by letter. */
typedef struct ColumnMap ColumnMap;

/* Free it with column_map_free. */
ColumnMap *column_map_read(const TextFile *file, GError **error);
void column_map_free(ColumnMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ColumnMap, column_map_free)

/* Whether it gives both devices and both ports by letter. `map` may be NULL. */
bool column_map_is_by_letters(const ColumnMap *map);

/* NDT and point-to-point sheets. `map` may be NULL. */
bool design_sheet_recognise(const Table *table, const ColumnMap *map);
LinkProtocol design_sheet_protocol(const Table *table, const ColumnMap *map);

/* Whether it could as well be of either protocol. */
bool design_sheet_is_silent(const Table *table, const ColumnMap *map);

/* Rows of another protocol than the design's are counted and left out. */
bool design_sheet_read(const Table *table, const ColumnMap *map, Recording *recording,
                       GError **error);

/* ibdm's .topo */
bool design_topo_recognise(const TextFile *file);
bool design_topo_read(const TextFile *file, Recording *recording, GError **error);

/* Plans of Ethernet fabrics: PTM's topology.dot, and SONiC's minigraph. */
bool design_dot_recognise(const TextFile *file);
bool design_dot_read(const TextFile *file, Recording *recording, GError **error);
bool design_minigraph_recognise(const TextFile *file);
bool design_minigraph_read(const TextFile *file, Recording *recording, GError **error);

/* The cables that these DeviceRecords plan. `path` stands for them all in an error. */
bool design_configurations_read(const GPtrArray *records, const char *path, Recording *recording,
                                GError **error);

/* Appends a CSV row for each cable, which design_sheet_read reads back. */
void design_sheet_write(const Snapshot *snapshot, GString *out);
