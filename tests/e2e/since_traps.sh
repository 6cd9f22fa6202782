#!/usr/bin/env bash
# Ways in which a finding can leave a report without anything having been mended.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# scenario DURATION FAULT...
scenario() {
    printf 'fabric: {preset: h100-ndr, nodes: 32}\nduration: %s\nfaults:\n' "$1"
    shift
    printf '  - {kind: %s}\n' "$@"
}

# since EXPECTED ARGUMENT...: the statuses of each finding's items, against first.json.
since() {
    local expected=$1
    shift
    ibtwin inspect "$@" --since first.json --json >now.json
    json now.json '[.since.findings[] | "\(.rule)=\([.items[].status] | unique | join("+"))"] | join(" ")' \
        "$expected"
}

reason() { jq -r '.since.findings[].items[].reason' now.json >reasons && says reasons "$1"; }

noisy='ber-drift, ports: [leaf-su01-r2 port 40]'
scenario 30d "$noisy" >first.yaml
ibtwin inspect first.yaml --json >first.json

# A noisy link that has gone dark, and one whose switch has vanished. New findings number on.
scenario 40d "$noisy" 'dark, ports: [leaf-su01-r2 port 40], at: 35d' >later.yaml
since "high-ber=not-rechecked dark=new" later.yaml
reason "is down"
json now.json '[.findings[].id]' '["F-02"]'
json now.json .since.notes '["F-02 (1 link dark) is a high finding that no condition covers."]'
cp now.json second.json
scenario 40d "$noisy" 'missing-switch, switches: [leaf-su01-r2], at: 35d' >later.yaml
since "high-ber=not-rechecked missing-switch=new" later.yaml
reason "leaf-su01-r2 is not in the later evidence"

# A third inspection still answers for what the second could not see.
scenario 50d "$noisy" 'dark, ports: [leaf-su01-r2 port 40], at: 35d, repair: 41d' \
    'firmware-drift, at: 45d' >later.yaml
ibtwin inspect later.yaml --since second.json --json >third.json
json third.json '[.since.findings[] | "\(.id) \(.rule) \(.status)"] | join(", ")' \
    "F-01 high-ber open, F-02 dark fixed, F-03 firmware-drift new"

# Folded under its cause; counters cleared too lately to tell; no error ratios at all.
scenario 40d "$noisy" 'hot-switch, switches: [leaf-su01-r2], rise_c: 16, at: 35d' >later.yaml
since "high-ber=open overheating=new" later.yaml
reason "now reported under the finding that causes it"
scenario 30d1m "$noisy, repair: 30d" >later.yaml
since "high-ber=not-rechecked" later.yaml
reason "too short a time"
scenario 40d "$noisy, repair: 31d" >later.yaml
since "high-ber=fixed" later.yaml
ibtwin export later.yaml -o mended >/dev/null
since "high-ber=not-rechecked" mended/fabric.ibnetdiscover
reason "the check needs error ratios"

# Waivers and exclusions.
scenario 40d "$noisy" >later.yaml
cat >site.yaml <<'EOF'
waivers: [{rule: high-ber, reason: On order., author: the lead, expires: 2030-01-01}]
closing: {fix: [high-ber, no-such-rule]}
EOF
since "high-ber=open" later.yaml --site site.yaml
reason "under a waiver"
json now.json '[.since.closing.conditions[].status]' '["not-met","not-known"]'
echo 'exclusions: [{devices: leaf-su01-r2, reason: Sold.}]' >site.yaml
since "high-ber=open" later.yaml --site site.yaml
reason "out of scope"

# Papers that are dropped or redrawn.
faults=('licence-gap' 'crossed, tier: uplink, count: 1' 'dark, ports: [leaf-su01-r5 port 50]' 'serial-nowhere')
scenario 30d "${faults[@]}" >first.yaml
ibtwin export first.yaml -o first >/dev/null
ibtwin inspect first --json >first.json
scenario 40d "${faults[@]}" >later.yaml
ibtwin export later.yaml -o later >/dev/null
ibtwin inspect later/fabric.db_csv --since first --json >now.json
json now.json '[.since.counts.fixed, .since.counts.not_rechecked, .since.closing.status]' '[0,5,"not-known"]'
json now.json .since.closing.origin high-findings
cut -d, -f1-8 later/cabling-as-found.csv >redrawn.csv
head -n -1 later/schedule.csv >struck.csv
since "licence-not-assignable=open miswired=not-rechecked dark=not-rechecked missing-asset=not-rechecked claim-not-met=new uneven-uplinks=new" \
    later/fabric.db_csv --design redrawn.csv --schedule struck.csv --site later/site.yaml
reason "the cable has not moved"
reason "the serial has still not been seen"

# A cable that is pulled is not rewired, and a repair in a twin mends no real fabric.
scenario 30d 'rail-swap, hosts: [gpu-007], rails: [3, 4]' >first.yaml
ibtwin inspect first.yaml --json >first.json
scenario 40d 'rail-swap, hosts: [gpu-007], rails: [3, 4], repair: 31d' \
    'dark, ports: [gpu-007 mlx5_5], at: 32d' >later.yaml
ibtwin inspect later.yaml --since first.json --json >now.json
json now.json '[.since.findings[0].counts.fixed, .since.closing.status]' '[0,"not-known"]'
scenario 40d 'rail-swap, hosts: [gpu-007], rails: [3, 4], repair: 31d' >later.yaml
exits 0 ibtwin inspect later.yaml --since first.yaml
says out "Closing conditions: MET"
says out "F-01 high 2 links miswired 2 fixed"
jq '.evidence.simulated = false' first.json >real.json
exits 0 ibtwin inspect later.yaml --since real.json
says out "Closing conditions: NOT KNOWN"

# What cannot be EARLIER.
refuses "later.yaml: is of 2026-10-18" ibtwin inspect first.yaml --since later.yaml
refuses "first.json: is of another fabric" ibtwin inspect later.yaml --seed 9 --since first.json
echo '[1]' >list.json
refuses "list.json: is not the JSON of an inspection" ibtwin inspect later.yaml --since list.json
head -n 20 first.json >cut.json
refuses "cut.json:2" ibtwin inspect later.yaml --since cut.json
jq '.findings[0].items[0].ports[0] = 7' first.json >odd.json
refuses "odd.json: its finding 1 is not" ibtwin inspect later.yaml --since odd.json
