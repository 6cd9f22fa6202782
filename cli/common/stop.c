#include "cli/common/stop.h"

#include <glib.h>
#include <signal.h>

static volatile sig_atomic_t noted;

static void note(int number)
{
    noted = number;
}

void stop_on_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction before;
        sigaction(numbers[i], NULL, &before);
        if (numbers[i] != SIGHUP || before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART},
                      NULL);
    }
}

int stop_signal(void)
{
    return noted;
}
