#!/usr/bin/env bash
# What real NVL72 trays printed gives no defect, and the mock and the fixture that have one show it.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
need_corpus

defects() {
    ibtwin accept "$corpus/nvl72/$1" --json >out || true
    jq -er '[.gates[] | select(.id == "nvlink").tests[].defects[].detail] | join("; ")' out
}

for real in nvidia-smi-q-x-gb{2,3}00.xml nvidia-smi-{q-gb200-excerpt,topo-m-gb200,nvlink-s-gb200}.txt \
    nvidia-imex-ctl-N-18-nodes.txt scontrol-show-topology-gb300.txt FIXTURE-topograph-block.conf; do
    found=$(defects "$real")
    same "$found" ""
    json out '.gates[4].status != "pass"' true
done
same "$(defects MOCK-nvidia-smi-q-x-gb200-degraded.xml)" "calls its NVLink fabric unhealthy"
same "$(defects FIXTURE-nvidia-imex-ctl-N-version-split.txt)" "has hosts whose IMEX versions differ, and they cannot talk"

head -n 900 "$corpus/nvl72/nvidia-smi-q-x-gb200.xml" >cut.xml
refuses "cut off" ibtwin accept cut.xml
head -n 40 "$corpus/nvl72/nvidia-imex-ctl-N-18-nodes.txt" >cut.txt
refuses "lists 18 nodes" ibtwin accept cut.txt
