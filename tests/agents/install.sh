#!/usr/bin/env bash
# Install the pinned agents into a folder, for `TEST_AGENTS=FOLDER pytest -m agent`.
# It leaves FOLDER/node/bin/node, FOLDER/node_modules, FOLDER/claude-VERSION, FOLDER/powershell and FOLDER/hermes/bin/hermes.
set -euo pipefail
folder=${1:?usage: install.sh FOLDER}
mkdir -p "$folder"
cp "$(dirname "$0")/package.json" "$folder/"
cd "$folder"
# pi needs Node 22.19 or later.
[ -x node/bin/node ] || micromamba create --quiet --yes --prefix "$PWD/node" --channel conda-forge 'nodejs=22'
PATH="$PWD/node/bin:$PATH" npm install --no-audit --no-fund --no-package-lock --loglevel=error
# Old versions of Claude Code, each in a folder of its own: they share the names of their parts.
for version in 2.1.98 2.1.110 2.1.121; do
    PATH="$PWD/node/bin:$PATH" npm install --no-audit --no-fund --no-package-lock --loglevel=error \
        --prefix "claude-$version" "@anthropic-ai/claude-code@$version"
done
[ -x powershell/bin/pwsh ] ||
    micromamba create --quiet --yes --prefix "$PWD/powershell" --channel conda-forge 'powershell=7.6'
python3 -m venv hermes
hermes/bin/pip install --quiet hermes-agent==0.19.0
