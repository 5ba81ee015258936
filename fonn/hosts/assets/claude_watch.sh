# shellcheck shell=bash disable=SC2154
# Each shell of a Claude Code session reads this before its command, so every POSIX shell must be able to parse it.
# hosts/claude/watching.py puts the variables in front. Python starts only for a command that seems to pipe a run.

__fonn_may_pipe_a_run() {
    local LC_ALL=C BASH_REMATCH MATCH MBEGIN MEND match mbegin mend
    # mksh could not parse the test.
    [ "${#1}" -le 50000 ] && eval '[[ $1 =~ $__fonn_hint ]]'
}

__fonn_watch() {
    # Two installs of fonn may serve one session.
    [ -z "${__fonn_watching-}" ] && [ "${FONN_MODE-}" != off ] || return 0
    __fonn_watching=1
    __fonn_may_pipe_a_run "$1" || return 0
    # The sandbox would report each attempt to write compiled code.
    { __fonn_arming=$("$__fonn_python" -I -S -B "$__fonn_entry" "$__fonn_copies" "$__fonn_session" "$1" </dev/null); } 9>&1
    eval "$__fonn_arming"
}

case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in
*" eval '"*"|"*" && pwd -P"*) __fonn_watch "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" 2>/dev/null || : ;;
esac
