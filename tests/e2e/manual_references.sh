#!/usr/bin/env bash
# The manual's links resolve, its index is whole, and its references have all that the product has.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

PATH=$(dirname "$IBTWIN"):$PATH
manual=$root/tests/support/manual.py

"$manual" links "$root"
"$manual" references "$root"

cp -r "$root/README.md" "$root/docs" .
echo '[a](gone.md), [b](commands.md#gone) and [c](commands.md#shared-options)' >docs/stray.md
exits 1 "$manual" links .
same "$(grep -o 'stray.md.*' err)" "stray.md:1: gone.md: no such file
stray.md:1: commands.md#gone: no such heading
stray.md: is not in the README's index"

sed -i 's/--fail-on/--fail-at/; s/^### monitor$/### watch/' docs/commands.md
sed -i 's/per_day: 3/per_day: 4/' docs/scenarios.md
sed -i '/^| .weak-lane/d' docs/rules.md
exits 1 "$manual" references .
same "$(sed 's/.*\.md: //' err)" "lacks inspect --fail-on
inspect takes no --fail-at
has no section on monitor
lacks flapping's per_day: 3
lacks weak-lane"
