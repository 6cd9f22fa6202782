#!/usr/bin/env bash
# Plans and schedules as people keep them.
# shellcheck source=tests/support/untidy.sh
source "$(dirname "$0")/../support/untidy.sh"

open_quote() {
    sed -e '2s/$/"long run/' -e '4s/$/tray 19"/' two-leaves.csv >quote.csv
    refuses "quote.csv:2: a quote mark in this row stays open until line 4" \
        ibtwin inspect two-leaves.txt --design quote.csv
    sed '2s/$/"long run,\nover the aisle, and down"/' two-leaves.csv >note.csv
    inspected two-leaves.txt --design note.csv
    json report .design.planned 5
}

# workbook FILE NAME:STATE:ROWS...: rows are parted by slashes and cells by commas.
workbook() {
    python3 - "$@" <<'PY'
import sys, zipfile
def cell(text, place):
    if text.startswith("="):
        return f'<c r="{place}"><f>{text[1:]}</f><v/></c>'
    return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'
sheets = [argument.split(":") for argument in sys.argv[2:]]
with zipfile.ZipFile(sys.argv[1], "w") as book:
    book.writestr("xl/workbook.xml", "<w>%s</w>" % "".join(
        f'<sheet name="{name}" state="{state}" id="{name}"/>' for name, state, _ in sheets))
    book.writestr("xl/_rels/workbook.xml.rels", "<r>%s</r>" % "".join(
        f'<Relationship Id="{name}" Target="{name}.xml"/>' for name, _, _ in sheets))
    for name, _, rows in sheets:
        book.writestr(f"xl/{name}.xml", "<s>%s</s>" % "".join(
            "<row>%s</row>" % "".join(cell(text, f"{'ABC'[x]}{y}") for x, text in enumerate(row.split(",")))
            for y, row in enumerate(rows.split("/"), 1)))
PY
}

every_sheet_is_used_or_named() {
    workbook assets.xlsx 'Switches::Type,Serial/switch,Q1' 'Optics::Vendor SN/Q2/Q3' \
        'Terms::Lessor,Term' 'Old:hidden:Serial/Q9'
    inspected two-leaves.txt --schedule assets.xlsx
    json report '.files[1].counts | [.assets, .sheets_not_used]' '[3,2]'
    says out "left out 2 sheets: [Terms] (no known headings) and [Old] (hidden)."
    workbook formula.xlsx 'Assets::Type,Serial/switch,Q1/switch,=B2'
    refuses "formula.xlsx[Assets]:3: cell B3 has a formula and no value" \
        ibtwin inspect two-leaves.txt --schedule formula.xlsx
}

placeholders_and_totals_are_no_serials() {
    printf 'Type,Serial\nswitch,TBD\nswitch,N/A\nTotal,2\n' >placeholder.csv
    inspected two-leaves.txt --schedule placeholder.csv
    json report '.files[1].counts' '{"assets":2,"not_serialised":2}'
    printf 'Type,Serial,Qty\noptic,,a few\n' >vague.csv
    refuses "vague.csv:2: the quantity 'a few' is no whole number" \
        ibtwin inspect two-leaves.txt --schedule vague.csv
}

serials_survive_a_spreadsheet() {
    recorded marked 'h100-ndr, nodes: 2'
    sed -i -E -e '2s/^([^,]*),([^,]*)/\1,"=""\2"""/' -e "3s/,/,'/" -e '4s/,/,\xe2\x80\x8b/' \
        -e '5s/^([^,]*),([^,]*)/\1,="\2"/' marked/schedule.csv
    inspected marked
    json report '[.findings, .score.total]' '[[],100]'
}

# by_quantity MORE: the twin's schedule with its optics as lots, one of them larger by MORE.
by_quantity() {
    echo 'Description,Model,Serial No.,Qty,Unit Cost,Location'
    echo 'GPU server with 8 adapters,SYS-1,SRV1,1,"250,000.00 USD",Hall 2'
    awk -F, -v more="$1" '$1 == "switch" { print "Switch," $3 "," $2 ",1,24000,Hall 2" }
        $1 == "optic" { count[$3]++ }
        END { for (part in count)
                  print "Switch transceiver," part ",N/A," count[part] + (part ~ /400$/ ? more : 0) ",\"1,200\",Hall 2" }' \
        lots/schedule.csv
    echo 'TOTAL,,,99,999999,'
}

lots_are_reconciled_by_number_and_part() {
    recorded lots 'h100-ndr, nodes: 2'
    by_quantity 0 >even.csv
    inspected lots --schedule even.csv
    json report '[.findings, .score.total]' '[[],100]'
    ibtwin rehearse lots/design.ibnetdiscover --schedule even.csv >out || true
    ! grep 'schedule-misfit\|the schedule lists\|on the schedule twice' out || fail "a sound schedule was faulted"
    by_quantity -1 >fewer.csv
    inspected lots --schedule fewer.csv
    same "$(findings report)" unscheduled-optic=1
    by_quantity 3 >more.csv
    ibtwin import lots --schedule more.csv -o lots.trace >out
    ibtwin export lots.trace -o again >out 2>err
    for source in lots.trace again; do
        inspected "$source"
        same "$(findings report)" missing-asset=3
        says out "what is missing is worth 3,600."
        says out "not serialised"
    done
    ibtwin plan lots.trace --json >report
    json report '.steps | length' 3
}

cases open_quote every_sheet_is_used_or_named placeholders_and_totals_are_no_serials \
    serials_survive_a_spreadsheet lots_are_reconciled_by_number_and_part
