# shellcheck shell=bash
# Claude Code's shell reads this before each command, so every POSIX shell must be able to parse it. It acts in bash
# and zsh only. hosts/claude/trap.py describes the armed files; `__fonn_calls`, or the module's FONN_CLAUDE_CALLS, says
# how the paths of this session's begin. Wherever there is doubt, the failure stays a native one.
# The work is done in subshells, where no option, limit or read-only name of the command's can change its status.

__fonn_read_armed() {
    {
        IFS=' ' read -r __fonn_format __fonn_seconds __fonn_shortest __fonn_longest __fonn_agent_pid __fonn_offset
        IFS= read -r __fonn_records
        read -r __fonn_agent
        read -r __fonn_label
        IFS= read -r __fonn_transcript
        IFS= read -r -d '' __fonn_quoted
    } <"$1"
    __fonn_call=${1##*/}
    __fonn_call=${__fonn_call%.starting}
    [ "$__fonn_format" = armed-2 ]
}

__fonn_list_output() {
    LS_BLOCK_SIZE=1 command -p ls -Llin /dev/fd/9
}

# Prints the running command's armed file, then a listing of its output. A file serves the one shell that claims it.
__fonn_claim() {
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    set +euf -C
    __fonn_found=
    for __fonn_file in "${__fonn_calls:-${FONN_CLAUDE_CALLS:?}}"*; do
        __fonn_read_armed "$__fonn_file" || continue
        __fonn_started=$__fonn_records/fonn-started.$__fonn_call
        [ ! -e "$__fonn_started" ] || continue
        [ "$__fonn_agent_pid" = pid=any ] || [ "$__fonn_agent_pid" = "pid=$CLAUDE_PID" ] || continue
        case $BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING in
        *"${__fonn_quoted:-$__fonn_file}"*)
            # Of two calls with the same text, a shell cannot tell which it is.
            [ -z "$__fonn_found" ] || return
            __fonn_found=$__fonn_file __fonn_unclaimed=$__fonn_started
            ;;
        esac
    done
    [ -n "$__fonn_found" ] && true >"$__fonn_unclaimed" || return
    # The session's own EXIT trap stays.
    [ -n "$ZSH_VERSION" ] || trap -p EXIT
    builtin printf '%s\n' "$__fonn_found"
    __fonn_list_output
}

# A call that was refused at its prompt started no shell, and left its file unclaimed. But its result is on record.
__fonn_was_answered() {
    command -p tail -c "+$__fonn_offset" "$__fonn_transcript" |
        command -p grep -F "\"tool_use_id\":\"${__fonn_call#*.}\"" >/dev/null
}

__fonn_end_by() {
    trap 'builtin echo trapped' EXIT
    command -p sh -c "$1"
    builtin exit
}

# On a fatal signal, bash runs the EXIT trap with the status of the step before. The only sign of that is in its
# subshells: they run their own EXIT trap as usual, but not after one more signal.
__fonn_is_dying() {
    [ -z "$ZSH_VERSION" ] && [ -z "$( (__fonn_end_by 'kill -s USR1 $PPID') )" ] && [ -n "$( (__fonn_end_by :) )" ]
}

# Records the status and prints the marker, or leaves neither. It says which: an exiting zsh loses a subshell's status.
__fonn_report() {
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    set +eu -f
    IFS=' '
    __fonn_status=$1
    # Once a command is in the background, its status must stay true: its file is gone, or its time is up.
    __fonn_read_armed "${__fonn_claimed%$'\n'*}" && [ "$SECONDS" -lt "$__fonn_seconds" ] || return
    # A limit on file size could cut the marker short.
    [ "$(ulimit -f)" = unlimited ] || return
    set -- ${__fonn_claimed##*$'\n'}
    __fonn_inode=$1
    set -- $(__fonn_list_output)
    # After `exec >log`, or `exit` in a redirected group, the marker would land in the user's file.
    [ -n "$1" ] && [ "$1" = "$__fonn_inode" ] || return
    case $2 in
    -*) [ "$6" -ge "$__fonn_shortest" ] && [ "$6" -le "$__fonn_longest" ] || return ;;
    esac
    ! __fonn_is_dying && ! __fonn_was_answered || return
    # Sandboxed commands can write where the record goes, and mkdir follows no link that they left.
    __fonn_record=$__fonn_records/fonn-failed.$__fonn_call.$__fonn_status
    command -p mkdir "$__fonn_record" || return
    if builtin printf '\n[fonn: this command FAILED with exit code %s]\n' "$__fonn_status" >&9; then
        builtin echo reported
    else
        command -p rmdir "$__fonn_record"
    fi
}

__fonn_exit() {
    # zsh passes on any number that `exit` was given, of which the agent gets the lowest byte.
    [ "$(($1 & 255))" != 0 ] && [ "${ZSH_SUBSHELL:-0}" = 0 ] || return 0
    { [ "$(__fonn_report "$(($1 & 255))")" = reported ]; } 9>&1 && builtin exit 0
}

__fonn_zshexit() {
    { __fonn_exit $? || :; } 2>/dev/null
}

__fonn_arm() {
    [ -n "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" ] && [ -z "${__fonn_claimed-}" ] || return 0
    # An old Claude Code that a newer one's hook has started passes on what it inherited.
    case ${AI_AGENT-} in *harness) return 0 ;; esac
    { __fonn_claimed=$(__fonn_claim); } 9>&1 || return 0
    case $__fonn_claimed in /*) ;; *) return 0 ;; esac
    if [ -n "${ZSH_VERSION-}" ]; then
        # In zsh a trap set here would fire when this function returns.
        eval 'zshexit_functions+=(__fonn_zshexit)'
    else
        trap '{ __fonn_exit $? || :; } 2>/dev/null || :' EXIT
    fi
}

__fonn_arm 2>/dev/null || :
