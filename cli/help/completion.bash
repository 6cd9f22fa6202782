# shellcheck shell=bash
# Bash completion for ibtwin. What it offers comes from the program's own help and lists.
# shellcheck disable=SC2154 # _init_completion sets cur, prev, words, cword and split

_ibtwin_ask() { "${words[0]/#\~/$HOME}" "$@" 2>/dev/null; }

# The names in a listing that the program prints.
_ibtwin_names() { _ibtwin_ask "$@" | sed -nE 's/^  ([[:alnum:]][^ :]*).*/\1/p'; }

# Adds those of the words that start with what was typed.
_ibtwin_offer() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$*" -- "$cur"); }

# _ibtwin_option HELP OPTION: prints "VALUE DESCRIPTION" if the option takes a value.
_ibtwin_option() {
    [[ $2 =~ ^-[[:alnum:]-]+$ ]] &&
        sed -nE "s/^  ($2, --[a-z-]+|(-., )?$2)=//p" <<<"$1" | grep .
}

# _ibtwin_value OPTION VALUE DESCRIPTION
_ibtwin_value() {
    local choices='(([[:alnum:]_-]+, )*[[:alnum:]_-]+) or ([[:alnum:]_-]+)(;.*)?$'
    case $1=$2 in
    --platform=*) _ibtwin_offer "$(_ibtwin_names list presets)"; _filedir ;;
    --design=* | --since=*) _ibtwin_source ;;
    --filter=* | -k=*) _ibtwin_offer "$(_ibtwin_names list scenarios)" ;;
    --rules=* | --against=*) _ibtwin_offer standard; _filedir ;;
    --fix=*)
        local before=${cur%"${cur##*,}"}
        [[ $before ]] || _filedir
        local cur=${cur##*,}
        _ibtwin_offer "$(_ibtwin_names list rules)" high closing all
        COMPREPLY=("${COMPREPLY[@]/#/$before}")
        ;;
    *=FOLDER) _filedir -d ;;
    *=FILE | *=PATH | *=TRACE | *=CSV | *=LOG | *=PEM) _filedir ;;
    *=[0-9]\|*) _ibtwin_offer "${2//|/ }" ;;
    *=NAME | *=ORDER | *=SEVERITY)
        [[ $3 =~ $choices ]] && _ibtwin_offer "${BASH_REMATCH[1]//,/}" "${BASH_REMATCH[3]}"
        ;;
    esac
}

# Library scenarios would bury the files, so they are offered once something is typed.
_ibtwin_source() {
    _filedir
    [[ -z $cur && ${#COMPREPLY[@]} -gt 0 ]] || _ibtwin_offer "$(_ibtwin_names list scenarios)"
}

# _ibtwin_argument USAGE EARLIER-ARGUMENT...
_ibtwin_argument() {
    local usage=$1 earlier=("${@:2}")
    case ${words[1]}:${earlier[*]} in
    drill:start) _ibtwin_offer "$(_ibtwin_names drill list)" random; [[ -z $cur ]] || _ibtwin_source ;;
    drill:list* | drill:start* | new:?*) ;;
    drill:?*) _filedir -d ;;
    drill: | new: | list:*) _ibtwin_offer "${usage//[^a-z]/ }" ;;
    repair:) _ibtwin_offer "$("${words[0]/#\~/$HOME}" repair 2>&1 | sed 's/.*: //; s/,//g')" ;;
    test:*) _ibtwin_source; _ibtwin_offer library ;;
    *) [[ $usage != *SOURCE* && $usage != *SCENARIO* ]] || _ibtwin_source ;;
    esac
}

_ibtwin_command() {
    local help i earlier=() value description
    help=$(_ibtwin_ask "${words[1]}" --help) || return
    for ((i = 2; i < cword; i++)); do
        if [[ ${words[i]} == -- ]]; then
            # As inside exec, where the PATH has the InfiniBand tools.
            [[ ${words[1]} != exec ]] || PATH=$PATH:/usr/sbin _ibtwin_other_command
            return
        elif [[ ${words[i]} != -* ]]; then
            earlier+=("${words[i]}")
        elif _ibtwin_option "$help" "${words[i]}" >/dev/null; then
            ((i++))
        fi
    done
    if read -r value description < <(_ibtwin_option "$help" "$prev"); then
        _ibtwin_value "$prev" "$value" "$description"
    elif [[ $cur == -* ]]; then
        _ibtwin_offer "$(sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help")"
    elif ! $split; then
        _ibtwin_argument "$(sed -n 's/^  ibtwin [a-z]* \[OPTION[^]]*\]//p' <<<"$help")" "${earlier[@]}"
    fi
}

# Completes the command after "--". Bash counts its words in its own way, splitting at "=".
_ibtwin_other_command() {
    local offset=1
    while [[ ${COMP_WORDS[offset]} != -- ]]; do ((offset++)); done
    _command_offset $((offset + 1))
}

_ibtwin() {
    local cur prev words cword split
    _init_completion -s || return
    if ((cword == 1)); then
        _ibtwin_offer "$(_ibtwin_names --help)" --help --version
    else
        _ibtwin_command
    fi
}

complete -F _ibtwin ibtwin
