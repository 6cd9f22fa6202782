#!/usr/bin/env bash
# One drill from start to debrief; and that every kind of fault has its clue.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

fabric='fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}'
cat >case.yaml <<EOF
drill: {title: Tuesday, briefing: Have a look.}
$fabric
site: {closing: {fix: [dark]}}
faults:
  - {kind: dark, ports: [gpu-001 mlx5_0, gpu-006 mlx5_3]}
  - {kind: no-escrow}
  - {kind: flapping, per_day: 0.1}
EOF
exits 0 ibtwin drill start case.yaml -o one
rm case.yaml
! grep -rw dark one out || fail "the folder gives the answer away"
refuses "holds a drill already" ibtwin drill start 1 -o one
refuses "comes after" ibtwin drill debrief one
refuses "answer.yaml:2: give a 'verdict': pass," ibtwin drill submit one
exits 0 ibtwin exec one -- ibhosts
same "$(grep -c gpu- out)" 62

exits 0 ibtwin drill hint one
says out "cabling layer"
cat >one/answer.yaml <<'EOF'
verdict: pass-with-conditions
findings:
  - {rule: dark, severity: medium, ports: [leaf-su01-r0 1/1/1, gpu-002 mlx5_0, gpu-77 mlx5_0]}
  - {rule: flapping, severity: medium}
EOF
refuses "answer.yaml:3: 'gpu-77 mlx5_0' is no port" ibtwin drill submit one
sed -i 's/, gpu-77 mlx5_0//' one/answer.yaml
mv one moved
exits 0 ibtwin drill hint moved
says out "cabling layer. (2 marks) - Something is wrong in the takeover layer."

# A third of the findings' 75 marks, at 0.4 + 0.45 / 3; the verdict's 25; less two hints.
exits 1 ibtwin drill submit moved --json
json out '[.marks, .found, .missed, .invented, .missed_ports, .wrong_ports, .wrong_severities]' '[34,1,1,1,1,1,1]'
refuses "only the first counts" ibtwin drill submit moved
echo 'verdict: fail' >moved/answer.yaml
exits 1 ibtwin drill debrief moved
says out "34 marks"
says out "Down/ Polling"
says out "escrowed: false"
says out "There, but no finding"
echo '{"format": 2}' >moved/drill.json
refuses "needs a newer ibtwin" ibtwin drill status moved
echo '{"format": 1, "sealed": "AAAA"}' >moved/drill.json
refuses "is damaged" ibtwin drill status moved

ibtwin drill start 6 >/dev/null
refuses "no access to the fabric" ibtwin exec 06-paper-trail -- ibstat
for copy in a b; do ibtwin drill start random --seed 5 -o $copy >/dev/null; done
diff -r a b

index=0
for kind in $(plain_kinds infiniband); do
    evidence=visit
    ((index++ % 3)) || evidence=files
    printf 'drill: {history: true, evidence: %s}\n%s\nfaults: [{kind: %s}]\n' $evidence "$fabric" "$kind" >case.yaml
    ibtwin drill start case.yaml -o "$kind" >/dev/null
    echo 'verdict: fail' >"$kind/answer.yaml"
    exits 1 ibtwin drill submit "$kind" --json
    json out "[\"$kind\", (.findings[].clues[] | select(.lines | test(\"^(Node.*)?$\")) | .command)]" "[\"$kind\"]"
done
