/* What the server replies to a request. */
#pragma once

#include "twin/twin.h"

#include <microhttpd.h>

/* `view` needs only its state. Queues the reply on the connection. */
enum MHD_Result serve_route(Twin *view, const char *token, struct MHD_Connection *connection,
                            const char *method, const char *path);
