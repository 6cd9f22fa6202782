#!/usr/bin/env bash
# `ibtwin test`: failures, time-outs, JUnit, recordings, --update, coverage and mutation.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

# scenario EXPECTATION...: one link is dark from day 2.
scenario() {
    printf 'fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4}\nduration: 9d\n'
    printf 'faults: [{kind: dark, ports: [gpu-002 mlx5_0], at: 2d}]\n'
    (($# == 0)) || printf '%s\n' "$@"
}

mkdir -p suite/deep empty
refuses "empty: holds no scenario" ibtwin test empty
refuses "name scenarios" ibtwin test
refuses "did you mean 'alpha-1'" ibtwin test alpha1

scenario 'expect:' '  findings: {dark: {ports: [leaf-su01-r0 port 2], severity: high, points: 4}}' \
    '  at: {1d: {findings: {}}, 2026-09-11: {findings: {dark: 1}}}' \
    '  after: {dark: {total: 100, layers: {cabling: pass}}}' >suite/good.yaml
ibtwin new site -o suite/site.yaml
exits 0 ibtwin test suite
says out "1 scenario: 1 passed, 0 failed"
refuses "'x*' matches none of 1 scenario" ibtwin test suite -k 'x*'

# A recording is inspected as it is, up to any day of it.
ibtwin run suite/good.yaml --record suite/deep/site.trace >/dev/null
printf '%s\n' 'fabric: {recording: site.trace}' 'expect:' '  total: 96' \
    '  at: {2026-09-09: {findings: {}}, 2d: {findings: {dark: 1}}}' \
    '  after: {gpu-002: {findings: {}}}' >suite/deep/recorded.yaml
exits 0 ibtwin test suite --filter recorded --all
says out "ok recorded 1 scenario"
exits 0 ibtwin exec suite/deep/recorded.yaml -- ibswitches

# Each kind of failure costs only its own scenario.
odd="suite/it's <odd> & wrong.yaml"
scenario 'expect: {total: 97, findings: {dark: {ports: [gpu-003 mlx5_0]}}, at: {3d: {findings: {}}}}' >"$odd"
scenario >suite/silent.yaml
scenario 'expect: {totl: 3}' >suite/typo.yaml
printf 'fabric: {preset: h100-ndr, nodes: 2048}\nduration: 3000d\nexpect: {total: 100}\n' >slow.yaml
exits 1 ibtwin test slow.yaml --timeout 1
says out "timed out after 1 s"
exits 1 ibtwin test suite --junit report.xml -j 2
cp out two
says out "total 97 96"
says out "dark at gpu-003 mlx5_0 found not found"
says out "at 3d: finding dark 0 1"
says out "silent.yaml: expects nothing"
says out "typo.yaml:4: unknown key 'totl'"
says out "5 scenarios: 2 passed, 3 failed"
exits 1 eval "$(sed -n '/odd/s/ *To reproduce: //p' two)"
says out "total 97 96"
exits 1 ibtwin test suite -j 1
cmp out two
same "$(xmllint --xpath 'concat(//testsuite/@tests, //testsuite/@failures, //testsuite/@errors, //failure/../@name)' report.xml)" \
    "512it's <odd> & wrong"

# --update changes values, and no other byte.
scenario 'expect: # why' '  total:   97 # stays' '  # above' '  findings:' '    flapping: 2' \
    '  all_reduce_GBps: {64: 10}' '  at: {3d: {findings: {dark: {ports: [gpu-003 mlx5_0]}}}}' |
    sed 's/$/\r/' >old.yaml
cp suite/good.yaml good.yaml
exits 0 ibtwin test old.yaml suite/silent.yaml good.yaml --update
says out "UPDATED old.yaml expected actual"
cmp suite/good.yaml good.yaml
GBps=$(ibtwin run old.yaml --json | jq -r '.expect.checks[] | select(.what | test("all-reduce")) | .actual')
scenario 'expect: # why' '  total:   96 # stays' '  # above' '  findings:' '    flapping: 0' '    dark: 1' \
    "  all_reduce_GBps: {64: $GBps}" '  at: {3d: {findings: {dark: {ports: [leaf-su01-r0 port 2 (1/1/2)]}}}}' |
    sed 's/$/\r/' | diff - old.yaml
scenario 'expect:' '  total: 96' '  verdict: pass-with-conditions' '  findings:' '    dark: 1' | diff - suite/silent.yaml
printf 'extends: standard\nname: own\nrules: {dark: {deductions: {0%%: 7}}}\n' >own.yaml
exits 1 ibtwin test dark --rules own.yaml --update
says out "dark: is built in"
says out "ibtwin run dark --rules own.yaml"

exits 1 ibtwin test good.yaml --coverage --mutate --json
json out '[.failed, .coverage.bands_reached, (.coverage.unreached_bands | length)]' '[0,1,3]'
json out '[.mutations.unnoticed[].id | select(test("^dark.(sev|deductions.0.5% [ud])"))]' '[]'
json out '[.mutations.unnoticed[] | select(.id == "dark.deductions.2% up") | .change]' '["9 to 10"]'
json out .mutations.not_mutated '["gates","covenants"]'
printf 'name: own\nextends: standard\nrules: {flapping: {limits: {max_downs: 6}}}\n' >one-limit.yaml
exits 1 ibtwin test good.yaml --rules one-limit.yaml --mutate --own-values
says out "2 unnoticed flapping.limits.max_downs doubled (6 to 12) flapping.limits.max_downs halved (6 to 3)"
printf 'equivalents: {dark.*: As shipped., "*max_downs doubled": Ours.}\n' >ours.yaml
exits 1 ibtwin test good.yaml --rules one-limit.yaml --mutate --own-values --equivalents ours.yaml
says out "2 mutations: 0 noticed, 1 listed as equivalent, 1 unnoticed"
refuses "leaves nothing to mutate" ibtwin test good.yaml --mutate --own-values
printf 'equivalents:\n  "*": Trust me.\n  drak.*: No.\n' >listed.yaml
refuses "listed.yaml:3: 'drak.*' matches no mutation" ibtwin test good.yaml --mutate --equivalents listed.yaml

scenario 'expect: {at: {10d: {total: 1}}}' >late.yaml
refuses "late.yaml:4: 10d is outside the scenario" ibtwin run late.yaml
scenario 'expect: {after: {drak: {total: 1}}}' >fix.yaml
refuses "fix.yaml:4: 'drak' is no rule" ibtwin run fix.yaml
printf 'fabric: {recording: suite/deep/site.trace}\nfaults: [{kind: dark}]\n' >mixed.yaml
refuses "mixed.yaml:2: a recording is inspected as it is" ibtwin run mixed.yaml
