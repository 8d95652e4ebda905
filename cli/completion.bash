# shellcheck shell=bash
# Bash completion for jfrframes. It asks the command itself for its options and their choices.

_jfrframes() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices='' each
    local program=${COMP_WORDS[0]/#\~/$HOME} commands="diff events info method" command=()
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ " $commands " == *" $each "* ]] && command=("$each") && break
    done
    case $before in
    --abi | --by | --fail-on | --format | --limit | --profile)
        choices=$("$program" --list "${before#--}")
        ;;
    -f) choices=$("$program" --list format) ;;
    --state) choices="running waiting" ;;
    --type) choices="JIT_COMPILED INTERPRETED INLINED NATIVE CPP KERNEL UNKNOWN" ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$program" "${command[@]}" --help | sed -nE 's/^  (-.,|   ) (--[a-z-]+).*/\2/p')
        elif ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -f -W "$commands" -- "$word")
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -o filenames -F _jfrframes jfrframes
