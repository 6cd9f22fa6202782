# shellcheck shell=bash
# For tests of `collect` and `serve`; it stands in for e2e.sh.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "${BASH_SOURCE[0]}")/e2e.sh"

export ASAN_OPTIONS=verify_asan_link_order=0
unset IBTWIN_UFM_TOKEN
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT

# serve OPTION...: starts a server on loopback, and sets $url.
serve() {
    : >address
    "$IBTWIN" serve --port 0 --json "$@" >address &
    server=$!
    eventually test -s address
    url=$(jq -r .url address)
}

stop_serving() {
    kill "$server"
    wait "$server" || fail "the server did not end in good order"
    server=
}

# get PATH CURL-OPTION...
get() { curl -q -sS --noproxy '*' "${@:2}" "$url$1"; }
