/* The terms in which findings are graded, by the rules and by an inspector's own hand. */
#pragma once

enum { LAYER_POINTS = 20 };

typedef enum {
    LAYER_INVENTORY,
    LAYER_CABLING,
    LAYER_HEALTH,
    LAYER_CONFIGURATION,
    LAYER_TAKEOVER,
    LAYER_COUNT
} Layer;

enum { FULL_SCORE = LAYER_COUNT * LAYER_POINTS };

typedef enum { SEVERITY_HIGH, SEVERITY_MEDIUM, SEVERITY_LOW } Severity;

/* NULL-terminated, in the order of their enums. */
extern const char *const LAYER_NAMES[];
extern const char *const SEVERITY_NAMES[];
