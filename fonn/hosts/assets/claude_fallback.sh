# shellcheck shell=sh
# The PostToolBatch hook: it reports each trapped failure whose result does not start with its exit code, and
# clears up after the batch. The installer sets fonn_armed and fonn_temp, and joins these lines into one command.
batch=$(cat); report=;
in_batch() { case $batch in *\""${1%%.*}"\"*\""${1#*.}"\"*) true;; *) false;; esac; };
for record in "$fonn_temp"/claude-*/fonn-failed.*; do
    name=${record##*/fonn-failed.}; call=${name%.*}; code=${name##*.};
    case $name in *[!A-Za-z0-9_.-]*) continue;; esac;
    [ -O "$record" ] && in_batch "$call" || continue;
    rmdir "$record";
    case $batch in *"${call#*.}\",\"tool_response\":\"Exit code "*) continue;; esac;
    report="${report}Exit code $code: this Bash command FAILED, whatever its result says:
        $(sed -n 4p "$fonn_armed/$call")\\n";
done;
[ -z "$report" ] ||
    printf '{"hookSpecificOutput":{"hookEventName":"PostToolBatch","additionalContext":"%s"}}' "$report";
for file in "$fonn_armed"/*; do if in_batch "${file##*/}"; then rm -f "$file"; fi; done;
