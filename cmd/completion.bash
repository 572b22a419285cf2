# Bash completion for sonarfx. Commands, options and effects come from the program's own help.

# The first column of the indented lines under a heading of `--help`.
_sonarfx_listed() {
    sed -nE "/^$1:/,/^\$/ s/^  ((-[[:alpha:]], )?[^ ]+).*/\\1/p" | tr -d ,
}

_sonarfx_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# With nothing offered, bash falls back on file names.
_sonarfx() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} help value
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help && $COMP_CWORD == 2 ]]; then
        help=$("$program" --help 2>/dev/null)
        _sonarfx_offer "$(_sonarfx_listed commands <<<"$help")" "$word"
        [[ $word != -* ]] || _sonarfx_offer "$(_sonarfx_listed options <<<"$help")" "$word"
        return 0
    fi

    # Bash splits --option=value into three words.
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    help=$("$program" help "$command" 2>/dev/null)
    if [[ $before =~ ^--[a-z-]+$ ]]; then
        value=$(sed -nE "s/^  (-., )?$before ([^ ]+).*/\\2/p" <<<"$help")
    fi

    if [[ $value =~ ^[a-z0-9]+(\|[a-z0-9]+)+$ ]]; then
        _sonarfx_offer "${value//|/ }" "$word"
    elif [[ $before == --passes && -n $value ]]; then
        local chosen=${word%"${word##*,}"}
        mapfile -t COMPREPLY < <(compgen -P "$chosen" -W "color depth normal id motion" -- "${word##*,}")
    elif [[ $word == -* ]]; then
        _sonarfx_offer "$(_sonarfx_listed options <<<"$help")" "$word"
    elif [[ -z $value && ${help%%$'\n'*} == *EFFECT* ]]; then
        _sonarfx_offer "$("$program" effects 2>/dev/null | grep -oE '^[a-z_]+')" "$word"
    fi
    return 0
}

complete -o default -F _sonarfx sonarfx
