"""What is known about programs: which only wrap another, which show data and which print next to nothing."""

from __future__ import annotations

from collections.abc import Sequence


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


KEYWORDS = _set("if then else elif fi while until do done { } ! esac")
SHELLS = _set("bash sh zsh dash ksh ash")

# A wrapper's words, the number of operands that it takes before the command, and its options that take a value.
_WRAPPERS: dict[str, tuple[int, str]] = {
    "timeout": (1, "-s -k --signal --kill-after"),
    "gtimeout": (1, "-s -k --signal --kill-after"),
    "time": (0, "-f -o --format --output"),
    "env": (0, "-u -C --unset --chdir"),
    "sudo": (0, "-u -g -C -D -h -p -R -T -U --user --group"),
    "doas": (0, "-u"),
    "nice": (0, "-n --adjustment"),
    "ionice": (0, "-c -n"),
    "stdbuf": (0, "-i -o -e"),
    "nohup": (0, ""),
    "setsid": (0, ""),
    "unbuffer": (0, ""),
    "command": (0, ""),
    "builtin": (0, ""),
    "exec": (0, "-a"),
    "busybox": (0, ""),
    "xvfb-run": (0, "-s -n --server-args"),
    "xargs": (0, "-n -I -P -L -d -a -s -E"),
    "watch": (0, "-n --interval"),
    "npx": (0, "-p --package"),
    "bunx": (0, "-p --package"),
    "uvx": (0, "--from --with -p --python"),
    "npm exec": (0, "-p --package -w --workspace"),
    "pnpm exec": (0, ""),
    "pnpm dlx": (0, ""),
    "yarn exec": (0, ""),
    "yarn dlx": (0, ""),
    "uv run": (0, "--with -w --with-requirements --with-editable -p --python --project --directory --group --extra "
                  "--package --env-file --index --only-group --no-group"),
    "poetry run": (0, ""),
    "pipenv run": (0, ""),
    "pdm run": (0, ""),
    "hatch run": (0, ""),
    "pipx run": (0, "--spec --python"),
    "conda run": (0, "-n -p --name --prefix --cwd"),
    "micromamba run": (0, "-n -p --name --prefix --cwd"),
    "bundle exec": (0, ""),
    "composer exec": (0, ""),
    "docker exec": (1, "-e -u -w --env --user --workdir --env-file"),
    "podman exec": (1, "-e -u -w --env --user --workdir --env-file"),
    "docker run": (1, "-e -u -w -v -p --env --user --workdir --volume --name --network --platform --env-file --mount"),
    "docker compose exec": (1, "-e -u -w --env --user --workdir"),
    "docker compose run": (1, "-e -u -w -v -p --env --user --workdir"),
    "docker-compose exec": (1, "-e -u -w --env --user --workdir"),
    "kubectl exec": (1, "-n -c --namespace --container"),
}  # fmt: skip

