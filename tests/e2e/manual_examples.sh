#!/usr/bin/env bash
# The commands of the README, the guides and the worked examples do what those pages show.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

PATH=$(dirname "$IBTWIN"):$PATH
manual=$root/tests/support/manual.py

"$manual" run "$root/README.md" "$root"/docs/guides/*.md \
    "$root"/docs/{scoring,repairs,bandwidth,query,roce}.md

cat >wrong.md <<'PAGE'
```text file=a/words
one  two
three
```
```console
$ cd a
$ cat words
one ...
...
three
$ cat words
one
$ cat words
three
one two
$ false | true
$ true    # exits 1
$ false   # exits 1
```
PAGE
exits 1 "$manual" run wrong.md
same "$(grep -o 'wrong.md.*' err)" "wrong.md:11: does not print 'one':
wrong.md:13: does not print 'one two':
wrong.md:16: exits 1, not 0:
wrong.md:17: exits 0, not 1:"

echo 'Only words.' >bare.md
exits 1 "$manual" run bare.md
says err 'has no example'
