#!/usr/bin/env bash
# A short campaign passes, however it is split up or interrupted, and bad options are refused.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

ibtwin campaign --runs 60 --json >short.json
json short.json '[.runs, .failed_runs, .false_passes, .projections_wrong]' '[60,0,0,0]'
json short.json '([.paths[]] | min) > 0 and .designs.none > 10 and .plans.borne_out > 10' true
json short.json '.found + .hidden == .planted and .hidden > 0 and .found > .hidden' true
json short.json '([.kinds[].found] | add) == .found and ([.masks[].hidden] | add) == .hidden' true
json short.json '.overlaps.link > 0 and .fabrics.several_units > 0 and ([.fabrics.presets[]] | min) > 0' true
[[ ! -e campaign-1 ]] || fail "a campaign that passed left its folder behind"

few=(campaign --runs 9 --seed 5)
ibtwin "${few[@]}" -j 1 --json >one.json 2>err
[[ ! -s err ]] || fail "progress was shown without a terminal: $(cat err)"
ibtwin "${few[@]}" -j2 --json | cmp - one.json

# Shards keep their journals, and the whole campaign then makes only what they lack.
ibtwin "${few[@]}" --shard 1/4 >out
says out "Campaign of seed 5, shard 1 of 4: PASS in 3 runs"
ibtwin "${few[@]}" --shard 4/4 --json >shard.json
json shard.json .runs 2
refuses "journal-1-of-4.jsonl:1: this unfinished campaign has --runs 9" ibtwin campaign --runs 8 --seed 5
refuses "has --seed 5" ibtwin campaign --runs 9 -o campaign-5
ibtwin new rules -o other.yaml >/dev/null
echo "# changed" >>other.yaml
refuses "has other rules" ibtwin "${few[@]}" --rules other.yaml
cp "$IBTWIN" rebuilt
echo >>rebuilt
refuses "has another build of ibtwin" ./rebuilt "${few[@]}"
truncate -s -20 campaign-5/journal-4-of-4.jsonl
sed -i '2s/"fate"/"fat"/' campaign-5/journal-1-of-4.jsonl
ibtwin "${few[@]}" --json 2>err | cmp - one.json
says err "Resuming: the journals hold 3 runs."

# One that is killed resumes, and meanwhile no other can write to its journal.
"$IBTWIN" "${few[@]}" -j 1 >/dev/null &
pid=$!
until (($(cat campaign-5/journal* 2>/dev/null | wc -l) > 1)); do sleep 0.005; done
kill -STOP $pid
exits 2 ibtwin "${few[@]}"
kill -KILL $pid
wait $pid 2>/dev/null || true
says err "another campaign is writing to it"
ibtwin "${few[@]}" --json 2>err | cmp - one.json
says err "Resuming"

script -qec "'$IBTWIN' campaign --runs 2" /dev/null >terminal </dev/null
says terminal "[############### ] 1 of 2 runs"

# A run is a scenario like any other.
ibtwin campaign --seed 5 --show 7 >seven.yaml
ibtwin run seven.yaml >/dev/null
ibtwin campaign --nodes 40 --show 1 >out
says out "nodes: 40"

refuses "--runs must be from 1 to 1,000,000, not 0" ibtwin campaign --runs 0
refuses "--seed must be from 0" ibtwin campaign --seed -1
refuses "-j must be from 1" ibtwin campaign -j -1
refuses "no preset can be built with 60,000 nodes" ibtwin campaign --nodes 60000
for shard in 0/4 5/4 4 1/0 a/b 1/2/3; do
    refuses "--shard takes I/N" ibtwin campaign --shard $shard
done
refuses "shard 5 of 8 would be empty" ibtwin campaign --runs 4 --shard 5/8
refuses "takes no 'alpha-1'" ibtwin campaign alpha-1
refuses "go with --slurm" ibtwin campaign --shards 2
refuses "--slurm makes its own shards" ibtwin campaign --slurm --shard 1/2
refuses "one.json: cannot make the folder" ibtwin campaign -o one.json
refuses "--slurm needs Slurm's commands" env PATH=/nonexistent "$IBTWIN" campaign --slurm
