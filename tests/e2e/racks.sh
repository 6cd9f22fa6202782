#!/usr/bin/env bash
# NVL72 racks: each fault found alone, from the twin and from its files, and where racks come from.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

racks() { printf '%s\n' 'fabric: {preset: gb200-nvl72, nodes: 8, rack_nodes: 4}' 'duration: 1d' "faults: [$1]" >s.yaml; }
defects() { jq -r '[.gates[] | select(.id == "nvlink").tests[].defects[] | "\(.subject): \(.detail)"] | join("; ")' out; }
gate() { jq -r '.gates[] | select(.id == "nvlink").status' out; }
accepted() { ibtwin accept "$@" --json >out || true; }

# found FAULT DEFECTS
found() {
    racks "$1"
    accepted s.yaml
    [[ $1 == *dead-host* || $1 == *wrong-unit* ]] || same "$(defects)" "$2"
    rm -rf site
    ibtwin export s.yaml -o site >/dev/null 2>&1
    accepted site
    same "$(defects)" "$2"
    ibtwin inspect site >out
    [[ -z $2 ]] || says out "NVLink: ${2%%:*}"
}

found "" ""
accepted site
same "$(gate)" pass
same "$(tail -n 3 site/topology-block.conf | tr '\n' ' ')" \
    "BlockName=nvl-01 Nodes=gpu-[001-004] BlockName=nvl-02 Nodes=gpu-[005-008] BlockSizes=4 "
ibtwin run s.yaml --json >run.json
json run.json '[.score.result, .findings]' '["pass",[]]'

# Racks come from nvidia-smi, the cabling plan or the site file; with none there is no figure.
figure() { ibtwin inspect "$@" --json | jq -r '.benchmarks[-1].alltoall.design_GBps // "none"'; }
whole=$(figure site)
[[ $whole == 8* || $whole == 9* ]] || fail "an alltoall on two racks gives $whole"
same "$(figure site/{fabric.db_csv,site.yaml,nvidia-smi-q.txt})" "$whole"
same "$(figure site/{fabric.db_csv,site.yaml,design.csv})" "$whole"
printf '%s\n' 'platform: gb200-nvl72' 'hosts:' '  - {names: [gpu-001, gpu-002, gpu-003, gpu-004], rack: A}' \
    '  - {names: "gpu-*", rack: B}' >own.yaml
same "$(figure site/fabric.db_csv --site own.yaml)" "$whole"
same "$(figure site/{fabric.db_csv,site.yaml})" none
ibtwin inspect site/{fabric.db_csv,site.yaml} >out
says out "Trays whose rack is not known"

# Nor is there a plain pass when only a log shows that the hosts are trays.
sed '/^platform:/d' site/site.yaml >bare.yaml
sed 's/L40S/GB200/' "$IBTWIN_FIXTURES/untidy/l40s.log" >trays.log
cut -d , -f 1-10 site/design.csv >no-racks.csv
ibtwin inspect site/{fabric.db_csv,fabric.ibnetdiscover,opensm.*,partitions.conf,schedule.csv} trays.log --design no-racks.csv --site bare.yaml >out
says out "its bandwidth could not be modelled: the rack of gpu-001 is not known"

# The blocks that an export proposes do not vouch for Slurm's.
rm site/scontrol-show-topology.txt
accepted site
json out '.gates[4].tests[-1] | [.name, .passed]' '["Racks schedulable",0]'

found "{kind: nvlink-down, adapters: [gpu-002 mlx5_1]}" "gpu-002 GPU 1: 17 of 18 links are active"
found "{kind: nvlink-noisy, adapters: [gpu-002 mlx5_1], errors: 7}" \
    "gpu-002 GPU 1: has errors on 1 NVLink; link 0 has counted 7"
found "{kind: outside-clique, adapters: [gpu-006 mlx5_3]}" \
    "gpu-006 GPU 3: has joined no NVLink domain, so a job that has it sends all its traffic between trays over the fabric"
