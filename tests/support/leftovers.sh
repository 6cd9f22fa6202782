# shellcheck shell=bash
# For tests of what a command leaves behind, as an ordinary user; it stands in for ordinary.sh.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "${BASH_SOURCE[0]}")/ordinary.sh"

"${as_user[@]}" mkdir tmp
# Each process that the program starts inherits this, and is known by it.
mark=TMPDIR=$scratch/tmp
# A shell would have its background jobs ignore SIGINT.
program=("${as_user[@]}" env --default-signal=INT "$mark" "$IBTWIN")
ibtwin() { "${program[@]}" "$@"; }

processes() { "${as_user[@]}" grep -lsxzF "$mark" /proc/[0-9]*/environ | cut -d/ -f3 || true; }
at_least() { (($(processes | wc -l) >= $1)); }
nothing_left() { [[ -z $(processes) && -z $(ls -A tmp) ]]; }
trap 'processes | xargs -r kill -KILL; rm -rf "$scratch"' EXIT

# start ARGUMENT...: runs ibtwin in the background, and sets $pid.
start() {
    : >out # at once, or the last command's output could pass for this one's
    "${program[@]}" "$@" >out 2>err &
    pid=$!
}

# stop SIGNAL [STATUS]: signals that one process, which by default dies of it. Nothing may stay.
stop() {
    local status=0
    kill "-$1" "$pid"
    wait "$pid" 2>/dev/null || status=$?
    same "$1 $status" "$1 ${2:-$((128 + $(kill -l "$1")))}"
    eventually nothing_left
}
