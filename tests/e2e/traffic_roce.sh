#!/usr/bin/env bash
# `ibtwin traffic` on Ethernet: twins with and without faults, and a recording.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

with_faults() {
    printf '%s\n' 'fabric: {preset: h100-roce, nodes: 8, unit_nodes: 4, spines: 2}' 'routing: ecmp' \
        'duration: 1h' "faults: [$1]" >roce.yaml
}
incast() { ibtwin traffic "$@" --pattern incast --senders 8 --bytes 32M; }
totals='[([.ports[].ecn_marks] | add > 0), ([.ports[].pauses] | add > 0), ([.ports[].discards] | add > 0)]'

# DCQCN holds an incast with marks alone, and a recording of the fabric gives the same run.
with_faults ''
incast roce.yaml --json >healthy.json
json healthy.json "$totals" '[true,false,false]'
json healthy.json '[.flows[].state] | unique' '["done"]'
ibtwin import roce.yaml -o roce.trace >/dev/null
incast roce.trace --seed 1 --json >recorded.json
same "$(jq -c '[.flows, .ports]' recorded.json)" "$(jq -c '[.flows, .ports]' healthy.json)"
incast roce.yaml --dcqcn paper --routing adaptive >out
says out "with its paper's parameters"
says out "Spectrum-X's own congestion control is not public"

# PFC alone loses nothing, and its tree starts at the receiver's leaf.
with_faults '{kind: no-congestion-control}'
incast roce.yaml --json --html page.html >paused.json
json paused.json "$totals" '[true,true,false]'
json paused.json '.trees[0] | [.root, .kind, .pause_origin]' '["leaf-su01-r0 Ethernet0","full","leaf-su01-r0"]'
says page.html "The pauses start at leaf-su01-r0."
incast roce.yaml --congestion-control on --json >out
json out "$totals" '[true,false,false]'
incast roce.yaml --pause-at 60K --json >out
json out '[.ports[].peak_queue_bytes] | max < 1e6' true

with_faults '{kind: no-congestion-control}, {kind: pfc-off, ports: [gpu-002 mlx5_0]}'
incast roce.yaml --json >out
json out '[.ports[] | select(.discards > 0) | .port]' '["leaf-su01-r0 Ethernet4"]'
json out '[([.flows[].state] | unique), ([.ports[].out_of_sequence] | add > 0)]' '[["done"],true]'

with_faults '{kind: pause-storm, adapters: [gpu-001 mlx5_0]}'
ibtwin traffic roce.yaml --pattern incast >out
says out "The PFC watchdog caught 1 storm."
says out "The pauses start at gpu-001 mlx5_0"
with_faults '{kind: pause-storm, adapters: [gpu-001 mlx5_0]}, {kind: watchdog-off, count: all}'
incast roce.yaml >out
says out "paused for ever"

with_faults '{kind: wrong-gid-index, adapters: [gpu-002 mlx5_0]}'
incast roce.yaml --json >out
json out '[.flows[] | select(.state != "done") | .from, .state]' '["gpu-002 mlx5_0","no-gid"]'

# Bad input.
printf 'from,to,bytes,class\ngpu-001 mlx5_0,gpu-003 mlx5_0,1,8\n' >bad.csv
refuses "on Ethernet a class is from 0 to 7" ibtwin traffic roce.yaml --flows bad.csv
refuses "the choices are ecmp and adaptive" incast roce.yaml --routing ftree
refuses "--pause-at must be from 32 KiB" incast roce.yaml --pause-at 1K
refuses "has no static tables" ibtwin traffic roce.yaml --pattern loop
printf 'fabric: {preset: h100-ndr, nodes: 2}\nduration: 1h\n' >infiniband.yaml
refuses "--dcqcn is for Ethernet" incast infiniband.yaml --dcqcn paper
