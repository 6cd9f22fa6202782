/* Forward error correction: from raw bit errors to what is left for the link layer. */
#pragma once

#include "models/link/fec_codes.h"

typedef struct {
    double codeword_error_ratio;
    double effective_ber; /* after FEC, before retransmission */
} FecResidue;

/* The chance that a symbol error drags the next symbol with it. With this value RS(272) leaves
 * about 1e-8 of the raw errors uncorrected, as the median port of a recorded NDR fleet does. */
#define FEC_BURST_PROBABILITY 0.07

/* The share of codewords with exactly `errors` bad symbols: one bin of the FEC histogram. Errors
 * come in runs of geometric length; a `burst_probability` of 0 makes them independent. */
double fec_bin(const FecCode *code, double raw_ber, double burst_probability, unsigned errors);

/* Bins 0 to `code->correctable` at FEC_BURST_PROBABILITY, all at once; the rest are 0. */
void fec_histogram(const FecCode *code, double raw_ber, float shares[FEC_BINS]);

FecResidue fec_residue(const FecCode *code, double raw_ber, double burst_probability);

/* fec_residue at FEC_BURST_PROBABILITY, interpolated to within 2% at a thousandth of the cost. */
FecResidue fec_residue_fast(Fec fec, double raw_ber);

/* The share of a link's rate that is left when it goes back to resend each rejected codeword. */
double fec_retransmission_efficiency(const FecCode *code, double codeword_error_ratio);

/* How often a link loses lock and retrains, which three bad codewords in a row make it do. */
double fec_drops_per_s(const FecCode *code, double codeword_error_ratio, double link_gbps);

/* The opcode whose limits hold: NVIDIA's table has rows for 12 to 14 alone of those that
 * retransmit. */
unsigned fec_limits_opcode(unsigned opcode);

/* The opcode that mlxlink or UFM calls by this name, or -1. */
int fec_parse(const char *name);
