# Bash completion for botdigest. Commands and options come from its --help.

_botdigest() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local commands command='' word choices
    commands=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/ \1 /p')
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -z $command && $commands == *" $word "* ]] && command=$word
    done

    case $previous:$command in
    --format:digest) choices='text html markdown json' ;;
    --format:export) choices='mbox jsonl csv site' ;;
    --format:subscribe) choices='text html both' ;;
    --format:subscribers) choices='text json csv' ;;
    --format:*) choices='text json' ;;
    --by:note) return ;;
    --by:*) choices='pr builder' ;;
    --every:*) choices='day week' ;;
    --date:*) choices='today yesterday' ;;
    --verdict:*) choices='likely unclear inherited recurring machine' ;;
    --kind:*) choices='compile link configure docs test crash sanitizer timeout infra unknown' ;;
    -c:* | --config:* | --db:*) return ;;
    *)
        if [[ $current == -* ]]; then
            choices=$("$1" ${command:+"$command"} --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p')
        elif [[ -z $command ]]; then
            choices=$commands
        elif [[ $command == note && $previous != note ]]; then
            choices='claim not-mine caused-by flake fixed-by issue undo'
        else
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _botdigest botdigest
