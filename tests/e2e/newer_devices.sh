#!/usr/bin/env bash
# The collector against what current hardware does.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

# collected NAME: reads twin.yaml through its management port, and leaves the result in NAME.json.
collected() {
    ibtwin exec twin.yaml -- "$IBTWIN" collect -o "$1" --rate 0 >out
    ibtwin export "$1" -o "$1.files" >out 2>err
}

busy_devices_are_asked_again() {
    twin 'h100-ndr, nodes: 8'
    collected calm
    echo 'busy: 2%' >>twin.yaml
    collected busy
    cmp calm.files/fabric.db_csv busy.files/fabric.db_csv
    inspected twin.yaml
    json report '[.findings, .score.total]' '[[],100]'
    echo 'fabric: {preset: h100-ndr, nodes: 8}
busy: 100%' >twin.yaml
    refuses "the local adapter did not answer" ibtwin exec twin.yaml -- "$IBTWIN" collect -o never --rate 0
}

active_copper_is_copper() {
    twin 'h100-ndr, nodes: 2, copper: all'
    collected passive
    echo 'active_copper: true' >>twin.yaml
    collected active
    says active.files/fabric.db_csv "Copper cable"
    cmp passive.files/fabric.db_csv active.files/fabric.db_csv
}

# 5e-12 after FEC is within the limit of a link that retransmits, and over that of one that does not.
newer_fec_modes_have_their_limits() {
    for mode in 7 8 11 16; do
        printf 'node_guid,port_num,Active_FEC,effective_ber\n0xc0000000001,7,%s,5e-12\n' "$mode" >ber.csv
        sed 's/HDR/NDR/' two-leaves.txt >ndr.txt
        inspected ndr.txt ber.csv
        json report '[.findings[] | select(.rule == "high-ber")] | length' $((mode == 7))
    done
}

xdr_has_ibdiagnets_speed_code() {
    recorded xdr 'b300-xdr, nodes: 2'
    says xdr/fabric.db_csv ",$((1 << 24)),"
    inspected xdr
    json report '[.findings, .score.total]' '[[],100]'
}

cases busy_devices_are_asked_again active_copper_is_copper newer_fec_modes_have_their_limits \
    xdr_has_ibdiagnets_speed_code
