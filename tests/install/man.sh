#!/usr/bin/env bash
# The man page renders without a warning, and has all of every command's help.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

exits 0 env LC_ALL=C MANWIDTH=200 man --warnings=w --nh -l "$(dirname "$IBTWIN")/../cli/ibtwin.1.gz"
same "$(cat err)" ""
mv out page
says page "$(ibtwin --version)"
! grep '@[A-Z]*@' page || fail "a placeholder is left"

commands=$(ibtwin --help | awk '/^  [a-z]/ { print $1 }')
[[ $commands == run*new* ]] || fail "the commands were not found: $commands"
for command in $commands; do
    sed -n "/^   $command\$/,/^ \{0,3\}[a-zA-Z]/p" page | tr -s '\n ' ' ' >section
    section=$(<section)
    while read -r line; do
        [[ $section == *"$line"* ]] || fail "'$line' is not under $command in the man page"
    done < <(ibtwin "$command" --help | grep -v -e ':$' -e '--help' | sed 's/…/.../' | tr -s ' ')
done
