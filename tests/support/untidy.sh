# shellcheck shell=bash
# For tests of evidence as real sites give it. Each function of such a test is one case.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "${BASH_SOURCE[0]}")/e2e.sh"
cp "$IBTWIN_FIXTURES"/untidy/* .

# twin FABRIC FAULT...: writes twin.yaml.
twin() {
    printf 'fabric: {preset: %s}\nfaults: [' "$1"
    (($# == 1)) || printf '{kind: %s}, ' "${@:2}"
    echo ']'
} >twin.yaml

# recorded FOLDER FABRIC FAULT...: that twin's files, passed off as a real fabric's.
recorded() {
    twin "${@:2}"
    ibtwin export twin.yaml -o "$1" >/dev/null
    as_real "$1"/*
}

# inspected ARGUMENT...: leaves the text in out, and the JSON in report.
inspected() {
    ibtwin inspect "$@" --all >out
    ibtwin inspect "$@" --json >report
}

# cases FUNCTION...: runs them, or only the one that $CASE names.
cases() { for name in ${CASE:-"$@"}; do "$name"; done; }
