#include "models/link/fec_codes.h"

#include <stddef.h>

static const FecCode CODES[FEC_OPCODES] = {
    [FEC_NONE] = {"none", 1, 0, false},
    [FEC_RS528] = {"RS(528,514)", 528, 7, false},
    [FEC_RS271] = {"RS(271,257)", 271, 7, false},
    [FEC_RS544] = {"RS(544,514)", 544, 15, false},
    [FEC_RS544_PLR] = {"RS(544,514)+PLR", 544, 15, true},
    [FEC_RS271_PLR] = {"RS(271,257)+PLR", 271, 7, true},
    [FEC_RS272_PLR] = {"RS(272,258)+PLR", 272, 7, true},
    [FEC_RS272] = {"RS(272,258)", 272, 7, false},
    [FEC_RS272_INTERLEAVED] = {"interleaved RS(272,258)", 272, 7, false},
    [FEC_RS272_INTERLEAVED_PLR] = {"interleaved RS(272,258)+PLR", 272, 7, true},
    [FEC_RS544_INTERLEAVED] = {"interleaved RS(544,514)", 544, 15, false},
    [FEC_RS544_INTERLEAVED_PLR] = {"interleaved RS(544,514)+PLR", 544, 15, true},
    [FEC_RS544_QUAD] = {"quad RS(544,514)", 544, 15, false},
    [FEC_RS546_QUAD_PLR] = {"quad RS(546,516)+PLR", 546, 15, true},
    [FEC_RS546_OCTET_PLR] = {"octet RS(546,516)+PLR", 546, 15, true},
    [FEC_RS288_DOUBLE_PLR] = {"double RS(288,258)+PLR", 288, 15, true},
    [FEC_RS288_QUAD_PLR] = {"quad RS(288,258)+PLR", 288, 15, true},
    [FEC_RS288_OCTET_PLR] = {"octet RS(288,258)+PLR", 288, 15, true},
};

const FecCode *fec_code(unsigned opcode)
{
    return opcode < FEC_OPCODES && CODES[opcode].name ? &CODES[opcode] : NULL;
}
