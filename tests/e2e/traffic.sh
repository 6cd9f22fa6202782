#!/usr/bin/env bash
# `ibtwin traffic` on each kind of source, and congestion as the other commands see it.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

fabric='fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}'
printf '%s\nduration: 1d\n' "$fabric" >small.yaml
with_fault() { printf '%s\nduration: 1d\nfaults: [%s]\n' "$fabric" "$1" >faulty.yaml; }

# A sheet of flows. The second comes down four links, and so has four turns in five. The third waits
# for its time, and has the link to itself.
cat >flows.csv <<'END'
from,to,bytes,start_us,class,Remarks
gpu-002 mlx5_0,gpu-001 mlx5_0,16M,,,on the same leaf
gpu-005 mlx5_3,gpu-001 mlx5_0,16777216,0,0
GPU-006 mlx5_0,gpu-001 mlx5_0,16MiB,2000,1
END
ibtwin traffic small.yaml --flows flows.csv --congestion-control off --json >off.json
json off.json '[.flows[].gbps / 10 | round]' '[20,31,39]'
json off.json '[.flows[].finish_us / 100 | round]' '[7,4,23]'
json off.json .packet_hops $((4096 * (2 + 4 + 4)))
json off.json '[.trees[] | .root, .kind]' '["leaf-su01-r0 port 1 (1/1/1)","full"]'
json off.json '.ports[] | select(.port == "leaf-su01-r0 port 1 (1/1/1)") | [.xmit_wait, .peak_queue_bytes > 500000]' '[0,true]'

# A page changes no result, and a recording of the same fabric gives the same rates.
ibtwin traffic small.yaml --flows flows.csv --congestion-control off --html page.html --json | cmp - off.json
says page.html "Queues in the switches"
says page.html "1 link at the root of congestion"
ibtwin export small.yaml -o recorded >/dev/null 2>&1
ibtwin traffic recorded/fabric.ibnetdiscover --flows flows.csv --json >recorded.json
json recorded.json '[.flows[].gbps / 10 | round]' '[20,31,39]'
says recorded.json "Congestion control is off."

victim_gbps() { ibtwin traffic "$@" --pattern victim --bytes 64M --json | jq '.flows[-1].gbps | floor'; }
with_fault '{kind: no-congestion-control}'
(($(victim_gbps faulty.yaml) < 60 && $(victim_gbps small.yaml) > 300)) || fail "the victim is not hurt, or not freed"

ibtwin traffic small.yaml --pattern alltoall --bytes 7M --json >out
json out '[(.flows | length), ([.flows[].bytes] | unique)]' '[448,[1048576]]'
ibtwin traffic credit-loop --pattern loop --bytes 1M --json >out
json out '[.trees[0].kind, ([.ports[].discards] | add > 0), ([.flows[].finish_us] | max > 1e6)]' '["loop",true,true]'

with_fault '{kind: slow-drain, adapters: [gpu-001 mlx5_0]}, {kind: dark, ports: [gpu-006 mlx5_0]}'
ibtwin traffic faulty.yaml --flows flows.csv --json >out
json out '[.trees[0].root, .trees[0].kind, .flows[2].state, .flows[2].gbps]' '["leaf-su01-r0 port 1 (1/1/1)","starved","no-path",null]'

# On a live twin, the traffic is in the counters afterwards.
counts() {
    sent() { perfquery -x | field PortXmitData; }
    before=$(sent)
    printf 'from,to,bytes\ngpu-001 mlx5_0,gpu-002 mlx5_0,4000000\n' >one.csv
    ibtwin traffic --flows one.csv >out
    same $(($(sent) - before)) 1000000
}
on_twin counts small.yaml

# Bad input.
sheet() { printf '%b\n' "$1" >bad.csv && refuses "$2" ibtwin traffic small.yaml --flows bad.csv; }
ends='gpu-001 mlx5_0,gpu-002 mlx5_0'
sheet "from,to,bytes\ngpu-001 mlx5_0,gpu-009 mlx5_0,1" "bad.csv:2: no device is called 'gpu-009 mlx5_0'"
sheet "from,to,bytes\ngpu-001 mlx5_0,spine-01,1" "bad.csv:2: 'spine-01' is no adapter"
sheet "from,to,bytes\ngpu-001 mlx5_0,gpu-001 mlx5_0,1" "crosses no link"
sheet "from,to,bytes\n$ends,0" "bad.csv:2: bytes must be a whole number from 1"
sheet "from,to,bytes\n$ends,4.096" "bytes must be a whole number from 1"
sheet "from,to,bytes\n$ends,1,048,576" "'048' is under no heading"
sheet "from,to,bytes,class\n$ends,1,16" "class must be a whole number from 0 to 15"
sheet "from,to,bytes,start_ms\n$ends,1,5" "did you mean 'start_us'?"
sheet "from,to,bytes" "lists no flow"
sheet "$ends,1" "starts with the headings from,to,bytes"
refuses "give either --flows CSV or --pattern NAME" ibtwin traffic small.yaml
refuses "did you mean 'incast'?" ibtwin traffic small.yaml --pattern incats
refuses "routes adaptively" ibtwin traffic small.yaml --pattern loop
refuses "has room for flows of 256 GiB each" ibtwin traffic small.yaml --pattern permutation --bytes 8000G

# A long run has its waits behind the bottleneck, and the inspector names the root.
waiting() { ibtwin exec "$1" -- ibqueryerrors | grep -c PortXmitWait || true; }
same "$(waiting small.yaml)" 0
cat >thin.yaml <<'END'
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, uplinks: 2, spines: 2}
duration: 1d
jobs: [{collective: alltoall}]
faults: [{kind: no-congestion-control}]
END
ibtwin exec thin.yaml -- ibqueryerrors >out || true
same "$(grep -c '^Errors for "gpu-' out) $(grep -c '^Errors for 0x' out)" "128 0"
ibtwin run thin.yaml >out
says out "is full. It holds up 8 other ports"
ibtwin run slow-drain >out
says out "gpu-002 mlx5_3 <-> leaf-su01-r1 port 2"

# More switches on the way take longer.
small_us() { ibtwin bench "$@" -e 8 --json | jq '.benchmarks[0].time_us * 10 | floor'; }
for tiers in 2 3; do
    echo "{fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 4, spines: 2, tiers: $tiers}, duration: 1h}" >t$tiers.yaml
done
(($(small_us t2.yaml) < $(small_us t2.yaml --order shuffled))) || fail "shuffled ranks cost no latency"
(($(small_us t2.yaml --order shuffled) < $(small_us t3.yaml --order shuffled))) || fail "a third tier costs no latency"

ibtwin accept oscillating-control --gate units >out || true
says out "Collapses from 1 MiB"
