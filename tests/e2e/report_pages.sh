#!/usr/bin/env bash
# Every other command's page, read in a browser; and names that would be markup.
# shellcheck source=tests/support/e2e.sh
reader=$(realpath "$(dirname "$0")/../support/page_reader.py")
source "$(dirname "$0")/../support/e2e.sh"

name='<script>alert(1)</script> @@body@@ *a* [b](c) | @d'
cat >first.yaml <<EOF
fabric: {preset: h100-ndr, nodes: 2}
duration: 12d
site: {name: "$name"}
faults: [{kind: dark, ports: [gpu-001 mlx5_0]}, {kind: licence-gap, repair: 11d}]
EOF
sed 's/, repair: 11d//; s/12d/10d/' first.yaml >earlier.yaml
echo '{extends: standard, name: ours, covenants: {design-match: {min_links: 99.9%}}}' >rules.yaml
ibtwin import first.yaml -o fabric.trace >out
cp "$IBTWIN_FIXTURES/nccl/sagging.log" '<img src=x>.log'

ibtwin exec fabric.trace -- ibnetdiscover >dump.txt
as_real dump.txt
ibtwin inspect dump.txt --html bare.html >out
ibtwin inspect fabric.trace ./*.log --since earlier.yaml --html since.html --markdown since.md >out
ibtwin plan fabric.trace --html plan.html --json >plan.json
ibtwin bench fabric.trace ./*.log --html sweep.html >out
ibtwin bench fabric.trace --compare ./*.log --html compare.html >out
ibtwin bench first.yaml --for 5m --flap 'gpu-002 mlx5_3@1m+8s' --html trial.html >out
exits 1 ibtwin accept gate-physical --html accept.html
exits 1 ibtwin monitor earlier.yaml --rules rules.yaml --html monitor.html
ibtwin drill start earlier.yaml -o drill >out
echo '{verdict: pass, findings: []}' >drill/answer.yaml
refuses "--html goes with" ibtwin drill hint drill --html hint.html
exits 1 ibtwin drill submit drill --html debrief.html
python3 -B "$reader" ./*.html

for page in since plan sweep compare trial monitor; do
    says $page.txt "$name"
    says $page.txt "Simulated. This report is of a twin"
done
cmark-gfm --unsafe -e table -e autolink since.md >rendered
! grep -E '<(script|img|em|a)[ >]' rendered || fail "a name became markup"
says rendered '&lt;script&gt;alert(1)&lt;/script&gt;'

# What is not known is said to be so.
! grep -i simulated bare.txt || fail "a recording is marked as simulated"
says bare.txt "cannot be graded in full"
says bare.txt "of the design bandwidth"
says bare.txt "its support? Not known: needs the licence's terms"
says bare.txt "Does the collateral schedule match the equipment? Not known"

says since.txt "Closing conditions: NOT MET"
says since.txt "licence-not-assignable met F-01: 1 fixed dark not met"
# A log that looks better than the fabric does not take the model's place.
says since.txt "% in a log of 2026-10-08)"
says since.txt "of design, modelled"

says plan.txt "Bandwidth after each step, on 16 GPUs"
says plan.txt "$(jq -r '.steps[0].action' plan.json)"
for page in sweep compare; do
    says $page.txt "Design, modelled As it is, modelled Modelled after every repair Measured: ./<img src=x>.log"
    # Repaired, it is the design again.
    read -r design modelled measured repaired < <(sed -n 's/^8 GiB\t//p' $page.txt)
    same "$repaired $measured" "$design 468.3"
    ((${modelled%.*} < ${design%.*})) || fail "a dark link costs nothing"
done
says trial.txt "stalled"
says accept.txt "Verdict: not accepted."
says monitor.txt "Links matching design below 99.9% of links for 7 days BREACHED 1 0"
says debrief.txt "Missed: 1 link dark"

ibtwin inspect layer-lines --markdown failing.md >out
says failing.md "the fabric would still fail, since the takeover layer is under 10 points"

refuses "no/such" ibtwin inspect fabric.trace --html no/such/page.html
refuses "--calibrate has no page" ibtwin bench --calibrate ./*.log --html fit.html
