#!/usr/bin/env bash
# A year that trips each covenant. Every date here is worked out from the scenario's own.
# shellcheck source=tests/support/covenants.sh
source "$(dirname "$0")/../support/covenants.sh"
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# A year, and the same from its trace, whose papers follow its snapshots.
exits 1 ibtwin monitor covenants-year --json
same "$(breaches design-match)" "2027-01-21 2027-01-28 2027-02-11 2027-02-10"
same "$(breaches dark-or-narrow)" "2027-02-20 2027-02-27 2027-03-13 2027-03-12"
same "$(breaches bit-errors)" "2027-03-23 2027-03-23 2027-04-22 2027-04-07"
same "$(breaches serial-changes)" "2027-05-01 2027-05-01 2027-05-31 null"
same "$(breaches configuration-drift)" "2027-05-31 2027-05-31 2027-06-07 null"
same "$(breaches takeover-age)" "2027-07-31 2027-07-31 2027-08-14 2027-09-28"
same "$(breaches benchmark-run)" "2027-08-31 2027-08-31 2027-09-14 2027-09-08"
same "$(breaches benchmark-result)" "2027-09-20 2027-09-20 2027-10-04 2027-10-18"
json out '[.evidence.simulated, .rules.name, (.covenants[0].series | length)]' '[true,"standard",365]'
json out '.covenants[1].series[49] | [.time, .value * 256, .limit, .state]' '["2027-02-20T00:00:00Z",2,0.005,"beyond"]'
jq .covenants out >of-twin
exits 0 ibtwin run covenants-year --record year.trace
exits 1 ibtwin monitor year.trace --json
same "$(jq .covenants out)" "$(cat of-twin)"
exits 0 ibtwin monitor year.trace --until 2027-01-27
says out "Started 2027-01-21, and trips on 2027-01-28 unless it is repaired"
