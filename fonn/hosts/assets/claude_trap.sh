# shellcheck shell=bash
# Claude Code's shell reads this before each command, so every POSIX shell must be able to parse it. It acts in bash
# and zsh only. hosts/claude/trap.py describes how calls are armed. Wherever there is doubt, a failure stays native.
# The work is done in subshells, where no option, limit or read-only name of the command's can change its status.

__fonn_is_this_command() {
    case $BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING in *"$1"*) [ -n "$1" ] ;; *) return 1 ;; esac
}

# Of two calls with the same text, a shell cannot tell which it is, so both ways to find one give up at a second.
__fonn_find_in_variable() {
    IFS=$'\036'
    set -f
    for __fonn_entry in $FONN_CLAUDE_ARMED; do
        __fonn_is_this_command "${__fonn_entry#*$'\n'*$'\n'}" || continue
        [ -z "$__fonn_found" ] || return
        __fonn_found=$__fonn_entry
    done
    __fonn_records=${__fonn_found#*$'\n'}
    __fonn_records=${__fonn_records%%$'\n'*}
    IFS=' '
    set -- ${__fonn_found%%$'\n'*}
    __fonn_seconds=$1 __fonn_shortest=$2 __fonn_longest=$3 __fonn_call=$4
    [ -n "$__fonn_found" ]
}

__fonn_read_armed() {
    __fonn_format=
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
    __fonn_claim=$__fonn_records/fonn-started.$__fonn_call
    [ "$__fonn_format" = armed-2 ] && [ "$__fonn_agent_pid" = "pid=$CLAUDE_PID" ]
}

# A file serves the one shell that claims it.
__fonn_find_in_files() {
    for __fonn_file in "${__fonn_calls:?}"*; do
        __fonn_read_armed "$__fonn_file" && [ ! -e "$__fonn_claim" ] || continue
        __fonn_is_this_command "$__fonn_quoted" || continue
        [ -z "$__fonn_found" ] || return
        __fonn_found=$__fonn_file
    done
    __fonn_armed_file=$__fonn_found
    [ -n "$__fonn_found" ] && __fonn_read_armed "$__fonn_found" && true >"$__fonn_claim"
}

# It ends its subshell, which saves a process.
__fonn_list_output() {
    export LS_BLOCK_SIZE=1
    [ ! -x /bin/ls ] || exec /bin/ls -Llin /dev/fd/9
    command -p ls -Llin /dev/fd/9
}

# Prints what the exit needs to know of the running call, as assignments, and then a listing of its output.
__fonn_describe_call() {
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    set +euf -C
    __fonn_found=
    if [ -n "$FONN_CLAUDE_ARMED" ]; then __fonn_find_in_variable; else __fonn_find_in_files; fi || return
    # The session's own EXIT trap stays: what this prints spoils the description.
    [ -n "$ZSH_VERSION" ] || trap -p EXIT
    builtin printf '__fonn_%s=%q ' call "$__fonn_call" records "$__fonn_records" seconds "$__fonn_seconds" \
        shortest "$__fonn_shortest" longest "$__fonn_longest" \
        armed_file "$__fonn_armed_file" transcript "$__fonn_transcript" offset "$__fonn_offset"
    builtin echo
    __fonn_list_output
}

# A call that was refused at its prompt started no shell, and left its file unclaimed. But its result is on record.
__fonn_was_answered() {
    command -p tail -c "+$__fonn_offset" "$__fonn_transcript" |
        command -p grep -F "\"tool_use_id\":\"${__fonn_call#*.}\"" >/dev/null
}

# Once a command is in the background, its status must stay true.
__fonn_is_awaited() {
    [ "$SECONDS" -lt "$__fonn_seconds" ] && [ ! -e "$__fonn_records/fonn-released.$__fonn_call" ] || return
    [ -z "$__fonn_armed_file" ] || { [ -e "$__fonn_armed_file" ] && ! __fonn_was_answered; }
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
    eval "${__fonn_description%$'\n'*}" && __fonn_is_awaited || return
    # A limit on file size could cut the marker short.
    [ "$(ulimit -f)" = unlimited ] || return
    set -- ${__fonn_description##*$'\n'}
    __fonn_inode=$1
    set -- $(__fonn_list_output)
    # After `exec >log`, or `exit` in a redirected group, the marker would land in the user's file.
    [ -n "$1" ] && [ "$1" = "$__fonn_inode" ] || return
    case $2 in
    -*) [ "$6" -ge "$__fonn_shortest" ] && [ "$6" -le "$__fonn_longest" ] || return ;;
    esac
    ! __fonn_is_dying || return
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
    [ -n "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" ] && [ -z "${__fonn_description-}" ] || return 0
    # An old Claude Code that a newer one's hook has started passes on what it inherited.
    case ${AI_AGENT-} in *harness) return 0 ;; esac
    { __fonn_description=$(__fonn_describe_call); } 9>&1 || return 0
    case $__fonn_description in __fonn_call=*) ;; *) return 0 ;; esac
    if [ -n "${ZSH_VERSION-}" ]; then
        # In zsh a trap set here would fire when this function returns.
        eval 'zshexit_functions+=(__fonn_zshexit)'
    else
        trap '{ __fonn_exit $? || :; } 2>/dev/null || :' EXIT
    fi
}

__fonn_arm 2>/dev/null || :
unset FONN_CLAUDE_ARMED
