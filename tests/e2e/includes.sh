#!/usr/bin/env bash
# The include check catches the inspector peeking at the twin.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

check=$IBTWIN_FIXTURES/../../ci/check-includes
mkdir -p tree/inspector
echo '#include "models/fabric/topology.h"' >tree/inspector/fair.c
exits 0 "$check" tree
for include in '"twin/twin.h"' '<twin/twin.h>' '"../twin/twin.h"' '"models/../twin/twin.h"'; do
    echo "#include $include" >tree/inspector/peek.c
    exits 1 "$check" tree
    says out "inspector/peek.c:1"
done
rm tree/inspector/peek.c

# Inside the inspector, a check may use the survey and not the score. A new folder needs its place.
mkdir tree/inspector/checks
echo '#include "inspector/survey/survey.h"' >tree/inspector/checks/fair.c
exits 0 "$check" tree
echo '#include "inspector/score/score.h"' >tree/inspector/checks/peek.c
exits 1 "$check" tree
says out "inspector/checks/peek.c:1"
rm tree/inspector/checks/peek.c
mkdir tree/inspector/misc
exits 1 "$check" tree
says err "inspector/misc/ has no place"
