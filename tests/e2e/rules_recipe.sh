#!/usr/bin/env bash
# The CI script of docs/guides/rules-ci.md, as it stands there, in a rules repository.
docs=$(cd "$(dirname "$0")/../../docs" && pwd)
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

PATH=$(dirname "$IBTWIN"):$PATH
sed -n '/^#!\/bin\/sh/,/^exit/p' "$docs/guides/rules-ci.md" >recipe
commit() { git add -A && git -c user.name=test -c user.email=test@example.com commit -qm "$1"; }
git init -q -b main
mkdir scenarios engagements
printf '%s\n' 'fabric: {preset: h100-ndr, nodes: 2}' 'faults: [{kind: stale-runbook}]' \
    'expect: {total: 98}' >scenarios/stale.yaml
ibtwin import scenarios/stale.yaml -o engagements/acme.trace >/dev/null
commit 'No rules yet'

printf 'name: house\nextends: standard\n' >rules.yaml
exits 0 sh recipe main
says changes.md 'Nothing changes in 2 sources.'
commit 'Our rules'

echo 'rules: {runbook-stale: {severity: high, deductions: {0%: 3}}}' >>rules.yaml
exits 1 sh recipe main
says changes.md 'Results change in 2 of 2 sources, and the verdict in 2.'
says junit.xml '<failure'
ibtwin test scenarios --rules rules.yaml --update >/dev/null
exits 0 sh recipe main
! sh recipe no-such-branch 2>/dev/null || fail "compared with a commit that is not there"
