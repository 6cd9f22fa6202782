/* Ending in good order on Ctrl-C, SIGTERM or a lost terminal. */
#pragma once

/* From now on those signals are only noted, but for a hang-up under nohup. */
void stop_on_signals(void);

/* The signal that came, or 0. */
int stop_signal(void);
