#!/usr/bin/env bash
# Debian's tools see an XDR twin as chips and planes, and their output folds back into the fabric.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

shape='[.fabric.switches, .fabric.adapters, .fabric.links, .fabric.bisection_Tbps]'

# Tools that predate XDR print NDR for it. The first edit makes them current.
as_xdr() { sed 's/1xNDR/1xXDR/; s/106.25 Gbps/212.5 Gbps/; s/generated on .*/generated on Thu Oct  8 00:00:00 2026/'; }

# As on hardware: mlx5_0 has no QP0, smi0 nothing else, and the planes share the adapter's addresses.
ibtwin exec b300-farm -- ibstat >ibstat.txt
same "$(sed -n "s/^CA '\(.*\)'/\1/p; s/.*Rate: //p" ibstat.txt | xargs)" "mlx5_0 800 smi0 200 200 200 200"
same "$(grep -E 'Base lid|Port GUID' ibstat.txt | sort | uniq -c | awk '{print $1}' | xargs)" "5 5"
same "$(sed -n 's/.*Capability mask: //p' ibstat.txt | while read -r mask; do echo $((mask >> 10 & 1)); done | xargs)" "1 0 0 0 0"
exits 255 ibtwin exec b300-farm -- perfquery -C mlx5_0
says err "client_register for mgmt 1 failed"
exits 255 ibtwin exec b300-farm -- perfquery -C smi0
says err "client_register for mgmt 3 failed"
ibtwin exec b300-farm -- ibnetdiscover -C smi0 -P 3 -s >third.txt
third_chip=$(sed -n 's/.* 0,3 -> new Switch {\(.*\)}.*/\1/p' third.txt)
same "$(grep "^Switch.*S-$third_chip" third.txt | grep -o '/U[0-9]')" /U3

ibtwin exec b300-farm -- ibnetdiscover -C smi0 >printed.txt
same "$(grep -c '^Switch' printed.txt)" 48
same "$(grep '^Switch' printed.txt | grep -c 'Q3400_RA/U4')" 12
same "$(grep -c '^Ca.4 ' printed.txt)" 256
as_xdr <printed.txt >seen.txt

ibtwin export b300-farm -o papers >/dev/null
ibtwin inspect seen.txt --design papers/design.ibnetdiscover --site papers/site.yaml --json >seen.json
json seen.json "$shape" '[12,256,512,102.4]'
json seen.json '[.claims[].status] | [length, unique]' '[5,["confirmed"]]'
same "$(findings seen.json)" ""

# A design may be in planes too.
ibtwin inspect papers/fabric.ibnetdiscover --design seen.txt --json >designed.json
json designed.json '[.design.planned, .design.in_place]' '[512,512]'

# iblinkinfo gives neither system GUIDs nor device ids, and with -l not even what a device is.
for listing in "$IBTWIN_FIXTURES"/rdma-core-65/iblinkinfo{,-l}.txt.xz; do
    ibtwin inspect "$listing" --json >links.json
    json links.json "$shape + [.findings]" '[9,16,32,6.4,[]]'
done

# The kit finds the device that Debian's ibnetdiscover does not look for.
echo 'fabric: {preset: b300-xdr, nodes: 2}' >small.yaml
ibtwin rehearse small.yaml --kit kit >/dev/null
exits 0 ibtwin exec small.yaml -- sh kit/collect.sh
says err "predates adapters with planes"
ibtwin inspect "$(cat out)" --json >kit.json
json kit.json '.fabric.adapters' 16

# An old tool's NDR is not believed.
sed 's/1xXDR/1xNDR/' seen.txt >old.txt
ibtwin inspect old.txt --design papers/design.ibnetdiscover --site papers/site.yaml >old.report
says old.report "Findings None."
says old.report "print NDR for XDR"
says old.report "102.4 Tb/s not verified"

# One lost plane is 3x, also after a trip through an export.
sed '/^\[4\].*"S-.*\[7\].*leaf-su01-r2:/d; /^\[7\].*"H-.*\[4\].*gpu-007 mlx5_2/d' seen.txt >narrow.txt
ibtwin export narrow.txt -o narrow >/dev/null
for source in narrow.txt narrow/fabric.ibnetdiscover; do
    ibtwin inspect "$source" --json >narrow.json
    same "$(findings narrow.json)" "reduced-width=1"
    json narrow.json '.findings[0].items[0].value == 3' true
done

# A twin of the recording has planes again.
same "$(ibtwin exec narrow.txt -- ibnetdiscover -C smi0 | grep -c '^\[.*"H-.*gpu-')" $((4 * 256 - 1))

ibtwin run b300-farm-thin >thin.report
says thin.report "oversubscription 1:1 not met 8:1"
