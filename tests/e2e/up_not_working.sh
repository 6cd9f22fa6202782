#!/usr/bin/env bash
# Fabrics whose lights are all on, or which match their plan, and which do not work.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

link_in_initialize() {
    recorded site 'h100-ndr, nodes: 4, unit_nodes: 4'
    guid=$(sed -n 's/^"gpu-002 mlx5_3",1,1,[^,]*,\([^,]*\),.*/\1/p' site/fabric.db_csv)
    sed -i -E "/^START_PORTS$/,/^END_/s/^($guid,[^,]*,1,[0-9]+,5),4,/\1,2,/" site/fabric.db_csv
    rm site/fabric.ibnetdiscover
    inspected site
    json report '[.findings[] | [.rule, .severity]]' '[["link-not-active","high"]]'
    says out "gpu-002 mlx5_3 <-> leaf-su01-r1 port 2 (1/1/2): is up and stuck in Initialize"
    json report '[.gpus.available, .benchmarks[-1].hosts_left_out]' '[24,["gpu-002"]]'
}

no_lid() {
    inspected no-lid.txt
    json report '[.findings[] | [.rule, .severity, .count]]' '[["no-lid","high",8]]'
    json report '.benchmarks[-1].hosts_left_out' '["wren-0","wren-1","wren-2","wren-3"]'
}

switch_cabled_to_itself() {
    inspected self-loop.txt
    same "$(findings report)" loopback-cable=1
    says out "leaf-0 port 50 (1/25/2) <-> leaf-0 port 51 (1/26/1)"
}

down_in_the_hosts_own_listing() {
    inspected ibstat-down.txt
    json report '[.findings[].items[].subject[:6]]' '["mlx5_0","mlx5_1"]'
}

plan_exported_from_the_fabric() {
    recorded built 'h100-ndr, nodes: 16, unit_nodes: 8' 'rail-swap, hosts: [gpu-003], rails: [3, 4]' \
        'dark, ports: [gpu-012 mlx5_3, gpu-012 mlx5_4, gpu-005 mlx5_0]'
    inspected built/fabric.db_csv --design built/cabling-as-found.csv --platform h100-ndr
    same "$(findings report)" "miswired=2 dark=3"
    json report '[.findings[].items[].detail | endswith("The design has the same fault")] | all' true
    json report '.benchmarks[-1] | [.busbw_GBps, .design_GBps | round]' '[272,359]'
}

# Each of 8 leaves keeps one uplink, to the same spine.
thin_fabric() {
    recorded fat 'h100-ndr, nodes: 32'
    awk -F, 'NR == 1 || /adapter/ || (/spine-01/ && match($0, /leaf-su01-r./) && !seen[substr($0, RSTART, RLENGTH)]++)' \
        fat/cabling-as-found.csv >thin.csv
    ibtwin export thin.csv -o thin >/dev/null
    for design in "" "--design thin.csv"; do
        # shellcheck disable=SC2086
        inspected thin/fabric.ibnetdiscover $design
        same "$(findings report)" "oversubscribed=1 single-point-of-failure=1"
        says out "is oversubscribed 32:1"
        says out "spine-01: its loss splits the fabric into 8 parts"
    done
    echo 'claims: {oversubscription: "32:1"}' >declared.yaml
    inspected thin/fabric.ibnetdiscover --site declared.yaml
    same "$(findings report)" single-point-of-failure=1
}

# The switches' own state overrules the configuration, and the usual assumption.
adaptive_routing_is_off() {
    recorded static 'h100-ndr, nodes: 16, unit_nodes: 8'
    inspected static/fabric.db_csv
    says out "adaptive routing (assumed)"
    printf 'START_AR_INFO\nNodeGUID,e\nEND_AR_INFO\n' >>static/fabric.db_csv
    inspected static/fabric.db_csv static/opensm.conf
    says out "static routes, since adaptive routing is off in the switches"
}

cases link_in_initialize no_lid switch_cabled_to_itself down_in_the_hosts_own_listing \
    plan_exported_from_the_fabric thin_fabric adaptive_routing_is_off
