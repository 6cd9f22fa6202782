#!/usr/bin/env bash
# --against with other limits for gates and covenants, and with recordings among the scenarios.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

mkdir -p suite/notes
scenario() { printf 'fabric: {preset: h100-ndr, nodes: 4}\nduration: 10d\nfaults: [%s]\n' "$2" >"$1"; }
scenario suite/clock.yaml '{kind: noisy-clock, ns: 300}'
scenario suite/dark.yaml '{kind: dark, tier: uplink, count: 2, at: 5d}'
cat >new.yaml <<'END'
name: house
extends: standard
gates: {timing: {max_offset_ns: 250, holdover: 90m}}
covenants: {dark-or-narrow: {for: 2d}}
END
against() { ibtwin test "$@" --rules new.yaml --against standard; }

exits 0 against suite --markdown comment.md
says out "gates.timing.holdover: 1h -> 90m"
says out "gate timing: pass -> fail, 2 defects because of gates.timing.max_offset_ns: 1000 -> 250"
says out "because of covenants.dark-or-narrow.for: 7d -> 2d"
says out "Results change in 2 of 2 sources, and the verdict in none."
says comment.md "gate timing: pass -> fail, 2 defects"
! grep 'because of gates.timing.holdover' out || fail "blamed what did not move"
against suite/dark.yaml --json >report.json
ibtwin monitor suite/dark.yaml --rules new.yaml --json >monitor.json || true
json report.json '.sources[].terms[] | [.kind, .name, .new]' "$(jq -c '.covenants[] | select(.status == "breached") |
    ["covenant", .id, (.breaches[0] | "breached on \(.tripped) (due \(.due))")]' monitor.json)"

# What cannot be judged is said.
exits 0 against "$IBTWIN_FIXTURES/written/ber.csv"
says out "The covenants were not compared"

ibtwin run suite/dark.yaml --record suite/one.trace >/dev/null
ibtwin export suite/clock.yaml -o suite/acme >/dev/null
# What a scenario names is compared through it, and a loose piece of a recording is no engagement.
mkdir suite/dumps
cp suite/one.trace suite/named.trace
cp suite/acme/fabric.ibnetdiscover suite/dumps
cp "$IBTWIN_FIXTURES/written/node-name-map" suite
echo 'fabric: {recording: ./named.trace}' >suite/replayed.yaml
echo 'fabric: {recording: [dumps/]}' >suite/dumped.yaml
echo 'Read me.' | tee suite/README >suite/notes/todo.txt
for folder in suite suite/ "$PWD/suite"; do
    exits 0 ibtwin test "$folder" --against standard --json
    json out '[.sources[] | "\(.kind) \(.name)"] | join(", ")' \
        'scenario clock, scenario dark, scenario dumped, scenario replayed, engagement acme, engagement one'
done

# A scenario whose link leads nowhere is not passed over.
mkdir linked
ln -s gone.yaml linked/lost.yaml
exits 1 ibtwin test linked
says out "FAIL lost"
