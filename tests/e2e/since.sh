#!/usr/bin/env bash
# Re-verification of ALPHA-1 and of every kind of fault: what the twin repairs is fixed, and no more.
# shellcheck source=tests/support/e2e.sh
library=$(realpath "$(dirname "$0")/../../scenarios/library")
source "$(dirname "$0")/../support/e2e.sh"

sed -E -e '/^expect:/,$d' -e 's/^duration: 30d/duration: 45d/' \
    -e '/licence-gap|rail-swap|unit: 3|switch: spine-17|half-width/s/\}$/, repair: 32d}/' \
    "$library/alpha-1.yaml" >later.yaml
ibtwin inspect alpha-1 --json >first.json
json first.json '.findings[1] | [.rule, .notes]' '["miswired",["All 14 links are in unit 6."]]' # no batch is blamed
ibtwin run later.yaml --json >truth.json
ibtwin inspect later.yaml --since first.json --json >second.json
json second.json '[.since.findings[] | "\(.id) \(.counts.fixed)/\(.counts.open)"] | join(", ")' \
    "F-01 1/0, F-02 14/0, F-03 2/9, F-04 22/9, F-05 6/0, F-06 0/1, F-07 0/3, F-08 0/2, F-09 0/18"
json second.json '.since.counts | [.new, .not_rechecked]' '[0,0]'
json second.json '[.findings[].id] | join(" ")' "F-03 F-04 F-06 F-07 F-08 F-09"
json second.json '[.since.findings[].items[] | select(.status == "open").subject] | sort' \
    "$(jq -c '[.findings[].items[].subject] | sort' truth.json)"
json second.json '[.since.closing | .status, .conditions[].status] | join(" ")' \
    "not-met met met not-met met not-met not-met not-known"

# scenario NODES DURATION FAULT
scenario() { printf 'fabric: {preset: h100-ndr, nodes: %s}\nduration: %s\nfaults: [{%s}]\n' "$@"; }

# No kind of fault may be one that can never be closed, but for a serial that never existed.
for kind in $(plain_kinds infiniband); do
    nodes=16 fault="kind: $kind" expected=fixed
    case $kind in
    counters-cleared) fault+=", at: 21d12h" ;;
    wrong-unit | oversubscription) nodes=40 ;;
    serial-nowhere) expected=not-rechecked ;;
    esac
    scenario $nodes 22d "$fault" >before.yaml
    scenario $nodes 60d "$fault, repair: 23d" >after.yaml
    ibtwin inspect after.yaml --since before.yaml --json >after.json
    same "$kind $(jq -r '[.since.findings[].status] | unique | join(" ")' after.json)" "$kind $expected"
done

for kind in $(plain_kinds ethernet); do
    for day in "22d|" "60d|, repair: 23d"; do
        scenario 8 "${day%|*}" "kind: $kind${day#*|}" | sed 's/h100-ndr/h100-roce/; $a routing: ecmp' >"${day%|*}.yaml"
    done
    ibtwin inspect 60d.yaml --since 22d.yaml --json >after.json
    same "$kind $(jq -r '[.since.findings[].status] | unique | join(" ")' after.json)" "$kind fixed"
done

# With no design on either day, inferred items are followed too.
faults='kind: rail-swap, count: 2, repair: 31d}, {kind: dark, tier: host, count: 2, repair: 31d}, {kind: half-width'
for day in 30 40; do
    scenario 32 ${day}d "$faults" >bare.yaml
    ibtwin export bare.yaml -o day-$day >/dev/null
done
ibtwin inspect day-40/fabric.ibnetdiscover --since day-30/fabric.ibnetdiscover --json >bare.json
json bare.json '[.since.findings[] | "\(.rule) \(.status)"] | join(", ")' \
    "miswired fixed, dark fixed, reduced-width open"
