# shellcheck shell=bash
# Bash completion for fieldmark. Commands, options and their values come from the program's own --help.

_fieldmark() {
    local -r program=$1 word=$2 previous=$3
    local words=
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-[a-zA-Z], \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ ${COMP_WORDS[1]} == classes ]] && ((COMP_CWORD == 3)); then
        words=$("$program" classes --help | sed -n 's/.* SESSION \[\([a-z|]*\) .*/\1/p')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        # The choices end the option's help, as [a|b|c]. A value in lower case is the only one.
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n -e "s/^  $previous=.*\[\(.*\)\]\$/\1/p" -e "s/^  $previous=\([a-z]*\) .*/\1/p")
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words//|/ }" -- "$word")
}

complete -o default -F _fieldmark fieldmark
