#!/usr/bin/env bash
# Tools' output as operators save it: every line is used, or the report says that it was not.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

mv two-leaves.csv plan.csv
sed -e '/c0000000021/d' -e '/c0000000031)/s/4xHDR$/1xHDR/' two-leaves.txt >later.txt
cat >errors.txt <<'END'
Errors for 0xc0000000001 "ash-left"
   GUID 0xc0000000001 port 7: [SymbolErrorCounter == 65535] [PortRcvErrors == 41000]

## Summary: 5 nodes checked, 1 bad nodes found
##          19 ports checked, 1 ports have errors beyond threshold
END

finds_both() {
    inspected "$@"
    same "$(findings report | grep -o '\(dark\|reduced-width\)=[0-9]*' | sort | xargs)" \
        "dark=1 reduced-width=1"
    json report .evidence.simulated false
}

encodings_and_prefixes() {
    finds_both later.txt --design plan.csv
    mkdir handover
    cp plan.csv handover
    sed 's/$/\r/' later.txt | iconv -t UTF-16 >handover/dump.txt
    finds_both handover
    gzip -c handover/dump.txt >dump.gz
    finds_both dump.gz plan.csv
    sed 's/^/head-1: /' later.txt >pdsh.txt
    finds_both pdsh.txt plan.csv
}

no_twin_stands_in_for_a_recording() {
    mkdir unreadable
    cp plan.csv unreadable
    echo 'The dump is to follow.' >unreadable/dump.txt
    refuses "unreadable/dump.txt: in no format" ibtwin inspect unreadable
    refuses "unreadable/dump.txt: in no format" ibtwin inspect later.txt unreadable/dump.txt
    inspected plan.csv
    json report .evidence.simulated true
}

two_dumps_are_two_snapshots() {
    cat two-leaves.txt later.txt >appended.txt
    finds_both appended.txt --design plan.csv
    json report .evidence.snapshots 2
    sed 's/Oct  6 08/Oct  6 07/' later.txt | cat two-leaves.txt - >newest-first.txt
    inspected newest-first.txt --design plan.csv
    json report '[.design.in_place, .evidence.snapshots]' '[5,2]'
}

each_command_of_a_terminal() {
    inspected later.txt errors.txt
    local apart
    apart=$(findings report)
    [[ $apart == *link-errors=1* ]] || fail "$apart"
    printf 'ops@head:~$ %s\n%s\n' ibnetdiscover "$(cat later.txt)" uptime ' up 3 days' \
        ibqueryerrors "$(cat errors.txt)" >terminal.txt
    inspected terminal.txt
    same "$(findings report)" "$apart"
    json report '.files[0].counts.lines_not_understood' 1
    says out "1 line was not understood, at line 25: the output of uptime"
}

wrapped_lines() {
    expand later.txt | fold -w 80 >wrapped.txt
    refuses "a terminal has wrapped the lines at 80 columns" ibtwin inspect wrapped.txt
}

dotted_names() {
    local names='s/ash-1/n1.su1/; s/ash-2/n2.su1/; s/ash-3/n1.su2/; s/ash-4/n2.su2/'
    names+='; s/ash-left/leaf.su1/; s/ash-right/leaf.su2/'
    sed "$names" later.txt >dotted.txt
    sed "$names" plan.csv >dotted.csv
    finds_both dotted.txt --design dotted.csv
    json report '[.design.planned, .design.in_place]' '[5,4]'
    ibtwin import dotted.txt --design dotted.csv --anonymise -o dotted.trace >out
    finds_both dotted.trace
    refuses "'n1 mlx5_0' is short for several devices" \
        ibtwin inspect dotted.txt --design <(cat dotted.csv && echo n1,mlx5_0,leaf.su1,5,switch)
    sed 's/n1.su1/n1/; s/n1.su2/m1/' dotted.csv >short.csv
    inspected dotted.txt --design short.csv
    says out "1 short name that several devices fit, which differ after a dot: n1 mlx5_0"
}

# Whatever takes a host's name tells gpu-001.su1 from gpu-001.su2.
dotted_hosts() {
    recorded site 'h100-ndr, nodes: 4'
    sed 's/gpu-001/n1.su1/; s/gpu-002/n1.su2/; s/gpu-003/n2.su1.example.org/' site/fabric.ibnetdiscover >dotted.txt
    exits 0 ibtwin bench dotted.txt -b 1G -e 1G --nodes n1.su1,N1.su2,n2
    says out "Hosts: n1.su[1-2],n2.su1.example.org"
    refuses "several hosts are called n1" ibtwin bench dotted.txt --nodes n1,n2
    refuses "n2.su2 is no GPU host" ibtwin bench dotted.txt --nodes n1.su1,n2.su2
    printf 'fabric: {from: dotted.txt}\nfaults: [{kind: rail-swap, hosts: [n1]}]\n' >twin.yaml
    refuses "several hosts are called 'n1'" ibtwin run twin.yaml
}

