# shellcheck shell=bash
# What the tests of Ethernet's files share.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "${BASH_SOURCE[0]}")/e2e.sh"

samples=$IBTWIN_FIXTURES/ethernet

# lay_out FOLDER: the fixtures, each in its device's folder.
lay_out() {
    local path name
    for path in "$samples"/*-[0-9].*; do
        name=${path##*/}
        mkdir -p "$1/${name%%.*}"
        cp "$path" "$1/${name%%.*}/${name#*.}"
    done
}

# ask SQL SOURCE...: the rows, with spaces between values and semicolons between rows.
ask() { ibtwin query "${@:2}" "$1" --json | jq -r '[.rows[] | map(tostring) | join(" ")] | join("; ")'; }

# judged SOURCE...: leaves the report in the file out, and prints its findings.
judged() {
    ibtwin inspect "$@" --json >out || (($? == 1))
    findings out
}

# readings SOURCE: every reading but those that docs/ethernet-formats.md says the files lack.
readings() {
    local table
    for table in devices ports lanes; do
        ibtwin query "$1" "select * from $table" --json | jq -c '.rows[]
            | with_entries(select(.key | test("_id$|^reboots$|^module_temperature_c$") | not))
            | if .kind == "switch" then del(.raw_errors) else . end' | sort
    done
}
