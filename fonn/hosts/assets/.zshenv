# shellcheck shell=bash
# A watched call's shell starts here: zsh by ZDOTDIR, and bash by BASH_ENV. hosts/shared/shell_start.py writes the rest.
eval "${FONN_SHELL_START-}"
