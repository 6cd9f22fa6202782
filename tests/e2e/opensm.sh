#!/usr/bin/env bash
# Debian's OpenSM brings a cold twin up, without root, and stays to manage it.
# shellcheck source=tests/support/ordinary.sh
source "$(dirname "$0")/../support/ordinary.sh"

states() { iblinkinfo -l | grep -oE '(Active|Armed|Initialize)/' | sort -u | xargs; }
bench() { ibtwin bench -b 8G -e 8G "$@"; }
busbw() { bench --json "$@" | jq '.benchmarks[0].busbw_GBps'; }

alpha_1() {
    same "$(states)" Initialize/
    same "$(ibswitches | grep -c ' lid 0 ')" 96
    exits 255 sminfo
    opensm -o -f alpha.log >/dev/null
    says alpha.log "SUBNET UP"
    same "$(grep -c ERR alpha.log)" 0
    same "$(states)" Active/
    same "$(ibnetdiscover -p | awk '{ print $2 }' | sort -u | grep -vcx 0)" $((96 + 2037 + 96))
    [[ -s opensm-files/guid2lid ]] || fail "OpenSM's cache is not in the working folder"
    bench >out
    says out "the tables that the subnet manager programmed"
}
on_twin alpha_1 --cold alpha-1

# The figure follows the tables: here OpenSM loads some that send everything up one cable.
echo 'fabric: {preset: a100-hdr, nodes: 40}' >hdr.yaml
following() {
    rm -r opensm-files
    refuses "no job can be modelled" bench
    opensm -o -f ftree.log -R ftree -D 0x43 >/dev/null
    local balanced
    balanced=$(busbw --collective alltoall)
    awk '/^Unicast/ { leaf = /leaf/ } leaf && /^0x/ && $2 > 20 && /Channel Adapter/ { $2 = "021" } 1' opensm-files/opensm-lfts.dump >one-cable
    opensm -o -f file.log -R file -U one-cable >/dev/null
    says file.log "file tables configured on all switches"
    same "$(jq -n "$(busbw --collective alltoall) < $balanced / 5")" true
}
on_twin following --cold hdr.yaml

is_up() { [[ $(states) == Active/ ]] && saquery >/dev/null 2>&1; }
routes_by() { ibroute -D 0,1 | awk -v port="$1" '/^0x/ && $2 == port' | wc -l; }
avoids() { (($(routes_by "$1") == 0)); }

# With -s 0 it sweeps only on a trap.
resident() {
    rm -r opensm-files
    echo 'Default=0x7fff: ALL=full; jobs=0x12: ALL_CAS=full;' >partitions.conf
    opensm -f resident.log -s 0 -p 9 -Q -P partitions.conf >/dev/null &
    manager=$!
    trap 'kill -9 "$manager"' EXIT
    eventually is_up
    sminfo >out
    says out "priority 9 state 3 SMINFO_MASTER"
    same "$(saquery | grep -c '^NodeRecord')" "$(ibnodes | wc -l)"
    exits 0 ibqueryerrors
    smpquery -D pkeys 0 >out
    says out "0xffff 0x8012 0x0000"
    opensm -o -f second.log >/dev/null || true
    says second.log "Unable to register class"

    avoids 21 && fail "no route uses the port"
    ibportstate -D 0,1 21 disable >/dev/null
    eventually avoids 21
    ibportstate -D 0,1 21 enable >/dev/null
    eventually is_up
    same "$(grep -c ERR resident.log)" 0

    # One that is killed leaves nothing in the next one's way.
    trap - EXIT
    kill -9 "$manager"
    wait "$manager" 2>/dev/null || true
    exits 255 sminfo
    opensm -o -f next.log -l 1 >/dev/null
    says next.log "SUBNET UP"
    smpquery nodedesc $(($(smpquery -D portinfo 0 | field Lid) + 1)) >out
    says out gpu-001
}
on_twin resident --cold hdr.yaml

# Beside the built-in master, it stands by.
stands_by() { sminfo -D 0 2>/dev/null | grep -q SMINFO_STANDBY; }
second() {
    opensm -f standby.log >/dev/null &
    manager=$!
    trap 'kill -9 "$manager"' EXIT
    eventually stands_by
    same "$(saquery -s | grep -c ^PortInfoRecord)" 3
    same "$(grep -c ERR standby.log)" 0
}
on_twin second hdr.yaml
