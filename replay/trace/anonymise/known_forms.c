#include "replay/trace/anonymise/known_forms.h"

#include "models/fabric/names.h"
#include "replay/io/scan.h"

#define ENGINE                                                                                     \
    "(ar_|kdor-)?(minhop|updn|dnup|file|ftree|pqft|lash|dor|hc|torus(-2QoS)?|nue|(df)?sssp|chain|" \
    "dfp2?|no_fallback)"
static const char ENGINES[] = "^" ENGINE "([, ]+" ENGINE ")*$";
static const char NVIDIA_PART[] =
    "^(?i)(M[A-Z]{1,2}\\d[0-9A-Z]{2,5}-[A-Z]{0,5}\\d{0,3}[A-Z]{0,2}\\d{0,2}([-_][0-9A-Z]{1,3})?|"
    "9[0-9]{2}-9[0-9A-Z]{4}-00[0-9A-Z]{2,4}(-[0-9A-Z]{3})?|Q[23]\\d{3}-[A-Z]{2})$";

bool has_known_form(Field field, const char *text)
{
    static const char *const FORMS[FIELD_COUNT] = {
        [FIELD_ROUTING_ENGINES] = ENGINES,
        [FIELD_ACTIVE_ROUTING] = ENGINES,
        [FIELD_CONFIGURED_SL_TO_VL] = "^[\\d, ]*$",
        [FIELD_SL_TO_VL] = "^[\\d, ]*$",
        [FIELD_FIRMWARE] = "^\\d{1,6}([._-]\\d{1,5}){1,2}$",
        [FIELD_PSID] = "^([A-Z]{2,3}_?\\d{9,10}|(ACS|Mellanox)-M?SN\\d{4})$",
        [FIELD_DSCP_MAP] = "^[0-7]{64}$",
        [FIELD_DEVICE_PART] = NVIDIA_PART,
        [FIELD_MODULE_PART] = NVIDIA_PART,
        [FIELD_MODULE_DATE] = "^\\d{4}-\\d\\d-\\d\\d$",
        [FIELD_FORWARDING_TABLE] = "^[[:xdigit:]]*$",
        [FIELD_PKEYS] = "^[[:xdigit:]]{4}(,[[:xdigit:]]{4})*$",
        [FIELD_LINK_ADVICE] = "^(?i)(No issue was observed|Bad signal integrity)\\.?$",
        [FIELD_MODULE_VENDOR] = "^(?i)(NVIDIA|Mellanox)$"};
    if (field == FIELD_DRIVER_NAME)
        return name_is_generic(text);
    return FORMS[field] && scan_matches(text, FORMS[field]);
}

bool is_known_port_name(const char *name)
{
    return scan_matches(name, "(?-m)^((Ethernet|swp|etp)\\d{1,4}([a-h]|[s/]\\d{1,2})?|"
                              "(eth|en[ops])\\d{1,3}([fs]\\d{1,2}|np\\d){0,3})$") ||
           (name && name_is_generic(name));
}

bool is_known_gpu(const char *text)
{
    return scan_matches(text, "^(NVIDIA|Tesla) [A-Z]{1,2}\\d{1,4}[A-Z]?"
                              "([ -](\\d{2,3}GB|HBM\\de?|SXM\\d?|PCI[Ee]|NVL|AC|PC|\\d{2,3}G))*$");
}
