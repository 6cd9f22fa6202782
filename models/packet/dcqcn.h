/* DCQCN at a sender: the rate that CNPs cut, and that a timer and a byte counter restore (Zhu and
 * others, SIGCOMM 2015). docs/traffic.md gives the source of each parameter. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { DCQCN_MLX5, DCQCN_PAPER } DcqcnProfile;

/* NULL-terminated, in the order of the enum. */
extern const char *const DCQCN_NAMES[];

/* Rates are in bits a second, on the wire. */
typedef struct {
    double cnp_gap_s; /* a receiver sends a flow at most one CNP in this time */
    double alpha_period_s, alpha_gain;
    double timer_s;
    uint32_t counter_bytes;
    uint32_t fast_steps; /* of either, before the target rises */
    double additive_bps, hyper_bps, least_bps;
    bool clamps_target; /* every cut lowers the target, and not just the first after a rise */
    bool cnp_for_loss;  /* a receiver takes a gap in the sequence for congestion */
} DcqcnSettings;

/* By DcqcnProfile. */
extern const DcqcnSettings DCQCN_PROFILES[];

/* Set `line_bps`, and leave the rest 0. */
typedef struct {
    double line_bps;
    bool limited; /* the rest holds only then */
    double rate_bps, target_bps, alpha;
    double cut_s; /* the time of the last CNP */
    uint32_t timer_steps, counter_steps, counted_bytes;
} DcqcnRate;

/* Takes the timer's steps up to that time. It needs no event of its own. */
void dcqcn_advance(DcqcnRate *rate, const DcqcnSettings *settings, double now_s);
double dcqcn_next_step_s(const DcqcnRate *rate, const DcqcnSettings *settings);

void dcqcn_cut(DcqcnRate *rate, const DcqcnSettings *settings, double now_s);
void dcqcn_count(DcqcnRate *rate, const DcqcnSettings *settings, unsigned sent_bytes);
