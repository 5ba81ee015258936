"""Which commands are rewritten, and how."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FONN, run_fonn, write_config

from fonn.run import rewrite

RUN = f"{FONN} run -- "


@pytest.mark.parametrize(
    "command",
    [
        "pytest",
        "pytest -k 'a and b' tests/test_*.py",
        "python3 -m pytest -x",
        "python -m unittest discover",
        ".venv/bin/pytest",
        "uv run --with pytest-cov pytest",
        "timeout 60 pytest",
        "env CI=1 npm test",
        "python manage.py test",
        "npm test -- --runInBand",
        "npm run test:unit",
        "npm --prefix web run build",
        "pnpm -r lint",
        "yarn jest",
        "npx jest -w 2",
        "npx vitest run",
        "node --test",
        "tsc --noEmit",
        "cargo +nightly test --workspace",
        "go test ./...",
        "make",
        "make -j 4 -C lib clean all CC=clang",
        "./gradlew :app:testDebugUnitTest",
        "mvn -q clean verify",
        "cmake --build build",
        "vendor/bin/phpunit",
        "php artisan test",
        "bundle exec rspec",
        "ruff check .",
    ],
)
def test_a_runner_goes_behind_fonn_run(command):
    assert rewrite.through_run(command) == RUN + command


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cd x && pytest", "cd x && @pytest"),
        ("make && make test || echo 'make failed'; ls", "@make && @make test || echo 'make failed'; ls"),
        ("source .venv/bin/activate\npytest  -q # all", "source .venv/bin/activate\n@pytest  -q # all"),
        ("A='b c' D=\"e f\" G=h\\ i pytest", "A='b c' D=\"e f\" G=h\\ i @pytest"),
        ("PATH=$HOME/bin:${PATH} pytest", "PATH=$HOME/bin:${PATH} @pytest"),
        ("time CI=1 go test", "time CI=1 @go test"),
        ("rm -rf build && make", "rm -rf build && @make"),
        ("pytest -k 'a | b > c &'", "@pytest -k 'a | b > c &'"),
    ],
)
def test_a_chain_is_rewritten_link_by_link(command, expected):
    assert rewrite.through_run(command) == expected.replace("@", RUN)


def test_the_projects_python_variables_do_not_reach_fonns_python():
    assert rewrite.through_run("PYTHONPATH=. pytest") == f"PYTHONPATH=. {sys.executable} -E -P -m fonn run -- pytest"


DECLINED = {
    "piped": ["pytest | tail", "yes | pytest", "make && pytest |& tee log"],
    "redirected": ["pytest > log", "pytest 2>&1", "pytest < input", "exec >log; pytest", "cat <<E\npytest\nE"],
    "background": ["pytest &", "make && pytest & wait"],
    "watches": [
        "jest --watch",
        "npm test -- --watchAll",
        "npm run test:watch",
        "tsc -w",
        "npx vitest",
        "pytest -f",
        "pytest --pdb",
        "make && npm run dev",
    ],
    "already": ["fonn run -- pytest", "cd x && '/a b/fonn' run -c make", "pytest | fonn filter"],
    "more than a chain": ["(pytest)", "echo $(pytest)", "if pytest; then :; fi", "{ pytest; }", "! pytest"],
    "no known": [
        "",
        "ls",
        "echo pytest",
        "cat pytest",
        "pytest --help",
        "npm run deploy",
        "npm install",
        "make test install",
        "make clean",
        "cargo run",
        "cargo watch -x test",
        "sudo make",
        "watch pytest",
        "nohup pytest",
        "docker exec app pytest",
        "python script.py",
    ],
    "FONN_MODE": ["FONN_MODE=off pytest"],
    "not understood": ["pytest 'open"],
    "control characters": ["pytest\0", "pytest \ud800", "pytest\r\n"],
    "only the shell": ["time -p pytest", "time exec pytest", "A=${B:-c d} pytest", "A=$((1 + 2)) pytest"],
    "uses `alias`": ["alias pytest=true; pytest"],
    "longer than": ["pytest " + "a" * rewrite.MAX_LENGTH],
    "chains more": ["make; " * 21],
}


@pytest.mark.parametrize(
    ("reason", "command"),
    [(reason, command) for reason, commands in DECLINED.items() for command in commands],
    ids=lambda text: ascii(text[:40]),
)
def test_everything_else_stays(reason, command):
    with pytest.raises(rewrite.Declined, match=reason):
        rewrite.through_run(command)


PIECES = ["pytest", "make", "cd x", "A=1", "time", " ", " ", " ", "&&", ";", "\n", "|", "'", '"', "\\", "#", "(", "$"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_rewrite_only_inserts_the_wrapper_and_only_once(command):
    try:
        wrapped = rewrite.through_run(command)
    except rewrite.Declined:
        return
    assert wrapped != command and wrapped.replace(RUN, "") == command
    with pytest.raises(rewrite.Declined, match="already"):
        rewrite.through_run(wrapped)


def test_hook_check_prints_the_rewrite_and_runs_nothing(tmp_path):
    done = run_fonn("hook", "check", "touch made && pytest", cwd=tmp_path)
    assert (done.returncode, done.stdout.decode()) == (0, f"touch made && {RUN}pytest\n")
    assert b"fonn install codex --rewrite" in done.stderr
    assert not (tmp_path / "made").exists()


def test_hook_check_says_why_not():
    done = run_fonn("hook", "check", "pytest | tail")
    assert (done.returncode, done.stdout.splitlines()[0]) == (0, b"Not rewritten: it is piped.")


def test_hook_check_answers_for_the_agent_that_rewrites():
    write_config('rewrite = ["claude"]')
    done = run_fonn("hook", "check", "pytest")
    assert done.stdout.startswith(b"set -o pipefail; pytest 2>&1 | ") and b"--rewrite" not in done.stderr


def test_hook_help_names_both_uses():
    assert b"HOST | check COMMAND" in run_fonn("hook", "--help").stdout
