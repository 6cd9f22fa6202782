#include "twin/hardware/ptp.h"

#include "models/base/noise.h"
#include "models/fabric/wire.h"

/* linuxptp's defaults: the gains of its PI servo with hardware stamps, an Announce every 2 s, and a
 * master that is given up after 3 are missed. A new one qualifies with its next. */
static const double PROPORTIONAL = 0.7;
static const double INTEGRAL = 0.3;
enum { ANNOUNCE_S = 2, MISSED_ANNOUNCES = 3, LOCKING_S = 60 };

/* These are assumed. A host's crystal is off by so much, and wanders by so much in a second. */
static const double CRYSTAL_PPB = 20000;
static const double WANDER_PPB = 2;
static const double HARDWARE_STAMP_NS = 20;
static const double QUEUE_BYTES = 128 << 10;

typedef struct {
    double offset_ns; /* from the true time */
    double rate_ppb;  /* of its crystal */
    double integral_ppb, steering_ppb;
} HostClock;

static double either_way(uint64_t key, unsigned purpose)
{
    return noise_between(noise_key(key, purpose), -1, 1);
}

/* In a queue of its own, a message waits only for the frame that is being sent. */
static double queueing_ns(const TwinPtp *site, const PtpTest *test, uint64_t key)
{
    double ahead_bytes = 0;
    for (unsigned hop = 0; test->load > 0 && hop < test->hops; hop++) {
        double draw = noise_unit(noise_key(key, hop)) / test->load;
        ahead_bytes += draw < 1 ? draw * (site->own_queue ? FULL_MTU_BYTES : QUEUE_BYTES) : 0;
    }
    return 8 * ahead_bytes / test->gbps;
}

/* The path's mean delay is measured and taken off, so half the difference of the two ways is left.
 */
static double measure_ns(const TwinPtp *site, const PtpTest *test, uint64_t key, double offset_ns)
{
    double asymmetry_ns =
        queueing_ns(site, test, noise_key(key, 1)) - queueing_ns(site, test, noise_key(key, 2));
    return offset_ns + asymmetry_ns / 2 + (HARDWARE_STAMP_NS + test->stamp_ns) * either_way(key, 3);
}

static bool has_master(const TwinPtp *site, const PtpTest *test, int second)
{
    int since_s = second - (int)test->seconds / 2;
    return !test->grandmaster_dies || since_s <= 0 ||
           (site->grandmasters > 1 && since_s >= (MISSED_ANNOUNCES + 1) * ANNOUNCE_S);
}

PtpLog ptp_run(const TwinPtp *site, const PtpTest *test)
{
    HostClock clock = {.rate_ppb = CRYSTAL_PPB * either_way(test->key, 0)};
    PtpLog log = {0};
    int last_sample = 0;
    for (int second = 1 - LOCKING_S; second <= (int)test->seconds; second++) {
        uint64_t key = noise_key(test->key, second + LOCKING_S);
        clock.rate_ppb += WANDER_PPB * either_way(key, 0);
        clock.offset_ns += clock.rate_ppb - clock.steering_ppb;
        clock.steering_ppb = clock.integral_ppb;
        if (!has_master(site, test, second))
            continue;
        double master_ns =
            test->satellites_lost && second > 0 ? (double)site->oscillator_ppb * second : 0;
        double measured_ns = measure_ns(site, test, key, clock.offset_ns - master_ns);
        clock.integral_ppb += INTEGRAL * measured_ns;
        clock.steering_ppb = clock.integral_ppb + PROPORTIONAL * measured_ns;
        if (second <= 0)
            continue;
        log.samples++;
        log.worst_ns =
            fmax(log.worst_ns, fabs(test->satellites_lost ? clock.offset_ns : measured_ns));
        log.longest_gap_s = fmax(log.longest_gap_s, second - last_sample);
        log.master_changes += second - last_sample > 1;
        last_sample = second;
    }
    return log;
}
