#!/usr/bin/env bash
# What the tools themselves say is wrong is believed, and readings that cannot be are not.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"
recorded site 'h100-ndr, nodes: 2, unit_nodes: 2'

could_be() {
    inspected could-be-speed.txt
    same "$(findings report)" reduced-speed=3
    says out "runs at EDR; both ends allow HDR"
}

mlxlink_status() {
    inspected mlxlink-verdict.txt
    same "$(findings report)" tool-alarm=1
    says out 'mlxlink says "Bad signal integrity" of box1 mlx5_2'
    exits 1 ibtwin accept mlxlink-verdict.txt --gate physical
    says out "physical FAIL"
}

ibdiagnet_errors() {
    inspected "$IBTWIN_FIXTURES/ibdiagnet/small.log"
    same "$(findings report)" "reduced-speed=1 tool-alarm=1"
    says out "gpu-1 mlx5_0 <-> leaf-1 port 1"
    says out '"symbol_error_counter" increased during the run'
    ibtwin import "$IBTWIN_FIXTURES/ibdiagnet/small.log" --anonymise -o shared >/dev/null
    inspected shared
    same "$(findings report)" "reduced-speed=1 tool-alarm=1"
    ! grep -E 'gpu-1|leaf-1' report || fail "a name was left"
}

nccl_run_died() {
    exits 1 ibtwin accept site/fabric.ibnetdiscover nccl-crash.log --gate units
    says out "NOT ACCEPTED"
    says out "gpu-002 mlx5_3: an NCCL job died"
    inspected site nccl-crash.log
    json report '[.score.result, .findings[].rule]' '["pass-with-conditions","tool-alarm"]'
}

wrong_results_on_an_unknown_gpu() {
    sed -E '/^ +67108864 /s/ 0 / 7 /' l40s.log >wrong.log
    exits 1 ibtwin accept wrong.log --gate units
    says out "wrong.log: the run gave wrong results"
}

defects_of_pairs() {
    exits 1 ibtwin accept site/fabric.ibnetdiscover "$1" --gate point-to-point --json
    json out '.gates[0].tests[0] | [.status, .passed, (.defects | length)]' '["fail",0,1]'
}

perftest_run_died() {
    defects_of_pairs perftest-error.txt
    says out "gpu-001 mlx5_11 to gpu-002 mlx5_11"
}

perftest_run_sank() {
    sed '/#bytes/q' perftest-error.txt >sank.txt
    printf ' 65536 400000 0.00 %s 0.75\n' 396 396 395 396 396 395 396 396 210 205 >>sank.txt
    defects_of_pairs sank.txt
}

# set_light RX: every lane of one adapter's module receives this, in dBm.
set_light() {
    guid=$(sed -n 's/^"gpu-002 mlx5_3",1,1,[^,]*,\([^,]*\),.*/\1/p' site/fabric.db_csv)
    awk -F, -v OFS=, -v guid="$guid" -v rx="$1" -v step="${2:-0}" '
        /^START_CABLE_INFO/ { inside = 1; print; getline; for (i = 1; i <= NF; i++) name[i] = $i }
        /^END_/ { inside = 0 }
        inside && /^0x/ { for (i = 1; i <= NF; i++)
            if ($1 == guid && name[i] ~ /^RX.Power$/) $i = rx
            else if (step && name[i] ~ /^[RT]X.Power$/) $i = step * int($i / step + 0.5) }
        { print }' site/fabric.db_csv >light.db_csv
    inspected light.db_csv
}

no_light_on_a_link_that_is_up() {
    set_light -40
    same "$(findings report)" ""
    says out "Disbelieved"
}

readings_in_steps_of_2_db() {
    set_light -2 2
    same "$(findings report)" ""
    set_light -8 2
    same "$(findings report)" light-loss=1
}

cases could_be mlxlink_status ibdiagnet_errors nccl_run_died wrong_results_on_an_unknown_gpu \
    perftest_run_died perftest_run_sank no_light_on_a_link_that_is_up readings_in_steps_of_2_db
