#!/usr/bin/env bash
# What Tab offers, under the real bash-completion.
# shellcheck source=tests/support/e2e.sh
source "$(dirname "$0")/../support/e2e.sh"

PATH=$(dirname "$IBTWIN"):/usr/bin:/bin
mkdir -p here/papers
touch here/{mine.yaml,'my site.yaml'}

# offers LINE: the completions, sorted. Like Readline, it takes "=" for a word of its own.
offers() (
    set +euo pipefail
    unset -f ibtwin
    cd here || exit
    # shellcheck source=/dev/null
    source /usr/share/bash-completion/bash_completion
    # shellcheck source=cli/help/completion.bash
    source "$IBTWIN_FIXTURES/../../cli/help/completion.bash"
    # shellcheck disable=SC2317 # it works only while Readline completes
    compopt() { :; }
    COMP_LINE="ibtwin $1" COMP_POINT=$((${#1} + 7))
    read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
    [[ $COMP_LINE != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _ibtwin
    printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort -u | paste -sd ' '
)

listed() { ibtwin list "$1" --json | jq -r "[.$1[].name $2] | sort | join(\" \")"; }

same "$(offers 're')" "rehearse repair"
same "$(offers '--v')" "--version"
same "$(offers 'run --r')" "--record --rules"
same "$(offers 'nonsense ')" ""

same "$(offers 'run ')" "mine.yaml my site.yaml papers"
same "$(offers 'run alpha-1')" "$(listed scenarios '| select(startswith("alpha-1"))')"
same "$(offers 'inspect --seed 3 --all mi')" "mine.yaml $(listed scenarios '| select(startswith("mi"))')"
same "$(offers 'test libr')" "library"
same "$(offers 'exec alpha-1 --seed=3 -- ibnetd')" "ibnetdiscover"
same "$(offers 'advance ')" ""

same "$(offers 'list ')" "faults presets rules scenarios"
same "$(offers 'new s')" "scenario site"
same "$(offers 'new site ')" ""
same "$(offers 'drill ')" "debrief hint list results start status submit"
same "$(offers 'drill --trainee ann start 01')" "01-first-visit"
same "$(offers 'drill submit ')" "papers"
same "$(offers 'repair re')" "remove-cable replace-fan replace-module replace-power-supply reset-adapter restore-airflow restore-switch"

same "$(offers 'inspect --fail-on ')" "high low medium"
same "$(offers 'inspect --fail-on=m')" "medium"
same "$(offers 'inspect --site=my')" "my site.yaml"
same "$(offers 'inspect --seed ')" ""
same "$(offers 'inspect --platform b')" "$(listed presets '| select(startswith("b"))')"
same "$(offers 'import -o p')" "papers"
same "$(offers 'rehearse --kit ')" "papers"
same "$(offers 'plan --fix dark,misw')" "dark,miswired"
same "$(offers 'bench --collective ')" "all_gather all_reduce alltoall reduce_scatter"
same "$(offers 'bench --algo ')" "NVLS NVLSTree Ring SHARP Tree"
same "$(offers 'bench --routing ')" "adaptive ecmp ftree minhop recorded"
same "$(offers 'bench --order ')" "shuffled topology"
same "$(offers 'bench --cross-nic ')" "0 1 2"
same "$(offers 'accept --gate t')" "timing topology"
