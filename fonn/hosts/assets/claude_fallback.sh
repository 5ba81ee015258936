# shellcheck shell=sh
# The PostToolBatch hook: it reports each trapped failure whose result does not start with its exit code, and
# clears up after the batch. The installer sets fonn_data and fonn_temp to the platform's usual folders, and joins
# these lines into one command.
case $XDG_DATA_HOME in /*) fonn_data=$XDG_DATA_HOME;; esac;
case $FONN_HOME in
    "") armed=$fonn_data/fonn/armed;;
    "~" | "~/"*) armed=$HOME${FONN_HOME#?}/armed;;
    *) armed=$FONN_HOME/armed;;
esac;
batch=$(cat); report=;
in_batch() { case $batch in *\""${1%%.*}"\"*\""${1#*.}"\"*) true;; *) false;; esac; };
for record in "${CLAUDE_CODE_TMPDIR:-$fonn_temp}"/claude-*/fonn-failed.*; do
    name=${record##*/fonn-failed.}; call=${name%.*}; code=${name##*.};
    case $name in *[!A-Za-z0-9_.-]*) continue;; esac;
    [ -O "$record" ] && in_batch "$call" || continue;
    rmdir "$record";
    case $batch in *"${call#*.}\",\"tool_response\":\"Exit code "*) continue;; esac;
    report="${report}Exit code $code: this Bash command FAILED, whatever its result says:
        $(sed -n 4p "$armed/$call")\\n";
done;
[ -z "$report" ] ||
    printf '{"hookSpecificOutput":{"hookEventName":"PostToolBatch","additionalContext":"%s"}}' "$report";
for file in "$armed"/*; do
    if in_batch "${file##*/}"; then
        rm -f "$file" "${CLAUDE_CODE_TMPDIR:-$fonn_temp}"/claude-*/"fonn-started.${file##*/}";
    fi;
done;
