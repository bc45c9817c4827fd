# Bash completion for kiln and kilnd. It reads their --help, so it knows whatever they know.

# Prints a line for each flag of this command: its name, and the name of its value if it takes one.
_kiln_flags() {
    "$@" --help 2>/dev/null |
        sed -nE 's/^  (-(.), |    )(--[a-z0-9-]+)([ =]([^ ]+))?( .*)?$/\3 \5\n-\2 \5/p' | grep -v '^- '
}

# _kiln_listed HEADING COMMAND...: the names under that heading of the help.
_kiln_listed() {
    "${@:2}" --help 2>/dev/null | sed -nE "/^$1:\$/,/^\$/s/^  ([a-z][^ ]*) .*/\\1/p"
}

# Prints each setting as KEY=, or, given a key, its choices.
_kiln_settings() {
    kilnd --settings 2>/dev/null | awk -F' [|] ' -v key="$1" '
        /^[|] `/ { gsub(/[|`, ]+/, "", $1) }
        NR > 2 && key == "" { print $1 "=" }
        $1 == key && $4 ~ /^`/ { gsub(/[`,]/, "", $4); print $4 }'
}

_kiln() {
    local word=${COMP_WORDS[COMP_CWORD]} at=$((COMP_CWORD - 1)) command=("${1/#\~/$HOME}") choices='' value i
    # Bash makes a word of each "=".
    [[ $word == = ]] && word=
    [[ ${COMP_WORDS[at]} == = ]] && at=$((at - 1))
    local before=${COMP_WORDS[at]} commands
    commands=" $(_kiln_listed Commands "${command[0]}" | tr '\n' ' ')"
    for ((i = 1; i < COMP_CWORD && ${#command[@]} == 1; i++)); do
        [[ $commands == *" ${COMP_WORDS[i]} "* ]] && command+=("${COMP_WORDS[i]}")
    done
    value=$(_kiln_flags "${command[@]}" | awk -v flag="$before" '$1 == flag { print $2 }')

    if [[ $before != -* && ${COMP_WORDS[at + 1]} == = ]]; then
        choices=$(_kiln_settings "$before")
    elif [[ $value == KEY=VALUE || (-z $value && $word != -* && ${command[1]-} == set) ]]; then
        choices=$(_kiln_settings '')
        compopt -o nospace 2>/dev/null
    elif [[ $value ]]; then
        choices=$(tr '|' '\n' <<<"$value" | grep -x '[a-z0-9]*')
        [[ $value =~ FILE|DIR ]] && choices+=$'\n'$(compgen -f -- "$word") && compopt -o filenames 2>/dev/null
    elif [[ $word == -* ]]; then
        choices=$(_kiln_flags "${command[@]}" | grep -o '^--[^ ]*')
    elif ((${#command[@]} == 1)); then
        choices=$commands
    else
        choices=$(_kiln_listed Scenes "${command[@]}")
    fi
    # With nothing to offer, bash completes the names of files.
    COMPREPLY=()
    [[ $value =~ FILE|DIR ]] || choices=${choices// /$'\n'}
    while IFS= read -r value; do
        [[ $value && $value == "$word"* ]] && COMPREPLY+=("$value")
    done <<<"$choices"
    return 0
}

complete -o default -F _kiln kiln kilnd
