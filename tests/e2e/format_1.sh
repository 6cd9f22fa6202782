#!/usr/bin/env bash
# The commands take files of format 1, and refuse each in a newer format by name.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cp -r "$IBTWIN_FIXTURES"/format-1/. .
chmod -R u+w .

ibtwin inspect history.trace --site site.yaml --rules rules.yaml --json >out
json out '[.name, .fabric.switches, .fabric.adapters, .fabric.links]' "[\"Zoë's cluster: #1\",9,15,31]"
json out '.findings[] | select(.rule == "dark") | .count' 1
exits 0 ibtwin inspect scenario.yaml --rules rules-extending.yaml
exits 0 ibtwin run twin-of-recording.yaml
ibtwin drill debrief drill --json >out
json out '[.trainee, .found, .missed, .hint_cost > 0]' '["Ada",1,0,true]'

ibtwin inspect history.trace --since report.json --json >out
json out '[.since.earlier.total, .since.counts.open, .since.counts.fixed]' '[81,5,0]'
ibtwin inspect history.trace --design plan.csv --columns columns.yaml --json >out
json out '[.design.planned, .design.in_place]' '[4,3]'
ibtwin plan history.trace --fix dark --costs costs.yaml --json >out
json out '[.cost.hours, .cost.parts, .cost.currency]' '[2,250,"EUR"]'
ibtwin bench --platform platform.yaml --nodes 2 -b 8G -e 8G --json >out
says out 'ours servers with 8 GPUs each'

# A later version goes on where this one left off.
printf 'fabric: {from: history.trace}\nstart: 2026-04-01\nduration: 1d\n' >later.yaml
cp history.trace longer.trace
ibtwin import later.yaml --append -o longer.trace >out
cmp -n "$(stat -c %s history.trace)" history.trace longer.trace
exits 0 ibtwin import longer.trace -o copy.trace
says out "Wrote 5 snapshots"

NEWER="format 99 needs a newer ibtwin; this one reads up to format 1"
# A newer file may have any keys: the format is what must be named.
for name in site scenario rules costs columns platform; do
    sed 's/^format: 1/format: 99\nunheard_of: 1/' $name.yaml >newer-$name.yaml
done
refuses "newer-site.yaml:1: $NEWER" ibtwin inspect history.trace --site newer-site.yaml
refuses "newer-site.yaml:1: $NEWER" ibtwin inspect history.trace newer-site.yaml
refuses "newer-scenario.yaml:2: $NEWER" ibtwin run newer-scenario.yaml
refuses "newer-scenario.yaml:2: $NEWER" ibtwin inspect newer-scenario.yaml
refuses "newer-rules.yaml:1: $NEWER" ibtwin inspect history.trace --rules newer-rules.yaml
refuses "newer-costs.yaml:1: $NEWER" ibtwin plan history.trace --costs newer-costs.yaml
refuses "newer-columns.yaml:1: $NEWER" ibtwin inspect history.trace --columns newer-columns.yaml
refuses "newer-platform.yaml:1: $NEWER" ibtwin inspect history.trace --platform newer-platform.yaml
jq '.schema = 99' report.json >newer.json
refuses "newer.json: " ibtwin inspect history.trace --since newer.json
says err "newer ibtwin"
sed -i 's/"format": 1/"format": 99/' drill/drill.json
refuses "drill/drill.json: $NEWER" ibtwin drill status drill
{ printf '\x89IBTWIN\0\x63\0\0\0\x9c\xff\xff\xff' && tail -c +17 history.trace; } >newer.trace
cp newer.trace before
refuses "newer.trace: $NEWER" ibtwin inspect newer.trace
refuses "newer.trace: $NEWER" ibtwin import later.yaml --append -o newer.trace
cmp newer.trace before
