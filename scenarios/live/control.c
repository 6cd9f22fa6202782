/* One JSON message each way: {"advance_s": N} or {"repair": [ACT, TARGET...]}, and then
 * {"now": MOMENT} or {"error": TEXT}. */
#include "scenarios/live/control.h"

#include "inspector/repair/costs.h"
#include "inspector/report/inspection/json.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "twin/faults/repair.h"
#include "twin/sm/manager.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 16384, MOST_WORDS = 8, PATIENCE_S = 5 };

/* An abstract name, so that nothing is left behind. */
static socklen_t address_of(const char *name, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    g_strlcpy(address->sun_path + 1, name, sizeof address->sun_path - 1);
    return offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1);
}

int control_listen(const char **name, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    *name = words_intern("ibtwin-%s", unique);
    struct sockaddr_un address;
    socklen_t length = address_of(*name, &address);
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 && bind(listener, (void *)&address, length) == 0 &&
        listen(listener, SOMAXCONN) == 0)
        return listener;
    error_set(error, "cannot open the twin's control socket: %s", g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

/* Takes the message over. */
static void send_message(int peer, json_t *message)
{
    g_autofree char *text = json_dumps(message, JSON_COMPACT);
    send(peer, text, strlen(text), MSG_NOSIGNAL);
    json_decref(message);
}

static json_t *receive_message(int peer)
{
    char text[LONGEST_MESSAGE];
    ssize_t length = TEMP_FAILURE_RETRY(recv(peer, text, sizeof text, 0));
    return length > 0 ? json_loadb(text, length, 0, NULL) : NULL;
}

static int64_t life_left_s(const Twin *twin)
{
    return (int64_t)LONGEST_LIFE_DAYS * DAY_S - twin->state->now_s;
}

static bool advance(Twin *twin, int64_t duration_s, GError **error)
{
    if (duration_s < 0 || duration_s > life_left_s(twin))
        return error_set(error, "a twin runs for at most %s",
                         words_count(LONGEST_LIFE_DAYS, "day"));
    if (!twin_advance(twin, duration_s, NULL, error))
        return false;
    state_lock(twin->state);
    manager_program_tables(twin);
    state_unlock(twin->state);
    return true;
}

static bool repair(Twin *twin, const json_t *list, GError **error)
{
    const char *words[MOST_WORDS + 1] = {""};
    for (size_t i = 0; i < MIN(json_array_size(list), MOST_WORDS); i++)
        words[i] = json_is_string(json_array_get(list, i))
                       ? json_string_value(json_array_get(list, i))
                       : "";
    g_autoptr(Costs) costs = costs_load(NULL, error);
    if (!costs || !twin_repair(twin, words[0], words + 1, error))
        return false;
    const Act *act = costs_act(costs, REPAIR_ACTS[words_index(words[0], REPAIR_ACTS)]);
    /* The act is done, so its hours must not be refused. */
    return advance(twin, MIN(llround(act->hours * HOUR_S), life_left_s(twin)), error);
}

static bool is_own_user(int peer)
{
    struct ucred user;
    return getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &user, &(socklen_t){sizeof user}) == 0 &&
           (user.uid == geteuid() || user.uid == 0);
}

void control_answer(int listener, Twin *twin)
{
    int peer = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (peer < 0)
        return;
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_S},
               sizeof(struct timeval));
    g_autoptr(json_t) request = is_own_user(peer) ? receive_message(peer) : NULL;
    g_autoptr(GError) error = NULL;
    const json_t *words = json_object_get(request, "repair");
    if (request &&
        (words ? repair(twin, words, &error)
               : advance(twin, json_integer_value(json_object_get(request, "advance_s")), &error)))
        send_message(peer,
                     json_pack("{sI}", "now", (json_int_t)twin->state->start + twin->state->now_s));
    else if (request)
        send_message(peer, json_pack("{so}", "error", json_text(error_words(error))));
    close(peer);
}

static bool ask(json_t *request, Moment *now, GError **error)
{
    const char *name = g_getenv(CONTROL_VARIABLE);
    struct sockaddr_un address;
    socklen_t length = address_of(name ? name : "", &address);
    int peer = name ? socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0) : -1;
    g_autoptr(json_t) reply = NULL;
    if (peer >= 0 && connect(peer, (void *)&address, length) == 0) {
        send_message(peer, json_incref(request));
        reply = receive_message(peer);
    }
    json_decref(request);
    if (peer >= 0)
        close(peer);
    *now = json_integer_value(json_object_get(reply, "now"));
    const char *cause = json_string_value(json_object_get(reply, "error"));
    if (!reply)
        cause = name ? "the twin does not answer: its 'ibtwin exec' has ended, or is another user's"
                     : "this works only on a twin, inside 'ibtwin exec'";
    return !cause || error_set(error, "%s", cause);
}

bool control_advance(int64_t duration_s, Moment *now, GError **error)
{
    return ask(json_pack("{sI}", "advance_s", (json_int_t)duration_s), now, error);
}

bool control_repair(char *const *words, Moment *now, GError **error)
{
    json_t *list = json_array();
    for (; *words && json_array_size(list) < MOST_WORDS; words++)
        json_array_append_new(list, json_text(words_intern("%.200s", *words)));
    return ask(json_pack("{so}", "repair", list), now, error);
}
