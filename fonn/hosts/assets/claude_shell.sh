# shellcheck shell=bash
# Each shell of a Claude Code session reads this before its command, so every POSIX shell must be able to parse it. It
# acts in bash and zsh only, and never changes the shell's status. hosts/claude/copies.py describes the copies.

# A process of its own makes the copy, out of reach of the command's options, functions and read-only names.
__fonn_exit() {
    # zsh passes on any number that `exit` was given, of which the agent gets the lowest byte.
    [ "$(($1 & 255))" != 0 ] && [ "${ZSH_SUBSHELL:-0}" = 0 ] || return 0
    /bin/sh "$__fonn_assets/claude_copy.sh" "$__fonn_copies" "$(($1 & 255))" \
        "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}" 9>&1 >/dev/null
}

__fonn_arm() {
    # Two installs of fonn may serve one session.
    [ -z "${__fonn_armed-}" ] && [ "${FONN_MODE-}" != off ] || return 0
    __fonn_armed=1
    if [ -n "${ZSH_EXECUTION_STRING-}" ]; then
        # The option sticks to the function. After `set -x; exit 3`, no redirection would hide its trace.
        emulate zsh +o xtrace -c '__fonn_zshexit() { { __fonn_exit $? || :; } 2>/dev/null; }'
        # In zsh a trap set here would fire when this function returns.
        eval 'zshexit_functions+=(__fonn_zshexit)'
    elif [ -n "${BASH_EXECUTION_STRING-}" ] && [ -z "$(trap -p EXIT)" ]; then
        trap '{ __fonn_exit $? || :; } 2>/dev/null || :' EXIT
    fi
}

__fonn_arm 2>/dev/null || :
