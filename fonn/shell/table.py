"""The one table of programs. A program that is not in it is a run, unless it is given saved output."""

from __future__ import annotations

from itertools import product

from fonn.shell import rules
from fonn.shell.traits import Asks, Prints, Program, Runner

PROGRAMS: dict[str, Program] = {}
"""By name, or by name and subcommands. The longest key that fits a command is its row."""


def _row(names: str, program: Program) -> None:
    """In `names`, `git/add|rm` stands for `git add` and `git rm`."""
    keys: list[str] = []
    for name in names.split():
        if "/" in name:
            keys += map(" ".join, product(*(level.split("|") for level in name.split("/"))))
        else:
            keys.append(name)
    assert PROGRAMS.keys().isdisjoint(keys), keys
    PROGRAMS.update(dict.fromkeys(keys, program))


# Wrappers
_row("timeout gtimeout", Program(wraps_after=1, in_place=True, options="-s -k --signal --kill-after"))
_row("time", Program(wraps_after=0, in_place=True, options="-f -o --format --output"))
_row("env", Program(Prints.LISTING, wraps_after=0, in_place=True, options="-u -C --unset --chdir"))
_row("nice", Program(wraps_after=0, in_place=True, options="-n --adjustment"))
_row("npx bunx", Program(wraps_after=0, in_place=True, options="-p --package"))
_row("uvx", Program(wraps_after=0, in_place=True, options="--from --with -p --python"))
_row("npm/exec", Program(wraps_after=0, in_place=True, options="-p --package -w --workspace"))
_row("pnpm|yarn/exec|dlx poetry|pipenv|pdm|hatch/run bundle|composer/exec", Program(wraps_after=0, in_place=True))
_row("xcrun", Program(wraps_after=0, in_place=True, options="-sdk --sdk -toolchain --toolchain -f -find --find"))
_row("fvm", Program(wraps_after=0, in_place=True))
_row("bun/x mise/exec|x go/tool", Program(wraps_after=0, in_place=True))
_UV_RUN = """--with -w --with-requirements --with-editable -p --python --project --directory --group --extra --package
    --env-file --index --only-group --no-group"""
_row("uv/run", Program(wraps_after=0, in_place=True, options=_UV_RUN))
_row("sudo doas", Program(wraps_after=0, options="-u -g -C -D -h -p -R -T -U --user --group"))
_row("ionice", Program(wraps_after=0, in_place=True, options="-c -n"))
_row("stdbuf", Program(wraps_after=0, in_place=True, options="-i -o -e"))
_row("nohup setsid unbuffer command builtin busybox", Program(wraps_after=0))
_row("exec", Program(wraps_after=0, in_place=True, options="-a"))
_row("wsl", Program(wraps_after=0, options="-d -u --distribution --user --cd"))
_row("xvfb-run", Program(wraps_after=0, in_place=True, options="-s -n --server-args"))
_row("xargs", Program(wraps_after=0, options="-n -I -P -L -d -a -s -E"))
_row("watch", Program(wraps_after=0, options="-n --interval"))
_row("pipx/run", Program(wraps_after=0, options="--spec --python"))
_row("conda|micromamba/run", Program(wraps_after=0, options="-n -p --name --prefix --cwd"))
_CONTAINER = "-e -u -w -v -p --env --user --workdir --volume --name --network --platform --env-file --mount"
_row(
    "docker/exec|run podman/exec docker/compose/exec|run docker-compose/exec",
    Program(wraps_after=1, options=_CONTAINER),
)
_row("kubectl/exec", Program(Prints.VIEW, wraps_after=1, options="-n -c --namespace --container"))

# Next to nothing
_row(
    """cd unset shopt source . true : exit return wait sleep umask mkdir rmdir touch clear sync hash read local shift
    break continue for deactivate disown kill killall
    set-location sl chdir push-location pop-location remove-item del ri copy-item copy move-item move rename-item
    set-content add-content out-file out-null start-sleep stop-process import-module clear-host cls""",
    Program(Prints.NOTHING),
)
_row("false test [ [[ pkill", Program(Prints.NOTHING, answers=True))
_row("set export alias declare trap ulimit", Program(Prints.NOTHING, rule=rules.shell_state))
_row("rm cp mv ln chmod chown", Program(Prints.NOTHING, rule=rules.file_operation))
_row(
    """pushd popd mktemp pwd whereis whoami id date uname hostname nproc basename dirname realpath readlink
    get-location get-date test-path""",
    Program(Prints.REMARK),
)
_row("which command/-v|-V", Program(Prints.REMARK, answers=True))
_row("echo printf yes write-host write-output write", Program(Prints.OWN_WORDS))

