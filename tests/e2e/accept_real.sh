#!/usr/bin/env bash
# The gates on real output of perftest, nvidia-smi and ptp4l.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
need_corpus

# 24,056.72 and 23,277.91 of perftest's MB/sec, which are MiB; and both runs are in loopback.
exits 1 ibtwin accept "$corpus/perftest" --gate point-to-point --platform a100-hdr
says out "201.8 Gb/s in loopback"
says out "195.3 Gb/s in loopback"
says out "point-to-point not assessed"

exits 0 ibtwin accept "$corpus/nvlink/a100-status.txt" --gate nvlink --strict
says out "8 GPUs passed"
exits 1 ibtwin accept "$corpus/nvlink/azure-bad.txt" --gate nvlink --json
json out '[.gates[0].tests[] | .passed, .defects[].detail]' \
    '[3,"4 of 6 links are active","5 of 6 links are active","4 of 6 links are active","5 of 6 links are active",0,"lists 7 of 8 GPUs"]'
exits 1 ibtwin accept "$corpus/nvlink/azure-inactive.txt" --gate nvlink
says out "GPU 6: no link is active"

exits 1 ibtwin accept "$corpus/ptp" --gate timing
says out "BeagleBoard-X15: strayed by 365.0 ms"
says out "k2hk-evm: strayed by 306.0 ms"
says out "Holdover not assessed"

exits 1 ibtwin accept "$corpus/field/alcf-sophia" --gate units
says out "4 runs passed, 2 defects"
says out "sophia-gpu-09: an NCCL job died"
