/* Sentences that every form of the report shares. All are interned. */
#pragma once

#include "inspector/score/inspection.h"

/* "pass with conditions" */
const char *phrase_result(Result result);

/* "96 switches, 2,037 adapters and 4,085 links in 2 tiers; 8 units of 8 rails, rail-optimized." */
const char *phrase_fabric(const Inspection *inspection);

/* What the evidence is and when it was taken. */
const char *phrase_evidence(const Inspection *inspection);

/* "14 links miswired (inferred)" */
const char *phrase_finding(const Finding *finding);

/* Why a layer has its score. */
const char *phrase_layer(const Inspection *inspection, Layer layer);

/* What a check lacks, or NULL if nothing. */
const char *phrase_shortfall(const Finding *finding);

/* An exclusion or a waiver, and what it did. */
const char *phrase_ruling(const Ruling *ruling);

/* "pass with conditions, 82/100" */
const char *phrase_score(const Score *score);

/* "82/100". Points from some layers only, or from part of the evidence, never read as a score. */
const char *phrase_points(const Score *score);
const char *phrase_layer_points(const LayerScore *layer); /* "" if it was not assessed */

/* What link drops cost the job, as words to follow its limit; "" if next to nothing. */
const char *phrase_drops(const Benchmark *run);

enum { HASH_DIGITS = 12 };

/* "'standard' (SHA-256 0123456789ab)" */
const char *phrase_rules(const char *name, const char *sha256);
