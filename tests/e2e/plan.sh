#!/usr/bin/env bash
# `ibtwin plan`: what repairs recover, on ALPHA-1 and beside measured logs.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

holds() { jq -e "$2" "$1" >/dev/null || fail "not so: $2"; }

ibtwin run alpha-1 --record alpha.trace --json >run.json
json run.json '[.projections[] | [.package, .total, .bandwidth.largest_job_gpus]]' '[["high",92,2048],["closing",96,2048]]'

ibtwin plan alpha.trace --fix F-01,f-02 --fix dark --json >high.json
json high.json '[.before.score.total, .after.score.total, .bandwidth.design_origin]' '[82,92,"claim"]'
holds high.json '.bandwidth.jobs[-1] | .gpus == 2048 and .after.GBps >= 0.95 * .design_GBps'
holds high.json '.bandwidth.jobs[-1].after | .p10_GBps < .GBps and .p90_GBps < 400'
json high.json '.bandwidth.largest_job_gpus' '{"before":1968,"after":2048}'
json high.json '[.bandwidth.attribution.findings[] | select(.lost_GBps > 1) | .rule]' '["dark"]'
holds high.json '.bandwidth.attribution | ([.findings[].lost_GBps] | add) - .mended_GBps + .now_GBps | fabs < 0.001'
json high.json '.bandwidth.drain | [.hosts, .gpus_left]' '[10,1968]'

ibtwin plan alpha.trace --fix closing --json >closing.json
json closing.json .after.score.total 96
ibtwin plan alpha.trace --json >all.json
json all.json '[.after.score.total, .after.findings, .steps[-1].score_after]' '[100,[],100]'

# Only the dark links stand between ALPHA-1 and its target, and the host that has two comes first.
ibtwin plan alpha.trace --target 95% --punch-list punch.csv --json >target.json
json target.json '[.target.met, .target.proven_cheapest, ([.steps[].closes[0].rule] | unique)]' '[true,true,["dark"]]'
holds target.json '[.steps[].busbw_after_GBps] | . == sort and .[0] > 310'
same "$(($(wc -l <punch.csv) - 1))" "$(jq '.steps | length' target.json)"

cat >small.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 16}
duration: 1d
faults: [{kind: dark, ports: [gpu-003 mlx5_0, gpu-003 mlx5_3]}]
EOF
ibtwin export small.yaml -o site >/dev/null
printf '# Tuesday\r\nGPU-003 mlx5_0  # first\r\n\r\nflapping\r\n' >repairs.txt
ibtwin plan small.yaml --fix repairs.txt --json >port.json
json port.json '[(.steps | length), .notes]' "[1,[\"There is no step to take for 'flapping'.\"]]"
exits 1 ibtwin plan small.yaml --target 95% --budget 0
says out "The target of 95% is out of reach within 0 hours"
says out "--exclude=gpu-003"

# log GBPS HOST...: an all-reduce of 8 GiB at that bus bandwidth, on eight GPUs of each host.
log() {
    awk -v busbw="$1" -v hosts="${*:2}" 'BEGIN {
        print "2020-01-02T03:04:05Z\n# Collective test starting: all_reduce_perf"
        ranks = 8 * split(hosts, host)
        for (r = 0; r < ranks; r++)
            printf "#  Rank %d Group 0 Pid 1 on %s device %d [0x1b] NVIDIA H100 80GB HBM3\n", r, host[int(r / 8) + 1], r % 8
        algbw = busbw * ranks / 2 / (ranks - 1)
        half = sprintf("%.0f %.2f %.2f 0", 8589934592 / algbw / 1e3, algbw, busbw)
        print "8589934592 2147483648 float sum -1", half, half, "\n# Out of bounds values : 0 OK" }' >run.log
    ibtwin plan site run.log --json | jq '.measured[0]' >split.json
}
log 277 gpu-00{1..8}
holds split.json '.explained_GBps > 70 and .unexplained_GBps < 15 and .promised_GBps > 70'
json split.json '[.cautions[] | .[:26]]' '["The log is from 2020-01-02"]'
log 120 gpu-00{1..8}
holds split.json '.unexplained_GBps > 140 and .promised_GBps < .explained_GBps'
says split.json "repairs may give back nothing"
log 277 gpu-0{09..16}
holds split.json '.explained_GBps < 0.01 and .unexplained_GBps > 80 and .promised_GBps < 0.01'
log 277 other-{1..8}
holds split.json '.explained_GBps == 0 and .promised_GBps == 0'
log 360 gpu-00{1..8}
holds split.json '.promised_GBps == 0'
says split.json "Nothing is promised"

echo 'drak' >>repairs.txt
refuses "repairs.txt:5: 'drak' is no rule, finding, port or file here: did you mean 'dark'?" ibtwin plan site --fix repairs.txt
refuses "no finding names 'gpu-004 mlx5_0'" ibtwin plan site --fix 'gpu-004 mlx5_0'
refuses "declares no closing package" ibtwin plan site --fix closing
refuses "such as 95%" ibtwin plan site --target 0.95
refuses "over the budget" ibtwin plan site --fix dark --budget 0.01
refuses "--gpus must be a multiple of 8, from 16 to 128" ibtwin plan site --gpus 100
