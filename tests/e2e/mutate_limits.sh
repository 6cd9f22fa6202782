#!/usr/bin/env bash
# `ibtwin test --mutate` on the limits of gates and covenants.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# scenario NAME DURATION EXPECTATION FAULT...
scenario() {
    printf '%s\n' 'fabric: {preset: h100-ndr, nodes: 2, unit_nodes: 2, spines: 1}' "duration: $2" \
        "expect: {$3}" "faults: [${*:4}]" >"$1.yaml"
}
# rules TEXT
rules() { printf 'name: own\nextends: standard\n%s\n' "$1" >own.rules; }
# listed LIST PATTERN: a jq filter for those mutations, as "id: change; ...".
listed() { echo "[.mutations.$1[] | select(.id | test(\"$2\")) | \"\\(.id): \\(.change)\"] | join(\"; \")"; }
own() { ibtwin test "$@" --rules own.rules --mutate --own-values --json; }

scenario plain 1h 'total: 100'
scenario sound 1h 'gates: {physical: pass, nvlink: pass}'
scenario near 1h 'gates: {nvlink: pass}' '{kind: nvlink-slow, loss: 0.03}'
scenario past 1h 'gates: {nvlink: fail}' '{kind: nvlink-slow, loss: 0.06}'

# A gate's limit is pinned by a scenario on each side of it.
rules 'gates: {nvlink: {min_rate: 96%}}'
exits 1 own sound.yaml
json out "$(listed unnoticed .)" "gates.nvlink.min_rate down: 96% to 92%; gates.nvlink.min_rate up: 96% to 98%"
exits 1 own near.yaml
json out "$(listed unnoticed .)" "gates.nvlink.min_rate down: 96% to 92%"
exits 0 own near.yaml past.yaml
json out '.mutations | [.count, .noticed, .not_mutated]' '[2,2,[]]'
echo 'equivalents: {gates.nvlink.* down: Ours.}' >listed.txt
exits 0 own near.yaml --equivalents listed.txt
json out '.mutations.equivalent | map([.id, .reason])' '[["gates.nvlink.min_rate down","Ours."]]'

# A scenario that fails would fail under any mutation, and so notices none.
scenario wrong 1h 'gates: {nvlink: fail}'
exits 1 own wrong.yaml
json out '[.failed, .mutations.noticed]' '[1,0]'

# The twin soaks for as long as a mutation asks. So a sound fabric notices nothing, and a drop in the
# 15th hour of a soak of 10 notices only the longer one.
rules 'gates: {physical: {soak: 10h}}'
exits 1 own sound.yaml
json out .mutations.noticed 0
scenario late 1h 'gates: {physical: pass}' '{kind: dark, at: 18h, until: 18h1m}'
exits 1 own late.yaml
json out "$(listed unnoticed .)" "gates.physical.soak down: 10h to 5h"

# Likewise a covenant's. A package that starts 18 days old is 21 days old on day 3.
rules 'covenants: {takeover-age: {max_age_days: 20}}'
scenario fresh 4d 'covenants: {takeover-age: kept}' '{kind: stale-runbook, age: 0}'
scenario stale 4d 'covenants: {takeover-age: 3d}' '{kind: stale-runbook, age: 18d}'
exits 1 own fresh.yaml
json out "$(listed unnoticed .)" \
    "covenants.takeover-age.max_age_days down: 20 to 10; covenants.takeover-age.max_age_days up: 20 to 40"
exits 0 own stale.yaml
json out '.mutations | [.count, .noticed]' '[2,2]'

# No expectation can show a due date, so none is asked for.
rules 'covenants: {takeover-age: {due: 10d}}'
exits 0 own fresh.yaml
json out "$(listed equivalent .)" "covenants.takeover-age.due down: 10d to 5d; covenants.takeover-age.due up: 10d to 20d"

# A limit at the end of its range moves one way, and whole numbers stay whole.
rules 'gates: {nvlink: {min_rate: 100%}, timing: {max_failover: 5s}, units: {max_drift: 0%}}
covenants: {benchmark-run: {every_months: 1}, design-match: {for: 0}}'
exits 1 own plain.yaml
json out '[.mutations.unnoticed[].change]' '["1 to 2","0d to 1d","100% to 99%","5s to 2s","5s to 10s","0% to 1%"]'

# A suite that expects nothing of a section answers only for what its rules change there.
exits 1 ibtwin test plain.yaml --mutate
says out "No passing scenario expects anything of the gates, so their shipped limits are not mutated."
rules 'gates: {nvlink: {min_rate: 96%}}'
exits 1 ibtwin test plain.yaml --rules own.rules --mutate --json
json out "$(listed unnoticed '^(gates|covenants)')" \
    "gates.nvlink.min_rate down: 96% to 92%; gates.nvlink.min_rate up: 96% to 98%"
json out .mutations.not_mutated '["gates","covenants"]'
exits 1 ibtwin test sound.yaml --mutate --json
json out "$(listed unnoticed 'max_flaps|^covenants')" "gates.physical.max_flaps up: 0 to 1"
json out .mutations.not_mutated '["covenants"]'
