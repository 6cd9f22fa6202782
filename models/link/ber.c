#include "models/link/ber.h"

#include <math.h>

static const double CONFIDENCE = 0.95;

enum { NO_ERRORS_MAGNITUDE = 255, NO_ERRORS_COEFFICIENT = 15 };

/* Powers of ten are exact up to 1e22, so dividing by one gives the double that "1e-5" parses to.
 * A reading that equals a limit must not come out a hair above it. */
static double power_of_ten(unsigned exponent)
{
    static const double EXACT[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return exponent < sizeof EXACT / sizeof *EXACT ? EXACT[exponent] : pow(10, exponent);
}

DeviceBer ber_encode(double ber)
{
    if (!(ber > 1e-200))
        return (DeviceBer){NO_ERRORS_MAGNITUDE, NO_ERRORS_COEFFICIENT};
    unsigned magnitude = (unsigned)ceil(-log10(fmin(ber, 0.5)));
    unsigned coefficient = (unsigned)lround(fmin(ber, 0.5) * power_of_ten(magnitude));
    if (coefficient >= 10)
        return (DeviceBer){magnitude - 1, 1};
    return (DeviceBer){magnitude, coefficient};
}

double ber_decode(DeviceBer ber)
{
    return ber.magnitude == NO_ERRORS_MAGNITUDE ? 0 : ber.coefficient / power_of_ten(ber.magnitude);
}

/* Errors come as a Poisson process, so the chance of none falls as exp(-errors expected). */
double ber_soak_s(double ber, double link_gbps)
{
    return -log1p(-CONFIDENCE) / (ber * link_gbps * 1e9);
}
