#include "models/link/fec.h"

#include <glib.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

/* A 0.4 us round trip at NDR holds 62.5 codewords of RS(272). An assumption, not a measurement. */
static const double SYMBOLS_PER_ROUND_TRIP = 17000;

/* Reports give 5 to 30 seconds. */
static const double RETRAINING_S = 20;

unsigned fec_limits_opcode(unsigned opcode)
{
    const FecCode *code = fec_code(opcode);
    if (!code || !code->retransmits || opcode == FEC_RS271_PLR)
        return opcode;
    return code->symbols == 272 ? FEC_RS272_PLR : FEC_RS544_PLR;
}

/* "Interleaved Quad RS-FEC + PLR - (546,516)" is 546 symbols, retransmitted and woven as "quad". */
int fec_parse(const char *name)
{
    static const char *const WEAVES[] = {"double", "quad", "octet", "interleaved"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_equal(lower, "no fec") || g_str_equal(lower, "no_fec"))
        return FEC_NONE;
    const char *weave = "RS";
    for (size_t i = G_N_ELEMENTS(WEAVES); i-- > 0;)
        weave = strstr(lower, WEAVES[i]) ? WEAVES[i] : weave;
    const char *size = strchr(lower, '(');
    for (int opcode = 0; size && opcode < FEC_OPCODES; opcode++)
        if (fec_code(opcode) && g_str_has_prefix(fec_code(opcode)->name, weave) &&
            fec_code(opcode)->symbols == g_ascii_strtoull(size + 1, NULL, 10) &&
            fec_code(opcode)->retransmits == (strstr(lower, "plr") != NULL))
            return opcode;
    return -1;
}

static double symbol_error_ratio(double raw_ber)
{
    return -expm1(FEC_SYMBOL_BITS * log1p(-raw_ber));
}

double fec_bin(const FecCode *code, double raw_ber, double burst_probability, unsigned errors)
{
    double run_starts = symbol_error_ratio(raw_ber) * (1 - burst_probability);
    if (errors == 0 || burst_probability == 0)
        return gsl_ran_binomial_pdf(errors, run_starts, code->symbols);
    double share = 0;
    for (unsigned runs = 1; runs <= errors; runs++)
        share += gsl_ran_binomial_pdf(runs, run_starts, code->symbols) *
                 gsl_sf_choose(errors - 1, runs - 1) * pow(1 - burst_probability, runs) *
                 pow(burst_probability, errors - runs);
    return share;
}

/* Panjer's recursion for a binomial number of runs, each of geometric length. */
void fec_histogram(const FecCode *code, double raw_ber, float shares[FEC_BINS])
{
    double run_starts = symbol_error_ratio(raw_ber) * (1 - FEC_BURST_PROBABILITY);
    double odds = run_starts / (1 - run_starts);
    double bins[FEC_BINS] = {exp(code->symbols * log1p(-run_starts))};
    for (unsigned errors = 1; errors <= code->correctable; errors++) {
        double run_share = 1 - FEC_BURST_PROBABILITY;
        for (unsigned length = 1; length <= errors; length++) {
            bins[errors] += odds * ((code->symbols + 1.0) * length / errors - 1) * run_share *
                            bins[errors - length];
            run_share *= FEC_BURST_PROBABILITY;
        }
    }
    for (unsigned errors = 0; errors < FEC_BINS; errors++)
        shares[errors] = (float)bins[errors];
}

FecResidue fec_residue(const FecCode *code, double raw_ber, double burst_probability)
{
    double symbol_ratio = symbol_error_ratio(raw_ber);
    if (code->correctable == 0 || raw_ber <= 0)
        return (FecResidue){symbol_ratio, raw_ber};
    /* The tail is summed term by term: one minus the head cancels to nothing. */
    double codewords = 0;
    double symbols = 0;
    for (unsigned errors = code->correctable + 1; errors <= code->symbols; errors++) {
        double share = fec_bin(code, raw_ber, burst_probability, errors);
        codewords += share;
        symbols += share * errors / code->symbols;
        if (errors > symbol_ratio * code->symbols && share <= codewords * 1e-9)
            break;
    }
    return (FecResidue){MIN(codewords, 1), symbols * raw_ber / symbol_ratio};
}

/* Knots for fec_residue_fast: evenly spaced in the logarithm, each computed on first use. */
enum { KNOTS_PER_DECADE = 32, FIRST_DECADE = -13, LAST_DECADE = -2 };
enum { KNOTS = (LAST_DECADE - FIRST_DECADE) * KNOTS_PER_DECADE + 1 };

/* The natural logarithms of the residue at one knot. */
static const FecResidue *knot(Fec fec, unsigned index)
{
    static FecResidue knots[FEC_OPCODES][KNOTS];
    FecResidue *logs = &knots[fec][index];
    if (logs->effective_ber == 0) {
        double raw_ber = exp10(FIRST_DECADE + (double)index / KNOTS_PER_DECADE);
        FecResidue exact = fec_residue(fec_code(fec), raw_ber, FEC_BURST_PROBABILITY);
        *logs = (FecResidue){log(exact.codeword_error_ratio), log(exact.effective_ber)};
    }
    return logs;
}

FecResidue fec_residue_fast(Fec fec, double raw_ber)
{
    if (raw_ber <= 0)
        return (FecResidue){0, 0};
    double position = (log10(raw_ber) - FIRST_DECADE) * KNOTS_PER_DECADE;
    if (position >= KNOTS - 1)
        return (FecResidue){1, raw_ber};
    /* Below the first knot single bursts dominate, so the first segment's line holds. */
    unsigned index = position > 0 ? (unsigned)position : 0;
    double along = position - index;
    const FecResidue *low = knot(fec, index);
    const FecResidue *high = knot(fec, index + 1);
    return (FecResidue){
        exp(low->codeword_error_ratio * (1 - along) + high->codeword_error_ratio * along),
        exp(low->effective_ber * (1 - along) + high->effective_ber * along)};
}

double fec_retransmission_efficiency(const FecCode *code, double codeword_error_ratio)
{
    double good = 1 - codeword_error_ratio;
    return good / (good + SYMBOLS_PER_ROUND_TRIP / code->symbols * codeword_error_ratio);
}

double fec_drops_per_s(const FecCode *code, double codeword_error_ratio, double link_gbps)
{
    double bad = codeword_error_ratio;
    double losses_per_s = link_gbps * 1e9 / (code->symbols * FEC_SYMBOL_BITS) * bad * bad * bad;
    return losses_per_s / (1 + losses_per_s * RETRAINING_S);
}
