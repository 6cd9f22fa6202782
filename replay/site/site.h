/* The site file: what the borrower declares, in YAML. docs/site-file.md is its reference. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "models/evidence/papers.h"
#include "replay/io/yaml.h"

enum { SITE_FORMAT = 1 };

/* Reads a site file's root, or a scenario's `site`, over what `site` already holds. */
void site_read_yaml(Yaml mapping, Site *site);

/* Reads {gpus: GB/s, ...} into at most MAX_BANDWIDTH_CLAIMS figures, and returns how many. */
unsigned site_read_bandwidth(Yaml mapping, BandwidthClaim *figures);

bool site_recognise(const TextFile *file);

/* Reads over what `site` already holds, and may have changed it even if it fails. */
bool site_read(const TextFile *file, Site *site, GError **error);

/* Appends a site file that site_read reads back. */
void site_write(const Site *site, GString *out);

/* "2:1" or 2 is 2. 0 for an absent value. */
double site_read_ratio(Yaml value);
