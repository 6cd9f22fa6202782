#!/usr/bin/env bash
# `ibtwin bench`: curves, jobs in time, and logs.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# near FILE FILTER EXPECTED SHARE
near() {
    jq -e "($2) / $3 - 1 | fabs <= $4" "$1" >/dev/null || fail "$2 is $(jq "$2" "$1"), not near $3"
}

echo 'fabric: {preset: h100-ndr, nodes: 64}' >fabric.yaml
ibtwin export fabric.yaml -o site >/dev/null
bench() { ibtwin bench site/fabric.ibnetdiscover "$@"; }

bench --json >curve.json
json curve.json '[(.benchmarks | length), .benchmarks[0].bytes, .benchmarks[-1].bytes, .hosts]' '[32,8,17179869184,"gpu-[001-064]"]'
json curve.json '[.benchmarks[0].protocol, .benchmarks[0].limit, .benchmarks[-1].protocol]' '["LL","latency","Simple"]'
healthy=$(jq '.benchmarks[-2].busbw_GBps' curve.json)
ibtwin bench --platform h100-ndr --nodes 64 --json >ideal.json
near ideal.json '.benchmarks[-2].busbw_GBps' "$healthy" 1e-6

# The table is one that the log reader takes, and knows for a model's.
bench --nodes 'gpu-[003-010]' -b 1M -e 1G -f 4 --collective all_gather >table.log
same "$(grep -vc '^#' table.log)" 6
ibtwin bench --platform h100-ndr --compare table.log --json >self.json
json self.json '.comparisons[0] | [.collective, .gpus, .origin]' '["all_gather",64,"model"]'

printf 'gpu-009 slots=8\r\nGPU-002.cluster.example:8\r\n# spare\r\ngpu-009\r\n' >hosts.txt
bench --hostfile hosts.txt -g 2 -b 1G -e 1G --json >two.json
json two.json '[.hosts, .benchmarks[0].gpus]' '["gpu-[009,002]",4]'

printf '  gpu-003  slots = 8 max-slots=8\n\tgpu-004 8\ngpu-005:8,gpu-006:8\ngpu-007 gpu-[008-009] # three\n' >typed.txt
bench --hostfile typed.txt -e 8 --json >typed.json
json typed.json .hosts 'gpu-[003-009]'

# Static routes collide once the ranks are out of order.
last='.benchmarks[-1].busbw_GBps'
echo 'fabric: {preset: h100-ndr, nodes: 128}' >larger.yaml
ibtwin bench larger.yaml --algo Ring -b 8G -e 8G --order shuffled --json >adaptive.json
ibtwin bench larger.yaml --algo Ring -b 8G -e 8G --order shuffled --routing minhop --json >static.json
jq -e "$last < 0.6 * $(jq "$last" adaptive.json)" static.json >/dev/null || fail "nothing collides"
json static.json '.benchmarks[0].limit | startswith("the link from")' true

bench -b 8G -e 8G --weak-nvlink gpu-005=40% --json >weak.json
jq -e "$last < 0.6 * $healthy" weak.json >/dev/null || fail "a weak NVLink costs nothing"
json weak.json '.benchmarks[0].limit' "the NVLink of gpu-005"
bench -b 8G -e 8G --nodes 'gpu-[006-064]' --weak-nvlink gpu-005=40% --json >without.json
near without.json "$last" "$healthy" 0.02
json without.json '.benchmarks[0].premise | endswith("is not in this job.")' true
bench -b 8 -e 8 --straggler gpu-005=2ms --json >late.json
near late.json '.benchmarks[0].time_us' "$(jq '.benchmarks[0].time_us + 2000' curve.json)" 0.001
json late.json '.benchmarks[0].limit' "gpu-005 comes late"

# The table says what the faults cost, and what they keep from running.
ibtwin bench alpha-1 --sharp -b 8G -e 8G >sharp.log
says sharp.log "gpu-239 has 6 of 8 adapters, and with SHARP on that stops the job"
ibtwin bench alpha-1 -b 8G -e 8G >plain.log
says plain.log "At 8 GiB this is 75% of"
echo '{fabric: {preset: h100-ndr, nodes: 2}, faults: [{kind: half-width, ports: [gpu-002 mlx5_0]}]}' >half.yaml
ibtwin bench half.yaml --collective all_gather -b 1M -e 1M >half.log
says half.log "At 1 MiB this is faster than on healthy hosts, where NCCL's tuner would choose Ring/LL128"
echo '{fabric: {preset: h100-ndr, nodes: 4}, faults: [{kind: dark, ports: [gpu-002 mlx5_0, gpu-004 mlx5_3]}]}' >dark.yaml
ibtwin bench dark.yaml -b 8G >dark.log
says dark.log "gpu-002 has 7 of 8 adapters at full rate, like 1 other host"
bench --platform b300-xdr -e 8 >faster.log
says faster.log "adapters are XDR, but most host links here run at NDR. The model was fitted to no"

