#include "models/packet/dcqcn.h"

#include <math.h>
#include <stddef.h>

const char *const DCQCN_NAMES[] = {"mlx5", "paper", NULL};

const DcqcnSettings DCQCN_PROFILES[] = {
    [DCQCN_MLX5] = {.cnp_gap_s = 4e-6,
                    .alpha_period_s = 1e-6,
                    .alpha_gain = 5.0 / 1024,
                    .timer_s = 300e-6,
                    .counter_bytes = 32767 * 64,
                    .fast_steps = 1,
                    .additive_bps = 5e6,
                    .hyper_bps = 50e6,
                    .least_bps = 1e6,
                    .cnp_for_loss = true},
    /* The paper gives no hyper step and no least rate. */
    [DCQCN_PAPER] = {.cnp_gap_s = 50e-6,
                     .alpha_period_s = 55e-6,
                     .alpha_gain = 1.0 / 256,
                     .timer_s = 55e-6,
                     .counter_bytes = 10000000,
                     .fast_steps = 5,
                     .additive_bps = 40e6,
                     .hyper_bps = 40e6,
                     .least_bps = 1e6,
                     .clamps_target = true},
};

static void rise(DcqcnRate *rate, const DcqcnSettings *settings)
{
    bool by_timer = rate->timer_steps > settings->fast_steps;
    bool by_counter = rate->counter_steps > settings->fast_steps;
    if (by_timer || by_counter)
        rate->target_bps += by_timer && by_counter ? settings->hyper_bps : settings->additive_bps;
    rate->target_bps = fmin(rate->target_bps, rate->line_bps);
    rate->rate_bps = (rate->rate_bps + rate->target_bps) / 2;
    rate->limited = rate->rate_bps < rate->line_bps - settings->least_bps;
}

double dcqcn_next_step_s(const DcqcnRate *rate, const DcqcnSettings *settings)
{
    return rate->cut_s + (rate->timer_steps + 1.0) * settings->timer_s;
}

void dcqcn_advance(DcqcnRate *rate, const DcqcnSettings *settings, double now_s)
{
    while (rate->limited && dcqcn_next_step_s(rate, settings) <= now_s) {
        rate->timer_steps++;
        rise(rate, settings);
    }
}

void dcqcn_cut(DcqcnRate *rate, const DcqcnSettings *settings, double now_s)
{
    dcqcn_advance(rate, settings, now_s);
    if (!rate->limited)
        *rate = (DcqcnRate){rate->line_bps, true,       rate->line_bps,
                            rate->line_bps, .alpha = 1, .cut_s = now_s};
    double quiet_periods = floor(fmax(now_s - rate->cut_s, 0) / settings->alpha_period_s);
    rate->alpha *= pow(1 - settings->alpha_gain, quiet_periods);
    if (settings->clamps_target || rate->timer_steps + rate->counter_steps > 0)
        rate->target_bps = rate->rate_bps;
    rate->rate_bps = fmax(rate->rate_bps * (1 - rate->alpha / 2), settings->least_bps);
    rate->alpha += settings->alpha_gain * (1 - rate->alpha);
    rate->cut_s = now_s;
    rate->timer_steps = rate->counter_steps = rate->counted_bytes = 0;
}

void dcqcn_count(DcqcnRate *rate, const DcqcnSettings *settings, unsigned sent_bytes)
{
    rate->counted_bytes += sent_bytes;
    if (!rate->limited || rate->counted_bytes < settings->counter_bytes)
        return;
    rate->counted_bytes -= settings->counter_bytes;
    rate->counter_steps++;
    rise(rate, settings);
}