port_labels() {
    local rate='==( 4X      25.78125 Gbps Active/  LinkUp)==>'
    cat >labels.txt <<END
CA: ash-1 mlx5_0:
      0x00000c0000000011      5    B7D0F0/1/1[  ] $rate   6     1[  ] "ash-2 mlx5_0" ( )
CA: ash-2 mlx5_0:
      0x00000c0000000021      6             1[  ] $rate   5 B7D0F0/1/1[  ] "ash-1 mlx5_0" ( )
END
    inspected labels.txt
    json report '.files[0].counts | [.adapters, .links, .lines_not_understood]' '[2,1,null]'
}

planes_of_a_connectx_8() {
    device() { printf "CA '%s'\n\tCA type: MT4131\n\tNumber of ports: %s\n\tNode GUID: 0xc11\n" "$@"; }
    port() {
        printf '\tPort %s:\n\t\tState: Active\n\t\tPhysical state: LinkUp\n\t\tRate: %s\n' "$@"
        printf '\t\tBase lid: 9\n\t\tPort GUID: 0xc11\n\t\tLink layer: InfiniBand\n'
    }
    { device mlx5_0 1 && port 1 800 && device smi0 4 && for n in 1 2 3 4; do port "$n" 200; done; } >ibstat.txt
    inspected ibstat.txt
    json report '[(.files[0].counts | .adapters, .ports, .planes), .findings]' '[1,1,4,[]]'
}

current_nccl_tests() {
    local ranks='# Using devices
#  Rank  0 Group  0 Pid 1 on ash-1 device  0 [0x18] NVIDIA H100 80GB HBM3
#  Rank  1 Group  0 Pid 2 on ash-2 device  0 [0x18] NVIDIA H100 80GB HBM3
# size count type redop root time algbw busbw #wrong'
    local half='25000.0 42.95 42.95 0' row='1073741824 268435456 float sum -1'
    printf '%s i_min i_max i_p99 i_cv%% time algbw busbw #wrong i_min i_max i_p99 i_cv%%\n' "$ranks" >all_reduce-i.log
    echo "$row $half 24000.0 26000.0 25900.0 1.20 $half 24000.0 26000.0 25900.0 1.20" >>all_reduce-i.log
    printf '%s time algbw busbw #wrong\n%s\n' "$ranks" "$row $half $half" >all_reduce.log
    sed 's/^/2026-10-09 09:00:01 /' all_reduce.log >all_reduce-stamped.log
    for log in all_reduce-i.log all_reduce-stamped.log "$IBTWIN_FIXTURES/nccl/run.json"; do
        exits 0 ibtwin bench --compare "$log"
        says out "1 GiB 25000.0 42.95"
    done
    echo '17179869184 4294967296 float sum -1 1.2e+07 1.40 1.40 0 1.2e+07 1.40 1.40 0' >>all_reduce.log
    exits 0 ibtwin bench --compare all_reduce.log
    says out "16 GiB"
}

control_codes_reach_no_file() {
    sed 's/ash-right/ash\x1b]0;title\x07/' later.txt >escape.txt
    exits 0 ibtwin export escape.txt -o exported
    says err "Left out schedule.csv: no schedule was given."
    ibtwin plan escape.txt --design plan.csv --punch-list exported/punch.csv >out
    says exported/cabling-as-found.csv 'ash\x1b]0;title\x07'
    says exported/punch.csv 'ash\x1b]0;title\x07'
    ! grep -rl $'\x1b' exported || fail "a control code was written"
}

anonymised_traces_keep_no_free_text() {
    printf 'Serial,Model,Location\nQ1,"MMA4Z00 (Zqlease)",Zqhall\nQ2,MMA4Z00-NS,\nTBD,,\n,,Zqnote\n' >assets.csv
    { cat later.txt && echo 'ask zqowner first'; } >noted.txt
    ibtwin import noted.txt --schedule assets.csv --anonymise -o shared.trace >out
    tail -c +17 shared.trace | lz4 -dc >unpacked
    grep -aq MMA4Z00-NS unpacked || fail "a part number was lost"
    ! grep -aio 'zq[a-z]*' unpacked || fail "free text survived"
}

cases encodings_and_prefixes no_twin_stands_in_for_a_recording two_dumps_are_two_snapshots \
    each_command_of_a_terminal wrapped_lines dotted_names dotted_hosts port_labels planes_of_a_connectx_8 \
    current_nccl_tests control_codes_reach_no_file anonymised_traces_keep_no_free_text
