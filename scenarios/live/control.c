/* One JSON message each way: {"advance_s": N}, {"repair": [ACT, TARGET...]} or {"inject": YAML},
 * and then
 * {"now": MOMENT, "jobs": [...]} or {"error": TEXT}. */
#include "scenarios/live/control.h"

#include "inspector/repair/costs.h"
#include "inspector/report/inspection/json.h"
#include "models/base/error.h"
#include "models/base/limits.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/oracle/ledger.h"
#include "scenarios/scenario/jobs.h"
#include "twin/faults/repair.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    LONGEST_MESSAGE = 65536,
    LONGEST_FAULT = 8192,
    PLACES_LISTED = 8,
    MOST_WORDS = 8,
    PATIENCE_S = 5
};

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

static bool advance(Twin *twin, int64_t duration_s, GError **error)
{
    if (duration_s < 0 || duration_s > live_clock_life_s(twin))
        return error_set(error, "a twin runs for at most %s",
                         words_count(LONGEST_LIFE_DAYS, "day"));
    return twin_advance(twin, duration_s, NULL, error);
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
    return advance(twin, MIN(llround(act->hours * HOUR_S), live_clock_life_s(twin)), error);
}

/* Its times count from now. */
static bool read_fault(const char *text, int64_t now_s, FaultOrder *order, GError **error)
{
    g_autoptr(TextFile) file = text_file_new("the fault", text, strlen(text), error);
    g_autoptr(YamlFile) yaml = file ? yaml_open(file, SCENARIO_FORMAT, error) : NULL;
    if (!yaml)
        return false;
    *order = scenario_read_fault(yaml_root(yaml), 0);
    order->at_s += now_s;
    order->until_s += order->until_s == NEVER ? 0 : now_s;
    order->repair_s += order->repair_s == NEVER ? 0 : now_s;
    return yaml_finish(yaml, error);
}

static bool inject(Twin *twin, const char *text, json_t *reply, GError **error)
{
    FaultOrder order = {0};
    bool read = read_fault(text, twin->state->now_s, &order, error);
    g_autoptr(GPtrArray) names G_GNUC_UNUSED = order.names;
    unsigned first = twin->ledger->len;
    state_lock(twin->state);
    bool planted = read && twin_plant(twin, &order, error);
    state_unlock(twin->state);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (unsigned i = first; i < twin->ledger->len; i++) {
        g_autoptr(GPtrArray) own = ledger_places(twin, &g_array_index(twin->ledger, Planted, i));
        g_ptr_array_add(places, own->pdata[0]);
    }
    json_object_set_new(reply, "places", json_text(words_list(places, PLACES_LISTED)));
    return planted && advance(twin, 0, error);
}

static bool obey(Twin *twin, const json_t *request, json_t *reply, GError **error)
{
    const json_t *words = json_object_get(request, "repair");
    const char *fault = json_string_value(json_object_get(request, "inject"));
    return words ? repair(twin, words, error)
           : fault
               ? inject(twin, fault, reply, error)
               : advance(twin, json_integer_value(json_object_get(request, "advance_s")), error);
}

static bool is_own_user(int peer)
{
    struct ucred user;
    return getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &user, &(socklen_t){sizeof user}) == 0 &&
           (user.uid == geteuid() || user.uid == 0);
}

void control_answer(int listener, LiveClock *clock)
{
    int peer = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (peer < 0)
        return;
    setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = PATIENCE_S},
               sizeof(struct timeval));
    g_autoptr(json_t) request = is_own_user(peer) ? receive_message(peer) : NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) reply = json_object();
    Twin *twin = clock->twin;
    if (request && obey(twin, request, reply, &error) && live_clock_tick(clock, &error)) {
        json_object_set_new(reply, "now", json_integer(twin->state->start + twin->state->now_s));
        json_object_set_new(reply, "jobs", scenario_jobs_json(twin));
        send_message(peer, json_incref(reply));
    } else if (request) {
        send_message(peer, json_pack("{so}", "error", json_text(error_words(error))));
    }
    close(peer);
}

static json_t *ask(json_t *request, GError **error)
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
    const char *cause = json_string_value(json_object_get(reply, "error"));
    if (!reply)
        cause = name ? "the twin does not answer: its 'ibtwin exec' has ended, or is another user's"
                     : "this works only on a twin, inside 'ibtwin exec'";
    if (cause)
        error_set(error, "%s", cause);
    return cause ? NULL : g_steal_pointer(&reply);
}

json_t *control_advance(int64_t duration_s, GError **error)
{
    return ask(json_pack("{sI}", "advance_s", (json_int_t)duration_s), error);
}

json_t *control_repair(char *const *words, GError **error)
{
    json_t *list = json_array();
    for (; *words && json_array_size(list) < MOST_WORDS; words++)
        json_array_append_new(list, json_text(words_intern("%.200s", *words)));
    return ask(json_pack("{so}", "repair", list), error);
}

json_t *control_inject(const char *fault, GError **error)
{
    if (strlen(fault) <= LONGEST_FAULT)
        return ask(json_pack("{so}", "inject", json_text(fault)), error);
    error_set(error, "a fault is written in at most %d characters", LONGEST_FAULT);
    return NULL;
}
