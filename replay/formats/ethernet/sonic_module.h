/* A module as SONiC describes it, in STATE_DB or in `show interfaces transceiver eeprom --dom`. */
#pragma once

#include "replay/formats/ethernet/output.h"

/* Each is an object of texts under STATE_DB's names, or NULL: TRANSCEIVER_INFO,
 * TRANSCEIVER_DOM_SENSOR and TRANSCEIVER_DOM_THRESHOLD. */
void sonic_module_add(PortRecord *port, const json_t *info, const json_t *sensors,
                      const json_t *limits);
