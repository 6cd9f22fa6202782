#!/usr/bin/env bash
# With no option, nothing is passed unseen, set aside by the borrower, replaced, or taken for real.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"
faulty=('h100-ndr, nodes: 8' 'dark, ports: [gpu-005 mlx5_0]')

not_assessed_is_not_accepted() {
    recorded sound 'h100-ndr, nodes: 4'
    exits 1 ibtwin accept sound
    exits 0 ibtwin accept sound --no-strict
}

incomplete_fails_unless_narrowed() {
    exits 1 ibtwin inspect ufm-host.txt --fail-on high
    exits 0 ibtwin inspect ufm-host.txt --fail-on high --only loopback-cable,no-lid
    exits 1 ibtwin inspect self-loop.txt --fail-on medium --only cabling --json
    json out '[.scope, [.findings[].rule]]' '[["cabling"],["loopback-cable"]]'
    exits 1 ibtwin inspect self-loop.txt --fail-on high --only high-ber
    ibtwin inspect alpha-1 --only inventory >out
    ! head -n 1 out | grep PASS || fail "a verdict on the whole"
    refuses "did you mean 'cabling'" ibtwin inspect self-loop.txt --only cablin
}

handed_over_exclusions() {
    twin "${faulty[@]}"
    ibtwin export twin.yaml -o handed >/dev/null
    echo 'exclusions: [{devices: gpu-0*, reason: x}]' >>handed/site.yaml
    tar czf handed.tgz handed
    for source in handed handed.tgz; do
        inspected $source
        json report '[.evidence.simulated, .findings[].rule, .judgement.rulings[].applied]' '[true,"dark",false]'
        says out "Proposed as out of scope: gpu-0* (x)"
    done

    # A trace made of the folder does not turn the proposal into the inspector's own.
    ibtwin import handed -o handed.trace >/dev/null
    inspected handed.trace
    same "$(findings report)" dark=1
    inspected handed --site handed/site.yaml
    json report '[.findings, .judgement.rulings[].applied]' '[[],true]'
}

handed_over_roles() {
    recorded roles "${faulty[@]}"
    rm roles/design.*
    echo 'hosts: [{names: gpu-005, role: storage}]' >>roles/site.yaml
    inspected roles
    same "$(findings report)" dark=1
}

traces_are_kept() {
    twin "${faulty[@]}"
    ibtwin run twin.yaml --record month >/dev/null
    cp month before
    refuses "month: holds other evidence" ibtwin import no-lid.txt -o month
    refuses "month: holds other evidence" ibtwin run healthy --record month
    exits 0 ibtwin run twin.yaml --record month
    cmp month before
    exits 0 ibtwin import no-lid.txt -o month --force
    inspected month
    json report .evidence.snapshots 1
}

files_are_kept() {
    twin "${faulty[@]}"
    for writer in "inspect --html" "inspect --markdown" "plan --punch-list" "accept --punch-list" \
        "run --record" "test --junit"; do
        read -r command option <<<"$writer"
        echo mine >notes
        refuses "--force replaces it" ibtwin "$command" twin.yaml "$option" notes
        same "$(cat notes)" mine
        ibtwin "$command" twin.yaml "$option" notes --force >/dev/null 2>&1 || (($? == 1))
        ibtwin "$command" twin.yaml "$option" notes >/dev/null 2>&1 || (($? == 1)) || fail "$writer, again"
        [[ $(head -c 4 notes) != mine ]] || fail "$writer --force wrote nothing"
    done
    refuses "is read by this command" ibtwin inspect no-lid.txt --html no-lid.txt --force

    ibtwin export twin.yaml -o twice >/dev/null
    ibtwin export healthy -o twice >/dev/null
    echo '# edited' >>twice/site.yaml
    cksum twice/* >before
    refuses "twice/site.yaml" ibtwin export twin.yaml -o twice
    cksum twice/* | cmp - before
}

simulated_stays_simulated() {
    twin 'h100-ndr, nodes: 8'
    ibtwin export twin.yaml -o mended >/dev/null
    for tool in ibnetdiscover iblinkinfo; do
        ibtwin exec twin.yaml -- $tool >dump.txt
        inspected dump.txt
        json report .evidence.simulated true
    done
    for file in mended/fabric.{ibnetdiscover,db_csv}; do
        inspected "$file"
        json report .evidence.simulated true
    done

    recorded real "${faulty[@]}"
    ibtwin inspect real --json >first.json
    json first.json .evidence.simulated false
    twin 'h100-ndr, nodes: 8'
    echo 'duration: 40d' >>twin.yaml
    inspected twin.yaml --since first.json
    says out "Closing conditions: NOT KNOWN"
    says out "a repair in a twin meets no condition"
}

live_takes_keys_and_a_rate() {
    printf 'fabric: {preset: h100-ndr, nodes: 2}\nkeys: {subnet: 0x5ec2e7}\n' >locked.yaml
    echo 0x5ec2e7 >m_key
    refuses "--keys" ibtwin exec locked.yaml -- "$IBTWIN" inspect --live
    exits 0 ibtwin exec locked.yaml -- "$IBTWIN" inspect --live --keys m_key --rate 100000 --json
    json out .fabric.adapters 16
    refuses "go with --live" ibtwin inspect no-lid.txt --rate 10
}

omitted_rules_are_named() {
    ibtwin new rules | sed '/^  no-lid:/,/^$/d; /^  tool-alarm:/,/^$/d' >older.yaml
    inspected no-lid.txt --rules older.yaml
    says out "lack these shipped rules, which were not checked: no-lid and tool-alarm"
}

cases not_assessed_is_not_accepted incomplete_fails_unless_narrowed handed_over_exclusions \
    handed_over_roles traces_are_kept files_are_kept simulated_stays_simulated \
    live_takes_keys_and_a_rate omitted_rules_are_named
