#!/usr/bin/env bash
# ALPHA-1 gives the same findings live, from its trace, and from its exported files.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

ibtwin run alpha-1 --record alpha.trace --json >live.json
(($(stat -c %s alpha.trace) < 30000000)) || fail "the trace takes 30 MB or more"
ibtwin inspect alpha.trace --json >trace.json
result='[.fabric, .score, .findings, .benchmarks]'
json trace.json "$result" "$(jq -c "$result" live.json)"

# One day's files cannot show a trend.
ibtwin export alpha.trace -o files >/dev/null
ibtwin inspect files --json >files.json
items='[.findings[] | select(.rule != "rx-power-drift") | [.rule, .points, .items]]'
json files.json "$items" "$(jq -c "$items" live.json)"
json files.json '.checks[] | select(.rule == "rx-power-drift") | .coverage' none
# Drops are counted over the uptime in place of the history, so availability differs a little.
speeds='.benchmarks | map(del(.availability) | .sustained_GBps |= round)'
json files.json "$speeds" "$(jq -c "$speeds" live.json)"

# A cabling sheet says only where the cables are.
ibtwin inspect files/fabric.ibnetdiscover --design files/cabling-as-found.csv --json >sheet.json
json sheet.json .design '{"planned":4085,"in_place":4085,"not_covered":0}'
same "$(grep -c '^SwitchName=unit' files/topology.conf)" 8
