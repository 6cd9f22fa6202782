#!/usr/bin/env bash
# Which nccl-tests logs can settle the bandwidth condition of a closing package.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >first.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 32}
site: {claims: {all_reduce_GBps: {64: 380, 256: 360}}, closing: {bandwidth: 95%}}
EOF
ibtwin export first.yaml -o first >/dev/null
ibtwin inspect first --json >first.json
echo 'duration: 40d' | cat first.yaml - >later.yaml
ibtwin export later.yaml -o later >/dev/null

# log DATE GPUS GBPS [WRONG] [BYTES] [HOST]: an all-reduce of one size, as nccl-tests prints it.
log() {
    [[ -z $1 ]] || echo "$1T12:00:00+00:00"
    awk -v n="$2" -v bus="$3" -v wrong="${4:-0}" -v bytes="${5:-8589934592}" -v host="${6:-gpu}" 'BEGIN {
        print "# Collective test starting: all_reduce_perf\n# Using devices"
        for (r = 0; r < n; r++)
            printf "#  Rank %2d Group 0 Pid 1 on %s-%03d device %d [0x1b] NVIDIA H100 80GB HBM3\n", r, host, r / 8 + 1, r % 8
        print "#  size  count  type  redop  root  time  algbw  busbw #wrong  time  algbw  busbw #wrong"
        alg = bus * n / (2 * (n - 1))
        half = sprintf("%.2f %.2f %.2f %d", bytes / alg / 1000, alg, bus, wrong)
        printf "%.0f %.0f float sum -1 %s %s\n", bytes, bytes / 4, half, half
        print "# Out of bounds values : " wrong (wrong ? " FAILED" : " OK")
    }'
}

# bandwidth STATUS TEXT SOURCE...
bandwidth() {
    local status=$1 text=$2
    shift 2
    ibtwin inspect "$@" --since first.json --json >now.json
    jq -r '.since.closing.conditions[0].reason' now.json >reason
    says reason "$text"
    json now.json .since.closing.status "$status"
}

bandwidth not-known "Needs 342.00 GB/s on 256 GPUs" later
ibtwin bench later.yaml >modelled.log
bandwidth not-known "Only a measured" later modelled.log
log 2026-10-18 256 342.01 >good.log
bandwidth met "342.01 GB/s (95.0%) on 256 GPUs on 2026-10-18" later good.log
log 2026-10-17 256 341.99 >short.log
bandwidth not-met "(94.9%)" later short.log
bandwidth met good.log later short.log good.log
log "" 256 341 >undated.log
bandwidth not-met "the log has no date" later good.log undated.log
log 2026-10-01 256 350 >old.log
bandwidth not-known "before the earlier inspection" later old.log
log 2026-10-18 256 350 3 >wrong.log
bandwidth not-known "has wrong results" later wrong.log
log 2026-10-18 64 379 >small.log
bandwidth not-known "ran on only 64 GPUs" later small.log
log 2026-10-18 256 90 0 16777216 >brief.log
bandwidth not-known "stops at messages of 16 MiB" later brief.log
log 2026-10-18 256 350 0 8589934592 other >elsewhere.log
bandwidth not-known "names no host of this fabric" later elsewhere.log

# Neither a dropped site file nor a lowered claim moves the line, and an eased package is named.
bandwidth not-met "Needs 342.00" later/fabric.db_csv short.log
json now.json .since.closing.origin earlier
echo 'claims: {all_reduce_GBps: {256: 300}}' >lowered.yaml
bandwidth not-met "Needs 342.00" later short.log --site lowered.yaml
echo 'closing: {bandwidth: 90%}' >eased.yaml
bandwidth met "Needs 324.00" later short.log --site eased.yaml
json now.json .since.notes '["The closing package has been eased: it no longer asks for 95% of the design bandwidth."]'

# A log with no date cannot be handed in twice.
log "" 256 350 >again.log
ibtwin inspect first again.log --json >first.json
bandwidth not-known "was already in the earlier evidence" later again.log

# Nor does a low claim for a larger job. A first claim does replace the model, and is named.
echo 'claims: {all_reduce_GBps: {264: 100}}' >larger.yaml
bandwidth not-met "Needs 342.00 GB/s on 264 GPUs" later short.log --site larger.yaml
sed -i 's/claims: {[^}]*}}, //' first.yaml
ibtwin run first.yaml --json >first.json
bandwidth met "Needs 285.00" later short.log --site lowered.yaml
json now.json '.since.notes[0] | startswith("The bandwidth is now held against a claim")' true

# A package that names no rule leaves the high findings in, as the first report says.
echo 'faults: [{kind: licence-gap}]' | tee -a first.yaml >>later.yaml
ibtwin run first.yaml --json --markdown first.md >first.json
says first.md "so the conditions are the high findings"
ibtwin export later.yaml -o unlicensed >/dev/null
log 2026-10-18 256 365 >fast.log
ibtwin inspect unlicensed fast.log --since first.json --json --markdown now.md >now.json
json now.json '.since.closing | [.status, (.conditions[] | .rule, .status)]' '["not-met","licence-not-assignable","not-met",null,"met"]'
says now.md "Re-verification does not show the conditions to be met"