# Listings
_row(
    """ls ll la dir exa eza lsd tree du df stat file wc ps pgrep top lsof ss netstat ip ifconfig free printenv ldd
    md5sum sha1sum sha256sum sha512sum cksum seq lscpu lsblk mount getent dpkg-query apt-cache zipinfo nvidia-smi sysctl
    get-childitem gci get-item gi get-process gps get-command gcm new-item ni tasklist""",
    Program(Prints.LISTING),
)
_row("find fd fdfind locate plocate", Program(Prints.LISTING, asks=Asks.PATHS))
_row("tar", Program(Prints.LISTING, rule=rules.tar))
_row("unzip", Program(Prints.LISTING, rule=rules.with_flag("-p -c", Prints.VIEW)))
_row(
    """dpkg/-l|-L|-s|-S|--list|--get-selections apt/list|search|show|policy go/list|env|doc
    cargo/tree|metadata|search|expand composer/show|info|outdated|why
    docker/ps|images|inspect|history docker/compose/ps|images
    pip|pip3|uv|conda|poetry|gem|brew/list|freeze|show|tree|info|search uv/pip/list|freeze|show|tree
    npm|pnpm|yarn/ls|list|view|info|outdated|why|explain""",
    Program(Prints.LISTING),
)

# Views
_row("cat gcat head ghead tail gtail less more get-content gc type", Program(Prints.VIEW, asks=Asks.FILE))
_row("sed gsed", Program(Prints.VIEW, asks=Asks.FILE, rule=rules.sed))
_row("nl", Program(Prints.VIEW, asks=Asks.NUMBERED_FILE))
_row("grep egrep fgrep ggrep zgrep ugrep rg", Program(Prints.VIEW, asks=Asks.SEARCH, rule=rules.grep, answers=True))
_row("ag ack", Program(Prints.VIEW, asks=Asks.SEARCH, answers=True))
_row("diff diff3 sdiff colordiff cmp", Program(Prints.VIEW, answers=True))
_row(
    """tac bat batcat zcat bzcat xzcat zstdcat lz4cat zless awk gawk mawk cut paste join sort uniq tr rev fold fmt
    column expand unexpand pr comm shuf iconv base64 delta difft xxd od hexdump hd strings objdump readelf nm
    jq yq gojq xq xmllint mlr csvlook csvcut qsv xsv sqlite3 sqlite-utils duckdb psql mysql mariadb mongo mongosh
    redis-cli clickhouse-client bq sqlcmd sqlplus cqlsh pgcli mycli litecli http https xh man info dmesg history
    pdftotext dd tee look ast-grep sg envsubst openssl json.tool pydoc pygmentize pbpaste xclip xsel gpg sops crontab
    hg svn jj gcloud az ssh fonn helm/template|get terraform|tofu/show|output|state|console wp/db
    sls findstr select where foreach % ? measure group compare fc ft fl fw fhx irm iwr iex gm gp gv ipcsv oh help
    invoke-restmethod invoke-webrequest invoke-expression invoke-command invoke-sqlcmd receive-job""",
    Program(Prints.VIEW),
)
_row("gh glab", Program(Prints.VIEW, options="-R --repo"))
_row("aws", Program(Prints.VIEW, options="--profile --region"))
_row("kubectl oc", Program(Prints.VIEW, options="-n --namespace --context --kubeconfig"))
_row("curl", Program(Prints.VIEW, rule=rules.curl))
_row("wget", Program(rule=rules.wget))
_row("gzip gunzip bzip2 xz zstd", Program(rule=rules.with_flag("-c --stdout", Prints.VIEW)))
_row("manage.py django-admin", Program(rule=rules.view_with("dbshell")))
_row("fonn/run|filter patch", Program())

# git
_row("git", Program(Prints.VIEW, subcommands=True, options="-C -c --git-dir --work-tree"))
_row("git/clone|fetch|pull|push|commit|checkout|switch|merge|rebase|submodule|gc|bisect|lfs|cherry-pick", Program())
_row("git/add|restore|apply|mv", Program(Prints.NOTHING, rule=rules.file_operation))
_row("git/rm|reset|init|rev-parse", Program(Prints.REMARK))
_row("git/status|branch|tag|remote|ls-tree", Program(Prints.LISTING))
_row("git/ls-files", Program(Prints.LISTING, asks=Asks.PATHS))
_row("git/stash", Program(Prints.LISTING, rule=rules.view_with("show list")))
_row("git/grep", Program(Prints.VIEW, asks=Asks.SEARCH, answers=True))
_row("git/log", Program(Prints.VIEW, asks=Asks.HISTORY, rule=rules.git_overview))
_row("git/show", Program(Prints.VIEW, asks=Asks.HISTORY))
_row("git/diff", Program(Prints.VIEW, asks=Asks.PATCH, rule=rules.git_overview))
_row("gh/pr/diff", Program(Prints.VIEW, asks=Asks.PATCH))

# A run's output, told later
_row(
    """docker|podman|nerdctl|finch/logs docker|podman|nerdctl|finch/compose|container|service|pod/logs
    docker-compose|podman-compose|kubectl|oc|crictl|minikube|heroku|fly|flyctl|vercel|railway|pm2|argo|ddev/logs
    glab/ci|pipeline/trace aws/logs/tail gcloud/builds/log nomad/alloc/logs supervisorctl/tail""",
    Program(rule=rules.log(), is_log=True),
)
_row("journalctl", Program(rule=rules.log("-g -F -N"), is_log=True))
_row("stern adb/logcat", Program(rule=rules.log("-i -e"), is_log=True))
_row("gh/run/view", Program(rule=rules.github_run, is_log=True))
_row("gh|glab/api", Program(rule=rules.job_log_from_api, is_log=True))
_COMPOSE = "-f --file -p --project-name --profile --env-file --project-directory -H --host -c --context"
_row("docker podman nerdctl finch docker-compose podman-compose", Program(subcommands=True, options=_COMPOSE))