# In time. An adapter that slows after the start is not planned around.
bench --for 10m --slow 'gpu-007 mlx5_3@5m' --json >slow.json
near slow.json '.benchmarks[0].phases | .[2].busbw_GBps / .[0].busbw_GBps' 0.5 0.1
json slow.json '[.benchmarks[0].phases[1:][].limit]' '["the link of gpu-007 mlx5_3 is down","the link of gpu-007 mlx5_3"]'
states='[.benchmarks[0].phases[] | [.state, (.to_s * 10 | round / 10)]]'
bench --for 2m --flap 'gpu-007 mlx5_3@1m+6s' --json >stall.json
json stall.json "$states" '[["running",60],["stalled",68.6],["running",120]]'
bench --for 2m --flap 'gpu-007 mlx5_3@1m+31s' --json >end.json
json end.json "$states" '[["running",60],["stalled",90.1],["ended",120]]'
# What was on a lost uplink is retried once. Static routes point at it for ten seconds.
bench --for 2m --flap 'leaf-su01-r0 port 33@1m+40s' --json >uplink.json
json uplink.json "$states" '[["running",60],["stalled",64.3],["running",120]]'
bench --for 2m --flap 'leaf-su01-r0 port 33@1m+40s' --routing minhop --collective alltoall --json >static.json
json static.json "$states | .[:2]" '[["running",60],["stalled",72.9]]'
# Two short outages are not one long one, and a link outside the job is not to blame.
bench --for 2m --nodes 32 --flap 'gpu-007 mlx5_3@60s+20s' --flap 'gpu-008 mlx5_3@75s+20s' \
    --flap 'gpu-040 mlx5_3@50s+1m' --json >two.json
json two.json "$states" '[["running",60],["stalled",80],["stalled",96.5],["running",120]]'
json two.json '.benchmarks[0].phases[1].limit' "the link of gpu-007 mlx5_3 is down"

bench --for 1m --slow 'gpu-007 mlx5_3@0s' --json >early.json
json early.json "$states" '[["stalled",4.3],["running",60]]'
bench --for 1m --flap 'gpu-007 mlx5_3@10s+20s' --flap 'gpu-007 mlx5_3@12s+2s' --json >within.json
json within.json "$states" '[["running",10],["stalled",31.5],["running",60]]'

# Two jobs hinder each other only where they share links.
bench --for 1m --nodes 'gpu-[001-032]' --with 'gpu-[033-064]' --json >apart.json
bench --for 1m --nodes 'gpu-[001-032]' --with 'gpu-[001-032]' --json >shared.json
near shared.json '.benchmarks[1].busbw_GBps' "$(jq '.benchmarks[1].busbw_GBps / 2' apart.json)" 0.1
json apart.json .spine_share 0

# On a twin the traffic shows in the counters.
cat >swapped.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 32}
faults: [{kind: rail-swap, hosts: [gpu-007], rails: [3, 4]}]
EOF
ibtwin bench swapped.yaml --algo Ring --for 1h --record run.trace --json >counted.json
json counted.json .spine_share_origin counters
near counted.json .spine_share 0.015625 1e-6
ibtwin bench swapped.yaml --for 1h --slow 'gpu-003 mlx5_0@1m' --record run.trace --force >/dev/null
ibtwin export run.trace -o after >/dev/null
awk -F, '/^START_PM_INFO/ { getline; for (i = 1; i <= NF; i++) if ($i ~ /XmitWaitExt/) column = i }
    /^END_PM_INFO/ { exit } column && $column ~ /^(0x)?0*[1-9a-f]/ { waited++ } END { exit waited < 1 || waited > 8 }' \
    after/fabric.db_csv || fail "the waits are not on the few ports that feed the narrow link"

refuses "--algo cannot be 'Rign': did you mean 'Ring'?" bench --algo Rign
refuses "have no effect on alltoall" bench --collective alltoall --algo Tree
refuses "NCCL cannot run all_gather with that algorithm" bench --collective all_gather --algo Tree
refuses "between nodes NVLS needs SHARP" bench --algo NVLS
refuses "only Ring and Tree have LL" bench --algo NVLSTree --proto LL
refuses "of Hopper or later" bench --algo NVLSTree --platform a100-hdr
refuses "--algo cannot be 'SendRecv'" bench --algo SendRecv
refuses "too small to divide" bench --for 1m --collective alltoall -e 8
refuses "--routing needs a SOURCE" ibtwin bench --platform h100-ndr --nodes 4 --routing ftree
refuses "do not go with a log" bench --compare table.log --straggler gpu-005=2ms
refuses "--nodes must be from 1 to 64" bench --nodes 65
refuses "gpu-099 is no GPU host" bench --nodes 'gpu-[001,099]'
refuses "'8X' is no size" bench -e 8X
refuses "need --for" bench --flap 'gpu-007 mlx5_3@1m+6s'
refuses "some switch has no recorded forwarding table" bench --routing recorded
refuses "name a SOURCE" ibtwin bench
