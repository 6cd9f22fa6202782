#!/usr/bin/env bash
# An Ethernet twin through the commands that an inspector uses.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

roce() { printf '%s\n' 'fabric: {preset: h100-roce, nodes: 6, unit_nodes: 3, spines: 1}' 'duration: 2d' "faults: [$1]" "${@:2}" >s.yaml; }
defects() { jq -r --arg test "$1" '[.gates[].tests[] | select(.name == $test).defects[] | "\(.subject): \(.detail)"] | join("; ")' out; }
speaks_of_ethernet() { ! grep -iE 'subnet|opensm|ibdiagnet|iblinkinfo|ibnetdiscover|mlxlink|\bLIDs?\b|\bNDR\b|credit' "$1" || fail "$1 speaks of InfiniBand"; }

# A rule for the other protocol is neither run nor missed.
roce ''
ibtwin inspect s.yaml >out
says out 'PASS, 100/100'
speaks_of_ethernet out
exits 1 ibtwin inspect s.yaml --only no-lid --fail-on high
says out 'The rule no-lid is for InfiniBand fabrics only, and was not run.'
ibtwin run healthy >out
! grep -E 'pfc|PFC|BGP' out || fail "InfiniBand was asked for Ethernet's evidence"
roce '{kind: no-lid}'
refuses 'no-lid happens only on InfiniBand' ibtwin run s.yaml
roce '' 'keys: {subnet: 1}'
refuses "'keys' is for InfiniBand" ibtwin run s.yaml

# A switch that was not collected is a gap.
roce '{kind: mute-switch, switches: [leaf-su01-r2]}'
ibtwin inspect s.yaml --json >out
same "$(findings out)" ''
[[ $(jq -r .verdict out) != pass ]] || fail "a plain pass without one of the switches"
ibtwin inspect s.yaml >out
says out 'its device was not collected'

# Every setting has a step, and the steps bring back all the points.
roce '{kind: pfc-off}, {kind: class-mismatch}, {kind: small-headroom}, {kind: late-ecn}, {kind: watchdog-off},
  {kind: pause-storm}, {kind: wrong-gid-index}, {kind: session-down}, {kind: unequal-mtu}, {kind: unequal-fec},
  {kind: polarised-hash}, {kind: half-width}, {kind: rail-swap}, {kind: failed-fan}' 'routing: ecmp' 'expect: {promises: kept}'
ibtwin run s.yaml --html report.html --markdown report.md >out
speaks_of_ethernet out
speaks_of_ethernet report.md
says report.md 'This report is about the Ethernet fabric'
ibtwin plan s.yaml --fix all >out
says out '100/100'
speaks_of_ethernet out

# Ports go by their own names, and the twin's acts mend the settings.
roce '{kind: pfc-off, ports: [leaf-su01-r0 Ethernet4]}'
ibtwin query s.yaml 'SELECT name FROM ports WHERE pfc_priorities = 0' --json >out
json out '.rows[].name' 'leaf-su01-r0 Ethernet4'

# A rule of one's own can be kept to one protocol.
for protocol in infiniband:0 ethernet:1; do
    cat >own.yaml <<END
extends: standard
name: own
rules:
  unpaused: {for: ports, where: pfc_priorities = 0, only: "(SELECT protocol FROM fabric) = '${protocol%:*}'",
             layer: configuration, severity: low, deductions: {1+: 1}, why: It drops., fix: Turn it on.}
END
    ibtwin inspect s.yaml --rules own.yaml --json >out
    json out '[.findings[] | select(.rule == "unpaused")] | length' "${protocol#*:}"
done

# A sound fabric is accepted however it routes, and one class for everything is not.
for routing in adaptive ecmp; do
    for preset in h100-roce b300-roce; do
        echo "{fabric: {preset: $preset, nodes: 16}, routing: $routing}" >sound.yaml
        ibtwin accept sound.yaml >out || fail "$preset under $routing: $(cat out)"
    done
    roce '{kind: no-qos}' "routing: $routing"
    exits 1 ibtwin accept s.yaml --gate congestion --json
    [[ $(defects 'QoS isolation') == *'it needs 40%' ]] || fail "isolated under $routing"
done

# Gate 4: without DCQCN, pauses hold up the flow beside the incast, and their origin is named.
roce '{kind: no-congestion-control}'
exits 1 ibtwin accept s.yaml --gate congestion --json
[[ $(defects 'Victim flow') == *'it needs 90%'* ]] || fail "the victim was not held up: $(defects 'Victim flow')"
same "$(defects 'PFC, ECN and CNP counters')" ''
says out 'The pauses start at leaf-su01-r0'

# There a port without PFC drops, whatever the rules make of its setting.
roce '{kind: no-congestion-control}, {kind: pfc-off, ports: [leaf-su01-r0 Ethernet256]}'
printf '%s\n' 'extends: standard' 'name: blind' 'rules: {pfc-off: off}' >blind.yaml
exits 1 ibtwin accept s.yaml --gate congestion --rules blind.yaml --json
[[ $(defects 'PFC, ECN and CNP counters') == 'leaf-su01-r0 Ethernet256 <-> '*': dropped '* ]] ||
    fail "no drops at the port without PFC: $(defects 'PFC, ECN and CNP counters')"

# Gate 7: the unit makes its number, and only by pausing.
roce '{kind: slow-drain, adapters: [gpu-002 mlx5_3], loss: 0.14}'
exits 1 ibtwin accept s.yaml --gate units --json
[[ $(defects 'Collectives against their references') != *all_reduce* ]] || fail "the unit did not make its number"
[[ $(defects 'Pauses under load') == 'unit 1: leaf-su01-r1 Ethernet4 was paused for '*'The pauses start at gpu-002 mlx5_3' ]] ||
    fail "pauses: $(defects 'Pauses under load')"

roce ''
ibtwin accept s.yaml --gate topology --pairs pairs.csv >out
same "$(cut -d, -f1 pairs.csv | sort | uniq -c | tr -s ' \n' ' ')" ' 16 1 48 2 48 3 1 round '

# A setting that changes is drift, and shows in a diff.
roce '{kind: watchdog-off, switches: [spine-01], at: 36h}'
exits 1 ibtwin monitor s.yaml
says out 'spine-01 Ethernet0: PFC watchdog 0, which was 800'
speaks_of_ethernet out
ibtwin import s.yaml -o later.trace >/dev/null
roce ''
ibtwin import s.yaml -o sound.trace >/dev/null
ibtwin diff sound.trace later.trace >out
says out watchdog_ms

# No MAD reaches it.
refuses 'manages no Ethernet fabric' ibtwin serve s.yaml
ibtwin exec s.yaml -- ibstat >out
says out 'Link layer: Ethernet'
refuses Ethernet ibtwin exec s.yaml -- "$IBTWIN" inspect --live
refuses 'this fabric is Ethernet' ibtwin drill start s.yaml -o drill
