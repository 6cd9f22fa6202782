#!/usr/bin/env bash
# A pass needs jobs to start and to get their bandwidth, and repairs are worth what they recover.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

flap_storm() {
    twin 'h100-ndr, nodes: 64' 'flapping, tier: host, count: 50, per_day: 1000'
    inspected twin.yaml
    json report '.score | [.total, .result]' '[96,"pass-with-conditions"]'
    json report '.benchmarks[-1] | [.availability < 0.01, .sustained_GBps < 4, .busbw_GBps > 360]' \
        '[true,true,true]'
    ibtwin inspect twin.yaml --markdown page.md >out
    says page.md "The cluster must also be shown to deliver: 512 GPUs get a modelled 0.0%"
    says page.md "Barely: 512 GPUs"
    ibtwin plan twin.yaml >out
    says out "from 0.0% to 100.0% of design"
}

# 100 drops a day, each of which stalls the job for 12.9 s.
availability_follows_the_drops() {
    twin 'h100-ndr, nodes: 16' 'flapping, ports: [gpu-003 mlx5_0], per_day: 100'
    inspected twin.yaml
    json report '.benchmarks[-1].availability * 1000 | round' 985
    json report .score.result pass
}

no_manager() {
    twin 'h100-ndr, nodes: 16, unit_nodes: 8' no-manager
    inspected twin.yaml
    json report '[.benchmarks[] | .busbw_GBps, .availability] | unique' '[0]'
    says out "the job cannot start: no subnet manager runs"
}

wrong_partition() {
    twin 'h100-ndr, nodes: 16' 'wrong-partition, adapters: [gpu-007 mlx5_0, gpu-008 mlx5_0]'
    inspected twin.yaml
    json report '[.score.result, .gpus.available, .benchmarks[-1].hosts_left_out]' \
        '["pass-with-conditions",112,["gpu-007","gpu-008"]]'
}

dropped_service_level() {
    twin 'h100-ndr, nodes: 16' bad-sl-to-vl
    inspected twin.yaml
    json report '[.gpus.available, .benchmarks[-1].busbw_GBps]' '[0,0]'
    says out "for an adapter or leaf that drops SL 0"
}

the_line_is_the_rules() {
    twin 'h100-ndr, nodes: 16' 'half-width, ports: [gpu-003 mlx5_0]'
    inspected twin.yaml
    json report '.score | [.total, .result]' '[99,"pass-with-conditions"]'
    says out "under the line of 95%"
    echo '{name: lenient, extends: standard, lines: {bandwidth: 0%}}' >lenient.yaml
    inspected twin.yaml --rules lenient.yaml
    json report '.score | [.total, .result]' '[99,"pass"]'
}

a_log_counts_before_the_model() {
    twin 'h100-ndr, nodes: 8'
    ibtwin import twin.yaml -o sound.trace >/dev/null
    twin 'h100-ndr, nodes: 8' 'dark, ports: [gpu-003 mlx5_0]'
    ibtwin bench twin.yaml -b 1G -e 8G | grep -v Modelled >slow.log
    inspected sound.trace slow.log
    json report '.score | [.total, .result]' '[100,"pass-with-conditions"]'
    says out "64 GPUs get a measured 87."
}

gains_lie_in_their_ranges() {
    twin 'h100-ndr, nodes: 32, unit_nodes: 8' 'dark, count: 40'
    for source in twin.yaml alpha-1; do
        ibtwin plan "$source" --json >plan.json
        json plan.json '[.bandwidth | .. | objects | select(has("p10_GBps"))] | length > 5' true
        json plan.json '[.bandwidth | .. | objects | select(has("p10_GBps") and (.p10_GBps > .GBps or .GBps > .p90_GBps))]' '[]'
    done
    json plan.json '.cost | [.hours < .expected_hours, .expected_hours < .p90_hours, .one_visit_chance < 0.01]' \
        '[true,true,true]'
}

cases flap_storm availability_follows_the_drops no_manager wrong_partition dropped_service_level \
    the_line_is_the_rules a_log_counts_before_the_model gains_lie_in_their_ranges
