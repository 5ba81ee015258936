"""Which piped runs are watched."""

import subprocess

import pytest

from fonn.shell import piped_hint
from fonn.shell.piped import plan_watch
from fonn.shell.runners import keeps_running
from fonn.system import WINDOWS

EDIT = "python3 - <<'EOF'\nopen('a.py', 'w').write('x = `y` | $(z) &')\nEOF\n"


@pytest.mark.parametrize(
    ("command", "program", "name"),
    [
        ("pytest -x tests 2>&1 | tail -30", "pytest", "pytest"),
        ("pytest |& tail", "pytest", "pytest"),
        ("pytest 2>/dev/null </dev/null |\n  tail", "pytest", "pytest"),
        ("cd api && go test ./... 2>&1 | tail -20; echo $?", "go", "go test"),
        ("go build ./... && go vet ./... 2>&1 | head", "go", "go vet"),
        ("mise run test:ci 2>&1 | tail", "mise", "mise run test:ci"),
        ("mise lint | tail", "mise", "mise lint"),
        ("mise exec -- go test ./... | tail", "mise", "go test"),
        ("bun test src/a.test.ts | tail", "bun", "bun test"),
        ("bun run typecheck | tail", "bun", "bun run typecheck"),
        ("bun run tsc --noEmit | head", "bun", "tsc"),
        ("bunx vitest run | tail", "bunx", "vitest"),
        ("npx vitest src/a.test.ts | tail", "npx", "vitest"),
        ("npx prettier --check . | tail", "npx", "prettier"),
        ("npx turbo run build | tail", "npx", "turbo run build"),
        ("pnpm --filter web test | tail", "pnpm", "pnpm test"),
        ("npm run e2e | tail", "npm", "npm run e2e"),
        ("yarn jest | tail", "yarn", "jest"),
        ("uv run --with x pytest | tail", "uv", "pytest"),
        (".venv/bin/python -m pytest | tail", ".venv/bin/python", "pytest"),
        ("make -j 4 CC=clang unit-tests | tail", "make", "make unit-tests"),
        ("make -j$(nproc) 2>&1 | tail", "make", "make"),
        ("cargo test --lib | tail", "cargo", "cargo test"),
        ("golangci-lint run ./... | head", "golangci-lint", "golangci-lint"),
        ("go tool gotestsum -- ./... | tail", "go", "gotestsum"),
        ("cargo nextest run | tail", "cargo", "cargo nextest"),
        ("env -u X CI=1 go test | tail", "env", "go test"),
        ("CI=1 A='b c' tsc | head", "tsc", "tsc"),
        ("time pytest | tail", "pytest", "pytest"),
        ("./gradlew test | tail", "./gradlew", "gradlew test"),
        ("./scripts/test.sh | tail", "./scripts/test.sh", "./scripts/test.sh"),
        ("valgrind --leak-check=full ./shelf 2>&1 | tail", "valgrind", "valgrind"),
        ("terraform -chdir=live plan 2>&1 | tail", "terraform", "terraform plan"),
        ("tofu validate | tail", "tofu", "tofu validate"),
        ("terragrunt plan | tail", "terragrunt", "terragrunt plan"),
        ("terragrunt run --all --working-dir live -- plan | tail", "terragrunt", "terragrunt run plan"),
        ("sbt core/test | tail", "sbt", "sbt core/test"),
        ("sbt +test | tail", "sbt", "sbt test"),
        ("sbt ++3.3.1 test | tail", "sbt", "sbt test"),
        ('sbt "project core" test | tail', "sbt", "sbt test"),
        ('sbt "clean; test" | tail', "sbt", "sbt test"),
        ("xcrun --sdk macosx xcodebuild test | tail", "xcrun", "xcodebuild"),
        ("dart run test | tail", "dart", "dart run test"),
        ("ruby -I test test/cart_test.rb | tail", "ruby", "test/cart_test.rb"),
        ("mix test --trace | tail", "mix", "mix test"),
        ("npx cypress run | tail", "npx", "cypress run"),
        ("bin/rails test:system | tail", "bin/rails", "rails"),
        ("ruby -Itest test/cart_test.rb | tail", "ruby", "test/cart_test.rb"),
        ("bin/test -v | tail", "bin/test", "bin/test"),
        (".ci/run | tail", ".ci/run", ".ci/run"),
        ("bash run_all_tests.sh | tail", "bash", "run_all_tests.sh"),
        ("python tests/runtests.py admin | tail", "python", "tests/runtests.py"),
        ("npm run test:$kind | tail", "npm", "the run"),
        ("for p in a b; do go test ./$p 2>&1 | tail -3; done", "go", "go test"),
        ("(cd web && npm test | tail)", "npm", "npm test"),
        ("source .venv/bin/activate && set -o pipefail && pytest | tail", "pytest", "pytest"),
        ("which node; export A=$B; pytest | tail; git diff | head", "pytest", "pytest"),
        (EDIT + "python3 -m pytest | tail", "python3", "pytest"),
        ("timeout 9 pytest | tail; mypy . | tail", "mypy", "mypy"),
        ("go env | head; go test | tail; mypy . | tail", "mypy", "mypy"),
    ],
)
def test_a_piped_run_is_watched(command, program, name):
    watch = plan_watch(command)
    assert [(run.program, run.name, run.may_hide) for run in watch.runs] == [(program, name, False)]
    assert watch.why_not == ""
    assert WINDOWS or is_hinted(command)


