#!/usr/bin/env bash
# What must not pass a commissioning gate, though the inspection's findings alone would let it.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

links='.gates[0].tests[0]'
# twin FAULT...
twin() {
    printf 'fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}\nduration: 1d\nfaults:\n' >twin.yaml
    (($# == 0)) || printf '  - {kind: %s}\n' "$@" >>twin.yaml
}

# The heat is told under the fan that causes it. A fan that causes none is no matter for the gate.
twin 'failed-fan, switches: [spine-01, spine-02]' 'hot-switch, switches: [spine-01]'
ibtwin export twin.yaml -o hot >/dev/null
ibtwin inspect hot --json >hot.json
same "$(findings hot.json)" failed-fan=2
exits 1 ibtwin accept hot --gate physical --json
json out "[$links.defects[].subject]" '["spine-01"]'

echo 'waivers: [{rule: failed-fan, reason: ordered, author: A. Buyer, expires: 2030-01-01}]' >fans.yaml
exits 0 ibtwin accept hot --site fans.yaml --gate physical --no-strict
says out "Waiver of failed-fan by A. Buyer"

twin half-width
ibtwin export twin.yaml -o narrow >/dev/null
echo 'waivers: [{rule: reduced-width, reason: spare, author: A. Buyer, expires: 2030-01-01}]' >waived.yaml
exits 0 ibtwin accept narrow --site waived.yaml --gate physical --no-strict
says out "Waiver of reduced-width by A. Buyer until 2030-01-01 (spare). It sets aside 1 item."

twin
ibtwin export twin.yaml -o site >/dev/null
exits 1 ibtwin accept site --json
json out "$links.status" pass
sed '/^START_CABLE_INFO/,/^END_CABLE_INFO/d' site/fabric.db_csv >unlit.db_csv
exits 1 ibtwin accept unlit.db_csv --json
json out "$links | [.status, (.lacks | any(test(\"optical\")))]" '["not-assessed",true]'

{
    echo '# nThread 1 nGpus 1 minBytes 8589934592 maxBytes 8589934592 step: 2(factor) warmup iters: 5 iters: 4000 agg iters: 1'
    echo '# Collective test starting: all_reduce_perf'
    for rank in {0..31}; do echo "#  Rank $rank Group 0 Pid 1 on gpu-00$((rank / 8 + 1)) device $((rank % 8)) [0x1b] NVIDIA H100 80GB HBM3"; done
    for _ in {1..10}; do echo '8589934592 2147483648 float sum -1 50000 171.80 332.86 7 50000 171.80 332.86 0'; done
    echo '# Out of bounds values : 70 FAILED'
} >loop.log
exits 1 ibtwin accept site loop.log --gate units
says out "unit 1: its loop gave wrong results"
