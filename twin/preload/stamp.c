/* ibnetdiscover dates its dump, and the papers' ages count from that date. So it gets the twin's
 * clock. Every other program keeps the real one. */
#include "twin/preload/standin.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#ifdef IS_PRELOADED
time_t time(time_t *timer)
{
    struct timespec now = {0};
    if (strcmp(program_invocation_short_name, "ibnetdiscover") == 0)
        now.tv_sec = standin_twin()->start + standin_twin()->now_s;
    else
        clock_gettime(CLOCK_REALTIME, &now);
    if (timer)
        *timer = now.tv_sec;
    return now.tv_sec;
}
#endif