def is_hinted(command):
    return subprocess.call(["bash", "-c", "[[ $1 =~ $2 ]]", "bash", command, piped_hint.pattern()]) == 0


@pytest.mark.posix
@pytest.mark.parametrize(
    "command",
    [
        "git log --oneline | head", "grep -rn pytest . | head", "cat tests/test_a.py | tail", "ls build | wc -l",
        "npm install 2>&1 | tail", "go env | head", "python report.py | head", "pytest; git status | head",
        "pytest || true", "docker ps | grep test", "timeout 60 pytest | tail", "uv pip list | grep pytest",
    ],
)  # fmt: skip
def test_the_hint_spares_other_pipes_a_start_of_python(command):
    assert not is_hinted(command)


def test_several_runs_come_in_order_with_their_words():
    runs = plan_watch("CI=1 go vet ./... | head && go test -run 'A B' | tail; bun test | tail").runs
    assert [run.words for run in runs] == [["go", "vet", "./..."], ["go", "test", "-run", "A B"], ["bun", "test"]]


@pytest.mark.parametrize(
    "filters",
    ["tail -n 5", "tail -n +3", "head -c 900", "cat", "tee log | tail", "grep -E 'a|b' | head", "grep -iA3 -e a -e b"],
)
def test_a_filter_that_only_shortens_hides_nothing(filters):
    assert [run.may_hide for run in plan_watch(f"pytest 2>&1 | {filters}").runs] == [False]


@pytest.mark.parametrize(
    "filters",
    [
        "grep -v KEY", "grep -Ev KEY | tail", "tail | grep --invert-match KEY", "grep --inv KEY", "grep KEY -v",
        "grep -o 'a.'", "grep -c a", "grep -P '^(?!KEY)'", "grep $flags a", "rg a -r b", "sed s/a/b/", "awk 1",
        "cut -c1-9", "tr a b", "jq .", "wc -l", "redact | tail", "./tail", "tail other.txt", "(head; sed d)",
        "{ head; sed d; }",
    ],
)  # fmt: skip
def test_any_other_filter_may_hide(filters):
    assert [run.may_hide for run in plan_watch(f"pytest 2>&1 | {filters}").runs] == [True]


def test_a_filter_that_hides_covers_every_run_of_its_program():
    runs = plan_watch("go vet | tail; go test | grep -v KEY; mypy | tail").runs
    assert [run.may_hide for run in runs] == [True, True, False]


@pytest.mark.parametrize(
    "command",
    [
        "pytest", "pytest || true", "echo 'pytest | tail'", "cat test.log | tail", "git diff | head", "env | grep A",
        "go env | head", "mise env | head", "npm run dev | head", "make print-config | head", "pytest --help | head",
        "python check_users.py | head", "./make_test_data.py | head", "python -c 'import test' | head",
        "cat tests/run_tests.sh | head", "sudo make test | tail", "bash -c 'pytest | tail'", "echo y | pytest | tail",
        "echo $(pytest | tail)", "cat > a.sh <<'EOF'\npytest | tail\nEOF", "test -f a | cat",
        "xcrun --find clang | head", "dart run tool/dump.dart | head", 'sbt "test; run" | head',
    ],
)  # fmt: skip
def test_what_pipes_no_run_is_not_watched(command):
    watch = plan_watch(command)
    assert (watch.runs, watch.why_not) == ([], "It pipes no known test, build or check command.")


