# shellcheck shell=bash
# What the end-to-end tests share. Each runs in a scratch folder, and stops at its first failure.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
PATH=$PATH:/usr/sbin
# Inside exec, the preload library comes before a sanitized program's runtime.
export ASAN_OPTIONS=verify_asan_link_order=0

ibtwin() { "$IBTWIN" "$@"; }

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# same ACTUAL EXPECTED
same() { [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"; }

# json FILE FILTER EXPECTED
json() { same "$(jq -cr "$2" "$1")" "$3"; }

# says FILE TEXT: the text is in the file, wherever its lines were wrapped.
says() { [[ $(tr -s '\n\t ' ' ' <"$1") == *"$2"* ]] || fail "'$2' is not in: $(head -c 3000 "$1")"; }

# exits STATUS COMMAND...: leaves the command's output in the files out and err.
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    ((status == expected)) || fail "'$*' exited $status, not $expected: $(cat err; head -n 20 out)"
}

# refuses TEXT COMMAND...: bad input, with the text in the message and nothing on standard output.
refuses() {
    local text=$1
    shift
    exits 2 "$@"
    says err "$text"
    [[ ! -s out ]] || fail "'$*' printed a result as well as an error"
}

# eventually COMMAND...: for what another process does in its own time.
eventually() {
    for _ in {1..3000}; do
        "$@" && return
        sleep 0.1
    done
    fail "'$*' never came true"
}

# findings FILE: "miswired=2 dark=1"
findings() { jq -r '[.findings[] | "\(.rule)=\(.count)"] | join(" ")' "$1"; }

# as_real FILE...: takes a twin's mark off what it wrote, so that it stands for a real fabric's.
as_real() { sed -i -e '/^# This is from a twin/d' -e 's/ (simulated by ibtwin)//g' "$@"; }

# Sets $corpus, or skips the test.
need_corpus() {
    corpus=${IBTWIN_CORPUS:-$IBTWIN_DEFAULT_CORPUS}
    if [[ ! -d $corpus ]]; then
        echo "skipped: no recordings of real fabrics in $corpus"
        exit 77
    fi
}

# The kinds of fault that give just their own finding in any fabric, by MADs and with no test run.
# plain_kinds infiniband|ethernet: on Ethernet, only the kinds that InfiniBand lacks.
plain_kinds() {
    ibtwin list faults --json | jq -r --arg protocol "$1" '.faults[] |
        select(.found_as and .found_as != "tool-alarm" and (.only_on == "Ethernet") == ($protocol == "ethernet")).name' |
        grep -vx -e single-spine -e collector-cut-off
}
