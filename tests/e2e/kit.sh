#!/usr/bin/env bash
# The kit among NVIDIA's tools, which small scripts play here, and among tools that hang.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

cat >small.yaml <<'YAML'
fabric: {preset: h100-ndr, nodes: 2}
duration: 2d
site: {name: "../-x '$(touch touched)` \"\n;"}
faults:
  - {kind: ber-drift, ports: [leaf-su01-r0 port 34], ber: 5e-5, over: 0}
  - {kind: flapping, ports: [gpu-002 mlx5_0]}
YAML
ibtwin export small.yaml -o papers >/dev/null
ibtwin rehearse small.yaml --kit kit >/dev/null
shellcheck -s sh kit/collect.sh
mkdir nvidia by_port hanging slow

# This release knows only one of the options, and the site's file would have it clear counters.
cat >nvidia/ibdiagnet <<'SH'
#!/bin/sh
echo "ibdiagnet $* with $(cat "$2")" >>calls
case $* in *--get_cable_info*) exit 1 ;; esac
{ sed '/^START_RUN_INFO/,/^END_RUN_INFO/d' papers/fabric.db_csv &&
    printf '\nSTART_OTHER\nNodeGuid,MKey,PKey\n0x77,0x5ec2e7,0x8001\nEND_OTHER\n'; } >"$4/ibdiagnet2.db_csv"
SH
printf 'pc = true\nreset_phy_info = true\nm_key = 0x5ec2e7\n' >ibdiag.conf
printf 'm_key 0x5ec2e7\nsm_key 0x5ec2e7\n' | cat papers/opensm.conf - >opensm.conf

cat >by_port/mlxlink <<'SH'
#!/bin/sh
echo "mlxlink $*" >>calls
case "$2 $4" in
"lid-1 17/2") cat near-end.txt ;;
*) exit 1 ;;
esac
SH
printf '#!/bin/sh\necho perfquery >>calls\nexec sleep 600\n' >hanging/perfquery
printf '#!/bin/sh\nexec sleep 600\n' >hanging/iblinkinfo
chmod +x nvidia/* by_port/* hanging/*
cp hanging/perfquery slow

# kit FOLDER-OF-TOOLS: leaves the archive as FOLDER.tgz, and the commands that were run in `calls`.
kit() {
    rm -f calls
    PATH=$PWD/$1:$PATH exits 0 sh kit/collect.sh
    mv "$(cat out)" "$1.tgz"
    ibtwin inspect "$1.tgz" --design papers/design.ibnetdiscover --json >"$1.json"
}

with_ibdiagnet() {
    IBDIAGNET_CONF=ibdiag.conf OPENSM_CONF=opensm.conf kit nvidia
    says calls "--phy_cable_disconnected --get_phy_info --get_cable_info with m_key = 0x5ec2e7 ibdiagnet"
    same "$(wc -l <calls)" 3
    tar -xzOf nvidia.tgz >packed
    says packed "0x77,0x000000,0x8001"
    says packed "routing_engine"
    if grep -q 5ec2e7 packed; then fail "a key is in the archive"; fi
    json nvidia.json '.findings[] | select(.rule == "high-ber") | .count' 1
}
on_twin with_ibdiagnet small.yaml

with_mlxlink() {
    ibtwin link 1 34 | sed -n '/^Far end/q; /^Operational/,$p' >near-end.txt
    ibtwin inspect --design papers/design.ibnetdiscover --json >live.json
    kit by_port
    subjects='[.findings[] | select(.rule | IN("high-ber", "flapping")) | .rule + " " + .items[].subject]'
    json by_port.json "$subjects | length" 2
    json by_port.json "$subjects" "$(jq -c "$subjects" live.json)"
    same "$(wc -l <calls)" $(($(jq '.fabric | .switches * 64 + .adapters' live.json)))
    same "$(grep -cvE '^mlxlink -d lid-[0-9]+( -p [0-9]+/[12])? -m -c$' calls)" 0
    ibtwin inspect --design papers/design.ibnetdiscover --json | cmp - live.json
}
on_twin with_mlxlink small.yaml

with_hangs() {
    FABRIC_SECONDS=2 DEVICE_SECONDS=0.2 kit hanging
    says err "FAILED: iblinkinfo did not finish"
    says err "gave up on perfquery-x.txt"
    json hanging.json .fabric.adapters 16

    rm calls
    PATH=$PWD/slow:$PATH sh kit/collect.sh >out 2>err &
    eventually test -s calls
    kill $!
    wait $!
    says err "STOPPED"
    ibtwin inspect "$(cat out)" --json >stopped.json
    json stopped.json .fabric.adapters 16
    rm "$(cat out)"
}
on_twin with_hangs small.yaml

with_no_fabric() {
    CA=mlx9_9 exits 1 sh kit/collect.sh
    says err "no tool could read the fabric"
    [[ $(cat out) == x_*.tar.gz ]] || fail "the archive is called $(cat out)"
    rm "$(cat out)"
}
on_twin with_no_fabric small.yaml

# Half an archive, as a full disk leaves, must not be there to be sent.
mkdir full
# shellcheck disable=SC2016 # the script expands it
printf '#!/bin/sh\necho half >"$2"\nexit 2\n' >full/tar
chmod +x full/tar
with_full_disk() {
    CA=mlx9_9 PATH=$PWD/full:$PATH exits 2 sh kit/collect.sh
    says err "send the folder instead"
    rm -r x_*Z
}
on_twin with_full_disk small.yaml

# Nothing is left behind, and the name ran nothing.
same "$(find . -maxdepth 1 -name 'x_*' -o -name touched)" ""
