/* A drill's state. It is scrambled so that nobody reads the answer by accident; it is no secret. */
#include "scenarios/source/drill.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/json.h"
#include "scenarios/scenario/read.h"
#include "scenarios/source/random_case.h"

enum { RANDOM_SEEDS = 1000000 };

static Drill *drill_of(Drill fields)
{
    fields.hints = g_array_new(FALSE, FALSE, sizeof(Hint));
    return g_memdup2(&fields, sizeof fields);
}

/* A case of the course may be named by its number alone. */
static const EmbeddedFile *course_case(const char *name)
{
    guint64 number = 0;
    g_ascii_string_to_unsigned(name, 10, 1, G_MAXUINT, &number, NULL);
    for (const EmbeddedFile *file = COURSE; file->name; file++)
        if (g_str_equal(file->name, name) || (guint64)(file - COURSE) + 1 == number)
            return file;
    return NULL;
}

Drill *drill_new(const char *name, int64_t seed, const char *trainee, GError **error)
{
    Drill drill = {.path = words_keep(name), .seed = seed, .trainee = words_keep(trainee)};
    const EmbeddedFile *shipped = course_case(name);
    if (g_str_equal(name, "random")) {
        drill.seed = seed == SEED_AS_WRITTEN ? g_random_int_range(1, RANDOM_SEEDS) : seed;
        drill.text = drill_random_case(drill.seed);
    } else if (shipped) {
        drill.path = words_keep(shipped->name);
        drill.text = words_keep(shipped->text);
    } else {
        g_autoptr(TextFile) file = scenario_open_text(name, error);
        if (!file)
            return NULL;
        g_autofree char *whole = g_canonicalize_filename(name, NULL);
        drill.path = words_keep(g_file_test(name, G_FILE_TEST_IS_REGULAR) ? whole : name);
        drill.text = words_keep(file->text);
    }
    return drill_of(drill);
}

void drill_free(Drill *drill)
{
    g_array_unref(drill->hints);
    g_free(drill);
}

static void scramble(char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(bytes[i] ^ (char)noise_key(length, i));
}

static const char *state_path(const char *folder)
{
    return words_intern("%s/" DRILL_STATE_FILE, folder);
}

bool drill_is_folder(const char *path)
{
    return g_file_test(state_path(path), G_FILE_TEST_IS_REGULAR);
}

bool drill_save(const Drill *drill, GError **error)
{
    json_t *hints = json_array();
    FOR_EACH (const Hint, hint, drill->hints)
        json_array_append_new(hints, json_pack("[si]", hint->rule, hint->level));
    g_autoptr(json_t) state = json_pack("{so so so sI so so}", "path", json_text(drill->path),
                                        "text", json_text(drill->text), "trainee",
                                        json_text(drill->trainee), "seed", (json_int_t)drill->seed,
                                        "hints", hints, "submitted", json_text(drill->submitted));
    g_autofree char *plain = json_dumps(state, JSON_COMPACT);
    size_t length = strlen(plain);
    scramble(plain, length);
    g_autofree char *sealed = g_base64_encode((guchar *)plain, length);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\"format\": %d, \"sealed\": \"%s\"}\n", DRILL_FORMAT, sealed);
    return file_write(state_path(drill->folder), text, error);
}

static Drill *unseal(const char *folder, const char *sealed)
{
    size_t length = 0;
    g_autofree char *plain = (char *)g_base64_decode(sealed ? sealed : "", &length);
    scramble(plain, length);
    g_autoptr(json_t) state = json_loadb(plain, length, 0, NULL);
    const char *texts[3];
    json_int_t seed = 0;
    json_t *hints = NULL;
    if (!state || json_unpack(state, "{ss ss ss sI so}", "path", &texts[0], "text", &texts[1],
                              "trainee", &texts[2], "seed", &seed, "hints", &hints) < 0)
        return NULL;
    g_autoptr(Drill) drill = drill_of((Drill){
        words_keep(folder), words_keep(texts[0]), words_keep(texts[1]), words_keep(texts[2]), seed,
        .submitted = words_keep(json_string_value(json_object_get(state, "submitted")))});
    for (size_t i = 0; i < json_array_size(hints); i++) {
        int level = 0;
        if (json_unpack(json_array_get(hints, i), "[si]", &texts[0], &level) < 0 || level < 1 ||
            level > HINT_LEVELS)
            return NULL;
        g_array_append_val(drill->hints, ((Hint){words_keep(texts[0]), level}));
    }
    return g_steal_pointer(&drill);
}

Drill *drill_load(const char *folder, GError **error)
{
    const char *path = state_path(folder);
    if (!drill_is_folder(folder)) {
        error_at(error, folder, 0, "is no drill's folder: it has no " DRILL_STATE_FILE);
        return NULL;
    }
    g_autoptr(TextFile) file = text_file_open(path, error);
    if (!file)
        return NULL;
    g_autoptr(json_t) outer = json_loads(file->text, 0, NULL);
    json_int_t format = json_integer_value(json_object_get(outer, "format"));
    Drill *drill = format == DRILL_FORMAT
                       ? unseal(folder, json_string_value(json_object_get(outer, "sealed")))
                       : NULL;
    if (format > DRILL_FORMAT)
        error_at(error, path, 0, "format %lld needs a newer ibtwin; this one reads up to format %d",
                 format, DRILL_FORMAT);
    else if (!drill)
        error_at(error, path, 0, "is damaged; start the drill again in another folder");
    return drill;
}

Scenario *drill_scenario(const Drill *drill, GError **error)
{
    g_autoptr(Scenario) scenario = scenario_parse_text(drill->path, drill->text, error);
    if (!scenario)
        return NULL;
    if (scenario->recording.paths) {
        error_at(error, drill->path, scenario->fabric_line,
                 "a drill needs a twin: write 'from' for 'recording'");
        return NULL;
    }
    if (drill->seed != SEED_AS_WRITTEN)
        scenario->seed = drill->seed;
    scenario_limit_to_drill(scenario);
    return g_steal_pointer(&scenario);
}
