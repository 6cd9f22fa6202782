#!/usr/bin/env bash
# Real recordings give the same findings from a trace, anonymised or not.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"
need_corpus

verdict() {
    ibtwin inspect "$@" --json | jq -c '[[.findings[] | [.rule, .count]], .score.total, .fabric, .design]'
}

check() {
    local expected
    expected=$(verdict "$@")
    ibtwin import "$@" -o plain.trace --force >out
    ibtwin import "$@" -o shared.trace --force --anonymise >out
    same "$1 $(verdict plain.trace)" "$1 $expected"
    same "$1 $(verdict shared.trace)" "$1 $expected"
    exits 0 ibtwin diff "$1" plain.trace --exit-code
}

for source in "$corpus"/{ibnetdiscover,ibnetdiscover-p,iblinkinfo}/*.txt "$corpus"/{ibdiagnet,ufm-rest}; do
    check "$source"
done
check "$corpus/ibnetdiscover/sat11-hdr-putty.txt" \
    --design "$corpus/cabling-plan/sat11-switch-to-host.ndt" \
    --design "$corpus/cabling-plan/sat11-switch-to-switch.ndt"
