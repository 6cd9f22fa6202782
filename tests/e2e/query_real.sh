#!/usr/bin/env bash
# Queries and a firm's rules on real files, against counts that grep makes of the same files.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
need_corpus

cables=$corpus/ibdiagnet/sequoia-ndr-0315-phy.cables
one() { ibtwin query "$1" --csv "$2" | tail -n +2; }

same "$(one "$cables" "SELECT count(*) FROM ports WHERE module_date = '2024-09-24'")" "$(grep -c 'DateCode: 24-09-24' "$cables")"
same "$(one "$cables" "SELECT count(module_date) FROM ports")" "$(grep -c '^DateCode: [0-9]' "$cables")"
same "$(one "$cables" "SELECT count(DISTINCT module_serial) FROM modules")" "$(grep '^SN: [^N ]' "$cables" | sort -u | wc -l)"

# mlxlink puts the day first: this cable's serial starts with its year and month, 2604.
same "$(one "$corpus/mlxlink/cx7-ndr-dac-mft4.35.txt" "SELECT module_date FROM modules")" 2026-04-09

# Cables for 800G that say 2009 are not seventeen years old, and not young either.
cp "$corpus"/ibdiagnet/sequoia-ndr-0315-phy.* .
same "$(one . "SELECT count(*) > 100, count(module_age_days) FROM ports WHERE module_date < '2010'")" 1,0
same "$(one . "SELECT count(module_age_days) = count(*) FROM ports WHERE module_date > '2010'")" 1
same "$(one "$cables" "SELECT count(module_age_days) FROM ports WHERE module_date < '2010'")" 0

# Each file of one run has the same modules, whether or not it names the switches' model.
for form in net_dump db_csv ibnetdiscover; do
    same "$(one "$corpus/ibdiagnet/sequoia-ndr-0331.$form" "SELECT count(*) FROM modules")" 396
done
