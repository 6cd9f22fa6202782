/* The texts that an anonymised trace may keep: those of a form that cannot say whose they are. */
#pragma once

#include "models/evidence/fields.h"

#include <stdbool.h>

/* For a field of TYPE_TEXT. False for one that has no form here, so that a new field cannot leak.
 */
bool has_known_form(Field field, const char *text);

/* "NVIDIA H100 80GB HBM3" */
bool is_known_gpu(const char *text);

/* "Ethernet4" or "ens1f0np0", but not one that a site chose or that holds a MAC address. */
bool is_known_port_name(const char *name);
