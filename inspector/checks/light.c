#include "inspector/checks/light.h"

#include "models/link/optics.h"

#include <gsl/gsl_cblas.h>

enum { FEWEST_SAMPLES = 4 };

static const double STEP_SHARE = 0.6;
static const double RECOVERY_DB = 1;

bool light_is_expected(const Survey *survey, PortId port)
{
    Medium medium = snapshot_link_number(survey->snapshot, FIELD_MEDIUM, port);
    return medium != MEDIUM_COPPER && medium != MEDIUM_EMPTY && survey_port_is_in_use(survey, port);
}

/* Least squares by two dot products, several times faster than gsl_fit_linear. */
static double slope_per_day(const Series *series)
{
    double mean_s = 0;
    for (size_t i = 0; i < series->length; i++)
        mean_s += series->times[i];
    mean_s /= (double)series->length;
    double from_mean_s[HISTORY_FRAMES];
    for (size_t i = 0; i < series->length; i++)
        from_mean_s[i] = series->times[i] - mean_s;
    int count = (int)series->length;
    return DAY_S * cblas_ddot(count, from_mean_s, 1, series->values, 1) /
           cblas_ddot(count, from_mean_s, 1, from_mean_s, 1);
}

/* An outage is no part of a trend. Light that comes back was repaired, and a new trend starts. */
static void keep_lit_since_recovery(Series *series)
{
    size_t count = 0;
    for (size_t i = 0; i < series->length; i++) {
        if (series->values[i] <= DARK_DBM)
            continue;
        if (count > 0 && series->values[i] - series->values[count - 1] > RECOVERY_DB)
            count = 0;
        series->times[count] = series->times[i];
        series->values[count++] = series->values[i];
    }
    series->length = count;
}

Trend light_trend(const Survey *survey, PortId port)
{
    Series series = history_series(survey->evidence->history, SERIES_RX_POWER_DBM, port);
    keep_lit_since_recovery(&series);
    size_t count = series.length;
    if (count < FEWEST_SAMPLES)
        return (Trend){.loss_db = NAN};
    double *dbm = series.values;
    size_t steepest = 0;
    double step_db = -INFINITY;
    for (size_t i = 1; i < count; i++)
        if (dbm[i - 1] - dbm[i] > step_db) {
            step_db = dbm[i - 1] - dbm[i];
            steepest = i;
        }
    double fallen_db = dbm[0] - dbm[count - 1];
    Trend trend = {.days = (series.times[count - 1] - series.times[0]) / DAY_S,
                   .now_dbm = dbm[count - 1],
                   .step_db =
                       step_db > STEP_SHARE * fallen_db ? fmax(fmin(step_db, fallen_db), 0) : 0,
                   .stepped = (Moment)series.times[steepest]};
    for (size_t i = steepest; i < count; i++)
        dbm[i] += trend.step_db;
    trend.loss_db = -slope_per_day(&series) * trend.days;
    return trend;
}

static unsigned lanes_in_use(const Survey *survey, PortId port)
{
    unsigned width = snapshot_link_number(survey->snapshot, FIELD_WIDTH, port);
    return width ? MIN(width, LANES) : LANES;
}

/* Some modules report no light on a link that works, which is no reading. */
static double lit(const Survey *survey, Field field, PortId port, unsigned lane)
{
    double dbm = snapshot_real(survey->snapshot, field, lane_row(port, lane));
    return dbm > DARK_DBM ? dbm : NAN;
}

double light_path_loss_db(const Survey *survey, PortId port)
{
    PortId peer = survey->topology->ports[port].peer;
    unsigned lanes =
        peer == NO_ID ? 0 : MIN(lanes_in_use(survey, port), lanes_in_use(survey, peer));
    double loss_db = NAN;
    for (unsigned lane = 0; lane < lanes; lane++)
        loss_db = fmax(loss_db, lit(survey, FIELD_TX_POWER_DBM, peer, lane) -
                                    lit(survey, FIELD_RX_POWER_DBM, port, lane));
    return loss_db;
}

double light_weakest_dbm(const Survey *survey, PortId port)
{
    unsigned lanes = lanes_in_use(survey, port);
    double dbm = NAN;
    for (unsigned lane = 0; lane < lanes; lane++)
        dbm = fmin(dbm, lit(survey, FIELD_RX_POWER_DBM, port, lane));
    return dbm;
}

/* Whole decibels on every lane are no chance. Some tools print only even ones. */
double light_resolution_db(const Survey *survey, PortId port)
{
    static const Field POWERS[] = {FIELD_RX_POWER_DBM, FIELD_TX_POWER_DBM};
    unsigned readings = 0;
    bool even = true;
    for (size_t i = 0; port != NO_ID && i < G_N_ELEMENTS(POWERS); i++)
        for (unsigned lane = 0; lane < LANES; lane++) {
            double dbm = lit(survey, POWERS[i], port, lane);
            if (isnan(dbm))
                continue;
            if (dbm != rint(dbm))
                return 0;
            readings++;
            even &= fmod(dbm, 2) == 0;
        }
    return readings < LANES ? 0 : even ? 2 : 1;
}
