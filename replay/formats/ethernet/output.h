/* What the readers of Ethernet devices' outputs share. */
#pragma once

#include "replay/formats/ethernet/notation.h"
#include "replay/formats/lines.h"

/* A new record for this output, which the recording owns. */
DeviceRecord *output_record(const TextFile *file, Recording *recording, NodeKind kind,
                            Telling tells);

/* The interface that an output is of which does not say so itself: the one in its command, its
 * heading or its file's name. Failing those it goes by the file's name, with a note. */
PortRecord *output_port(const TextFile *file, Recording *recording, DeviceRecord *record);

/* Hands `take` each JSON value in the output. False, with an error, for bad syntax. */
bool output_each_json(const TextFile *file, Recording *recording,
                      void (*take)(json_t *json, void *context), void *context, GError **error);

/* A member's text. NULL if it is none, or if `object` is no object. */
static inline const char *json_member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* The number that a text starts with, before its unit: "-8.729dBm". NaN if there is none. */
double leading_real(const char *text);

/* Adds the Fec that SONiC or ethtool calls "rs", "none" or "off". Any other adds nothing. */
void readings_fec(GArray *readings, Field field, const char *name);
