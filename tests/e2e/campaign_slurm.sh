#!/usr/bin/env bash
# On real Slurm a campaign gives the bytes that it gives here, even if a shard is lost.
# shellcheck source=tests/support/slurm.sh
source "$(dirname "$0")/../support/slurm.sh"
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
start_slurm

ibtwin new rules -o shipped.yaml >/dev/null
sed '/^  runbook-stale:/,/^$/d' shipped.yaml >"it's \$mine.yaml"
folder="50% of it's \$HOME"
campaign=(campaign --runs 12 --rules "it's \$mine.yaml" -o "$folder" --json)
exits 1 ibtwin "${campaign[@]}"
mv out here.json
rm -r "$folder"

queued() { [[ $(squeue --noheader --array --format=%i | wc -l) == "$1" ]]; }
set_partition() { scontrol update PartitionName=test State="$1"; }

# An interrupt takes the array with it. A kill cannot, and then the next campaign waits for it.
set_partition DOWN
# signal_after TEXT SIGNAL
signal_after() {
    : >first
    "$IBTWIN" "${campaign[@]}" --slurm --shards 3 -- --time=10 2>first &
    local pid=$!
    eventually grep -q "$1" first
    same "$(squeue --noheader --format=%l)" 10:00
    kill "-$2" $pid
    wait $pid 2>/dev/null || true
    if [[ $2 == TERM ]]; then
        says first "is cancelled"
        eventually queued 0
    fi
}
signal_after "has 3 of 3 shards" TERM
signal_after "has 3 of 3 shards" KILL
signal_after "Waiting for Slurm job" TERM
signal_after "has 3 of 3 shards" KILL
queued 3
scancel "$(squeue --noheader --format=%F)_2"
set_partition UP
exits 1 ibtwin "${campaign[@]}" --slurm --shards 3
cmp out here.json
same "$(grep -o 'has . of 3 shards' err)" "has 1 of 3 shards"
same "$(ls "$folder")" "$(basename "$(jq -r '.failures[0].shrunk.file' here.json)")"

refuses "sbatch failed: sbatch: error: invalid partition" ibtwin campaign --slurm -- --partition=none

# Tasks that cannot even open their log get nowhere, and the campaign gives up.
exits 2 ibtwin campaign --runs 1 --slurm -- --output="$scratch/nowhere/log"
says err "1 run got no further in 3 tries"
