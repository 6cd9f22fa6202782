#!/usr/bin/env bash
# What real operators recorded, judged; and twins made of it.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
need_corpus

ibtwin inspect "$corpus/ibnetdiscover/sat11-hdr-putty.txt" --json \
    --design "$corpus/cabling-plan/sat11-switch-to-host.ndt" \
    --design "$corpus/cabling-plan/sat11-switch-to-switch.ndt" >sat11.json
json sat11.json .design '{"planned":5416,"in_place":5416,"not_covered":3307}'
json sat11.json '[.findings[] | select(.inferred | not) | "\(.rule)=\(.count)"]' '["no-lid=632"]'

exits 0 ibtwin inspect "$corpus/ibdiagnet/sequoia-ndr-0331.db_csv" --all
says out "Oversubscription 32:1"
says out "runs 31.2012.1024; 1 of the 8 with PSID MT_0000000579 runs the newer 31.2012.1068"
says out "Saturated at 65,535, so the true count is not known: 5 symbol-error counters"
says out "at least 65,535 symbol errors"
says out "went down 102 times"

ibtwin inspect "$corpus/ibdiagnet" --json >sequoia.json
json sequoia.json '[.evidence.snapshots, .fabric.switches, .fabric.adapters, .fabric.links]' '[2,9,256,264]'

ibtwin inspect "$corpus/ber/ndr-pod-ber.csv" --json >pod.json
same "$(findings pod.json)" "high-ber=27"
json pod.json '.findings[0].notes[0]' \
    "Where the evidence does not say, the limits assume NDR, optics and FEC with retransmission."

ibtwin inspect "$corpus/ibswinfo/psu-lost.txt" --json >psu.json
same "$(findings psu.json)" "failed-power-supply=1"

# A cabling plan alone makes a twin.
ibtwin inspect "$corpus"/cabling-plan/dsm07-*.csv --json >plan.json
json plan.json '[.evidence.simulated, .fabric.adapters, .fabric.links, .fabric.rail_optimized]' '[true,320,720,false]'
json plan.json '[.score.layers[] | select(.score != null) | .id]' '["cabling"]'
json plan.json '[.notes[] | select(startswith("The twin assumes"))] | length > 3' true

# A twin of a recording keeps its faults and takes new ones.
cat >selene.yaml <<EOF
fabric: {from: "$corpus/ibnetdiscover/selene-compute-hdr.txt"}
duration: 10d
faults:
  - {kind: rail-swap, count: 2}
  - {kind: dark, tier: host, count: 3}
  - {kind: half-width, tier: uplink, count: 4}
  - {kind: ber-drift, count: 5, over: 1d}
expect:
  findings: {uneven-uplinks: 28, miswired: 4, dark: 3, reduced-width: 4, high-ber: 5}
  ports: planted
EOF
exits 0 ibtwin run selene.yaml

echo "fabric: {from: '$corpus/ibdiagnet/sequoia-ndr-0331.db_csv'}" >sequoia.yaml
ibtwin inspect "$corpus/ibdiagnet/sequoia-ndr-0331.db_csv" --json >recorded.json
ibtwin inspect sequoia.yaml --json >twin.json
subjects='[.findings[] | select(.rule != "flapping") | .items[].subject] | sort'
json twin.json "$subjects" "$(jq -c "$subjects" recorded.json)"
json twin.json '.findings[] | select(.rule == "flapping") | .count < 5' true

# Each fabric's findings and GPUs, as counted from its file by other means.
while read -r file gpus expected; do
    ibtwin inspect "$corpus/$file" --json >report
    same "$file $(jq .gpus.available report) $(findings report)" "$file $gpus $expected"
done <<'END'
ibdm-topo/demo-network.topo null
ibnetdiscover/loginoff.txt null oversubscribed=1 uneven-uplinks=1
ibnetdiscover/sat11-hdr-putty.txt 1664 dark=3 no-lid=632 uneven-uplinks=5
ibnetdiscover/selene-compute-hdr.txt 3664 uneven-uplinks=28
ibnetdiscover/topograph-example.txt 480 missing-switch=1 miswired=2 uneven-uplinks=12
ibnetdiscover/ufm-small.txt null loopback-cable=2
ibnetdiscover-p/plafrim-subnet0.txt null reduced-speed=1 uneven-uplinks=1 single-point-of-failure=2
ibdiagnet/sequoia-ndr-0331.ibnetdiscover 256 oversubscribed=1 single-point-of-failure=1
ibdiagnet/sequoia-ndr-0315-phy.cables null
field/dell-b300-ibstat-all-down.txt null link-not-active=7
field/doca-iblinkinfo-initialize.txt null link-not-active=1
field/hdr-iblinkinfo-could-be.txt null reduced-speed=4
field/ndr-bf3-localhost-iblinkinfo.txt null
END

# Whatever an operator has posted is read to its last line, or sent to the command that judges it.
# The excerpt of ibdiagnet's log ends in a line torn from its summary.
while read -r file; do
    if ibtwin inspect "$file" --json >report 2>err; then
        json report '[.files[].lines_not_understood] | add' "$([[ $file == *-errors.log ]] && echo 1 || echo 0)"
    else
        grep -qE 'only (results of tests|logs), which .ibtwin (accept|bench --compare). judges' <(tr -s '\n ' ' ' <err) ||
            fail "$file: $(cat err)"
    fi
done < <(find "$corpus/field" -type f ! -name SOURCES.tsv)
