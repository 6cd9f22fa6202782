/* A line of progress on standard error, if that is a terminal. */
#pragma once

/* Replaces the line. */
void progress_show(const char *line);

/* A bar, for `share` from 0 to 1. It is drawn a few times a second, and not at all for work that
 * ends sooner. */
void progress_bar(const char *label, double share);

void progress_erase(void);
