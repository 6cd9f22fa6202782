#!/usr/bin/env bash
# A firm's own rules work as shipped ones do, and missing evidence never passes them.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

house=$root/docs/examples/house.yaml
exits 0 ibtwin test "$root/docs/examples/scenarios" --rules "$house" --mutate --own-values --json
json out '[.mutations.count, .mutations.noticed]' '[60,60]'
exits 1 ibtwin test "$root"/docs/examples/scenarios/{part-un,flaps-w}* --rules "$house" --coverage --json
json out '.coverage.unreached_rules | [index("unapproved-part"), index("old-module") != null]' '[null,true]'

# scenario NAME LINE...
scenario() { printf '%s\n' 'fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}' "${@:2}" >"$1.yaml"; }
# rule TABLE CONDITION [KEY...]
rule() {
    printf '%s\n' 'name: ours' 'extends: standard' 'rules:' '  mine:' "    for: $1" "    where: $2" \
        '    layer: health' '    severity: low' '    deductions: {1+: 1}' '    why: So.' '    fix: So.' >rule.yaml
    (($# < 3)) || printf '    %s\n' "${@:3}" >>rule.yaml
}
# outcome SOURCE: the rule's items, whether it was assessed, and the verdict.
outcome() {
    ibtwin inspect "$1" --rules rule.yaml --json |
        jq -r '"\([.findings[] | select(.rule == "mine").count] | add // 0) "
            + "\(.checks[] | select(.rule == "mine") | if .shortfall and .coverage != "none" then "partly" elif .shortfall then "not" else "fully" end) "
            + .score.result'
}

scenario sound 'duration: 8d'
scenario bare 'duration: 8d' 'withhold: [firmware, schedule]'
scenario copper 'duration: 8d' && sed -i 's/spines: 2/&, copper: all/' copper.yaml
scenario mute 'duration: 8d' 'faults: [{kind: mute-switch, switches: [leaf-su02-r7], at: 7d12h}]'

for condition in "firmware < '1.0.0'" "coalesce(firmware, '9.9.9') = '1.0.0'" "firmware IS NULL" \
    "kind = 'router' AND firmware < '1.0.0'" "device_serial NOT IN (SELECT serial FROM schedule) AND kind = 'switch'" \
    "EXISTS (SELECT 1 FROM ports WHERE ports.psid = 'x' AND ports.device_id = devices.device_id)"; do
    rule devices "$condition"
    same "$(outcome sound.yaml)" "0 fully pass"
    [[ $(outcome bare.yaml) == "0 not "* && $(outcome bare.yaml) != *" pass" ]] || fail "$condition: $(outcome bare.yaml)"
done
# This reading is one that no shipped rule requires, so the verdict is this rule's doing.
scenario timeless 'duration: 8d' 'withhold: [uptime]'
json <(ibtwin inspect timeless.yaml --json) .score.result pass
rule devices "uptime_s < 10 OR tier = 'spine'"
same "$(outcome timeless.yaml)" "2 partly pass-with-conditions"
rule devices "uptime_s < 10" 'required: true'
same "$(outcome timeless.yaml)" "0 not incomplete"

# What cannot have a reading is no gap, and what was not read is one.
rule lanes "rx_power_dbm < -30"
same "$(outcome copper.yaml)" "0 fully pass"
rule ports "symbol_errors > 1000000"
same "$(outcome sound.yaml)" "0 fully pass"
rule links "symbol_errors > 1000000"
[[ $(outcome mute.yaml) == "0 partly "* ]] || fail "$(outcome mute.yaml)"
ibtwin export sound.yaml -o sound >/dev/null 2>&1
printf '# Port counters: Lid 1 port 1 (CapMask: 0x00)\nPortSelect:......................1\nSymbolErrorCounter:..............65535\n' >full.txt
rule ports "symbol_errors > 1000000"
exits 0 ibtwin inspect full.txt --rules rule.yaml
says out "symbol_errors is full"

# Reports, the map, waivers, plans, --since and --against.
label="{kind: module-label, ports: [leaf-su01-r0 port 1], vendor: \"<i>');--\", repair: 9d}"
scenario before 'duration: 8d' "faults: [$label, {kind: dying-lane, ports: [leaf-su01-r0 port 2], over: 2d}]"
scenario after 'duration: 10d' "faults: [$label]"
scenario unread 'duration: 10d' 'withhold: [optics]'
rule modules "module_vendor <> 'NVIDIA'" 'repair: replace-module' 'message: by {module_vendor}'
exits 0 ibtwin inspect before.yaml --rules rule.yaml --json --html page.html --markdown page.md
json out '.findings[] | select(.rule == "mine").items[] | [.detail, .ports[].port]' "[\"by <i>');--\",1,2]"
! grep -q "<i>')" page.html || fail "a vendor's name became markup"
says page.html "1 module against the rule mine"
mv out report.json
json <(ibtwin inspect after.yaml --rules rule.yaml --since report.json --json) \
    '.since.findings[] | select(.rule == "mine").items[].status' fixed
json <(ibtwin inspect unread.yaml --rules rule.yaml --since report.json --json) \
    '.since.findings[] | select(.rule == "mine").items[].status' not-rechecked
# One new module cures the dying laser too.
json <(ibtwin plan before.yaml --rules rule.yaml --fix all --json) '[(.steps | length), .after.score.total]' '[1,100]'
echo 'waivers: [{rule: mine, subject: leaf-su01-r0 port 2, reason: So., author: the inspector, expires: 2030-01-01}]' >site.yaml
json <(ibtwin inspect before.yaml --site site.yaml --rules rule.yaml --only mine --json) '.findings | length' 0
sed "s/<> 'NVIDIA'/= 'Acme'/" rule.yaml >other.yaml
exits 0 ibtwin test before.yaml --rules other.yaml --against rule.yaml
says out "because of mine expression: modules where module_vendor <> 'NVIDIA' -> modules where module_vendor = 'Acme'"
says out "removed leaf-su01-r0 port 1"

# Cases, on a rule whose items are in the design, and weights.
scenario dark 'duration: 1d' 'faults: [{kind: dark, tier: uplink, count: 2}, {kind: dark, tier: host}]'
cat >cases.yaml <<'YAML'
name: ours
extends: standard
weights: {cabling: 30, takeover: 10}
rules:
  dark:
    severity: low
    deductions: {1+: 1, 2+: 3}
    cases: [{when: tier = 'host', severity: medium, deductions: {1+: 4}}]
YAML
exits 0 ibtwin inspect dark.yaml --rules cases.yaml --json --html page.html
json out '[.findings[0].severity, .findings[0].points, .score.total]' '["medium",7,89]'
says page.html "cabling 30"
sed -i 's/severity: medium/fails_fabric: true/' cases.yaml
json <(ibtwin inspect dark.yaml --rules cases.yaml --json) '.score | [.result, .reason]' '["fail","any finding of dark fails the fabric"]'
sed -i 's/, {kind: dark, tier: host}//' dark.yaml
json <(ibtwin inspect dark.yaml --rules cases.yaml --json) '.findings[0].severity' low

# A rule of one's own outlives a shipped rule of its name.
rule links "width < 8" && sed -i 's/mine:/small-mtu:/' rule.yaml
json <(ibtwin inspect sound.yaml --rules rule.yaml --json) '[.findings[] | [.rule, .count]]' '[["small-mtu",128]]'

# What fails the fabric does so as a symptom too, and a case that may apply leaves no plain pass.
scenario dirty 'duration: 2d' 'faults: [{kind: dying-lane, over: 1d}]'
printf '%s\n' 'name: ours' 'extends: standard' 'rules: {reduced-width: {fails_fabric: true}, high-ber: {fails_fabric: true}}' >fatal.yaml
json <(ibtwin inspect dirty.yaml --json) '[.findings[].rule]' '["weak-lane"]'
json <(ibtwin inspect dirty.yaml --rules fatal.yaml --json) .score.result fail
scenario flaps 'duration: 8d' 'faults: [{kind: flapping}]' 'withhold: [uptime]'
printf '%s\n' 'name: ours' 'extends: standard' 'rules: {flapping: {cases: [{when: b_uptime_s > 60, fails_fabric: true}]}}' >fatal.yaml
json <(ibtwin inspect flaps.yaml --json) .score.result pass
json <(ibtwin inspect flaps.yaml --rules fatal.yaml --json) .score.result pass-with-conditions

# A switch that was not read, and modules that do not measure their light.
rule hosts "EXISTS (SELECT 1 FROM ports WHERE module_vendor <> 'NVIDIA')"
same "$(outcome sound.yaml)" "0 fully pass"
[[ $(outcome mute.yaml) == "0 partly "* ]] || fail "$(outcome mute.yaml)"
exits 1 ibtwin inspect mute.yaml --rules rule.yaml --only mine --fail-on low
scenario blind 'duration: 8d' 'untidy: [blind-optics]'
rule lanes "rx_power_dbm < -8"
[[ $(outcome blind.yaml) == "0 partly "* ]] || fail "$(outcome blind.yaml)"
rule devices "device_id IN (SELECT device_id FROM lanes WHERE rx_power_dbm < -8)"
exits 0 ibtwin inspect blind.yaml --rules rule.yaml
says out "a subquery reads rx_power_dbm, which is not known at"

# One update serves two rules.
json <(ibtwin plan "$root/docs/examples/scenarios/firmware-under-least.yaml" --rules "$house" --fix all --json) '.steps | length' 2