# Tests, builds and checks
_row("pytest py.test", Program(runner=Runner.ALWAYS, watch_flag="-f", banner=r"= test session starts =+$"))
_row("phpunit paratest", Program(runner=Runner.ALWAYS, banner=r"PHPUnit \d\S* by Sebastian Bergmann"))
_row("ctest", Program(runner=Runner.ALWAYS, banner=r"Test project \S"))
_row("tsc vue-tsc mocha ava vite/build", Program(runner=Runner.ALWAYS, watch_flag="-w"))
_row("vitest/run|--run", Program(runner=Runner.ALWAYS, watch_flag="-w", banner=r" RUN  v\d"))
_row("playwright/test", Program(runner=Runner.ALWAYS, banner=r"Running \d+ tests? using \d+ worker"))
_row("cargo/test|t", Program(runner=Runner.ALWAYS, banner=r"    Finished \S+ .*target\(s\) in "))
_row("manage.py/test", Program(runner=Runner.ALWAYS, banner=r"Found \d+ test\(s\)\.$"))
_row(
    """unittest nose2 tox nox mypy pyright basedpyright pylint flake8 pyflakes pycodestyle bandit ruff|ty/check
    pre-commit/run manage.py/check jest tap jasmine eslint stylelint oxlint biome/check|lint|ci node/--test
    deno/test|check|lint next/build|lint pest phpstan psalm phpcs artisan/test rspec rubocop valgrind
    ninja gcc g++ cc c++ clang clang++ clang-tidy cmake/--build meson/test|compile bazel|dotnet|swift/test|build
    rustc cargo/build|check|clippy|nextest|b|c go/test|build|vet golangci-lint/run staticcheck gotestsum
    javac mix/test|compile rails/test|test:system|test:all shellcheck bats""",
    Program(runner=Runner.ALWAYS),
)
_row("cypress/run", Program(runner=Runner.ALWAYS, watch_flag="--no-exit"))
_row("swiftc dart|flutter/test|analyze dart/run/test flutter/build", Program(runner=Runner.ALWAYS))
_XCODE_QUERIES = "-list -version -showBuildSettings -showdestinations -showsdks -showTestPlans"
_row("xcodebuild", Program(runner=Runner.ALWAYS, rule=rules.with_flag(_XCODE_QUERIES, Prints.LISTING)))
_SCRIPT = "-C -w -F --prefix --filter --workspace --cwd --dir"
_row("npm pnpm", Program(runner=Runner.BY_SCRIPT, subcommands=True, options=_SCRIPT, banner=r"> \S+@\S* \S"))
_row("yarn bun composer", Program(runner=Runner.BY_SCRIPT, subcommands=True, options=_SCRIPT))
_row("mise turbo nx", Program(runner=Runner.BY_SCRIPT, subcommands=True, options="-C --cd -E --env -j -F --filter"))
_TASKS = "-C -f -pl -P -x --tests"
_row("make gmake just rake sbt task", Program(runner=Runner.BY_TASKS, subcommands=True, options=_TASKS))
_row(
    "mvn mvnw", Program(runner=Runner.BY_TASKS, subcommands=True, options=_TASKS, banner=r"Scanning for projects\.\.\.")
)
_row("gradle gradlew", Program(runner=Runner.BY_TASKS, subcommands=True, options=_TASKS, watch_flag="-t"))
_row(
    """apt apt-get brew cargo conda dart deno dotnet flutter gem go helm mix php pip pip3 poetry rails swift terraform
    tofu uv cypress""",
    Program(subcommands=True, options="-C -c -f --prefix"),
)
# Its command may stand after `run --all --`, `run-all`, `stack run` or any of many options.
_TERRAGRUNT_READS = rules.view_with("show output state console render render-json")
_TERRAGRUNT = """--working-dir --config --filter --feature --parallelism --source --tf-path --log-level --log-format
    --out-dir --queue-include-dir --queue-exclude-dir --terragrunt-working-dir --terragrunt-config"""
_row("terragrunt", Program(rule=_TERRAGRUNT_READS, subcommands=True, options=_TERRAGRUNT))
_row(
    "terraform|tofu|terragrunt/plan|validate|test terragrunt/run|run-all/plan|validate|test",
    Program(runner=Runner.MAY_ASK),
)

RUN = Program()
CMDLET_THAT_SHOWS = Program(Prints.VIEW)
SHOWING_VERBS = (
    "get-", "select-", "where-", "foreach-", "sort-", "group-", "measure-", "compare-", "format-", "out-", "convertto-",
    "convertfrom-", "import-", "find-", "search-", "read-", "show-", "resolve-", "tee-",
)  # fmt: skip
"""PowerShell names a command by what it does, so one that is not in the table is known by its verb."""
