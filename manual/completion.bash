# bash completion for profdiff. An empty answer leaves bash to complete file names.
# shellcheck shell=bash

# Each of these three sets variables of its caller.
# @bash-tables@

_profdiff_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

_profdiff() {
    local current=$2 previous=$3 name=diff commands='' options='' choices='' kind='' runs_program=''
    COMPREPLY=()
    _profdiff_commands
    if ((COMP_CWORD > 1)) && [[ " $commands " == *" ${COMP_WORDS[1]} "* ]]; then
        name=${COMP_WORDS[1]}
    fi
    _profdiff_options "$name"

    # bash splits --to=dot into three words.
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    _profdiff_value "$name" "$previous"

    if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
        if [[ $runs_program && $previous == -- ]]; then
            compopt -o filenames
            _profdiff_offer -c
        fi
    elif [[ $kind ]]; then
        [[ $kind == path ]] || compopt +o default
        [[ $kind != directory ]] || compopt -o dirnames
        _profdiff_offer -W "$choices"
    elif ((COMP_CWORD == 2)) && [[ $previous == help ]]; then
        _profdiff_offer -W "$commands"
    elif [[ $current == -* ]]; then
        ((COMP_CWORD > 1)) || options+=' --version'
        _profdiff_offer -W "$options"
    elif ((COMP_CWORD == 1)); then
        compopt -o filenames
        _profdiff_offer -f -W "$commands help"
    fi
}

complete -o default -F _profdiff profdiff
