#!/usr/bin/env bash
# test, campaign, drill and rehearse on a disk that is really full: a small tmpfs of the test's own.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

# leave PAGES: fills the disk but for so many pages.
leave() {
    cat /dev/zero >>disk/filler 2>/dev/null || true
    truncate -s "-$(($1 * $(getconf PAGESIZE)))" disk/filler
}

contents() { find disk ! -name filler \( -type f -exec cksum {} + -o -type d -print \) | sort; }

# in_vain STATUS ARGUMENT...: it says why, and leaves the disk as it was.
in_vain() {
    local before
    before=$(contents)
    exits "$1" ibtwin "${@:2}"
    cat out err >both
    says both "No space left on device"
    same "$(contents)" "$before"
}

on_small_disk() {
    mkdir disk
    mount -t tmpfs -o size=4m none disk
    printf 'fabric: {preset: h100-ndr, nodes: 4}\nduration: 1d\nexpect: {total: 1}\n' >disk/wrong.yaml
    echo earlier | tee disk/junit.xml disk/changes.md disk/results.csv >disk/collect.sh
    ibtwin drill start disk/wrong.yaml -o disk/drill >/dev/null
    echo 'verdict: pass' >disk/drill/answer.yaml

    leave 0
    in_vain 2 test disk/wrong.yaml --junit disk/junit.xml --force
    in_vain 1 test disk/wrong.yaml --update
    in_vain 2 test disk/wrong.yaml --against standard --markdown disk/changes.md --force
    in_vain 2 rehearse disk/wrong.yaml --kit disk --force
    in_vain 2 drill hint disk/drill
    in_vain 2 drill submit disk/drill
    in_vain 2 drill results disk/drill -o disk/results.csv --force

    # Room for some of a drill's files, and not for all.
    leave 3
    in_vain 2 drill start disk/wrong.yaml -o disk/second
    TMPDIR=disk exits 2 ibtwin drill submit disk/drill
    says err "No space left on device"
    same "$(find disk -name '.*')" ""
    : >disk/filler
    exits 0 ibtwin drill debrief disk/drill
    exits 0 ibtwin drill start disk/wrong.yaml -o disk/second

    # A campaign stops when its journal is full, or its shrunk scenario has no room, and resumes.
    ibtwin new rules | sed '/^  runbook-stale:/,/^$/d' >no-runbooks.yaml
    local campaign=(campaign --runs 16 --rules no-runbooks.yaml -o disk/campaign --json)
    leave 1
    refuses "cannot write the journal: No space left on device" ibtwin "${campaign[@]}"
    : >disk/filler
    exits 1 ibtwin "${campaign[@]}" --shard 1/1 --shrink 0
    says err "Resuming"
    leave 0
    in_vain 2 "${campaign[@]}"
    : >disk/filler
    exits 1 ibtwin "${campaign[@]}"
    says err "Resuming: the journals hold 16 runs."
    json out '[.runs, .errors, .failures[].shrunk.faults]' '[16,0,1]'
}

own_mounts=("${as_user[@]}" unshare --user --map-root-user --mount)
if ! "${own_mounts[@]}" mount -t tmpfs none own; then
    echo "skipped: this machine lets no ordinary user mount a tmpfs"
    exit 77
fi
{ declare -f && echo "set -euo pipefail; on_small_disk"; } >inside.sh
"${own_mounts[@]}" env IBTWIN="$IBTWIN" bash inside.sh
