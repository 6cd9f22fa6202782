/* A twin behind UFM's REST endpoints and Prometheus's /metrics. Nothing can change it that way. */
#pragma once

#include "twin/twin.h"

typedef struct {
    const char *address;          /* IPv4 or IPv6, in digits */
    unsigned port;                /* 0 for any that is free */
    const char *token;            /* demanded under /ufmRest; may be NULL */
    const char *certificate_path; /* with the next, for HTTPS; both may be NULL */
    const char *key_path;
} ServeOptions;

typedef struct Server Server;

/* Listens. It borrows the state and the token. NULL, with `error` set, on failure. */
Server *server_start(TwinState *state, const ServeOptions *options, GError **error);
void server_stop(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_stop)

/* "http://127.0.0.1:9470". Interned. */
const char *server_url(const Server *server);

/* Answers whatever comes within this time, in the calling thread, and returns when it has. */
void server_poll(Server *server, int wait_ms);
