#!/usr/bin/env bash
# Papers and archives as people save them give the right result, or an error that names the cause.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

printf 'fabric: {preset: h100-ndr, nodes: 2}\nduration: 1d\nfaults: [{kind: dark}]\n' >small.yaml
ibtwin import small.yaml -o small.trace >out
ibtwin export small.trace -o handed >out

# An export that failed half-way must not leave the trace's own design standing in for it.
head -n 1 handed/cabling-as-found.csv >headings.csv
refuses "headings.csv: lists no cables" ibtwin inspect small.trace --design headings.csv

sed '3s/,/,"/' handed/schedule.csv >open.csv
refuses "open.csv:3: a quote mark in this row is never closed" ibtwin inspect small.trace --schedule open.csv
sed '2s/,/,"/' handed/cabling-as-found.csv >open.csv
refuses "open.csv:2: a quote mark in this row is never closed" ibtwin inspect small.trace --design open.csv

echo 'monitoring: {change_windows: [{from: 2026-12-05 22:00 PST}]}' >site.yaml
refuses "site.yaml:1: the zone of '2026-12-05 22:00 PST' is not known" ibtwin inspect small.trace --site site.yaml

echo 'claims: {routing: ftree.}' >site.yaml
refuses "site.yaml:1: 'routing' must be 'adaptive' or one engine's name" ibtwin inspect small.trace --site site.yaml

# A hidden folder is passed over in an archive as it is on disk.
mkdir handed/.Trash
cp handed/site.yaml handed/.Trash
tar cf handed.tar ./handed
ibtwin inspect handed --json >folder.json
ibtwin inspect handed.tar --json >out
json out '[.files[].path | ltrimstr("handed.tar/") | select(. != "handed.tar")] | sort' "$(jq -c '[.files[].path] | sort' folder.json)"

# A preset is no path, wherever the scenario lies.
mkdir cases
echo 'fabric: {recording: ../handed/fabric.ibnetdiscover, design: "h100-ndr:2"}' >cases/one.yaml
ibtwin inspect cases/one.yaml --json >out
same "$(findings out)" dark=1

exits 0 ibtwin import small.trace --platform a100-hdr -o copy.trace
says out "A trace does not keep --platform"

printf 'Node GUID,Port,Raw BER,Note\n0x1,1,1e-9,"new\n0x1,2,1e-3,\n' >open.csv
refuses "open.csv:2: a quote mark in this row is never closed" ibtwin inspect open.csv
