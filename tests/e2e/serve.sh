#!/usr/bin/env bash
# `serve`, and `collect --ufm` against it.
# shellcheck source=tests/support/serve.sh
source "$(dirname "$0")/../support/serve.sh"

printf 'fabric: {preset: h100-ndr, nodes: 2}\nfaults: [{kind: half-width, count: 1}]\n' >small.yaml
status() { get "$@" -o /dev/null -w '%{http_code}'; }

serve small.yaml --speed 0
[[ $url == http://127.0.0.1:* ]] || fail "$url is not loopback"
get /ufmRest/resources/systems >systems.json
json systems.json '[.[] | select(.system_name | test("gpu")) | [.system_name, .type, (.ports | length)]]' \
    '[["gpu-001","host",8],["gpu-002","host",8]]'
get '/ufmRest/resources/links?rpp=5&page_number=2' >page.json
get /ufmRest/resources/links >links.json
json page.json .data "$(jq -c '.[5:10]' links.json)"
json links.json '[.[] | select(.width == "2x")] | length' 1
same "$(status /ufmRest/resources/ports -X DELETE) $(status /metrics -d x=1)" "405 405"
same "$(status '/ufmRest/resources/ports?system=a') $(status '/ufmRest/resources/ports?rpp=0')" "400 400"
same "$(status /ufmRest/resources/fans) $(status /)" "404 200"
refuses "--port 0 takes any free port" ibtwin serve small.yaml --port "${url##*:}"

# More idle connections than the server keeps do not hold up a request.
python3 - "${url##*:}" <<'PY'
import socket, sys, urllib.request
idle = [socket.create_connection(("127.0.0.1", int(sys.argv[1]))) for _ in range(600)]
direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
assert direct.open(f"http://127.0.0.1:{sys.argv[1]}/ufmRest/resources/links", timeout=20).status == 200
PY

# A proxy in the environment is not used, and one that is named is: this one is no proxy.
http_proxy=$url ALL_PROXY=$url exits 0 ibtwin collect -o t --ufm "$url/ufmRest/" --page-size 300 --rate 0
refuses "HTTP status 404" ibtwin collect -o t --ufm "$url" --proxy "$url"
exits 0 ibtwin collect -o bare --ufm "$url" --telemetry "$url/none" --rate 0
says out "Not read - No counters or error ratios were read: $url/none: HTTP status 404."

# Outside exec, snapshots wait for the wall clock. A signal is how an endless series ends.
"$IBTWIN" collect -o series --ufm "$url" --rate 0 --every 1s --json >series.json &
series=$!
has_two() { [[ $(ibtwin inspect series --json 2>/dev/null | jq .evidence.snapshots) -ge 2 ]]; }
eventually has_two
kill "$series"
exits 0 wait "$series"
json series.json '[.snapshots >= 2, .whole, .interrupted]' '[true,true,true]'

# A rehearsal does not end up in a real fabric's trace.
ibtwin export small.yaml -o site >/dev/null
as_real site/fabric.ibnetdiscover
ibtwin import site/fabric.ibnetdiscover -o real >/dev/null
refuses "real: holds a real fabric, and this is a twin" ibtwin collect -o real --ufm "$url" --rate 0
stop_serving

certify() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj "/CN=$1" \
        -addext subjectAltName=IP:127.0.0.1 -keyout "$1.key" -out "$1.pem" 2>/dev/null
}
certify ours
certify other
echo s3cretT0ken >token
serve small.yaml --speed 0 --tls-cert ours.pem --tls-key ours.key --token-file token
secure() { ibtwin collect -o secure --rate 0 --page-size 300 "$@"; }
refuses "its certificate cannot be trusted" secure --ufm "$url" --token-file token
refuses "its certificate cannot be trusted" secure --ufm "$url" --token-file token --ca-file other.pem
refuses "its certificate cannot be trusted" secure --ufm "${url/127.0.0.1/localhost}" --token-file token --ca-file ours.pem
refuses "401: give a token" secure --ufm "$url" --ca-file ours.pem
IBTWIN_UFM_TOKEN=s3cretWrong refuses "401: the token was refused" secure --ufm "$url" --ca-file ours.pem
! grep -q s3cret err || fail "a token was printed"
refuses "without a password" secure --ufm "${url/\/\////admin:s3cret@}"
! grep -q s3cret err || fail "a password was printed"
printf 's3cret\nX-Other: 1\n' >two-lines
refuses "two-lines: must be one line" secure --ufm "$url" --token-file two-lines
IBTWIN_UFM_TOKEN=s3cretT0ken exits 0 secure --ufm "$url" --ca-file ours.pem
cmp secure t # so the token is not in the trace
exits 0 secure --ufm "$url" --ca-file ours.pem --token-file token
stop_serving
refuses "are not a certificate and its key" ibtwin serve small.yaml --port 0 --tls-cert ours.pem --tls-key other.key

echo 'admin:pass word' >login
serve small.yaml --speed 0 --token-file login
same "$(status /ufmRest/resources/links -u 'admin:pass word')" 200
exits 0 ibtwin collect -o by-login --ufm "$url" --token-file login --rate 0
stop_serving

# Unless it is stopped, the clock runs.
serve small.yaml
metrics() { get /metrics | grep transmit; }
first=$(metrics)
has_moved() { [[ $(metrics) != "$first" ]]; }
eventually has_moved
stop_serving
