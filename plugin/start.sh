#!/bin/sh
# Runs when a Claude Code session starts. It finds a Python for environment.py, or says once that there is none.
data=${CLAUDE_PLUGIN_DATA:?}
# Away from the project, whose files could choose the Python or where packages come from.
mkdir -p "$data" && cd "$data" || exit

is_new_enough() {
    "$1" -I -S -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1
}

start_with() {
    # Apple's own is too old, and without the developer tools it opens a dialog.
    if [ "$(command -v "$1")" = /usr/bin/python3 ] && [ "$(uname)" = Darwin ]; then
        return
    fi
    if is_new_enough "$1"; then
        exec "$1" -I -B "${CLAUDE_PLUGIN_ROOT:?}/plugin/environment.py" start "$data"
    fi
}

for python in python3 python python3.15 python3.14 python3.13 python3.12 python3.11 py; do
    start_with "$python"
done
start_with "$(uv python find --no-project '>=3.11' 2>/dev/null)"

# An environment that an earlier session built goes on working.
if [ ! -e told-no-python ] && ! is_new_enough venv/bin/python && ! is_new_enough venv/Scripts/python.exe; then
    : >told-no-python
    echo '{"systemMessage": "fonn needs Python 3.11 or later, and there is none on the PATH. Output is not shortened until you install one and start a new session."}'
fi
