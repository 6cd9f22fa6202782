/* The table of codes, apart from their mathematics, which the preload library must do without.
 * Codes and their names are static. */
#pragma once

#include <stdbool.h>

/* The values are the opcodes of `fec_mode_active` in mstflint's pddr_operation_info_page_ext, and
 * of NVIDIA's BER table. */
typedef enum {
    FEC_NONE = 0,
    FEC_RS528 = 2,
    FEC_RS271 = 3,
    FEC_RS544_QUAD = 4,
    FEC_RS546_QUAD_PLR = 5,
    FEC_RS544_INTERLEAVED = 6,
    FEC_RS544 = 7,
    FEC_RS546_OCTET_PLR = 8,
    FEC_RS272 = 9,
    FEC_RS272_INTERLEAVED = 10,
    FEC_RS544_INTERLEAVED_PLR = 11,
    FEC_RS544_PLR = 12,
    FEC_RS271_PLR = 13,
    FEC_RS272_PLR = 14,
    FEC_RS272_INTERLEAVED_PLR = 15,
    FEC_RS288_DOUBLE_PLR = 16,
    FEC_RS288_QUAD_PLR = 17,
    FEC_RS288_OCTET_PLR = 18,
    FEC_OPCODES = 19
} Fec;

enum { FEC_SYMBOL_BITS = 10, FEC_BINS = 16 };

typedef struct {
    const char *name;
    unsigned symbols;     /* ten-bit symbols in a codeword */
    unsigned correctable; /* symbols that the decoder can repair */
    bool retransmits;     /* PLR: the link itself resends what FEC rejects */
} FecCode;

/* NULL for an opcode that names no code modelled here. */
const FecCode *fec_code(unsigned opcode);
