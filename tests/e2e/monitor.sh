#!/usr/bin/env bash
# Covenants on twins and their traces. Every date here is worked out from the scenario's own.
# shellcheck source=tests/support/covenants.sh
source "$(dirname "$0")/../support/covenants.sh"
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

status() { jq -r --arg id "$1" '.covenants[] | select(.id == $id) | .status' out; }

# scenario DURATION: 128 links from Friday 1 January 2027, and the keys on standard input
scenario() {
    printf 'fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}\nstart: 2027-01-01\nduration: %s\n' "$1" >s.yaml
    cat >>s.yaml
}

# One dark host link of 256 trips nothing, and costs an eighth.
cat >one.yaml <<END
fabric: {preset: h100-ndr, nodes: 16, unit_nodes: 8, spines: 2}
duration: 12d
faults: [{kind: dark, tier: host, at: 2d}]
END
exits 0 ibtwin monitor one.yaml --json
json out '[.bandwidth.warnings[] | .from, .to, (.lowest_share * 100 | round)]' '["2026-09-10","2026-09-20",88]'
same "$(status benchmark-result)" not-assessed
printf 'name: strict\nextends: standard\ncovenants: {dark-or-narrow: {max_links: 0%%, for: 2d}}\n' >strict.yaml
exits 1 ibtwin monitor one.yaml --rules strict.yaml
says out "Started 2026-09-10, tripped 2026-09-12"
says out "Rules 'strict'"
exits 0 ibtwin monitor one.yaml --until 2026-10-20 --json
json out '.covenants[0] | [.status, .gaps[0].from, .gaps[0].to]' '["incomplete","2026-09-20T00:00:00Z","2026-10-20T00:00:00Z"]'

# What is withheld is not kept.
scenario 3d <<<'withhold: [design, ber, optics, firmware, takeover]'
exits 0 ibtwin monitor s.yaml --json
json out '[.covenants[:6][].status] | unique' '["not-assessed"]'

scenario 3d <<<'withhold: [history, schedule]'
exits 0 ibtwin monitor s.yaml --json
same "$(status serial-changes) $(status configuration-drift)" "not-assessed not-assessed"

# A dead switch's links are dark, and a waiver changes nothing.
scenario 9d <<END
faults: [{kind: missing-switch, switches: [leaf-su02-r3]}]
site: {waivers: [{rule: dark, reason: r, author: a, expires: 2030-01-01}]}
END
exits 1 ibtwin monitor s.yaml
says out "8 of 128 links (6.25%) dark or at reduced width"

# Windows, reports, holidays and explanations, also once anonymised. gpu-002 is changed while dark.
scenario 20d <<END
faults:
  - {kind: firmware-drift, switches: [spine-01], at: 4d12h}
  - {kind: firmware-drift, switches: [leaf-su01-r2], at: 4d12h}
  - {kind: dark, ports: [gpu-002 mlx5_0], at: 9d12h, repair: 12d12h}
  - {kind: adapter-firmware-drift, adapters: [gpu-002 mlx5_0], at: 10d, repair: 17d}
  - {kind: optic-swapped, ports: [leaf-su01-r1 port 33], at: 7d}
END
exits 0 ibtwin run s.yaml --record changes.trace
exits 1 ibtwin monitor changes.trace --json
serial=$(jq -r '.covenants[3].breaches[0].evidence[0] | capture(": (?<s>\\w+),").s' out)
site() {
    cat >site.yaml <<END
monitoring:
  change_windows: [{from: 2027-01-05, devices: spine-*, reason: Secret plans.}]
  serial_changes: [{serial: ${serial,,}, reported: $1}]
  explanations: [{seen: 2027-01-06, given: 2027-01-12, reason: Secret patch.}]
  holidays: [2027-01-11]
END
}
site 2027-01-08
exits 1 ibtwin monitor changes.trace --site site.yaml --json
same "$(status serial-changes)" kept
site 2027-01-15
exits 0 ibtwin import changes.trace --site site.yaml -o papers.trace
exits 0 ibtwin import papers.trace --anonymise -o shared.trace
for trace in papers.trace shared.trace; do
    exits 1 ibtwin monitor $trace --json
    same "$(breaches serial-changes)" "2027-01-08 2027-01-08 2027-02-07 2027-01-15"
    same "$(breaches configuration-drift)" "2027-01-06 2027-01-06 2027-01-14 2027-01-12; 2027-01-14 2027-01-14 2027-01-21 2027-01-18"
    json out '[.covenants[4].breaches[].evidence | length]' '[1,1]'
done
exits 0 ibtwin export shared.trace -o shared
says shared/site.yaml change_windows
if grep -qi -e secret -e "$serial" shared/site.yaml; then fail "the site file was not anonymised"; fi

# The last refresh says nothing of earlier days.
documents='{topology: 2027-01-10, configuration: 2027-01-10, firmware: 2027-01-10, runbooks: 2027-01-10}'
echo "takeover: {updated: $documents}" >site.yaml
exits 1 ibtwin monitor changes.trace --site site.yaml --json
json out '.covenants[5] | [.status, .gaps[0].to, .next_due]' '["incomplete","2027-01-10T00:00:00Z","2027-04-10"]'
echo 'monitoring: {takeover_refreshes: [2026-10-06]}' >>site.yaml
exits 1 ibtwin monitor changes.trace --site site.yaml --json
same "$(breaches takeover-age)" "2027-01-05 2027-01-05 2027-01-19 2027-01-10"
exits 1 ibtwin monitor changes.trace --site site.yaml
says out "Takeover package age breach ended"

# Six months are calendar months, and a run on the day after is late. --update writes what happened.
scenario 190d <<END
benchmarks: [2027-01-05, 2027-07-06]
expect:
  covenants: {takeover-age: 100d}
END
exits 1 ibtwin run s.yaml
ibtwin test s.yaml --update >/dev/null
says s.yaml "takeover-age: kept"
says s.yaml "benchmark-run: 2027-07-06"

refuses "--until needs a date" ibtwin monitor one.yaml --until soon
refuses "past the limit of 30 years" ibtwin monitor changes.trace --until 2090-01-01
refuses "no snapshot is from the days to judge" ibtwin monitor changes.trace --until 2020-01-01
printf 'monitoring:\n  change_windows: [{from: 2027-02-01, to: 2027-01-01}]\n' >site.yaml
refuses "site.yaml:2: the change window ends before it begins" ibtwin monitor changes.trace --site site.yaml
scenario 3d <<<'expect: {covenants: {bit-error: kept}}'
refuses "did you mean 'bit-errors'" ibtwin run s.yaml
