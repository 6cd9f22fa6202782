#!/usr/bin/env bash
# test, campaign, drill, rehearse, exec and serve with output that cannot be written, and absurd flags.
# shellcheck source=tests/support/leftovers.sh
source "$(dirname "$0")/../support/leftovers.sh"

printf 'fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d\nexpect: {total: 1}\n' >wrong.yaml
ibtwin drill start wrong.yaml -o drill >/dev/null

# Descriptor 8 is a pipe whose reader has gone, and 9 a full disk.
mkfifo pipe
exec 7<>pipe
exec 8>pipe 7<&- 9>/dev/full

# cannot_print ARGUMENT...: to descriptor $sink.
cannot_print() {
    local status=0
    ibtwin "$@" 1>&"$sink" 2>err || status=$?
    same "$* $status" "$* 2"
    says err "cannot write the output: $cause"
    same "$(grep -c '^ibtwin: ' err)" 1
    nothing_left || fail "'$*' left something behind"
}

for sink in 8 9; do
    cause=$( ((sink == 8)) && echo "Broken pipe" || echo "No space left on device")
    rm -f junit.xml changes.md
    cannot_print test wrong.yaml
    cannot_print test wrong.yaml wrong.yaml --junit junit.xml
    says junit.xml 'failures="1"'
    cannot_print test wrong.yaml --against standard --markdown changes.md
    says changes.md "Nothing changes in 1 source."
    cannot_print campaign --runs 2
    cannot_print drill status drill
    cannot_print drill results drill
    cannot_print rehearse wrong.yaml
    cannot_print serve wrong.yaml --port 0
    for act in "advance 1d" "repair start-manager"; do
        cannot_print exec wrong.yaml -- sh -c "ibtwin $act"
        says err "done, but"
    done
done

# What a drill has done before it fails to print is said, since a second hint would cost more marks.
printf 'fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d\nfaults: [{kind: dark}]\n' >dark.yaml
cannot_print drill start dark.yaml -o unseen
says err "the drill is ready in unseen, but"
cannot_print drill hint unseen
says err "the hint is taken"
echo 'verdict: pass' >unseen/answer.yaml
cannot_print drill submit unseen
says err "the answer is in"
exits 1 ibtwin drill debrief unseen
says out "Hints cost 2 marks."

# A summary that nobody saw keeps its journal.
exits 0 ibtwin campaign --runs 2
says err "Resuming: the journals hold 2 runs."

# The results are printed even if their file cannot be written.
exits 2 ibtwin test wrong.yaml --junit /dev/full
says err "/dev/full: cannot write the file: No space left on device"
says out "1 failed"

# A twin's memory counts as a file.
limited() { (ulimit -f 4 && ibtwin "$@"); }
refuses "cannot make room for the twin: File too large" limited exec wrong.yaml -- true
refuses "cannot make room for the twin: File too large" limited campaign

# The command gets its caller's descriptors, order of PATH and nohup, and the usual SIGPIPE.
exits 0 ibtwin exec wrong.yaml -- sh -c 'cat <&5' 5<<<handed
says out handed
PATH=/first:$scratch/own/bin:$PATH exits 0 ibtwin exec wrong.yaml -- printenv PATH
same "$(cut -d: -f1 out)" /first
exits 0 nohup "${program[@]}" exec wrong.yaml -- sh -c 'kill -HUP $$'
exits 141 ibtwin exec wrong.yaml -- sh -c 'kill -PIPE $$'

refuses "-j must be from 1 to 1,024, not 100000" ibtwin test wrong.yaml -j 100000
refuses "--timeout must be from 1 to 604,800" ibtwin test wrong.yaml --timeout 2000000000
refuses "-j must be from 1 to 1,024" ibtwin campaign -j 100000
refuses "--runs must be from 1 to 1,000,000" ibtwin campaign --runs 2000000000
refuses "out of range" ibtwin campaign --runs 99999999999999999999
refuses "--nodes must be from 2 to" ibtwin campaign --nodes 2000000000
refuses "--shards must be from 1 to 1,000" ibtwin campaign --slurm --shards 100000
refuses "--shard takes I/N" ibtwin campaign --shard 1/100000
refuses "up to a year" ibtwin rehearse wrong.yaml --window 1e30d
refuses "--port must be from 0 to" ibtwin serve wrong.yaml --port 70000
refuses "a twin runs for at most 7,300 days" ibtwin exec wrong.yaml -- ibtwin advance 1e30d
refuses "mend-link takes one port" ibtwin exec wrong.yaml -- ibtwin repair mend-link {1..5000}
[[ ! -e campaign-1 ]] || fail "a campaign that was refused made its folder"
