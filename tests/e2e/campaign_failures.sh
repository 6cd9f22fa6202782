#!/usr/bin/env bash
# A campaign fails under a worse inspector, and leaves small scenarios that `run` fails on.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

ibtwin new rules -o shipped.yaml >/dev/null

# fails_only_under FILE RULES
fails_only_under() {
    exits 1 ibtwin run "$1" --rules "$2"
    exits 0 ibtwin run "$1"
}

sed '/^  failed-fan:/,/^$/d' shipped.yaml >"no fans.yaml"
exits 1 ibtwin campaign --runs 32 --rules "no fans.yaml" --json
json out '[.failures[] | [.type, .kind, .shrunk.faults, .shrunk.nodes]]' '[["missed","failed-fan",1,2]]'
json out '.missed > 0 and .missed == .kinds["failed-fan"].missed and .false_alarms == 0' true
file=$(jq -r '.failures[0].shrunk.file' out)
same "$(ls -d campaign-1/*)" "$file"
same "$(grep -o 'kind: [a-z-]*' "$file")" "kind: failed-fan"
says "$file" "duration: 1d"
fails_only_under "$file" "no fans.yaml"

# A limit that healthy hardware is over is a false alarm, which needs no fault and no repair mends.
sed 's/max_module_c: 70/max_module_c: 45/' shipped.yaml >cold.yaml
exits 1 ibtwin campaign --runs 1 --paths mads --rules cold.yaml -o cold
says out "FAIL in 1 of 1 run"
says out "false-alarm: overheating, 1 time"
says out "Shrunk to 0 faults on 2 nodes: ibtwin run cold/false-alarm-overheating-run-1.yaml --rules cold.yaml"
fails_only_under cold/false-alarm-overheating-run-1.yaml cold.yaml
fails_only_under cold/not-restored-overheating-run-1.yaml cold.yaml

exits 1 ibtwin campaign --runs 1 --rules cold.yaml --shrink 0
says out "ibtwin campaign --seed 1 --show 1"
