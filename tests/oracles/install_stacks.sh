#!/usr/bin/env bash
# Installs the tools that test_stack_reports.py runs, as root on Debian 12. Then set TEST_STACKS to the folder given.
set -euo pipefail
folder=${1:?usage: install_stacks.sh FOLDER}
mkdir -p "$folder"

packages=(
    maven openjdk-17-jdk-headless libsurefire-java libmaven-compiler-plugin-java libmaven-resources-plugin-java
    libmaven-jar-plugin-java junit5 libassertj-core-java libmockito-java libspring-context-java libspring-jdbc-java
    libspring-transaction-java libspring-aop-java liblogback-java libh2-java
)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 install -y -qq "${packages[@]}" >/dev/null
fi
# Maven and Gradle run offline, on a copy of Debian's repository that they may write to.
cp -rLT /usr/share/maven-repo "$folder/m2"

conda() { micromamba create --quiet --yes --channel conda-forge --prefix "$folder/$1" "${@:2}"; }
# Without their dependencies, these two use Debian's JDK.
conda gradle --no-deps gradle=9.3.1
conda kotlin --no-deps kotlin=2.3.20
conda dotnet dotnet-sdk=10.0.401
conda terraform terraform=1.15.5

python3 -m venv "$folder/ansible"
"$folder/ansible/bin/pip" install --quiet ansible-core==2.19.15
