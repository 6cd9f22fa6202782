#!/usr/bin/env bash
# An nccl-tests log among the sources is the measured benchmark, in reports and through traces.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >scenario.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 32}
EOF
echo 'claims: {all_reduce_GBps: {16: 480}}' >site.yaml
ibtwin import scenario.yaml --site site.yaml -o fabric.trace >out
cp "$IBTWIN_FIXTURES/nccl/sagging.log" acme.log
ibtwin inspect fabric.trace --json >without.json
ibtwin inspect fabric.trace acme.log --json >with.json
json with.json '[.benchmarks[].origin]' '["model","model","measured"]'
json with.json '.benchmarks[2] | [.gpus, .bytes, (.busbw_GBps | round), .design_GBps == 480, .date, .hosts]' \
    '[16,8589934592,468,true,"2026-10-08T09:30:00Z",["gpu-001","gpu-002"]]'
json with.json '[.benchmarks[2].shape[].verdict]' '["absent","present","absent","absent"]'
json with.json '.benchmarks[2].shape.collapse | [.from_bytes, .to_bytes]' '[2097152,33554432]'
json with.json '.score' "$(jq -c .score without.json)"
ibtwin inspect fabric.trace acme.log >out
says out 'nccl-tests log: all_reduce on 16 GPUs'
says out '8 GiB 468.3 480.0 97.5%'
says out 'Measured on 2026-10-08, on gpu-001 and gpu-002.'
says out 'mid-range collapse YES Collapses from 2 MiB to 32 MiB.'

grep float acme.log >rows.txt
ibtwin inspect fabric.trace rows.txt >out
says out 'Measured on a date that the log does not give, on unknown hosts. The test is cut off.'

{ echo '# Modelled by ibtwin' && cat acme.log; } >modelled.log
ibtwin inspect fabric.trace modelled.log --json >modelled.json
json modelled.json '[.benchmarks[].origin]' '["model","model"]'
json modelled.json '.files[] | select(.path == "modelled.log").skipped' \
    'ibtwin modelled it, so it is no measurement'

head -n 21 acme.log >stopped.log
refuses 'cut off before its first row' ibtwin inspect fabric.trace stopped.log

# A log that is appended twice counts once.
cp fabric.trace kept.trace
ibtwin import acme.log --append -o kept.trace >out
ibtwin import acme.log --append -o kept.trace >out
ibtwin inspect kept.trace --json >kept.json
json kept.json '.benchmarks' "$(jq -c .benchmarks with.json)"

sed 's/gpu-002/stranger/' acme.log >acme-2.log
ibtwin import kept.trace acme-2.log rows.txt --anonymise -o shared.trace >out
says out 'all_reduce on 16 GPUs is cut off'
ibtwin inspect shared.trace --json >shared.json
json shared.json '.benchmarks[2] | del(.path, .hosts)' "$(jq -c '.benchmarks[2] | del(.path, .hosts)' with.json)"
json shared.json '[.benchmarks[2, 3].hosts[] | sub("-0*"; "")]' '["host1","host2","host1","device1"]'
json shared.json '[.benchmarks[2:][].path] - [.files[].path]' '[]'
! grep -E 'acme|gpu-0|stranger|rows\.txt' shared.json || fail "a name was left"
