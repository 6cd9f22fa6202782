/* The sections of the site file that have files of their own. */
#pragma once

#include "models/evidence/papers.h"
#include "replay/io/yaml.h"

/* The part of that which is the inspector's: exclusions, waivers, manual findings and the
 * closing package. */
void site_read_judgement(Yaml mapping, Site *site);

/* The part under `monitoring`, and the same written out. */
void site_read_loan(Yaml mapping, LoanRecord *loan);
void site_write_loan(const LoanRecord *loan, GString *out);
