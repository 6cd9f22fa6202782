# shellcheck shell=bash
# For the tests of docs/limits.md. Leaves a small scenario and its exported files.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "${BASH_SOURCE[0]}")/ordinary.sh"

sanitized() { [[ $(ldd "$IBTWIN") == *libasan* ]]; }

# within MIB ARGUMENT...: ibtwin under a cap on memory. ASan reserves terabytes, and has its own cap.
within() (
    if sanitized; then
        ASAN_OPTIONS+=:hard_rss_limit_mb=$((3 * $1)):quarantine_size_mb=16
    else
        ulimit -v $(($1 * 1024))
    fi
    exec "${as_user[@]}" "$IBTWIN" "${@:2}"
)
capped() { within 400 "$@"; }

# repeat COUNT TEXT
repeat() { python3 -c 'import sys; sys.stdout.write(int(sys.argv[1]) * sys.argv[2])' "$@"; }

FABRIC='fabric: {preset: h100-ndr, nodes: 2}'
printf '%s\nduration: 1d\n' "$FABRIC" >small.yaml
ibtwin export small.yaml -o small >out
# shellcheck disable=SC2034 # for the tests
dump=small/fabric.ibnetdiscover
