#!/usr/bin/env bash
# Wrong expectations exit 1; bad usage and bad files exit 2 with file, line and cause.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >wrong.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 4}
faults:
  - {kind: dark, ports: [gpu-002 mlx5_3]}
expect:
  total: 100
  findings: {miswired: 2}
EOF
exits 1 ibtwin run wrong.yaml
says out "expected actual total 100 98 finding miswired 2 0 finding dark 0 1"
exits 1 ibtwin run wrong.yaml --json
json out '.expect.met' false
exits 0 ibtwin inspect wrong.yaml
exits 1 ibtwin inspect wrong.yaml --fail-on high

# bad LINE TEXT: the line, added to a good scenario, is refused with the text.
bad() {
    printf 'fabric: {preset: h100-ndr, nodes: 4}\n# a comment\n%s\n' "$1" >bad.yaml
    refuses "bad.yaml:3: $2" ibtwin run bad.yaml
}
bad 'fualts: []' "unknown key 'fualts': did you mean 'faults'?"
bad 'faults: [{kind: drak}]' "unknown fault kind 'drak': did you mean 'dark'?"
bad 'faults: [{kind: dark, cuont: 2}]' "unknown key 'cuont': did you mean 'count'?"
bad 'faults: [{kind: dark, count: -1}]' "'count' must be a whole number"
bad 'faults: [{kind: dark, unit: 2}]' "the count is 1, but the selector leaves only 0 targets"
bad 'faults: [{kind: dark, ports: [leaf-su01-r9 port 1]}]' "no device is called 'leaf-su01-r9'"
bad 'faults: [{kind: dark, ports: [leaf-su01-r0 port 30]}]' "'leaf-su01-r0 port 30' has no cable"
bad 'faults: [{kind: dark, ports: [gpu-001 mlx5_0], count: 2}]' "'count' cannot go with 'ports'"
bad 'faults: [{kind: dark, at: 2d, until: 1d}]' "'until' counts from the scenario's start, and must be later than 'at'"
bad 'faults: [{kind: dark, every: 1d}]' "'every' needs an 'until'"
bad 'faults: [{kind: dark, until: 2d, every: 1d}]' "'every' needs an 'until', and must be longer than the time from 'at' to 'until'"
bad 'faults: [{kind: dark, until: 1s, every: 1m}]' "a fault comes at most 1000 times"
bad 'faults: [{kind: dead-switch, rack: 1}]' "the selector leaves no target for dead-switch: this fabric has 3 racks in 2 rows, and a rack holds either hosts or switches"
bad 'jobs: [{hosts: gpu-001}]' "a job needs two or more hosts"
bad 'jobs: [{hosts: [gpu-001, gpu-099]}]' "no host is called 'gpu-099'"
bad 'jobs: [{hosts: [gpu-001, gpu-001]}]' "the job lists 'gpu-001' twice"
bad 'jobs: [{name: a}, {name: a}]' "two jobs are called 'a'"
bad 'jobs: [{size: lots}]' "'size' must be a size"
bad 'faults: [{kind: dark, at: 5d, repair: 2d}]' "'repair' counts from the scenario's start"
bad 'faults: [{kind: rail-swap, rails: [3, 3]}]' "'rails' must be two different numbers"
bad 'duration: 30' "'duration' must be a duration with a unit"
bad 'start: 01/02/2026' "'01/02/2026' is no date, or its day and month could be either way round"
bad 'expect: {findings: {darkk: 1}}' "unknown rule 'darkk': did you mean 'dark'?"
bad 'format: 2' "format 2 needs a newer ibtwin"
bad 'seed: a: b' "not valid YAML"
bad 'seed: "7' "not valid YAML: double-quoted scalar without closing quote"
bad 'fabric: {}' "not valid YAML: duplicate key"

echo 'fabric: {preset: h100-ndr, nodes: 9000}' >huge.yaml
refuses "huge.yaml:1: 9,000 nodes need" ibtwin run huge.yaml
echo 'seed: 1' >bare.yaml
refuses "bare.yaml:1: 'fabric' is missing" ibtwin run bare.yaml
: >empty.yaml
refuses "empty.yaml: is empty" ibtwin run empty.yaml
refuses "did you mean 'alpha-1'?" ibtwin run alpha1
refuses "nowhere.txt: No such file or directory" ibtwin inspect nowhere.txt
refuses "unknown command 'inpsect': did you mean 'inspect'?" ibtwin inpsect
refuses "Unknown option --jsno" ibtwin run alpha-1 --jsno
refuses "--fail-on cannot be 'severe'" ibtwin inspect wrong.yaml --fail-on severe

status=0
ibtwin list >/dev/full 2>err || status=$?
same "$status" 2
says err "cannot write the output"