# Their output can look like anything, another tool's output included.
VIEWERS = _set("""
    cat tac nl head tail less more bat batcat zcat bzcat xzcat zstdcat zless sed gsed awk gawk mawk cut paste join
    sort uniq tr rev fold fmt column expand unexpand pr comm shuf iconv base64 grep egrep fgrep zgrep rg ag ack ugrep
    diff diff3 sdiff colordiff delta difft cmp xxd od hexdump hd strings objdump readelf nm jq yq gojq xq xmllint mlr
    csvlook csvcut qsv xsv sqlite3 sqlite-utils duckdb psql mysql mariadb mongo mongosh redis-cli clickhouse-client
    curl http https xh man info journalctl dmesg history pdftotext dd tee look ast-grep sg envsubst openssl
    json.tool pydoc git gh glab hg svn jj kubectl aws gcloud az ssh fonn gcat ghead gtail ggrep lz4cat pygmentize
    pbpaste xclip xsel gpg sops crontab bq sqlcmd sqlplus cqlsh pgcli mycli litecli
""")
# As any program's operand, they mean that it shows something.
SHOWING_WORDS = _set("cat -cat head tail grep sed logs capture-pane")
# They list what was asked for, in rows that no adapter takes for a tool's.
LISTERS = _set("""
    ls ll la dir exa eza lsd tree find fd fdfind locate du df stat file wc ps pgrep top lsof ss netstat ip ifconfig
    free env printenv ldd md5sum sha1sum sha256sum sha512sum cksum seq lscpu lsblk mount getent dpkg-query apt-cache
    zipinfo tar unzip nvidia-smi sysctl
""")
ECHOES = _set("echo printf yes")
QUIET = _set("""
    cd pushd popd export unset set shopt source . alias true false : test [ [[ exit return wait sleep kill pkill
    killall trap ulimit umask mkdir rmdir rm cp mv ln touch chmod chown mktemp pwd which type whereis whoami id date
    uname hostname nproc basename dirname realpath readlink clear sync hash read local declare shift break continue
    for deactivate disown
""")
# The subcommands that make a viewer a run.
RUNNING_SUBCOMMANDS = {
    "git": _set("clone fetch pull push commit checkout switch merge rebase submodule gc bisect lfs cherry-pick"),
    "fonn": _set("run filter"),
}
QUIET_SUBCOMMANDS = {"git": _set("add rm mv restore reset init apply rev-parse")}
LISTING_SUBCOMMANDS = {
    "git": _set("status branch tag remote ls-files ls-tree"),
    "dpkg": _set("-l -L -s -S --list --get-selections"),
    "apt": _set("list search show policy"),
    "go": _set("list env doc"),
    "cargo": _set("tree metadata search expand"),
    "composer": _set("show info outdated why"),
    "docker": _set("ps images inspect history"),
    **dict.fromkeys(("pip", "pip3", "uv", "conda", "poetry", "gem", "brew"), _set("list freeze show tree info search")),
    **dict.fromkeys(("npm", "pnpm", "yarn"), _set("ls list view info outdated why explain")),
}
VIEWING_SUBCOMMANDS = {"helm": _set("template get"), "terraform": _set("show output state"), "wp": _set("db")}


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.removesuffix("+").isidentifier()


def program_name(word: str) -> str:
    return word.rpartition("/")[2].lower()


def unwrap(words: Sequence[str]) -> Sequence[str]:
    """The words of the command that really runs, without keywords, variables and wrappers such as `uv run`."""
    position = 0
    while position < len(words):
        if words[position] in KEYWORDS or is_assignment(words[position]):
            position += 1
        elif (inner := _after_wrapper(words, position)) < len(words):
            position = inner
        else:
            break
    return words[position:]


def _after_wrapper(words: Sequence[str], start: int) -> int:
    """Where the wrapped command starts, or the end if there is none."""
    name = program_name(words[start])
    if name.startswith("python"):
        return _after_module_flag(words, start + 1)
    for length in (3, 2, 1):
        if wrapper := _WRAPPERS.get(" ".join((name, *words[start + 1 : start + length]))):
            break
    else:
        return len(words)
    operands, with_value = wrapper[0], wrapper[1].split()
    position = start + length
    while position < len(words) and (words[position].startswith("-") or operands):
        operands -= not words[position].startswith("-")
        position += 2 if words[position] in with_value else 1
    return position


def _after_module_flag(words: Sequence[str], position: int) -> int:
    while position < len(words) and words[position].startswith("-") and words[position] != "-c":
        if words[position] == "-m":
            return position + 1
        position += 2 if words[position] in ("-X", "-W") else 1
    return len(words)


def subcommand(words: Sequence[str]) -> str:
    """The word that says what a tool such as git does, after any options of the tool's own."""
    position = 1
    while position < len(words) and (words[position].startswith("-") or words[position] in ("pip", "compose")):
        position += 2 if words[position] in ("-C", "-c", "--git-dir", "--work-tree", "--prefix", "-f") else 1
    return words[position] if position < len(words) else ""
