/* What every command relies on, whatever state the process was started in. */
#pragma once

/* Turns a full disk, a closed pipe and a lack of memory into errors with a message. Call it
 * first. */
void process_prepare(void);
