#include "replay/site/platform_file.h"

#include "models/base/error.h"
#include "models/base/words.h"
#include "replay/io/yaml.h"

/* NCCL's tables begin with GPUs that came with EDR. */
static const char *const SPEED_CHOICES[] = {"EDR", "HDR", "NDR", "XDR", NULL};

static void read_site(Yaml mapping, double *site)
{
    const char *keys[SITE_PARAMETER_COUNT + 1] = {NULL};
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        keys[i] = SITE_PARAMETERS[i].name;
    yaml_allow(mapping, keys);
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        site[i] = yaml_number(yaml_get(mapping, keys[i]), site[i], SITE_PARAMETERS[i].least,
                              SITE_PARAMETERS[i].most);
}

/* The caveat belongs to the hardware, so a file cannot shed it or keep it by its name. */
static const char *caveat_of(const Platform *platform)
{
    for (const char *const *name = PLATFORM_NAMES; *name; name++) {
        const Platform *shipped = platform_find(*name);
        if (shipped->generation == platform->generation && shipped->speed == platform->speed &&
            shipped->nvlink_GBps == platform->nvlink_GBps && shipped->ports == platform->ports &&
            shipped->ethernet == platform->ethernet &&
            platform_has_racks(shipped) == platform_has_racks(platform))
            return shipped->caveat;
    }
    return PLATFORM_UNFITTED;
}

static const Platform USUAL_SERVER = {.gpus = "",
                                      .speed = SPEED_EDR,
                                      .lanes = 4,
                                      .host_gpus = 8,
                                      .domain_hosts = 1,
                                      .pcie_gpus = 1,
                                      .ports = 1};

static Platform read_platform(Yaml root)
{
    YAML_ALLOW(root, "format", "name", "extends", "generation", "speed", "nvlink_GBps",
               "gpus_per_host", "hosts_per_domain", "gpus_per_pcie_switch", "ports_per_adapter",
               "ethernet", "site");
    int base = yaml_choice(yaml_get(root, "extends"), PLATFORM_NAMES, -1);
    Platform platform = base < 0 ? USUAL_SERVER : *platform_find(PLATFORM_NAMES[base]);
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        platform.site[i] = SITE_PARAMETERS[i].usual;
    Yaml (*get)(Yaml, const char *) = base < 0 ? yaml_require : yaml_get;
    platform.name = yaml_text(get(root, "name"), platform.name);
    platform.generation = (Generation)yaml_choice(get(root, "generation"), GENERATION_NAMES,
                                                  (int)platform.generation);
    int speed = yaml_choice(get(root, "speed"), SPEED_CHOICES, -1);
    if (speed >= 0)
        platform.speed = speed_parse(SPEED_CHOICES[speed]);
    platform.nvlink_GBps = yaml_number(get(root, "nvlink_GBps"), platform.nvlink_GBps, 1, 10000);
    platform.host_gpus = yaml_whole(yaml_get(root, "gpus_per_host"), platform.host_gpus, 1, 8);
    platform.domain_hosts =
        yaml_whole(yaml_get(root, "hosts_per_domain"), platform.domain_hosts, 1, 36);
    /* A file that is older than the key gets the layout that is usual for its GPUs. */
    platform.pcie_gpus =
        yaml_whole(yaml_get(root, "gpus_per_pcie_switch"),
                   base < 0 ? 1 + (platform.generation < GPU_HOPPER) : platform.pcie_gpus, 1, 2);
    platform.ports = yaml_whole(yaml_get(root, "ports_per_adapter"), platform.ports, 1, 2);
    platform.ethernet = yaml_flag(yaml_get(root, "ethernet"), platform.ethernet);
    read_site(yaml_get(root, "site"), platform.site);
    platform.caveat = caveat_of(&platform);
    return platform;
}

bool platform_read(const TextFile *file, Platform *platform, GError **error)
{
    g_autoptr(YamlFile) yaml = yaml_open(file, PLATFORM_FORMAT, error);
    if (!yaml)
        return false;
    Platform read = read_platform(yaml_root(yaml));
    if (!yaml_finish(yaml, error))
        return false;
    *platform = read;
    return true;
}

bool platform_load(const char *name_or_path, Platform *platform, GError **error)
{
    const Platform *shipped = platform_find(name_or_path);
    if (shipped) {
        *platform = *shipped;
        return true;
    }
    if (!g_file_test(name_or_path, G_FILE_TEST_EXISTS))
        return error_set(error, "'%s' is neither a platform nor a file: %s", name_or_path,
                         words_suggest(name_or_path, PLATFORM_NAMES));
    g_autoptr(TextFile) file = text_file_open_yaml(name_or_path, error);
    return file && platform_read(file, platform, error);
}

void platform_write(const Platform *platform, GString *out)
{
    g_string_append_printf(out,
                           "format: %d\nname: %s\ngeneration: %s\nspeed: %s\nnvlink_GBps: %.15g\n"
                           "gpus_per_host: %u\nhosts_per_domain: %u\ngpus_per_pcie_switch: %u\n",
                           PLATFORM_FORMAT, yaml_quote(platform->name),
                           GENERATION_NAMES[platform->generation], speed_name(platform->speed),
                           platform->nvlink_GBps, platform->host_gpus, platform->domain_hosts,
                           platform->pcie_gpus);
    if (platform->ports > 1)
        g_string_append_printf(out, "ports_per_adapter: %u\n", platform->ports);
    g_string_append(out, platform->ethernet ? "ethernet: true\nsite:\n" : "site:\n");
    for (SiteParameter i = 0; i < SITE_PARAMETER_COUNT; i++)
        g_string_append_printf(out, "  %-18s # %s\n",
                               words_intern("%s: %.4g", SITE_PARAMETERS[i].name, platform->site[i]),
                               SITE_PARAMETERS[i].meaning);
}