ibtwin plan site >out
says out "--exclude=gpu-006 That takes trays out of rack nvl-02."
found "{kind: nvswitch-lost, hosts: [gpu-006]}" "rack nvl-02: lacks 1 NVLink on every GPU, as when a switch chip is lost"
found "{kind: switch-tray-lost, hosts: [gpu-001]}" "rack nvl-01: lacks 2 NVLinks on every GPU, as when a switch tray is lost"
found "{kind: imex-mismatch, hosts: [gpu-003]}" "rack nvl-01: has hosts whose IMEX versions differ, and they cannot talk"
says out "the job cannot start"
racks "{kind: imex-mismatch}, {kind: dark, ports: [gpu-002 mlx5_0]}"
ibtwin plan s.yaml >out
says out "Projected: pass with conditions, 100/100"
found "{kind: imex-down, hosts: [gpu-007]}" "rack nvl-02: has IMEX not ready on 1 of 4 hosts"
found "{kind: wrong-block, hosts: [gpu-007]}" "gpu-007: is in Slurm's block block01, and the rest of rack nvl-02 in block02"
found "{kind: dead-host, hosts: [gpu-007]}" "gpu-007: is planned in rack nvl-02, and neither the fabric nor nvidia-smi shows it"
ibtwin plan site --json >plan.json
json plan.json '.bandwidth | [.largest_job_gpus.before, .largest_job_gpus.after]' '[28,32]'
found "{kind: wrong-unit, hosts: [gpu-002, gpu-007]}" \
    "gpu-002: is in rack nvl-01, and is cabled to another unit's leaves; gpu-007: is in rack nvl-02, and is cabled to another unit's leaves"
found "{kind: split-domain, hosts: [gpu-004]}" "rack nvl-01: is split into 2 NVLink domains, of 12 and 4 GPUs"

# The kit asks each tray, and a stand-in for ssh answers with what that tray printed.
mkdir bin
cat >bin/ssh <<'SH'
#!/bin/sh
shift 4
awk -v wanted="root@$1:~# $2" '/^root@/ { on = $0 == wanted; next } on' site/nvidia-*.txt
SH
chmod +x bin/ssh
ibtwin rehearse s.yaml --kit kit >/dev/null
archive=$(PATH=$PWD/bin:$PATH TRAYS=$(echo gpu-00{1..8}) MLXLINK=no ibtwin exec s.yaml -- sh kit/collect.sh 2>kit.log)
accepted "$archive" --design site/design.csv
same "$(defects)" "rack nvl-01: is split into 2 NVLink domains, of 12 and 4 GPUs"

# A trace keeps it all, and an anonymous one has neither the racks' names nor their serials.
ibtwin import site -o site.trace >/dev/null
accepted site.trace
same "$(defects)" "rack nvl-01: is split into 2 NVLink domains, of 12 and 4 GPUs"
ibtwin import site/{fabric.db_csv,site.yaml,design.csv,nvidia-smi-q.txt} --anonymise -o shared.trace >/dev/null
ibtwin inspect shared.trace >out
says out "is split into 2 NVLink domains, of 12 and 4 GPUs"
! grep -q 'nvl-01\|182000' out || fail "an anonymous trace names a rack"

for kind in nvlink-noisy outside-clique nvswitch-lost switch-tray-lost split-domain imex-mismatch imex-down wrong-block; do
    racks "{kind: $kind, repair: 12h}"
    ibtwin run s.yaml --json >run.json
    json run.json '[.score.result, (.notes | map(select(startswith("NVLink"))))]' '["pass",[]]'
done

# A dark adapter costs an all-reduce across full racks nothing, and an alltoall a quarter.
printf '%s\n' 'fabric: {preset: gb200-nvl72}' 'duration: 1d' 'faults: [{kind: dark, ports: [gpu-002 mlx5_0]}]' >s.yaml
ibtwin run s.yaml --json >run.json
json run.json '.benchmarks[-1] | [.gpus, (., .alltoall | 100 * .busbw_GBps / .design_GBps | round)]' '[144,100,75]'
ibtwin monitor s.yaml >out || true
says out "gpu-002 has 3 of 4 adapters at full rate, in an alltoall"
ibtwin plan s.yaml --json >plan.json
json plan.json '.bandwidth | [.collective, .drain.exclude]' '["alltoall","gpu-002"]'

printf '%s\n' 'fabric: {preset: h100-ndr, nodes: 4}' 'faults: [{kind: imex-down}]' >s.yaml
exits 2 ibtwin run s.yaml
printf '%s\n' 'fabric: {preset: gb200-nvl72, rack_nodes: 19}' >s.yaml
refuses "holds 18 trays" ibtwin run s.yaml
