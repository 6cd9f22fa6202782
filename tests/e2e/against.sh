#!/usr/bin/env bash
# Editing a rule: which scenarios and past engagements move, and why.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

scenario() { printf 'fabric: {preset: h100-ndr, nodes: 4}\nseed: %s\nfaults: [%s]\n' "$2" "$3" >"$1"; }
mkdir suite past
scenario suite/clean.yaml 1 ''
scenario suite/murmur.yaml 2 '{kind: ber-drift, ber: 8e-6, ports: [gpu-002 mlx5_3]}'
scenario suite/stale.yaml 3 '{kind: stale-runbook}'
cat >new.yaml <<'EOF'
name: house
extends: standard
rules:
  high-ber: {severity: high}
  runbook-stale: {limits: {max_age_days: 365}}
  dark: {deductions: {0%: 9}}
ber_limits:
  - {speed: NDR, raw_optical: 4e-6}
EOF
against() { ibtwin test "$@" --rules new.yaml --against standard; }

exits 0 against suite --markdown comment.md
says out 'suite/murmur.yaml: pass, 100/100 -> pass with conditions, 98/100'
says out 'because of high-ber ber_limits[NDR, FEC 12/13/14].raw_optical: 1e-05 -> 4e-06'
says out 'Old limit New limit passes runbooks age (days) 340 90 365'
says out 'Results change in 2 of 3 sources, and the verdict in 1.'
! grep -e clean.yaml -e 'because of dark' out || fail "blamed what did not move"
mv out parallel
exits 0 against suite -j 1
cmp out parallel
against suite --json >report.json
json report.json '[.sources[] | .status] | join(" ")' 'unchanged changed changed'
json report.json '.sources[1].findings[0].crossings[] | [.label, .old_limit, .new_limit, .now]' \
    '["gpu-002 mlx5_3",1e-05,4e-06,"fails"]'
exits 0 ibtwin test suite --rules new.yaml --against new.yaml
says out 'Nothing changes in 3 sources.'

# A reading that the rules no longer look at has not passed.
scenario fading.yaml 4 '{kind: rx-power-drift}'
printf 'name: slow\nextends: standard\nrules: {rx-power-drift: {limits: {min_days: 31}}}' >slow.yaml
exits 0 ibtwin test fading.yaml --rules slow.yaml --against standard
says out 'New limit unjudged'
says out ' 1 none'

# Every report names its rules, by a hash that anyone can work out.
hash=$({ ibtwin new rules && cat new.yaml; } | sha256sum | cut -d' ' -f1)
named="'house' (SHA-256 ${hash:0:12})"
says parallel "$named"
says comment.md "$named"
json report.json .rules.sha256 "$hash"
for command in run plan inspect; do
    ibtwin $command suite/stale.yaml --rules new.yaml >out
    says out "$named"
    ibtwin $command suite/stale.yaml --rules new.yaml --json >report.json
    json report.json '.rules | [.name, .sha256] | join(" ")' "house $hash"
done
ibtwin inspect suite/stale.yaml --since report.json >out
says out "It was then scored by the rules $named"
says out "Scored by the rules 'standard'"
ibtwin inspect suite/stale.yaml --since report.json --json >out
json out '[.since.earlier.rules.name, .rules.name]' '["house","standard"]'

# A folder, an archive and a trace are each one engagement. What cannot be read fails alone.
ibtwin export suite/stale.yaml -o past/acme >/dev/null
ibtwin export suite/clean.yaml -o bolt >/dev/null
tar czf past/bolt.tgz bolt
ibtwin run suite/murmur.yaml --record past/crux.trace >/dev/null
echo 'no recording' >notes.txt
exits 1 against past/* notes.txt --json
json out '[.sources[] | "\(.kind) \(.status)"] | join(", ")' \
    'engagement changed, engagement unchanged, engagement changed, engagement failed'

mkfifo never-written
exits 1 against never-written "$IBTWIN_FIXTURES/written/ber.csv" --timeout 2 --json
json out '[.sources[].error]' '["timed out after 2 s",null]'

# Their parent is not passed off as one of them, but an engagement may have a second fabric.
exits 1 against past
says out 'seems to hold several engagements'
says out 'as in past/*'
cp "$IBTWIN_FIXTURES/ibsim/ibnetdiscover.txt" past/acme/storage.txt
exits 0 against past/acme
says out 'Left out 1 file, past/acme/storage.txt: it is not of the fabric'

# Names stay text, through GitHub's own renderer.
headings='NodeGUID,PortNumber,Node Name,Attached To,Raw BER,Effective BER,Symbol BER'
cat >'[a](b)|_c_.csv' <<EOF
$headings
0x1000,1,<b>x</b>|\`@all\` *y* www.example.org \\|,leaf,5e-6,1e-20,1e-20
EOF
exits 1 against '[a](b)|_c_.csv' notes.txt --markdown comment.md
cmark-gfm --unsafe -e table -e autolink comment.md >comment.html
says comment.html "<td><code>&lt;b&gt;x&lt;/b&gt;|\`@all\` *y* www.example.org \\|"
says comment.html '<td><code>[a](b)|_c_.csv</code></td>'
says comment.html '<li>notes.txt: NOT COMPARED: '
! grep -e '<a ' -e '<em>' -e '<b>' comment.html || fail "a name became markup"

# A comment fits GitHub's limit, and says what it leaves out. The text lists every port.
{
    echo "$headings"
    for i in {1000..2999}; do echo "0x$i,1,host-$i mlx5_0,leaf,5e-6,1e-20,1e-20"; done
} >many.csv
exits 0 against many.csv --markdown comment.md
same "$(grep -c '^ *fails ' out)" 2000
(($(wc -c <comment.md) < 65536)) || fail "the comment is too long"
says comment.md "more (--all lists them)"
exits 0 against many.csv --markdown comment.md --all
same "$(grep -c '^| \*\*fails' comment.md)" 2000

echo 'extends: other.yaml' >bad.yaml
refuses "bad.yaml:1: 'extends' cannot be 'other.yaml'" ibtwin test suite --against bad.yaml
