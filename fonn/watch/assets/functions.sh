# shellcheck shell=bash disable=SC2154
# Read by the bash or zsh of one call, before its command. watch/arming.py sets the variables, and names the programs.
# The function that stands for a program passes its output through relay.py, and returns the program's own status.

# In these shells a function would show, or could end the shell.
__fonn_may_wrap() {
    if [ -n "${ZSH_VERSION-}" ]; then
        [[ ! (-o allexport || -o errexit || -o errreturn || -o xtrace || -o verbose || -o posixbuiltins) ]]
    else
        [[ $- != *[aexvET]* && ! -o posix ]]
    fi
}

# The user's own function or alias of that name may do anything with the output.
__fonn_is_free() {
    ! typeset -f "$1" >/dev/null && ! alias "$1" >/dev/null
}

# An alias could hold a run and a filter that the command does not show. One that only adds options cannot.
__fonn_aliases_are_plain() {
    while [ "$#" != 0 ]; do
        if alias "$1" >/dev/null; then
            case $(alias "$1") in
            *[\|\;\&\(\`\>]* | *$'\n'*) return 1 ;;
            *"$1='$1 "*) ;;
            *) return 1 ;;
            esac
        fi
        shift
    done
}

# A user's function with a filter's name could hide anything. Claude Code's own only start the search that it brings.
__fonn_filters_are_plain() {
    while [ "$#" != 0 ]; do
        case $1 in
        tail | head | gtail | ghead | cat | tee | *grep | rg)
            if typeset -f "$1" >/dev/null; then
                case $(typeset -f "$1") in *ARGV0=*) ;; *) return 1 ;; esac
            fi
            ;;
        esac
        shift
    done
}

# A user's function or script may put any filter behind the program. fonn's own functions are three deep here.
__fonn_is_at_top_level() {
    if [ -n "${ZSH_VERSION-}" ]; then set -- "${funcstack[@]:#\(eval\)}"; else set -- "${FUNCNAME[@]}"; fi
    [ "$#" = 3 ]
}

__fonn_is_piped() {
    [ "${BASH_SUBSHELL-${ZSH_SUBSHELL-0}}" != 0 ] && [ -p /dev/fd/1 ] || return 1
    # It must be plain whether stderr goes to the same pipe.
    [ ! -p /dev/fd/2 ] || [ /dev/fd/2 -ef /dev/fd/1 ]
}

__fonn_can_start() {
    case $1 in
    */*) [ -f "$1" ] && [ -x "$1" ] ;;
    *) if [ -n "${ZSH_VERSION-}" ]; then whence -p "$1"; else type -P "$1"; fi >/dev/null ;;
    esac
}

# The shell's complaint would name this file, so it gets the place that it has without fonn.
__fonn_fail_to_start() {
    local __fonn_complaint __fonn_status
    { __fonn_complaint=$(command "$@" 2>&1 >&8 8>&-); } 8>&1
    __fonn_status=$?
    case $__fonn_complaint in
    "${BASH_SOURCE[0]-}: "*) __fonn_complaint="$0: line ${BASH_LINENO[2]}: ${__fonn_complaint#"${BASH_SOURCE[0]}": *: }" ;;
    __fonn_fail_to_start:*) __fonn_complaint="${functrace[3]/#${ZSH_ARGZERO-}:/zsh:}: ${__fonn_complaint#*: }" ;;
    esac
    [ -z "$__fonn_complaint" ] || builtin printf '%s\n' "$__fonn_complaint" >&2
    return "$__fonn_status"
}

# Without Python, the pipe still gets all of the output.
__fonn_relay() {
    "$__fonn_python" -I -S "$__fonn_relay_script" "$__fonn_roll" "$@" 2>/dev/null || command -p cat
}

__fonn_run() {
    [ -z "${ZSH_VERSION-}" ] || emulate -L zsh
    local __fonn_keeps="$1" __fonn_number=1 __fonn_copy __fonn_status
    shift
    __fonn_can_start "$1" || { __fonn_fail_to_start "$@"; return; }
    while [ -e "$__fonn_call.$__fonn_number" ]; do __fonn_number=$((__fonn_number + 1)); done
    if [ "$__fonn_number" -gt "$__fonn_most_runs" ] || ! __fonn_is_at_top_level || ! __fonn_is_piped; then
        command "$@"
        return
    fi
    __fonn_copy=$__fonn_call.$__fonn_number
    # The outer redirection hides this shell's own "Killed", which a plain pipeline does not print.
    # zsh forgets the statuses at the end of a redirected group, so they are read inside it.
    # Without the parentheses, it would drop the rest of this function if the run were interrupted.
    {
        if [ -p /dev/fd/8 ]; then
            command "$@" 2>&1 8>&- | (__fonn_relay "$__fonn_copy" "$__fonn_keeps" "$@") 8>&-
            __fonn_status=${PIPESTATUS[0]-${pipestatus[1]}}
        else
            command "$@" 2>&8 8>&- | (__fonn_relay "$__fonn_copy" "$__fonn_keeps" "$@") 8>&-
            __fonn_status=${PIPESTATUS[0]-${pipestatus[1]}}
        fi
        if [ "$__fonn_status" = 0 ]; then
            command -p rm -f "$__fonn_copy"
        elif [ -f "$__fonn_copy" ]; then
            : >|"$__fonn_copy.$__fonn_status.failed"
        fi
    } 8>&2 2>/dev/null
    return "$__fonn_status"
}
