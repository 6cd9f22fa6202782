#!/usr/bin/env bash
# Sound fabrics are not accused, and what is guessed says so.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

adapters_numbered_otherwise() {
    inspected hca-numbering.txt
    json report '[.findings[] | select(.rule == "miswired")]' '[]'
    says out "number their adapters"
}

one_port_manager() {
    inspected ufm-host.txt
    same "$(findings report)" ""
    json report '.benchmarks[-1] | [.gpus, .busbw_GBps == .design_GBps]' '[16,true]'
}

storage_hosts() {
    inspected storage.txt
    json report '.benchmarks[-1] | [.gpus, .busbw_GBps == .design_GBps]' '[16,true]'
    json report .gpus '{"available_hosts":8,"per_host":2,"available":16,"origin":"assumed"}'
}

declared_roles() {
    printf 'hosts:\n  - {names: wren-7, role: storage}\n  - {names: "wren-*", gpus: 4}\n' >roles.yaml
    inspected storage.txt --site roles.yaml
    json report .gpus '{"available_hosts":7,"per_host":4,"available":28,"origin":"declared"}'
    echo 'hosts: [{names: wern-7, role: storage}]' >roles.yaml
    inspected storage.txt --site roles.yaml
    says out "that apply to no host: wern-7"
    echo 'hosts: [{names: "wren-*", role: storage, gpus: 8}]' >roles.yaml
    refuses "roles.yaml:1: only a compute host has 'gpus'" ibtwin inspect storage.txt --site roles.yaml
}

no_sign_of_gpus() {
    echo 'Source,Source Port,Destination,Destination Port,Speed' >cables.csv
    for port in {1..8}; do echo "gpu-$(((port + 1) / 2)),mlx5_$((port % 2)),leaf-1,$port,NDR"; done >>cables.csv
    ibtwin exec cables.csv -- ibnetdiscover >gpus.txt
    inspected gpus.txt
    json report '[.benchmarks[].gpus]' '[8]'
    sed 's/gpu-/node-/g' gpus.txt >cpus.txt
    inspected cpus.txt
    json report '[.gpus, .benchmarks]' '[null,[]]'
}

log_of_another_gpu() {
    recorded xdr 'b300-xdr, nodes: 4, unit_nodes: 4'
    inspected xdr/fabric.ibnetdiscover l40s.log
    json report '[.benchmarks[] | [.origin, .modelled_GBps]]' '[["measured",null]]'
    says out "no known platform has the GPU NVIDIA L40S"
}

own_link_down() {
    twin 'h100-ndr, nodes: 16' 'hot-switch, unit: 1, count: 8, rise_c: 50, at: 29d'
    inspected twin.yaml
    json report '[.score.result, .findings]' '["incomplete",[]]'
    says out "the collector's own link is down"
}

one_gpu_was_asked_for() {
    exits 1 ibtwin accept nvlink-one-gpu.txt --gate nvlink --json
    json out '[.verdict, .gates[0].status]' '["incomplete","not-assessed"]'
}

firmware_rollout() {
    twin 'h100-ndr, nodes: 64'
    ibtwin export twin.yaml -o sound >/dev/null
    twin 'h100-ndr, nodes: 64' 'firmware-drift, count: 18'
    ibtwin plan twin.yaml --all >out
    same "$(grep -c 'to firmware 31.2012.4036' out)" 18
    says out "twin: 18 steps"
}

one_layer_is_not_full_marks() {
    ibtwin inspect ufm-host.txt --html page.html --markdown page.md >out
    ! grep -n '20/20' out page.md || fail "it reads as full marks"
    says out "0 points lost in the 1 layer of 5 that could be assessed"
}

guesses_say_so() {
    recorded site 'h100-ndr, nodes: 8' 'rail-swap, hosts: [gpu-003]' 'dark, ports: [gpu-005 mlx5_0]'
    ibtwin inspect site/fabric.ibnetdiscover --markdown page.md >out
    says out "2 links miswired (inferred)"
    says page.md "64 GPUs (an assumed count)"
    ! grep -niE 'its planned|the plan |as planned' out page.md || fail "there is no plan"
}

cases adapters_numbered_otherwise one_port_manager storage_hosts declared_roles no_sign_of_gpus \
    log_of_another_gpu own_link_down one_gpu_was_asked_for firmware_rollout \
    one_layer_is_not_full_marks guesses_say_so
