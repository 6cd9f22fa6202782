/* The logs of nccl-tests: docs/bandwidth.md. */
#pragma once

#include "models/evidence/measurement.h"
#include "replay/formats/recording.h"
#include "replay/io/text_file.h"

/* The line that marks a table as ibtwin's own. */
#define NCCL_LOG_MODELLED "Modelled by ibtwin"

/* The size that nccl-tests runs when asked for `bytes`: rounded down, perhaps to 0, so that it
 * divides among the ranks. */
uint64_t nccl_log_size(Collective collective, unsigned ranks, uint64_t bytes);

/* Appends a modelled curve in nccl-tests' layout: the mark above, header, rows and footer. Uses
 * `collective`, `ranks`, `gpus_per_node`, and the rows' sizes and times, which must be finite. */
void nccl_log_write(const Measurement *curve, GString *out);

extern const Reader READER_NCCL_LOG;