@pytest.mark.parametrize(
    ("command", "why"),
    [
        ("timeout 60 pytest | tail", "`timeout`"),
        ("env A=1 timeout 60 pytest | tail", "`timeout`"),
        ("set -euo pipefail; pytest | tail", "`set`"),
        ("set -x; pytest | tail", "`set`"),
        ("set -o errexit; pytest | tail", "`set`"),
        ("pytest | tail; set | head", "`set`"),
        ("serve & pytest | tail", "background"),
        ("(pytest | tail) &", "background"),
        ("command -v pytest && pytest | tail", "asks the shell"),
        ("echo $(which pytest); pytest | tail", "asks the shell"),
        ("exec >log; pytest | tail", "`exec`"),
        ("trap 'echo' ERR; pytest | tail", "`trap`"),
        (". ~/.nvm/nvm.sh; npm test | tail", "reads a script"),
        ("t() { pytest | tail; }; t | sed d", "defines a function"),
        ("FONN_MODE=off pytest | tail", "FONN_MODE"),
        ("pytest | tail > log", "does not reach"),
        ("pytest 2>&1 >/dev/null | tail", "does not reach"),
        ("pytest | grep -q passed", "does not reach"),
        ("(pytest | tail) | sed d", "whole group"),
        ("(pytest | tail) > log", "whole group"),
        ("{ pytest | tail; } > log", "whole group"),
        ("for a in b; do pytest | tail; done | grep -v KEY", "whole group"),
        ("go test $(go list ./...) | tail", "other output of `go`"),
        ("env CI=1 pytest | tail; env | sort", "other output of `env`"),
        ("pytest | tail; pytest | tail > log", "other output of `pytest`"),
        ("pytest | tail; $RUN | sed d", "a variable names"),
        ("cat > a <<EOF\n$(go env)\nEOF\ngo test | tail", "here-document"),
        ("~/bin/pytest | tail", "No shell function"),
        ("'a;b/pytest' | tail", "No shell function"),
        ("jest --watch | head", "watches files"),
        ("flutter test --start-paused | head", "watches files"),
        ("dart test --pause-after-load | head", "watches files"),
        ("mix test --listen-on-stdin | head", "watches files"),
        ("cypress run --no-exit | head", "watches files"),
        ("vitest watch | head", "watches files"),
        ("pytest | tail '", "not understood"),
        ("pytest |", "not understood"),
        ("true; " * 200 + "pytest | tail", "more than 200 parts"),
    ],
)
def test_in_doubt_nothing_is_watched(command, why):
    watch = plan_watch(command)
    assert watch.runs == []
    assert why in watch.why_not


def test_a_tilde_means_watching_only_to_sbt():
    assert keeps_running(["sbt", "~test"])
    assert keeps_running(["sbt", "clean; ~ test"])
    assert not keeps_running(["make", "~/out/x"])


def test_powershell_is_not_watched():
    assert plan_watch("pytest | Select-Object -Last 5", "powershell").why_not == "Only bash and zsh can be watched."


@pytest.mark.parametrize(
    ("typed", "expanded", "fits"),
    [
        ("lint", "lint", True),
        ("lint", "secrets", False),
        ("lint", "lint secrets", False),
        ("lint $A", "lint", True),
        ("lint $A", "lint a b", True),
        ("lint $A", "linter", False),
        ("$A lint", "unlint", False),
        ("lint ${A:-x}/b ~/c", "lint a/b /home/c", True),
        ("lint $A/b", "lint a/c", False),
        ("lint t/*.py a{1,2} $(ls x)", "lint t/a.py t/b.py a1 a2 x", True),
        ("lint t/*.py", "lint secrets", False),
        ("lint 'a[1]' $'b\\x41'", "lint a[1] bA", True),
    ],
)
def test_only_expansions_stand_for_other_words(typed, expanded, fits):
    (run,) = plan_watch(f"pytest {typed} | tail").runs
    assert run.may_have_become(["pytest", *expanded.split()]) == fits
