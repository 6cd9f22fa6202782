#!/usr/bin/env bash
# The commissioning gates, on twins and on files as the tools print them.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

statuses='[.gates[].status] | join(" ")'
# test_of NAME: a jq filter for the test whose name starts so.
test_of() { echo ".gates[].tests[] | select(.name | startswith(\"$1\"))"; }
# twin FABRIC FAULT...
twin() {
    printf 'fabric: {%s}\nduration: 1d\nfaults:\n' "$1" >twin.yaml
    (($# == 1)) || printf '  - {kind: %s}\n' "${@:2}" >>twin.yaml
}
small='preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2'

for preset in v100-edr a100-hdr b200-ndr b300-xdr; do
    twin "preset: $preset, nodes: 9, unit_nodes: 6, spines: 3"
    exits 0 ibtwin accept twin.yaml --strict
done

exits 1 ibtwin accept gate-physical -o baseline.trace --punch-list punch.csv --json
mv out live.json
json live.json "$(test_of Soak) | .notes[1]" "The check before it found no link over the error limit."
says punch.csv "physical,\"Error ratios, optics and rates\","
json live.json "$(test_of Endurance) | [.passed, .blocked[0][7:]]" '[1,"(physical)"]'
exits 1 ibtwin accept baseline.trace --json
same "$(jq -c .gates out)" "$(jq -c .gates live.json)"
ibtwin import baseline.trace --anonymise -o shared.trace >/dev/null
exits 1 ibtwin accept shared.trace --json
json out "$statuses" "$(jq -r "$statuses" live.json)"
! grep -q 'gpu-00' out || fail "a name is left in the anonymised results"

# The slow link is found from the pairs alone.
twin "$small" 'small-mtu, ports: [spine-02 port 5], bytes: 512' 'slow-pcie, adapters: [gpu-006 mlx5_4]'
exits 1 ibtwin accept twin.yaml --pairs pairs.csv --json
json out "[$(test_of Bandwidth) | .defects[].subject | test(\"spine-02 port 5 |gpu-006 mlx5_4\")]" '[true,true]'
same "$(tail -n +2 pairs.csv | cut -d, -f1-3 | sort | uniq -d)" ""
(($(tail -n 1 pairs.csv | cut -d, -f1) <= 6)) || fail "too many rounds"

# A ring over an odd number of nodes crosses the spines when healthy; swapped rails cross them more.
for fabric in 'preset: h100-ndr, nodes: 31' 'preset: a100-hdr, nodes: 19'; do
    twin "$fabric"
    exits 0 ibtwin accept twin.yaml --gate units --strict
    cp out "healthy-${fabric: -2}"
    twin "$fabric" rail-swap
    exits 1 ibtwin accept twin.yaml --gate units --json
    json out "$(test_of Rail).status" fail
done
! grep -q 'design 0.0% should' healthy-19 || fail "the odd ring was modelled as staying on its rails"

# One visit's files have no soak and no host tests.
twin "$small"
ibtwin export twin.yaml -o site >/dev/null
exits 1 ibtwin accept site --json
json out "[.verdict, ($statuses)] | join(\": \")" "incomplete: not-assessed pass not-assessed not-assessed not-assessed not-assessed not-assessed"
exits 1 ibtwin accept site --strict
exits 0 ibtwin accept site --no-strict
refuses "--pairs needs" ibtwin accept site --pairs pairs.csv

# perftest BANNER LINK-TYPE LOCAL REMOTE HEADING ROW
perftest() {
    printf '%s\n' "                    $1 Test" " Link type       : $2" " local address: LID $3 QPN 0x095f" \
        " remote address: LID $4 QPN 0x095e" " #bytes     #iterations    $5" \
        'Conflicting CPU frequency values detected: 800.0 != 3500.0.' " $6"
}
rate() { perftest "RDMA_Write BW" "$1" "$2" "$3" 'BW peak[Gb/sec]    BW average[Gb/sec]   MsgRate[Mpps]' "65536 5000 400.00 $4 0.7"; }
lid() { awk -v name="\"$1\" lid" 'index($0, name) { printf "0x%x", $(NF - 1) }' site/fabric.ibnetdiscover; }
a=$(lid 'gpu-001 mlx5_0') b=$(lid 'gpu-002 mlx5_0') c=$(lid 'gpu-003 mlx5_0')
mkdir -p site/{incast,victim,nvlink,ptp/{load,holdover,failover}}
{
    rate IB "$a" "$b" 391.2
    perftest "RDMA_Read BW" IB "$b" "$(lid 'gpu-004 mlx5_0')" 'BW peak[MB/sec]    BW average[MB/sec]   MsgRate[Mpps]' '65536 5000 0 23000.00 0.3'
    perftest "Send Latency" IB "$a" "$b" 't_min[usec]    t_max[usec]  t_typical[usec]    t_avg[usec]' '2 1000 1.1 9.0 3.25 3.3'
} >site/pairs.txt
{ rate IB "$a" "$c" 190 && rate IB "$b" "$c" 195; } >site/incast/run.txt
rate IB "$a" "$b" 120 >site/victim/run.txt
for gpu in {0..7}; do
    echo "GPU $gpu: NVIDIA H100 80GB HBM3 (UUID: GPU-$gpu)"
    for link in {0..17}; do echo "	 Link $link: 26.562 GB/s"; done
done >site/nvlink/gpu-001.txt
sed '30s/26.562 GB.s/<inactive>/; s/^/gpu-002: /' site/nvlink/gpu-001.txt >site/nvlink/all.txt
# offsets FROM TO STEP NS
offsets() { for ((s = $1; s <= $2; s += $3)); do echo "ptp4l[$s.000]: master offset $4 s2 freq +100 path delay 500"; done; }
{ echo 'ptp4l[1.000]: master offset 99999999 s0 freq +0 path delay 0' && offsets 2 20 1 -35; } >site/ptp/gpu-001.log
offsets 2 20 1 -1001 >site/ptp/load/gpu-001.log
offsets 0 3600 600 900 >site/ptp/holdover/gpu-001.log
{ offsets 1 5 1 10 && echo 'ptp4l[11.000]: selected best master clock 0c42a1.fffe.000002' && offsets 25 30 1 10; } >site/ptp/failover/gpu-001.log
{
    echo '# nThread 1 nGpus 1 minBytes 8589934592 maxBytes 8589934592 step: 2(factor) warmup iters: 5 iters: 2000 agg iters: 1'
    echo '# Collective test starting: all_reduce_perf'
    for rank in {0..31}; do echo "#  Rank $rank Group 0 Pid 1 on gpu-00$((rank / 8 + 1)) device $((rank % 8)) [0x1b] NVIDIA H100 80GB HBM3"; done
    awk 'BEGIN { for (i = 0; i < 10; i++) { us = 50000 + 500 * i; alg = 8589934592 / us / 1e3
        half = sprintf("%d %.2f %.2f 0", us, alg, alg * 62 / 32); print "8589934592 2147483648 float sum -1", half, half } }'
    echo '# Out of bounds values : 0 OK'
} >site/loop.log
exits 1 ibtwin accept site
says out "gpu-004 mlx5_0 <-> leaf-su01-r0 port 4 (1/2/2): is on 1 slow pair and no fast one: 192.9 Gb/s, under 390.0"
says out "gpu-001 mlx5_0 to gpu-002 mlx5_0: 3.25 us"
says out "Incast pass 1 receiver passed"
says out "120.0 Gb/s, which is 30% of the link"
says out "gpu-002 GPU 1: 17 of 18 links are active"
says out "Lacks: nvidia-smi nvlink -s, from gpu-003, gpu-004"
says out "Offset when idle not assessed 1 clock passed"
says out "gpu-001: strayed by 1001 ns"
says out "Holdover pass"
says out "was without a master for 20 s"
! grep -q PFC out || fail "RoCE's counters were asked of InfiniBand"
exits 1 ibtwin accept site --gate units
says out "unit 1: ended 7.4% slower than it began"
printf 'extends: standard\nname: lax\ngates: {units: {max_drift: 8%%}}\n' >lax.yaml
exits 0 ibtwin accept site --gate units --rules lax.yaml --no-strict
says out "Endurance not assessed 1 unit passed"
sed -i 's/max_drift/max_drfit/' lax.yaml
refuses "lax.yaml:3: unknown key 'max_drfit'" ibtwin accept site --rules lax.yaml

mkdir -p roce/incast
for sender in 1 2; do rate Ethernet 0000 0000 190 >roce/incast/$sender.txt; done
printf '%s\n' hw_counters/np_ecn_marked_roce_packets:0 hw_counters/rp_cnp_handled:0 '   rx_prio3_pause: 88' >roce/counters.txt
exits 1 ibtwin accept roce --platform h100-ndr
says out "no packet was marked by ECN"
says out "88 pause frames"
