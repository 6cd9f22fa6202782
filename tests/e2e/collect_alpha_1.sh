#!/usr/bin/env bash
# Both collectors find ALPHA-1's faults, and leave every byte of the twin as it was.
[[ ${IBTWIN_STATE:-} ]] || ASAN_OPTIONS=verify_asan_link_order=0 exec "$IBTWIN" exec alpha-1 -- bash "$0"
# shellcheck source=tests/support/serve.sh
source "$(dirname "$0")/../support/serve.sh"

ibtwin export alpha-1 -o papers >/dev/null
papers=(--design papers/design.ibnetdiscover --schedule papers/schedule.csv --site papers/site.yaml)
before=$(sha256sum <"$IBTWIN_STATE")

exits 0 ibtwin collect -o mad.trace "${papers[@]}" --json
json out '[.fabric, .whole, .unanswered, .warnings]' '[{"switches":96,"adapters":2037,"links":4085},true,0,[]]'
serve --address 127.0.0.1
exits 0 ibtwin collect -o ufm.trace --ufm "$url" --rate 0 "${papers[@]}" --json
json out '[.fabric, .whole, .simulated, .failures]' '[{"switches":96,"adapters":2037,"links":4085},true,true,[]]'
same "$(sha256sum <"$IBTWIN_STATE")" "$before"

# The ninth finding, a drift in received power, needs snapshots from the month before.
ibtwin inspect mad.trace --json >mad.json
ibtwin inspect ufm.trace --json >ufm.json
same "$(findings mad.json)" "licence-not-assignable=1 miswired=14 dark=11 high-ber=31 reduced-width=6 runbook-stale=1 unscheduled-optic=3 firmware-drift=2"
places='[.findings[] | [.rule, (.items[] | .subject)]]'
json ufm.json "$places" "$(jq -c "$places" mad.json)"
json mad.json '[.score.total, .score.result]' '[83,"pass-with-conditions"]'
json ufm.json '[.score.total, .score.result, .evidence.simulated]' '[83,"incomplete",true]'

# The server shows the live twin, and the digest does notice a change.
links() { get '/ufmRest/resources/links?rpp=1' | jq .total_resources; }
up=$(links)
ibportstate 2 40 disable >/dev/null
same "$(links)" $((up - 1))
[[ $(sha256sum <"$IBTWIN_STATE") != "$before" ]] || fail "disabling a port left the state as it was"
stop_serving
