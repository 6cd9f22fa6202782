#include "scenarios/live/serve.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/text_file.h"
#include "scenarios/live/serve_routes.h"

#include <errno.h>
#include <netdb.h>
#include <unistd.h>

/* The library accepts nothing while it is at its limit, so the longest idle make way before that.
 */
enum { MOST_CONNECTIONS = 256, KEPT_CONNECTIONS = 128, IDLE_TIMEOUT_S = 30 };

struct Server {
    struct MHD_Daemon *daemon;
    Twin view; /* what telemetry needs of a twin: its state, and what was last seen of it */
    const char *token;
    const char *url;
    TextFile *certificate;
    TextFile *key;
    GQueue connections; /* the one that has gone longest without a request is first */
};

static void note_connection(void *context, struct MHD_Connection *connection,
                            void **own G_GNUC_UNUSED, enum MHD_ConnectionNotificationCode what)
{
    GQueue *connections = &((Server *)context)->connections;
    if (what == MHD_CONNECTION_NOTIFY_CLOSED) {
        g_queue_remove(connections, connection);
        return;
    }
    g_queue_push_tail(connections, connection);
    if (connections->length > KEPT_CONNECTIONS)
        shutdown(MHD_get_connection_info(g_queue_pop_head(connections),
                                         MHD_CONNECTION_INFO_CONNECTION_FD)
                     ->connect_fd,
                 SHUT_RDWR);
}

static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version G_GNUC_UNUSED,
                              const char *upload G_GNUC_UNUSED, size_t *upload_size, void **seen)
{
    Server *server = context;
    /* A reply before the request has been read to its end would close the connection. */
    if (!*seen || *upload_size > 0) {
        *seen = server;
        *upload_size = 0;
        return MHD_YES;
    }
    if (g_queue_remove(&server->connections, connection))
        g_queue_push_tail(&server->connections, connection);
    return serve_route(&server->view, server->token, connection, method, path);
}

/* The library could do this too, but would not say why it failed. -1 on an error. */
static int listen_on(const ServeOptions *options, GError **error)
{
    struct addrinfo *found = NULL;
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(options->address, words_intern("%u", options->port), &hints, &found) != 0) {
        error_set(error, "'%s' is no address; write it in digits, such as 127.0.0.1",
                  options->address);
        return -1;
    }
    int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listens = fd >= 0 &&
                   setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                   bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0;
    if (!listens)
        error_set(error, "cannot listen on %s port %u: %s%s", options->address, options->port,
                  g_strerror(errno), errno == EADDRINUSE ? "; --port 0 takes any free port" : "");
    if (!listens && fd >= 0)
        close(fd);
    freeaddrinfo(found);
    return listens ? fd : -1;
}

static const char *url_of(int listener, const ServeOptions *options)
{
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    char port[NI_MAXSERV] = "";
    if (getsockname(listener, (struct sockaddr *)&address, &size) == 0)
        getnameinfo((struct sockaddr *)&address, size, NULL, 0, port, sizeof port, NI_NUMERICSERV);
    const char *host =
        strchr(options->address, ':') ? words_intern("[%s]", options->address) : options->address;
    return words_intern("%s://%s:%s", options->key_path ? "https" : "http", host, port);
}

static struct MHD_Daemon *start_daemon(Server *server, int listener)
{
    struct MHD_OptionItem tls[] = {
        {.option = MHD_OPTION_END}, {.option = MHD_OPTION_END}, {.option = MHD_OPTION_END}};
    if (server->key) {
        tls[0] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_CERT, 0, server->certificate->text};
        tls[1] = (struct MHD_OptionItem){MHD_OPTION_HTTPS_MEM_KEY, 0, server->key->text};
    }
    return MHD_start_daemon(MHD_USE_AUTO | (server->key ? MHD_USE_TLS : 0), 0, NULL, NULL, handle,
                            server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                            MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_TIMEOUT_S,
                            MHD_OPTION_NOTIFY_CONNECTION, note_connection, server, MHD_OPTION_ARRAY,
                            tls, MHD_OPTION_END);
}

Server *server_start(TwinState *state, const ServeOptions *options, GError **error)
{
    g_autoptr(Server) server = g_new(Server, 1);
    *server = (Server){.view.state = state, .token = options->token};
    if (options->key_path) {
        server->certificate = text_file_open(options->certificate_path, error);
        server->key = server->certificate ? text_file_open(options->key_path, error) : NULL;
        if (!server->key)
            return NULL;
    }
    int listener = listen_on(options, error);
    if (listener < 0)
        return NULL;
    server->url = url_of(listener, options);
    server->daemon = start_daemon(server, listener);
    if (server->daemon)
        return g_steal_pointer(&server);
    if (server->key)
        error_set(error, "%s and %s are not a certificate and its key, in PEM without a passphrase",
                  options->certificate_path, options->key_path);
    error_set(error, "cannot start the server");
    return NULL;
}

void server_stop(Server *server)
{
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    g_clear_pointer(&server->view.seen, topology_unref);
    g_free(server->view.seen_ports);
    g_clear_pointer(&server->certificate, text_file_free);
    g_clear_pointer(&server->key, text_file_free);
    g_free(server);
}

const char *server_url(const Server *server)
{
    return server->url;
}

void server_poll(Server *server, int wait_ms)
{
    MHD_run_wait(server->daemon, wait_ms);
}
