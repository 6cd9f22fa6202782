#!/usr/bin/env bash
# What is planted in an Ethernet twin is found from its devices' files too.
library=$(realpath "$(dirname "$0")/../../scenarios/library")
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# Each fault of RoCE alone: its own rule reports it at its place, and no other rule speaks.
for kind in pfc-off class-mismatch small-headroom late-ecn watchdog-off pause-storm wrong-gid-index \
    session-down unequal-mtu unequal-fec polarised-hash; do
    for evidence in saved kit; do
        printf '%s\n' 'fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}' 'duration: 2d' 'routing: ecmp' \
            "evidence: $evidence" "faults: [{kind: $kind}]" 'expect: {ports: planted}' >s.yaml
        ibtwin run s.yaml --json >out || fail "$kind is misplaced with evidence: $evidence"
        same "$(findings out)" "$kind=1"
    done
done

# Of ALPHA-1's nine findings, only the drift of the light takes more than one visit.
sed '/^expect:/,$d' "$library/alpha-1-roce.yaml" >alpha.yaml
printf '%s\n' 'evidence: saved' 'expect: {ports: planted}' >>alpha.yaml
ibtwin run alpha.yaml --json >out
same "$(findings out | tr ' ' '\n' | LC_ALL=C sort | xargs)" \
    'dark=11 firmware-drift=2 high-ber=31 licence-not-assignable=1 miswired=14 reduced-width=6 runbook-stale=1 unscheduled-optic=3'
