#!/usr/bin/env bash
# Run the tests on Windows' Python under Wine: tests/windows/run.sh FOLDER [PYTEST ARGUMENTS]
# FOLDER keeps that Python and Wine's files for the next run. It needs wine, micromamba and the project's .venv.
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
export WINEPREFIX=$folder/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# No .NET or browser engine is needed, and Wine must not add entries to the desktop's menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
python_folder=$WINEPREFIX/drive_c/Python

# Wine's standard streams must be pipes. Its Windows sees none of this shell's variables.
windows() {
    : | env -i PATH=/usr/bin:/bin HOME="$folder" LC_ALL="$LC_ALL" WINEPREFIX="$WINEPREFIX" WINEDEBUG="$WINEDEBUG" \
        WINEDLLOVERRIDES="$WINEDLLOVERRIDES" wine "$@" 2>&1 | cat
}

set_up() {
    windows wineboot --init >/dev/null
    windows winecfg -v win10 >/dev/null
    micromamba create --quiet --yes --prefix "$python_folder" --channel conda-forge --platform win-64 python=3.11
    # micromamba lays pure Python packages out for Linux, and Wine would take `lib` for `Lib`.
    rm -r "${python_folder:?}/lib" "${python_folder:?}/bin"
    windows 'C:\Python\python.exe' -m venv 'C:\venv'
    touch "$folder/ready"
}

install_fonn() {
    local wheels=$folder/wheels python=$project/.venv/bin/python tools
    rm -rf "$wheels" "$folder/source"
    mkdir "$folder/source"
    cp -r "$project"/{pyproject.toml,README.md,LICENSE,fonn,adapters,store} "$folder/source"
    "$project/.venv/bin/uv" build --quiet --wheel --out-dir "$wheels" "$folder/source"
    mapfile -t tools < <(grep -oE '(hypothesis|pytest)==[0-9.]+' "$project/pyproject.toml")
    # pip judges a dependency's conditions by this machine, so it would leave out Windows' colorama.
    "$python" -m pip download --quiet --dest "$wheels" --platform win_amd64 --python-version 3.11 \
        --only-binary :all: colorama "${tools[@]}" "$wheels"/fonn-*.whl
    local pip=('C:\venv\Scripts\python.exe' -m pip install --quiet --no-index --find-links "Z:$wheels")
    windows "${pip[@]}" "${tools[@]}" fonn
    windows "${pip[@]}" --force-reinstall --no-deps fonn
}

[ -e "$folder/ready" ] || set_up
install_fonn
cd "$project"

pytest=('C:\venv\Scripts\pytest.exe' -q -p no:cacheprovider)
if [ $# -gt 0 ]; then
    windows "${pytest[@]}" "$@"
    exit
fi

# Three groups side by side. The first starts fonn as a program, and the others call it in the test's own process.
in_process=("${pytest[@]}" -p windows.in_process)
windows "${pytest[@]}" tests/{windows,system,commands,store} tests/run/test_held_output.py >"$folder/programs.log" &
jobs=($!)
windows "${in_process[@]}" tests/{hosts,install} >"$folder/hosts.log" &
jobs+=($!)
windows "${in_process[@]}" tests/{library,reports,settings} tests/engine/test_{budget,cleanup,pipeline,read_or_run}.py \
    tests/shell/test_powershell.py tests/adapters/test_cases.py tests/ui/test_server.py >"$folder/core.log" &
jobs+=($!)
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
cat "$folder"/{programs,hosts,core}.log
exit $status
