/* What waits to be received on each of a process's open ports. Any thread may call these. */
#pragma once

#include "twin/preload/umad_device.h"

#include <infiniband/umad.h>
#include <stdbool.h>

/* The port's descriptor, or a negative errno. */
int inbox_open(LocalPort local);
int inbox_close(int port);

/* What the descriptor was opened on. One that is not open has no queue pair. */
LocalPort inbox_local_port(int port);

/* Copies a datagram of `size` bytes in, behind the header. 0, or a negative errno. */
int inbox_put(int port, const ib_user_mad_t *header, const uint8_t *mad, size_t size);

/* As umad_recv, but never waits: -EAGAIN if there is nothing. */
int inbox_take(int port, void *umad, int *length);

/* Waits until there is something, or the descriptor `other` (-1 for none) is readable. False at the
 * time-out; a negative one is for ever. A thread may be cancelled here. */
bool inbox_wait(int port, int other, int timeout_ms);

bool inbox_has(int port);

/* Makes a thread that waits look again. */
void inbox_wake(int port);
