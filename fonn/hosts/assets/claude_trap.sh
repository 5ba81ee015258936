# shellcheck shell=bash
# Claude Code's bash or zsh reads this before each command. claude_trap.py writes the armed files, and sets:
#   __fonn_calls     how the paths of this session's armed files begin
#   __fonn_shortest  the size of output from which a failure is trapped
#   __fonn_longest   the size past which Claude Code cannot save it
# Wherever there is doubt, the functions return and the failure stays a native one.

# Prints the armed file of the running command. Of two calls with the same text, a shell cannot tell which it is.
__fonn_find() {
    local file found label agent seconds record quoted
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    set +euf
    for file in "$__fonn_calls"*; do
        { read -r seconds; read -r record; read -r agent; read -r label; IFS= read -r -d '' quoted; } <"$file"
        case $BASH_EXECUTION_STRING$ZSH_EXECUTION_STRING in
        *"${quoted:-$file}"*)
            [ -z "$found" ] || return 0
            found=$file
            ;;
        esac
    done
    builtin printf %s "$found"
}

# Sets the caller's inode, mode and size to those of standard output.
__fonn_measure() {
    local IFS=' ' listing
    { listing=$(LS_BLOCK_SIZE=1 command -p ls -Llin /dev/fd/9); } 9>&1 || return
    set -- $listing
    inode=$1 mode=$2 size=$6
}

__fonn_arm() {
    local inode mode size
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    __fonn_armed=$(__fonn_find) && [ -n "$__fonn_armed" ] && __fonn_measure || return 0
    __fonn_inode=$inode
    if [ -n "${ZSH_VERSION-}" ]; then
        # In zsh a trap set here would fire when this function returns.
        zshexit_functions+=(__fonn_zshexit)
    elif [ -z "$(trap -p EXIT)" ]; then
        trap '{ __fonn_exit $? || :; } 2>/dev/null' EXIT
    fi
}

__fonn_zshexit() {
    { __fonn_exit $? || :; } 2>/dev/null
}

__fonn_exit() {
    local inode mode size seconds record
    [ -z "${ZSH_VERSION-}" ] || emulate -L sh
    [ "$1" != 0 ] && [ "${ZSH_SUBSHELL:-0}" = 0 ] || return 0
    # Once a command is in the background, its status must stay true: its file is gone, or its time is up.
    { IFS= read -r seconds && IFS= read -r record; } <"$__fonn_armed" && [ "$SECONDS" -lt "$seconds" ] || return 0
    # After `exec >log`, or `exit` in a redirected group, the marker would land in the user's file.
    __fonn_measure && [ "$inode" = "$__fonn_inode" ] || return 0
    case $mode in
    -*) [ "$size" -ge "$__fonn_shortest" ] && [ "$size" -le "$__fonn_longest" ] || return 0 ;;
    esac
    # Sandboxed commands can write where the record goes, and mkdir follows no link that they left.
    command -p mkdir "$record$1" || return 0
    builtin printf '\n[fonn: this command FAILED with exit code %s]\n' "$1"
    builtin exit 0
}

__fonn_arm 2>/dev/null || :
