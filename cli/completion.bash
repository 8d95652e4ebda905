# shellcheck shell=bash
# Bash completion for jfrframes.

_jfrframes() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $before in
    --abi) choices="sysv win64 aapcs64" ;;
    --by) choices="method line class package thread pool input" ;;
    -f | --format) choices="text json html collapsed pprof prometheus csv ndjson saved" ;;
    --profile) choices="cpu wall native alloc live malloc lock io exceptions" ;;
    --state) choices="running waiting" ;;
    --type) choices="JIT_COMPILED INTERPRETED INLINED NATIVE CPP KERNEL UNKNOWN" ;;
    --fail-on)
        choices="warning jit-disabled c1-only code-cache recompilation huge-method warm-up
            interpreted-hot-method gc-pauses cpu-throttled unsampled-cpu truncated-stacks"
        ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("${COMP_WORDS[0]}" --help | grep -oE -- '--[a-z-]+' | sort -u)
        elif ((COMP_CWORD == 1)); then
            mapfile -t COMPREPLY < <(compgen -f -W "diff events info method" -- "$word")
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}

complete -o default -o filenames -F _jfrframes jfrframes
