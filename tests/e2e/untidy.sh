#!/usr/bin/env bash
# Untidy twins with nothing wrong give no finding, by every path, with and without a design.
# SEEDS=200 makes it the long check that docs/campaigns.md reports.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

shapes=('nodes: 8, unit_nodes: 8, spines: 2' 'nodes: 11, unit_nodes: 6, spines: 3' 'nodes: 5'
    'nodes: 12, unit_nodes: 4, spines: 2, tiers: 3' 'nodes: 7, unit_nodes: 9, spines: 3')
sessions=('[ibnetdiscover]' '[ibnetdiscover, ibqueryerrors, ibstat]' '[ibdiagnet, opensm, mlxlink]'
    '[ibnetdiscover, iblinkinfo, ibqueryerrors, ibdiagnet, opensm, ibstat, mlxlink]')

mkdir sound
count=0
for preset in v100-edr a100-hdr h100-ndr b200-ndr b300-xdr; do
    for seed in $(seq "${SEEDS:-2}"); do
        for path in mads trace kit "${sessions[seed % 4]}" ufm; do
            for withheld in '' design; do
                count=$((count + 1))
                printf 'fabric: {preset: %s, %s}\nseed: %s\nduration: 2d\nuntidy: true\nevidence: %s\nwithhold: [%s]\nexpect: {findings: {}}\n' \
                    "$preset" "${shapes[seed % 5]}" "$seed" "$path" "$withheld" >"sound/$count.yaml"
            done
        done
    done
done
ibtwin test -j 4 sound >out || fail "$(cat out)"
same "$(sed -n 's/,//g; s/.*scenarios: \([0-9]*\) passed.*/\1/p' out)" $count
