/* Reading and writing the records of UFM's REST resources. */
#pragma once

#include "replay/formats/recording.h"

#include <jansson.h>

/* In the order in which they are best read: ports have the names that systems lack. */
typedef enum { UFM_PORTS, UFM_LINKS, UFM_SYSTEMS, UFM_RESOURCE_COUNT } UfmResource;

extern const char *const UFM_RESOURCE_NAMES[UFM_RESOURCE_COUNT + 1];

/* UFM Telemetry's sheet of link quality. UFM offers it on a port of its own, 9002. */
#define UFM_TELEMETRY_PATH "/csv/xcset/low_freq_debug"

/* The header by which `ibtwin serve` says that it is a twin, and gives the twin's time. */
#define UFM_TWIN_HEADER "Ibtwin-Clock"

/* Reads an array of records of any resources. False, with an error that names `path`, if one is of
 * no use. */
bool ufm_read_records(const json_t *records, const char *path, Recording *recording,
                      GError **error);

typedef struct {
    size_t page_number; /* from 1 */
    size_t page_size;   /* 0 for a bare array of all records */
    bool cable_info;
    bool active_only;
} UfmQuery;

/* Appends what UFM would reply. */
void write_ufm_reply(const Snapshot *snapshot, UfmResource resource, const UfmQuery *query,
                     GString *out);
