#!/usr/bin/env bash
# A signal to test, campaign, drill, exec or serve leaves no process or file, and loses nothing.
# shellcheck source=tests/support/leftovers.sh
source "$(dirname "$0")/../support/leftovers.sh"

printf 'fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d\nfaults: [{kind: dark}]\n' >small.yaml
# Reading the first pipe, or writing to the second, holds a command in the middle of its work.
mkfifo -m 666 silent unread
exec 9<>silent
printf 'fabric: {recording: silent}\nexpect: {total: 1}\n' | tee stuck.yaml >stuck.before
echo earlier | tee junit.xml >changes.md

ibtwin drill start small.yaml -o drill >/dev/null
echo 'verdict: pass' >drill/answer.yaml
scratch_is_written() { compgen -G 'tmp/.ibtwin-*/papers/site.yaml' >/dev/null; }
journal_lines() { cat campaign-1/journal* 2>/dev/null | wc -l || true; }
journal_passes() { (($(journal_lines) > $1)); }

action=submit
for signal in INT TERM KILL; do
    start test stuck.yaml --update --junit junit.xml --force
    eventually at_least 2
    stop $signal
    start test silent --against standard --markdown changes.md --force
    eventually at_least 2
    stop $signal
    cmp stuck.yaml stuck.before
    same "$(cat junit.xml changes.md)" $'earlier\nearlier'

    lines=$(($(journal_lines) + 1))
    start campaign --runs 1000 -j 2
    eventually journal_passes $lines
    stop $signal

    # The answer that was handed in stays handed in.
    start drill $action drill --html unread
    eventually scratch_is_written
    stop $signal
    action=debrief

    start exec small.yaml -- sh -c 'echo ready; exec sleep 1000'
    eventually test -s out
    at_least 3 || fail "exec, its subnet manager and its command are not seen"
    stop $signal

    start serve small.yaml --port 0
    eventually test -s out
    stop $signal "$([[ $signal == KILL ]] || echo 0)"
done

# When every process is signalled, as by Slurm, no run is taken for a crash.
start campaign --runs 1000 -j 2
eventually at_least 3
lines=$(journal_lines)
processes | grep -vx $pid | xargs -r kill -TERM 2>/dev/null || true
eventually journal_passes $((lines + 3))
stop TERM
same "$(jq -c 'select(.run) | .failures[]' campaign-1/journal*)" ""
same "$(jq -s '[.[1:][].run] | . == [range(1; length + 1)]' campaign-1/journal*)" true

exits 1 ibtwin drill debrief drill
nothing_left || fail "the debrief left something behind"

# The command decides what a signal means, and has its twin meanwhile.
start exec small.yaml -- sh -c 'trap "ibstat -l; exit 7" TERM; echo ready; while sleep 0.1; do :; done'
eventually test -s out
stop TERM 7
says out mlx5_

# What is still on the twin ends with it. What never was is left alone.
exits 0 ibtwin exec small.yaml -- sh -c \
    'ibtwin serve --port 0 >url & sleep 1000 & echo $!; until [ -s url ]; do sleep 0.1; done'
same "$(processes)" "$(cat out)"
kill "$(cat out)"
