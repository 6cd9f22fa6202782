#!/usr/bin/env bash
# The site file's exclusions, waivers and manual findings; the device mapping; starter files.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >scenario.yaml <<'EOF'
fabric: {preset: h100-ndr, nodes: 32}
faults:
  - {kind: dark, ports: [gpu-002 mlx5_3]}
  - {kind: half-width, ports: [leaf-su01-r2 port 40, leaf-su01-r2 port 41]}
  - {kind: rail-swap, hosts: [gpu-007], rails: [3, 4]}
EOF
cat >judged.yaml <<'EOF'
exclusions:
  - {devices: GPU-002, reason: It is on loan.}
waivers:
  - {rule: reduced-width, subject: leaf-su01-r2 port 40, reason: On order., author: the lead, expires: 2026-10-08}
  - {rule: miswired, reason: To be moved., author: the lead, expires: 2026-10-07}
findings:
  - {title: Bent fibres, author: the lead, layer: cabling, severity: medium, points: 4}
EOF
ibtwin inspect scenario.yaml --site judged.yaml --json >judged.json
same "$(findings judged.json)" "miswired=2 reduced-width=1 manual=1"
json judged.json '[.score.total, .judgement.score_without.total]' '[92,94]'
json judged.json '[.judgement.rulings[] | [.applied, (.items | length)]]' '[[true,1],[true,1],[false,0]]'
exits 0 ibtwin inspect scenario.yaml --site judged.yaml
says out "Without the inspector's judgement: pass with conditions, 94/100"
says out "Out of scope: GPU-002 (It is on loan.)"
says out "It has expired"
says out "medium: Bent fibres"

# Of several entries that cover an item, the first takes it, whether or not it has a wildcard.
cat >overlapping.yaml <<'EOF'
waivers:
  - {rule: reduced-width, subject: Leaf-SU01-r2 port 41, reason: a, author: b, expires: 2030-01-01}
  - {rule: reduced-width, subject: "leaf-su01-r? *", reason: a, author: b, expires: 2030-01-01}
  - {rule: reduced-width, subject: leaf-su01-r2 port 40, reason: a, author: b, expires: 2030-01-01}
  - {rule: reduced-width, subject: leaf-su01-r2 port 41, reason: a, author: b, expires: 2030-01-01}
EOF
ibtwin inspect scenario.yaml --site overlapping.yaml --json >overlapping.json
json overlapping.json '[.judgement.rulings[].items | length]' '[1,1,0,0]'

echo 'waivers: [{rule: dark, reason: Why not.}]' >anonymous.yaml
refuses "anonymous.yaml:1: 'author' is missing" ibtwin inspect scenario.yaml --site anonymous.yaml

# The judgement travels with an export, and applies for whoever names its file.
ibtwin export scenario.yaml --site judged.yaml -o handed >/dev/null
ibtwin inspect handed --json >handed.json
json handed.json '[.judgement.rulings[].applied] | unique' '[false]'
ibtwin inspect handed --site handed/site.yaml --json >handed.json
json handed.json .judgement.rulings "$(jq -c .judgement.rulings judged.json)"

# So does the closing package, which takes rules and never finding numbers.
echo 'closing: {fix: [Dark, dark, miswird], bandwidth: 97.5%}' >closing.yaml
ibtwin export scenario.yaml --site closing.yaml -o closing >/dev/null
same "$(sed -n '/^closing:/,$p' closing/site.yaml | tr -d '"' | xargs)" \
    "closing: fix: - dark - miswird bandwidth: 97.5%"
exits 0 ibtwin inspect closing
says out "The closing package names an unknown rule 'miswird'"
echo 'closing: {fix: [F-02]}' >numbered.yaml
refuses "numbered.yaml:1: 'F-02' is a finding's number" ibtwin inspect scenario.yaml --site numbered.yaml

# Renamed hosts are matched by their neighbours, and the mapping can be overruled.
echo 'fabric: {preset: h100-ndr, nodes: 32}' >healthy.yaml
ibtwin export healthy.yaml -o plan >/dev/null
sed 's/gpu-0/node/g' plan/cabling-as-found.csv | cut -d, -f1-8 >plan.csv
ibtwin inspect handed/fabric.ibnetdiscover --design plan.csv --write-mapping mapping.csv --json >mapped.json
same "$(findings mapped.json)" "miswired=2 dark=1 reduced-width=2"
says mapping.csv "node05 mlx5_0,gpu-005 mlx5_0 0x"
sed -i 's/^node05 mlx5_0,[^,]*/node05 mlx5_0,gpu-006 mlx5_0/; s/^node06 mlx5_0,[^,]*/node06 mlx5_0,gpu-005 mlx5_0/' mapping.csv
ibtwin inspect handed/fabric.ibnetdiscover --design plan.csv --mapping mapping.csv --json >edited.json
same "$(findings edited.json)" "miswired=4 dark=1 reduced-width=2"

for i in {1..25}; do echo "absent$i,gone$i"; done >>mapping.csv
exits 0 ibtwin inspect handed/fabric.ibnetdiscover --design plan.csv --mapping mapping.csv
says out "The mapping of absent20 to gone20 was not used"
says out "Not used either: 5 more rows of the mapping."

# Every starter works as it is, and with its examples switched on.
for kind in scenario site rules; do
    ibtwin new "$kind" -o "new-$kind.yaml"
done
exits 0 ibtwin run new-scenario.yaml --rules new-rules.yaml
ibtwin inspect handed/fabric.ibnetdiscover --site new-site.yaml --json >starter.json
json starter.json '.score.layers[4].score' null
sed -E 's/^  # /  /' new-site.yaml >filled.yaml
exits 0 ibtwin inspect handed/fabric.ibnetdiscover --site filled.yaml
says out "Fibres bent past their radius"
refuses "new-site.yaml: exists already" ibtwin new site -o new-site.yaml
