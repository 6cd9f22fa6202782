#!/usr/bin/env bash
# Queries: what the tables hold, how values compare, the forms of output, and what is refused.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

cat >s.yaml <<'YAML'
fabric: {preset: h100-ndr, nodes: 8, unit_nodes: 4, spines: 2}
duration: 5d
faults:
  - {kind: dark, ports: [gpu-001 mlx5_0]}
  - {kind: reduced-speed, ports: [gpu-002 mlx5_0]}
  - {kind: flapping, ports: [gpu-003 mlx5_0], per_day: 2}
  - {kind: dead-switch, switches: [spine-02], at: 2d12h, until: 2d12h5m}
  - {kind: firmware-version, devices: [spine-01], version: 31.999.1000}
  - {kind: module-label, ports: [gpu-004 mlx5_0], vendor: "=x');--", part: "a,\"b", made: 2021-02-03}
YAML
ibtwin import s.yaml -o s.trace >/dev/null
# gives SQL EXPECTED: the rows, with commas between cells and spaces between rows.
gives() { same "$(ibtwin query "${from:-s.trace}" --json "$1" | jq -r '[.rows[] | map(tostring) | join(",")] | join(" ")')" "$2"; }

# 16 leaves and 2 spines; 64 host links and 64 uplinks, of which one is dark.
gives "SELECT tier, count(*) FROM devices GROUP BY 1 ORDER BY 1" "host,63 leaf,16 spine,2"
gives "SELECT tier, count(*) FROM links GROUP BY 1" "host,63 uplink,64"
gives "SELECT count(*) FROM lanes" $((127 * 2 * 4))
gives "SELECT name, rails FROM hosts WHERE rails < 8" "gpu-001,7"
gives "SELECT a FROM design WHERE fate = 'down'" "gpu-001 mlx5_0"
gives "SELECT count(*), sum(seen) FROM schedule WHERE kind = 'optic'" "160,159"
gives "SELECT count(*), count(DISTINCT module_serial) FROM modules" "159,159"
gives "SELECT name FROM devices WHERE reboots > 0" spine-02
gives "SELECT name FROM incidents WHERE kind = 'reboot'" spine-02
gives "SELECT link_downed FROM history WHERE name = 'gpu-003 mlx5_0' ORDER BY days_ago DESC" "2 4 6 8 10"
gives "SELECT p.link_downed FROM findings f JOIN ports p USING (port_id) WHERE rule = 'flapping'" 10
gives "SELECT count(*) FROM ports p JOIN ports q ON q.name = upper(p.peer) AND q.peer_id = p.port_id" 254

# Alphabetical order would say otherwise of each.
gives "SELECT name FROM devices WHERE kind = 'switch' AND firmware < '31.2012.0'" spine-01
gives "SELECT count(*) FROM links WHERE speed > 'QDR' AND speed < 'ndr'" 1
gives "SELECT count(*) FROM devices WHERE tier >= 'spine' OR tier = 1" 18
gives "SELECT name FROM devices WHERE firmware IN ('31.0999.1000')" spine-01
gives "SELECT count(*) FROM links WHERE coalesce(speed, 'SDR') < 'QDR'" 0
gives "SELECT count(*) FROM modules WHERE ifnull(module_vendor, '') NOT IN ('nvidia')" 1
gives "SELECT '31.2012.0' > (SELECT min(firmware) FROM devices WHERE kind = 'switch') AS older" 1
gives "SELECT count(DISTINCT days_ago) FROM history WHERE taken BETWEEN '2026-09-10' AND '2026-09-11'" 2
gives "SELECT link_downed / uptime_s * 86400 FROM ports WHERE name = 'gpu-003 mlx5_0'" 2
gives "SELECT speed, logical_state, medium, fec, peer_name FROM ports WHERE name = 'gpu-005 mlx5_0'" \
    "NDR,active,optical,RS(272,258)+PLR,null"

# The date code comes through MADs, a trace, and ibdiagnet's database.
ibtwin export s.yaml -o folder --database --rules standard >/dev/null 2>&1
for from in s.yaml s.trace folder/fabric.db_csv folder; do
    gives "SELECT module_date, module_age_days FROM modules WHERE module_vendor <> 'nvidia'" "2021-02-03,2048"
done
unset from
same "$(ibtwin exec s.yaml -- "$IBTWIN" query --csv 'SELECT count(*) FROM links')" $'count(*)\n127'

ibtwin query s.trace --csv "SELECT module_vendor, module_part, rx_power_alarm_dbm, peer_name FROM ports WHERE name = 'gpu-004 mlx5_0'" >out
same "$(tail -n 1 out)" "\"'=x');--\",\"a,\"\"b\",-10.41,"
ibtwin query s.trace "SELECT 'a' || char(27) || '[2J' AS x, 12 AS x, NULL AS y" >out
same "$(cat out)" $'x         x_2  y\na\\x1b[2J   12  NULL\n(1 row, simulated)'

# Another program reads the exported database, and finds the same rows.
for table in $(ibtwin query --schema --json | jq -r '.tables[].name'); do
    python3 - "$table" <<'PYTHON' >exported
import json, sqlite3, sys
rows = sqlite3.connect("folder/fabric.sqlite").execute(f"SELECT * FROM {sys.argv[1]}")
print(json.dumps([list(row) for row in rows]))
PYTHON
    jq -e 'length > 0' exported >/dev/null || fail "$table is empty"
    rounded='map(map(if type == "number" and . != floor then tostring[:8] else . end))'
    same "$(jq -c "$rounded" exported | sha256sum)" \
        "$(ibtwin query s.yaml --json "SELECT * FROM $table" | jq -c ".rows | map([.[]]) | $rounded" | sha256sum)"
done

# Every reading that a trace can hold is a column.
ibtwin query --schema --json | jq -r '.tables[].columns[].name' | sort -u >columns
grep -oP 'FIELD_\w+\] =\s+\{"\K\w+' -z "$IBTWIN_FIXTURES/../../models/evidence/fields.c" | tr '\0' '\n' | sort >readings
(($(wc -l <readings) > 60)) || fail "the readings were not found"
same "$(comm -13 columns readings)" ""

refuses "unknown column 'vendor': did you mean 'module_vendor'?" ibtwin query s.trace "SELECT vendor FROM modules"
refuses "it is in lanes and history" ibtwin query s.trace "SELECT rx_power_dbm FROM ports"
refuses "did you mean 'ports'?" ibtwin query s.trace "SELECT * FROM port"
refuses "text goes in single quotes" ibtwin query s.trace 'SELECT 1 FROM devices WHERE kind = "switch"'
refuses "one statement" ibtwin query s.trace "SELECT 1; SELECT 2"
refuses "must be the SQL" ibtwin query s.trace
for sql in "DELETE FROM ports" "CREATE TABLE t (x)" "ATTACH 'made.db' AS other" "VACUUM INTO 'made.db'" \
    "PRAGMA writable_schema = 1" "UPDATE sqlite_master SET sql = 1"; do
    refuses "can only be read" ibtwin query s.trace "$sql"
done
[[ ! -e made.db ]] || fail "a query made a file"
refuses "not allowed" ibtwin query s.trace "SELECT load_extension('x')"
refuses "steps for this fabric" ibtwin query s.trace \
    "WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c"
exits 0 ibtwin query s.trace "SELECT 1 FROM links WHERE speed = 'NRD'"
says err "warning: 'speed' is never 'NRD': did you mean 'NDR'?"
