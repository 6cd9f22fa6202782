/* A reply that may be longer than one MAD. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A reply of any length, as the kernel hands one over after reassembly. The receiver frees `bytes`
 * with free(). */
typedef struct {
    uint8_t *bytes;
    size_t size;
} Message;
