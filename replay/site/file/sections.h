/* The sections of the site file that have files of their own. */
#pragma once

#include "models/evidence/papers.h"
#include "replay/io/yaml.h"

/* The inspector's own entries, from the file's root: exclusions, waivers, manual findings and the
 * closing package. */
void site_read_judgement(Yaml mapping, Site *site);

/* Reading and writing the `monitoring` section. */
void site_read_loan(Yaml mapping, LoanRecord *loan);
void site_write_loan(const LoanRecord *loan, GString *out);
