#!/usr/bin/env bash
# An Ethernet fabric's files: export and back, plans in each naming, gaps, secrets and traces.
# shellcheck source=tests/support/ethernet.sh
source "$(dirname "$0")/../support/ethernet.sh"

# What is exported reads back as it was.
cat >twin.yaml <<END
fabric: {preset: h100-roce, nodes: 8}
duration: 3d
faults: [{kind: dark}, {kind: pfc-off}, {kind: session-down}, {kind: half-width}, {kind: late-ecn},
  {kind: wrong-gid-index}, {kind: pause-storm}, {kind: counters-cleared}]
END
ibtwin export twin.yaml -o files >out 2>err
[[ -f files/devices/gpu-001/ethtool-S.txt && ! -e files/fabric.ibnetdiscover && ! -e files/opensm.conf ]]
readings twin.yaml >before
readings files >after
(($(wc -l <before) > 2000)) && cmp before after
found=$(judged twin.yaml)
same "$(wc -w <<<"$found")" 8
same "$(judged files)" "$found"
json out '[.files[].lines_not_understood] | add' 0
ibtwin inspect files >report || true
says report "Simulated evidence"

# A trace keeps the protocol and the ports' names, and an anonymised one nothing of the site.
ibtwin import files -o kept.trace >out
same "$(readings kept.trace | cksum)" "$(cksum <after)"
ibtwin import files -o shared.trace --anonymise >out
same "$(judged shared.trace)" "$found"
for column in "guid from devices" "ipv4 from ports where ipv4" "name from devices"; do
    { ask "select $column" files && ask "select $column" shared.trace; } | tr ';' '\n' | sed 's/^ //' | sort | uniq -d >both
    [[ ! -s both ]] || fail "anonymising kept $(head -n 3 both)"
done

# A switch that was not collected is a gap, and a host likewise.
echo 'fabric: {preset: h100-roce, nodes: 8}' >sound.yaml
ibtwin export sound.yaml -o files >out 2>err
ibtwin accept files --no-strict >out # an idle fabric's counters are no incast's
cp -r files gaps
rm -r gaps/devices/{leaf-su01-r3,gpu-002}
same "$(judged gaps)" ""
same "$(ask "select name from devices where collected is null and (kind = 'switch' or name like '%0')" gaps)" \
    "leaf-su01-r3; gpu-002 eth0"

# An untidy site, with two ports to some adapters, is whole and without fault from its files too.
printf 'fabric: {preset: h100-roce, nodes: 16}\nuntidy: true\nduration: 1d\n' >untidy.yaml
ibtwin export untidy.yaml -o untidy >out 2>err
same "$(judged untidy)" ""
json out '.files[] | select(.path == "untidy/design.csv").skipped' null
same "$(ask "select count(*) from links" untidy)" "$(ask "select count(*) from links" untidy.yaml)"

# A later export takes away the folder of a device that has gone, and spares a user's own file.
echo 'mine' >files/devices/gpu-007/notes
echo 'fabric: {preset: h100-roce, nodes: 6}' >fewer.yaml
ibtwin export fewer.yaml -o files >out 2>err
same "$(cd files/devices && echo gpu-00[78]/*)" gpu-007/notes
echo '# edited' >>files/devices/gpu-001/system.txt
refuses "system.txt" ibtwin export sound.yaml -o files
same "$(find files -name '.ibtwin-*')" ""

# Each kind of plan numbers a port as the fabric does, and its eth2 is the fabric's mlx5_0.
lay_out site
cabling() { judged "$@" | tr ' ' '\n' | grep -E 'miswired|dark|missing|unplanned|unexpected|speed' || true; }
for plan in topology.dot minigraph.xml cutsheet.csv; do
    same "$(cabling site --design "$samples/$plan")" ""
    sed -E 's/(swp1s|etp1)[0a]/\1@/; s/(swp1s)1(.*(LLDP|,10))/\10\2/; s/etp1b/etp1a/; s/swp1s@/swp1s1/; s/etp1@/etp1b/' \
        "$samples/$plan" >"crossed-$plan"
    same "$(cabling site --design "crossed-$plan")" miswired=2
done
same "$(cabling site --design site/leaf-1/config_db.json)" ""
printf 'Host,Host Port,Switch,Switch Port,Speed\ngpu-1,eth2,leaf-1,2,400G\ngpu-2,eth2,leaf-1,1,400G\n' >silent.csv
same "$(cabling site --design silent.csv)" miswired=2
ibtwin import site -o site.trace >out
says out "The design is taken from the switches' DEVICE_NEIGHBOR tables."
says out "Left out 3 ports for management or on other networks."
ibtwin export site --design "$samples/cutsheet.csv" -o again >out 2>err
says again/design.csv "gpu-1 mlx5_0,eth2,adapter,leaf-1,swp1s0,switch,400GbE,4x,,,,,RoCE,10"
head -c 200 "$samples/topology.dot" >cut.dot
refuses "cut.dot:5: this is not Graphviz's dot" ibtwin inspect site --design cut.dot

# A techsupport archive names its switch, and only its running state is read.
dump=sonic_dump_leaf-1_20261008_090000
mkdir -p $dump/{dump,proc,etc/sonic}
cp site/leaf-1/{config,appl,counters}_db.json $dump/dump
sed 's/9100/1500/' site/leaf-1/config_db.json >$dump/etc/sonic/config_db.json
echo '1000.25 31.00' >$dump/proc/uptime
tar -czf support.tar.gz $dump/{etc,proc,dump}
same "$(ask "select name, frame_bytes, ber_window_s from ports where port = 1 and kind = 'switch'" support.tar.gz)" \
    "leaf-1 Ethernet0 9100 1000"

# No secret goes further, even from a broken file or from among a session's other lines.
sed 's/"hunter2-tacacs"/hunter2-tacacs/' site/leaf-1/config_db.json >site/leaf-1/broken.json
echo 'snmp-server c hunter2' | tee -a site/leaf-1/tables.txt >>site/gpu-1/ethtool-S-eth2.txt
{
    ibtwin inspect site support.tar.gz "$samples/minigraph.xml" --all || true
    ibtwin inspect site/leaf-1/broken.json || true
    ibtwin import site support.tar.gz -o secret.trace
    ibtwin inspect secret.trace --json || true
    ibtwin export secret.trace -o secret
} >shown 2>&1
says shown "broken.json:4: this is not valid JSON"
says shown "tables.txt: 1 line was not understood"
if grep -r hunter2 shown secret; then fail "a secret was shown"; fi

# Beside an InfiniBand fabric, all of this is another network's.
echo 'fabric: {preset: h100-ndr, nodes: 4}' >infiniband.yaml
ibtwin export infiniband.yaml -o mixed >out 2>err
cp -r site/gpu-1 site/spine-1 "$samples"/{cutsheet.csv,topology.dot} mixed
same "$(judged mixed)" ""
json out '[.files[] | select(.path | test("lldpctl|topology.dot")).skipped] | join("; ")' \
    "it holds nothing of an InfiniBand fabric; it plans an Ethernet network, and the fabric is InfiniBand"
refuses "it plans an Ethernet network" ibtwin inspect mixed --design "$samples/cutsheet.csv"
