#!/usr/bin/env bash
# What one tool sets, the next one finds: all of them share one twin.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

port_field() { smpquery portinfo "$2" "$3" | field "$1"; }
link() { echo "$(port_field LinkState "$@") $(port_field LinkWidthActive "$@") $(port_field LinkSpeedExtActive "$@")"; }
counter() { perfquery -x "$2" "$3" | field "$1"; }
routes_by() { ibroute 1 | awk -v port="$1" '/^0x/ && $2 == port' | wc -l; }
first_hop() { ibtracert 13 14 | sed -n '3s/^\[\([0-9]*\)\].*/\1/p'; }
put() { ibportstate "$@" >/dev/null; }

disabling() {
    local port
    port=$(first_hop)
    put 1 "$port" disable
    same "$(port_field PhysLinkState 1 "$port")" Disabled
    same "$(iblinkinfo -l | grep -c Down/)" $((down + 2))
    same "$(routes_by "$port")" 0
    [[ $(first_hop) =~ ^[0-9]+$ && $(first_hop) != "$port" ]] || fail "the route did not move"
    put 1 "$port" enable
    same "$(link 1 "$port")" "Active 4X 106.25 Gbps"
    same "$(first_hop)" "$port"
    same "$(counter LinkDownedCounter 1 "$port")" 1

    put 1 2 disable # gpu-002's first adapter
    same "$(saquery -D | grep -c 'gpu-002')" 7
    ibtwin advance 1d >/dev/null
    same "$(port_field PhysLinkState 1 2)" Disabled
    put 1 2 enable
    same "$(saquery -D | grep -c 'gpu-002')" 8
}

rates() {
    put 1 1 width 16
    same "$(link 1 1)" "Active 4X 106.25 Gbps" # until it trains again
    put 1 1 reset
    same "$(link 1 1)" "Active 2X 106.25 Gbps"
    put 1 1 width 255 espeed 4 reset
    same "$(link 1 1)" "Active 4X 53.125 Gbps"
    ibstat >out
    says out "Rate: 200"
    same "$(saquery --src-to-dst 13:14 | field rate)" 0x91
    same "$(saquery --src-to-dst 13:14 --rate 0x95)" ""
    put 1 1 espeed 31 reset
    same "$(link 1 1)" "Active 4X 106.25 Gbps"

    # A setting can be undone, and a dead lane cannot.
    same "$(link 2 34) $(link 2 35)" "Active 4X 53.125 Gbps Active 2X 106.25 Gbps"
    put 2 34 espeed 31 reset
    put 2 35 width 255 reset
    same "$(link 2 34) $(link 2 35)" "Active 4X 106.25 Gbps Active 2X 106.25 Gbps"

    # What the port cannot do is refused, and nothing of that Set is taken.
    exits 255 ibportstate 1 33 width 8 mtu 1 disable
    exits 255 ibportstate 1 33 arm
    exits 255 ibportstate 1 0 disable
    exits 255 ibportstate 1 66 disable
    same "$(link 1 33) $(port_field NeighborMTU 1 33)" "Active 4X 106.25 Gbps 4096"
}

resets() {
    (($(counter PortRcvErrors 3 40) > 0)) || fail "the planted errors do not show"
    local sent
    sent=$(counter PortXmitData 3 40)
    perfquery -R 3 40 0x0fff
    same "$(counter PortRcvErrors 3 40) $(counter PortXmitData 3 40)" "0 $sent"
    perfquery -x -R 3 40 0x00ff
    same "$(counter PortXmitData 3 40) $(counter PortXmitData 3 41)" "0 $sent"
    exits 1 ibqueryerrors -k
    exits 0 ibqueryerrors
    ibtwin advance 1d >/dev/null
    exits 1 ibqueryerrors
    says out "1 ports have errors"
}

everything() {
    down=$(iblinkinfo -l | grep -c Down/)
    disabling
    rates
    resets
}
cat >small.yaml <<'END'
fabric: {preset: h100-ndr, nodes: 4}
faults:
  - {kind: reduced-speed, ports: [leaf-su01-r1 port 34]}
  - {kind: half-width, ports: [leaf-su01-r1 port 35]}
  - {kind: bad-packets, ports: [leaf-su01-r2 port 40]}
END
on_twin everything small.yaml

# With no manager there is no SA, routes stay, and a link that bounces waits.
unmanaged() {
    exits 255 saquery
    says err "No SM/SA found"
    exits 255 sminfo
    exits 0 ibqueryerrors --skip-sl
    local routes
    routes=$(routes_by 37)
    ((routes > 0)) || fail "no route uses the port"
    put 1 37 reset
    same "$(port_field LinkState 1 37) $(routes_by 37)" "Initialize $routes"
}
printf 'fabric: {preset: h100-ndr, nodes: 4}\nfaults: [{kind: no-manager, at: 1h}]\n' >unmanaged.yaml
on_twin unmanaged unmanaged.yaml

# Each chip has its own LID, and an adapter one for its four planes.
planes() {
    same "$(saquery | grep -c '^NodeRecord')" "$(ibnetdiscover -C smi0 | grep -cE '^(Switch|Ca)')"
}
echo 'fabric: {preset: b300-xdr, nodes: 4}' >xdr.yaml
on_twin planes xdr.yaml

# The preload library never falls back to hardware, and stands in for every call that could reach it.
exits 2 ibtwin exec small.yaml -- env -u IBTWIN_STATE ibstat
says err "the twin that this command was started in is gone"
calls() { nm -D --defined-only "$1" | sed -n 's/.* T \(umad_[a-z0-9_]*\).*/\1/p' | sort; }
preload=own/lib/ibtwin/libibtwin-umad.so
same "$(comm -23 <(calls "$(ldd $preload | awk '/libibumad/ { print $3 }')") <(calls $preload) |
    grep -vE '_str$|dump$|_(debug|size|status|get_fd|get_mad|get_mad_addr|[gs]et_pkey|set_addr|set_addr_net|set_grh)$|(free|sort)_ca_device_list$')" ""
