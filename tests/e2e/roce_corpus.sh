#!/usr/bin/env bash
# Every file in the corpus's roce/ outside gnmi/ is read, with the counts of its SOURCES.tsv.
# shellcheck source=tests/support/ethernet.sh
source "$(dirname "$0")/../support/ethernet.sh"
need_corpus
roce=$corpus/roce

# counts FILE NAME=COUNT...: of the file, with every line understood. It lies in a host's folder
# beside a list of neighbours, since some files are no fabric by themselves.
counts() {
    rm -rf host
    mkdir -p host/other
    cp "$roce/$1" host
    cp "$samples/gpu-1.lldpctl.txt" host/other
    judged host >found
    jq '.files[] | select(.path | test("/other/") | not)' out >file
    json file '[.skipped, .lines_not_understood]' '[null,0]'
    for count in "${@:2}"; do
        json file ".counts.${count%=*}" "${count#*=}"
    done
    echo "$1" >>tested
    last=$roce/$1
}
gives() { same "$(ask "$1" "$last")" "$2"; }

counts arista/interfaces-counters.json ports=7
counts arista/lldp-detail-leaf01.json ports=7 neighbours=4
counts arista/lldp-detail-napalm.json ports=65 neighbours=41
gives "select count(*) from links" 41
counts arista/lldp-detail-spine01.json ports=7 neighbours=6
counts arista/transceiver-detail.txt rows=21 ports=9
counts cumulus/net-show-lldp-leaf01.json neighbours=4
counts cumulus/net-show-lldp-spine01.json neighbours=6
gives "select count(*) from links" 6

counts host/ethtool-S-mlx5-global-pause.txt counters=20
same "$(ask "select rcv_discards, pauses_received from ports where rcv_discards is not null" \
    "$last" "$roce/host/ethtool-m-sfp.txt")" "0 null"
counts host/ethtool-S-mlx5-pfc.txt counters=7
same "$(ask "select pauses_received from ports where pauses_sent" "$last" "$roce/host/ethtool-m-sfp.txt")" 696
counts host/ethtool-m-sfp.txt lanes=1
gives "select rx_power_dbm, module_temperature_c from lanes where rx_power_dbm" "-40 34.99"
counts host/mlnx_qos-dscp-pfc.txt dscp_values=64
gives "select trusts_dscp, pfc_priorities, substr(dscp_map, 27, 1) from ports" "1 8 3"
counts host/rdma-statistic.txt counters=31
gives "select ecn_marks, cnps_sent, out_of_sequence from ports" "0 0 0"
counts host/show_gids.txt gids=8 ports=2
gives "select gid_index from devices" "3; 3"

counts lldpctl/host-bjg45.json neighbours=1
counts lldpctl/host-clnet36.json neighbours=2
counts lldpctl/sn5600-dcbx.txt neighbours=1 dcbx_tlvs=4 roce_applications=1
gives "select name like '% swp4s1', port, pfc_priorities from ports where kind = 'switch'" "1 8 8"
counts lldpctl/sonic-arc-switch.json neighbours=33
gives "select name from devices where collected" arc-switch1025

counts ptm/cldemo.dot edges=59 cables=44 rows_of_other_networks=15
counts ptm/sample.dot edges=4 cables=4
counts sonic-config/config_db-vlab.json ports=32 planned_cables=4 qos_maps=3
counts sonic-config/minigraph-7060x6-t0.xml edges=130 cables=130
counts sonic-config/pg_profile-sn5600.ini rows=24
counts sonic-config/port_config-sn5600-o128.ini ports=129 ports_from_400g=128
gives "select port from ports where name like '% Ethernet4' or name like '% Ethernet512'" "2; 129"
counts sonic-config/qos-7060x6.json qos_maps=131 wred_profiles=2

counts sonic-db/appl_db.json keys=67 neighbours=1
gives "select hash_seed from devices" 10
counts sonic-db/counters_db.json keys=3737 counted_ports=33 queues=688
counts sonic-db/state_db.json keys=93 module_sensors=10
gives "select count(module_serial), count(rx_power_alarm_dbm) from ports where medium = 'copper'" "10 0"

counts sonic-show/eeprom-dom-cmis.txt modules=1 lanes=8
gives "select rx_power_dbm from lanes where rx_power_dbm is not null" -8.729
counts sonic-show/fec-histogram-all.txt rows=6 histogram_bins=96
grep -v '^ *Ethernet[^2]' "$last" >one-port.txt
judged one-port.txt >found
json out '.files[0].counts.corrected_codewords' $((57484 + 502))
counts sonic-show/fec-stats.txt rows=4
gives "select sum(effective_errors) from ports" 4
counts sonic-show/interfaces-counters.txt rows=4
gives "select rcv_discards from ports where name like '% Ethernet4'" 1000
counts sonic-show/lldp-table.txt neighbours=3
counts sonic-show/pfc-counters.txt rows=8
gives "select count(pauses_sent) + count(pauses_received), sum(pauses_sent + pauses_received) from ports" "8 0"
counts sonic-show/pfcwd-stats.txt rows=3 stormed_queues=2 storms_restored=4
gives "select sum(pause_storms) from ports" 6
counts sonic-show/queue-wredcounters.txt rows=40

same "$(sort tested)" "$(tail -n +2 "$roce/SOURCES.tsv" | cut -f 1 | grep -v '^gnmi/' | sort)"

# Both Ethernet plans make twins, and what those export is sound against the plan as it was sent.
for plan in "$corpus"/../cases/racks/{spectrum-x,ethernet-plain.csv}; do
    ibtwin rehearse "$plan" --json >out
    json out '[.fabric.switches, .fabric.adapters, .fabric.links, .contradictions]' '[10,64,128,[]]'
    rm -rf files
    ibtwin export "$plan" -o files >out 2>err
    same "$(judged files/devices --design "$plan")" ""
done
