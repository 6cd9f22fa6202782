/* Reads the scoring rules from YAML. docs/rules.md is the reference. */
#pragma once

#include "inspector/findings/check.h"
#include "inspector/survey/survey.h"
#include "models/evidence/grading.h"
#include "models/link/rate.h"
#include "replay/io/text_file.h"

#include <stdint.h>

enum { RULES_FORMAT = 1 };

/* The rules in `path`, or the shipped ones for NULL or "standard". Free them with rules_free. Both
 * return NULL, with an error, for a file that cannot be used. */
Rules *rules_load(const char *path, GError **error);
Rules *rules_parse(const TextFile *file, GError **error);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* A sentence that names the omitted rules, or NULL if there are none. Interned. */
const char *rules_omission_words(const Rules *rules, LinkProtocol protocol);

/* The text of the shipped rules file. Static. */
const char *rules_shipped_text(void);
