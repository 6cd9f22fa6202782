# shellcheck shell=bash
# For tests of `ibtwin exec`: the twin and its tools run without root. The checkout may be closed to
# that user, so the program runs from a copy in the scratch folder.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "${BASH_SOURCE[0]}")/e2e.sh"

mkdir -p own/bin own/lib/ibtwin
cp "$IBTWIN" own/bin
cp "$(dirname "$IBTWIN")"/../lib/ibtwin/*.so own/lib/ibtwin
cp "$(dirname "${BASH_SOURCE[0]}")/leaks.supp" own
IBTWIN=$scratch/own/bin/ibtwin
export LSAN_OPTIONS=print_suppressions=0:suppressions=$scratch/own/leaks.supp
export ASAN_OPTIONS=verify_asan_link_order=0

as_user=()
if ((EUID == 0)); then
    chown -R 65534:65534 "$scratch"
    as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
fi

# field NAME: the value of each "NAME:....value" line of standard input.
field() { sed -n "s/^\s*$1:\?\.\.*//p"; }

# on_twin FUNCTION EXEC-ARGUMENT...: runs one of the test's functions inside `ibtwin exec`.
on_twin() {
    local script
    script=$(mktemp "$scratch/inside.XXXXXX")
    { declare -f && echo "set -euo pipefail; ((EUID != 0)); $1"; } >"$script"
    chmod a+r "$script"
    rm -f out err
    "${as_user[@]}" env IBTWIN="$IBTWIN" "$IBTWIN" exec "${@:2}" -- bash "$script" ||
        fail "$1 failed on the twin"
}
