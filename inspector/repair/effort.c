#include "inspector/repair/effort.h"

#include "inspector/repair/steps/step.h"
#include "models/base/noise.h"

#include <gsl/gsl_statistics_double.h>

enum { DRAWS = 1000 };

/* An act that never works would take for ever. */
static const double LEAST_CHANCE = 0.01;

/* The tries that fail before one works, from a draw between 0 and 1. */
static double failures(double chance, double draw)
{
    return draw < chance ? 0 : floor(log1p(-draw) / log1p(-chance));
}

static double ninetieth(double *totals)
{
    return gsl_stats_select(totals, 1, DRAWS, DRAWS * 9 / 10);
}

Effort effort_of(const GPtrArray *steps)
{
    Effort effort = {.one_visit = 1};
    double hours[DRAWS] = {0};
    double parts[DRAWS] = {0};
    uint64_t key = 0;
    FOR_EACH_POINTER (const Step, step, steps) {
        double chance = fmax(step->first_time, LEAST_CHANCE);
        effort.hours.least += step->hours;
        effort.parts.least += step->parts;
        effort.hours.mean += step->hours / chance;
        effort.parts.mean += step->parts / chance;
        effort.one_visit *= pow(step->first_time, step->times);
        for (unsigned draw = 0; chance < 1 && draw < DRAWS * step->times; draw++) {
            double again = failures(chance, noise_unit(noise_key(0, ++key))) / step->times;
            hours[draw % DRAWS] += again * step->hours;
            parts[draw % DRAWS] += again * step->parts;
        }
    }
    effort.hours.p90 = fmax(effort.hours.least + ninetieth(hours), effort.hours.mean);
    effort.parts.p90 = fmax(effort.parts.least + ninetieth(parts), effort.parts.mean);
    return effort;
}
