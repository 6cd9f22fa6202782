#!/usr/bin/env bash
# A rules file may come from anyone: mistakes, writing and endless work are refused with their line.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
# shellcheck source=tests/support/limits.sh
source "$(dirname "$0")/../support/limits.sh"

printf '%s\n' 'fabric: {preset: h100-ndr, nodes: 8}' 'duration: 1d' 'expect: {total: 100}' >s.yaml
# rule TABLE CONDITION [KEY...]
rule() {
    printf '%s\n' 'name: ours' 'extends: standard' 'rules:' '  mine:' "    for: $1" "    where: $2" \
        '    layer: health' '    severity: low' '    deductions: {1+: 1}' '    why: So.' '    fix: So.' >rule.yaml
    (($# < 3)) || printf '    %s\n' "${@:3}" >>rule.yaml
}
# wrong LINE TEXT TABLE CONDITION [KEY...]
wrong() {
    rule "${@:3}"
    refuses "$2" capped inspect s.yaml --rules rule.yaml
    says err "rule.yaml:$1: "
}

wrong 5 "did you mean 'ports'?" port "width < 4"
wrong 6 "unknown column 'module_vendr': did you mean 'module_vendor'?" modules "module_vendr = 'x'"
wrong 6 "a link has a_module_part and b_module_part" links "module_part = 'x'"
wrong 6 "'speed' is never 'NRD'" links "speed NOT IN ('XDR', 'NRD')"
wrong 6 "'tier' is never 'uplink'" ports "tier = 'uplink'"
wrong 6 "is a version" devices "firmware < 31.2010"
wrong 6 "is a version" devices "firmware < :v" "limits: {v: 31.2010}"
wrong 6 "is a date" modules "module_date < 2023-01-01"
wrong 6 "is a number" ports "width < :w" "limits: {w: 4 lanes}"
wrong 6 "IS NULL" ports "width = NULL"
wrong 6 "subquery" ports "max(width) < 4"
wrong 6 "unknown limit ':mx': did you mean 'max'?" ports "width < :mx" "limits: {max: 4}"
wrong 6 "curly quotes" modules "module_vendor = "$'\xe2\x80\x98x\xe2\x80\x99'
wrong 6 "names no column" ports "1 = 1"
wrong 6 "unknown table 'findings'" ports "port_id IN (SELECT port_id FROM findings)"
wrong 6 "must be true or false" modules "module_vendor"
wrong 12 "the limit 'w' is not used" ports "width < 4" "limits: {w: 4}"
wrong 12 "did you mean 'width'?" ports "width < 4" "message: has {widht}"
wrong 12 "is done at a port" devices "uptime_s < 4" "repair: clean-link"
wrong 12 "unknown column 'teir'" ports "width < 4" "cases: [{when: teir = 'host', severity: high}]"
wrong 12 "changes nothing" ports "width < 4" "cases: [{when: tier = 'host'}]"

wrong 6 "only reads" ports "DELETE FROM ports"
wrong 6 "only reads" ports "width < 4; DROP TABLE ports"
wrong 6 "do not pair up" ports "width) FROM ports UNION SELECT (1"
wrong 6 "is not closed" ports "width < 4 /*"
for call in "random()" "julianday('now')" "current_timestamp" "load_extension('x')" "zeroblob(1e9)" "printf('%.*c', 1e9, 'x')"; do
    wrong 6 "cannot use the function" ports "width < $call"
done
wrong 6 "cannot recurse" ports "width < (WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c)"
wrong 6 "longer than the limit of 8 KiB" ports "width IN ($(seq -s , 3000))"
wrong 6 "longer than the limit of 8 KiB" ports "width < (SELECT length(c || c || c || c || c || c || c || c) FROM (SELECT b || b || b || b || b || b || b || b AS c FROM (SELECT name || name || name || name || name || name || name || name AS b FROM ports)) ORDER BY 1 DESC)"
wide=$(printf 'a.name || b.name || %.0s' {1..60})
rule ports "width < (SELECT count(*) FROM (SELECT DISTINCT $wide c.name FROM ports a, ports b, ports c))"
refuses "the limit of" capped inspect s.yaml --rules rule.yaml

# Every command that scores stops, and none reports a score without the rule.
wrong 6 "the rule 'mine' could not be run: it was stopped at the limit of" ports "width < (SELECT count(*) FROM lanes a, lanes b, lanes c, lanes d)"
for command in run plan accept; do
    refuses "steps for this fabric" ibtwin $command s.yaml --rules rule.yaml
done
refuses "steps for this fabric" ibtwin query s.yaml --rules rule.yaml "SELECT * FROM findings"
exits 1 ibtwin test s.yaml --rules rule.yaml
says out "steps for this fabric"
exits 1 ibtwin test s.yaml --rules rule.yaml --against standard
says out "NOT COMPARED"

# other TEXT YAML
other() {
    printf '%s\n' 'name: ours' 'extends: standard' "$2" >rule.yaml
    refuses "rule.yaml:3: $1" ibtwin inspect s.yaml --rules rule.yaml
}
other "the weights add up to 110" "weights: {health: 30}"
other "the bands must be all shares or all counts" "rules: {dark: {deductions: {0%: 1, 3+: 2}}}"
other "a band starts above a share, such as 5%, or at a count" "rules: {dark: {deductions: {3: 2}}}"
other "'licence-expired' can have no cases" "rules: {licence-expired: {cases: [{when: tier = 1, severity: low}]}}"
other "'dark' is a shipped rule" "rules: {dark: {where: tier = 'host'}}"
other "'high' cannot be a rule's name" "rules: {high: {for: ports, where: width < 4}}"
other "a rule that fails the fabric is always required" "rules: {small-mtu: {fails_fabric: true, required: false}}"

sed -i 's/total: 100/findings: {mine: 1}/' s.yaml
refuses "s.yaml:3: unknown rule 'mine'" ibtwin run s.yaml
