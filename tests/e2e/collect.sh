#!/usr/bin/env bash
# `collect` by MAD, as on site.
# shellcheck source=tests/support/serve.sh
source "$(dirname "$0")/../support/serve.sh"

echo 'fabric: {preset: h100-ndr, nodes: 2}' >small.yaml
on() { "$IBTWIN" exec "$1" -- "$IBTWIN" collect "${@:2}"; }

exits 0 on small.yaml -o t --ca mlx5_0 --port 1 --design h100-ndr:2
says out "Added 1 snapshot of a twin to t."
says out "none went unanswered"
same "$(cat err)" "" # no progress without a terminal
refuses "there is no adapter 'mlx5_9'; this host has mlx5_0" on small.yaml -o t --ca mlx5_9
refuses "there is no port 2 on adapter 'mlx5_0'" on small.yaml -o t -C mlx5_0 -P 2
refuses "--for needs --every" on small.yaml -o t --for 1h
refuses "--every needs --for" on small.yaml -o t --every 1h
refuses "with its unit, not '10'" on small.yaml -o t --every 10 --for 1h
refuses "--rate must be a whole number" on small.yaml -o t --rate fast
refuses "is not a trace" on small.yaml -o small.yaml

# The wrong design is a warning, and the wrong trace an error.
exits 0 on small.yaml -o wrong --design h100-ndr:64 --json
says err "This may be the wrong fabric or the wrong design. Only"
json out '.warnings | length' 1
printf 'fabric: {preset: h100-ndr, nodes: 2}\nseed: 5\n' >other.yaml
exits 0 on other.yaml -o other --design t
says err "None of the design's switch GUIDs is in this fabric."
cp t kept
refuses "t: holds another fabric" on other.yaml -o t
cmp t kept

# Between snapshots the twin's clock moves, so a trend shows.
printf 'fabric: {preset: h100-ndr, nodes: 2}\nduration: 1d\nfaults: [{kind: rx-power-drift, count: 2}]\n' >drift.yaml
exits 0 on drift.yaml -o month --every 3d --for 30d --json
json out '[.snapshots, .taken]' '[11,"2026-10-09T00:00:00Z"]'
ibtwin inspect month --json >month.json
same "$(findings month.json)" "rx-power-drift=2"

printf 'fabric: {preset: h100-ndr, nodes: 2}\nfaults: [{kind: mute-switch, switches: [leaf-su01-r3]}]\n' >mute.yaml
exits 0 on mute.yaml -o mute
says out "Did not answer - spine-01 port"
says out "is up, and nothing answered beyond it"

# Keys.
printf 'fabric: {preset: h100-ndr, nodes: 2}\nkeys: {subnet: 0x5ec2e75ec2e7, vendor: 0xfeedfacefeed}\n' >locked.yaml
echo 0x5ec2e75ec2e7 >m_key
echo 0xfeedfacefeed >vs_key
refuses "take it with --keys" on locked.yaml -o locked
[[ ! -e locked ]] || fail "a collection that read nothing left a file"
exits 0 on locked.yaml -o half --keys m_key
says out "give that with --vendor-keys"
exits 0 on locked.yaml -o locked --keys m_key --vendor-keys vs_key
on small.yaml -o open >/dev/null
cmp locked open # so no key is in the trace
! grep -qi '5ec2e7\|feedface' out err || fail "a key was printed"

# On a terminal there is progress, and a signal keeps what was read.
for ending in INT:130 TERM:143; do
    rm -f part screen
    # shellcheck disable=SC2016 # for the inner shell
    NO_COLOR=1 "$IBTWIN" exec small.yaml -- script -qefc \
        'echo $$ >pid; exec "$IBTWIN" collect -o part --rate 10 --design h100-ndr:2' screen </dev/null >/dev/null &
    rehearsal=$!
    eventually grep -qs "Finding devices: .* so far; [0-9]* queries" screen
    kill -s "${ending%:*}" "$(cat pid)"
    exits "${ending#*:}" wait "$rehearsal"
    says screen "Interrupted. What was not reached is marked as unread."
    ibtwin inspect part --json >part.json
    json part.json '[.findings, .score.result, .fabric.adapters > 0]' '[[],"incomplete",true]'
    says part.json "was interrupted; what it did not reach is unread"
done
