# shellcheck shell=bash
# Bash completion for fieldmark. Commands and options come from the program's own --help.

_fieldmark() {
    local -r program=$1 word=$2 previous=$3
    local words=
    if ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-[a-zA-Z], \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ ${COMP_WORDS[1]} == classes ]] && ((COMP_CWORD == 3)); then
        words="add rename merge remove"
    else
        case $previous in
        --features) words="terrain glyph color-lbp pixels" ;;
        --format) words="csv jsonl folders npy mask geotiff geojson gpkg" ;;
        --learner) words="llgc gfhf lnp cd-lnp mincut svm" ;;
        --only) words="human" ;;
        --preset) words="paper" ;;
        --selector) words="minrisk minrisk-paper margin random" ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _fieldmark fieldmark
