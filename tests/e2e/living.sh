#!/usr/bin/env bash
# The twin in time, as Debian's tools and `bench` see it. Only `advance` moves the clock, but for the
# one test that it runs by itself.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

fabric='fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}'
scenario() { printf '%s\nfaults: [%s]\n' "$fabric" "$2" >"$1.yaml"; }
scenario healthy ''
leaf_lid() { ibswitches | sed -n "s/.*\"[^\"]*$1[^\"]*\".* lid \([0-9]*\) .*/\1/p"; }
link_state() { iblinkinfo -D 0,1 | sed -nE 's#^ +[0-9]+ +2\[.* ([A-Za-z]+)/ *([A-Za-z]+)\).*#\1/\2#p'; }
sent() { perfquery -x "$(leaf_lid leaf-su01-r0)" "$1" | sed -n 's/^PortXmitData:\.*//p'; }
job() { ibtwin advance "$1" --json | jq -r '.jobs[0].state'; }

# A speed so low that the clock never ticks in the time of a test.
flap() {
    ibtwin inject '{kind: flapping, ports: [leaf-su01-r0 port 2], per_day: 1000}' >out
    says out "Planted at leaf-su01-r0 port 2"
    local seen='' state before
    until [[ $(job 1s) == stalled ]]; do :; done
    before=$(sent 3)
    while [[ $seen != *Active* ]]; do
        state=$(link_state)
        [[ $seen == *$state ]] || seen+=" $state"
        same "$(sent 3)" "$before"
        ibtwin advance 1s >out
    done
    same "$seen" " Down/Polling Initialize/LinkUp Active/LinkUp"
    ibtwin repair mend-link 'leaf-su01-r0 port 2' >/dev/null
    same "$(job 0s)" running
    (($(sent 3) > before)) || fail "the job has not resumed"
    says "$IBTWIN_SM_LOG" "num:128 (Link state change) Producer:2 (Switch) from LID:$(leaf_lid leaf-su01-r0) "
}
on_twin flap --speed 0.0001 healthy.yaml

# The fault lies after the inspection.
printf '%s\nduration: 1d\nfaults: [{kind: master-lost, at: 1d1m}]\n' "$fabric" >future.yaml
failover() {
    sminfo >first
    says first "priority 15 state 3 SMINFO_MASTER"
    ibtwin advance 70s >/dev/null
    exits 255 sminfo
    ibtwin advance 40s >/dev/null
    sminfo >second
    says second "priority 14 state 3 SMINFO_MASTER"
    says "$IBTWIN_SM_LOG" "Sep 09 00:01:42 000000 [00000000] 0x80 -> Entering MASTER state"
    cp "$IBTWIN_SM_LOG" opensm.log
    ibtwin inspect --live opensm.log --json >out || true
    json out '[.files[] | [.format, .lines_not_understood]]' '[["opensm.log",0]]'
}
on_twin failover --speed 0.0001 future.yaml

# A request by LID is lost while the tables point at a dead link, and a directed one is not.
stale_routes() {
    local far port
    far=$(leaf_lid leaf-su02-r0)
    port=$(ibroute -D 0,1 | awk -v lid="$(printf '0x%04x' "$far")" '$1 == lid { print $2 + 0 }')
    ibtwin inject "{kind: dark, ports: [leaf-su01-r0 port $port]}" >/dev/null
    exits 255 smpquery nodeinfo "$far"
    exits 0 smpquery -D nodeinfo 0,1
    ibtwin advance 10s >/dev/null
    exits 0 smpquery nodeinfo "$far"
}
on_twin stale_routes healthy.yaml

refusals() {
    refuses "unknown fault kind 'drak'" ibtwin inject '{kind: drak}'
    refuses "give one fault in quotes" ibtwin inject kind: dark
    refuses "the selector leaves only" ibtwin inject '{kind: dark, count: 5000}'
    same "$(job 1m)" running
    ibtwin inject '{kind: slow-gpu, adapters: [gpu-003 mlx5_0], seconds: 1}' >/dev/null
    ibtwin bench -b 8G -e 8G --json >out
    json out '.benchmarks[0].limit' "gpu-003 comes late"
}
on_twin refusals healthy.yaml
refuses "inside 'ibtwin exec'" ibtwin inject '{kind: dark}'
refuses "--speed must be from 0" ibtwin exec --speed -1 healthy.yaml -- true

# Under a running clock, the counters are those of one long step. The job and the fault end, so
# that the counters stand still until they are read.
printf '%s\nduration: 0s\njobs: [{until: 30d}]\nfaults: [{kind: flapping, count: 9, per_day: 50, until: 30d}]\n' \
    "$fabric" >month.yaml
counters() { for port in 1 2 33 34; do perfquery -x "$(leaf_lid leaf-su01-r0)" $port; done; ibqueryerrors || true; }
has_ended() { [[ $(job 0s) == ended ]]; }
live() {
    eventually has_ended
    counters | grep -v Symbol >live.txt
}
on_twin live --speed 1000000 month.yaml
at_once() {
    ibtwin advance 30d >/dev/null
    counters | grep -v Symbol >once.txt
}
on_twin at_once month.yaml
says once.txt LinkDownedCounter
diff once.txt live.txt

# One unit's all-reduce stays off the spines.
echo 'fabric: {preset: h100-ndr, nodes: 32}' >unit.yaml
local_traffic() { same "$(sent 33)" 0 && (($(sent 1) > 0)); }
on_twin local_traffic unit.yaml

# Each fault costs the same in a curve, in a run in time, and in the scenario's own job.
for fault in 'slow-gpu, adapters: [gpu-007 mlx5_3], seconds: 0.5' 'nvlink-down, adapters: [gpu-007 mlx5_3], links: 17' \
    'slow-pcie, adapters: [gpu-007 mlx5_3], loss: 0.95' 'bad-packets, ports: [gpu-007 mlx5_0], per_hour: 1000000'; do
    scenario slow "{kind: $fault}"
    ibtwin bench slow.yaml -b 8G -e 8G --json >curve.json
    GBps=$(jq '.benchmarks[0].busbw_GBps | round' curve.json)
    ((GBps < 320)) || fail "$fault leaves $GBps GB/s"
    ibtwin bench slow.yaml --for 1m --json >out
    json out '.benchmarks[0].busbw_GBps | round' "$GBps"
    ibtwin run slow.yaml --json >out
    json out '.jobs[0].sustained_GBps | round' "$GBps"
    exits 1 ibtwin accept slow.yaml --gate units
done

scenario flapping '{kind: flapping, ports: [gpu-007 mlx5_0], per_day: 1000}'
ibtwin bench flapping.yaml --for 1h --json >out
json out '.benchmarks[0] | [.drops > 25, .drops - ([.phases[] | select(.state == "stalled")] | length) < 4, .availability < 0.9]' \
    '[true,true,true]'

scenario unmanaged '{kind: no-manager, at: 10d}'
ibtwin bench unmanaged.yaml --for 10m --flap 'gpu-007 mlx5_3@1m+6s' --json >out
json out '[.benchmarks[0].phases[].state]' '["running","stalled","ended"]'

ibtwin run recurring-incident --html report.html >out
says out "2026-09-11 02:05 1 switch rebooted leaf-su01-r3"
says report.html "Incidents of the last 30 days"
