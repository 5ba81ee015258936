import pytest

from fonn.shell.intent import read_intent


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("make -Bn", "-B -n -Bn make"),
        ("make -j8 --dry", "-j -j=8 --dry-run"),
        ("ninja -t commands", "-t commands -t=commands"),
        ("ninja -tcommands", "-t -t=commands"),
        ("ninja -vt commands", "-v -t=commands"),
        ("jest --reporter=verbose", "--reporter verbose --reporter=verbose"),
        ("jest --reporter verbose", "--reporter verbose --reporter=verbose"),
        ("jest --listTests", "--listTests --list-tests"),
        ("bazel test --dry_run", "--dry-run"),
        ("go test -list . -count=1", "-list --list -count=1 --count=1"),
        ("dotnet build /v:d", "-v -v=d"),
        ("dotnet build -verbosity:detailed", "--verbosity=detailed"),
        ("pytest -v -xv", "-v -vv -x"),
        ("pytest -vvv", "-v -vv -vvv"),
        ("pytest -rA --no-header", "-r=A --no-header"),
        ("MAKEFLAGS=-Bn make", "-n"),
        ("export PYTEST_ADDOPTS='-q --durations 5'; pytest", "--durations=5"),
        ("make V=1", "V=1"),
        ("npm test -- --dry-run", "--dry-run"),
        ("bash -c 'uv run pytest -sv'", "-s -v"),
    ],
)
def test_a_flag_is_found_however_it_is_spelled(command, expected):
    assert set(expected.split()) <= read_intent(command).words


@pytest.mark.parametrize(
    "command", ["make | tail -n 50", "nice -n 5 make", '[ -n "$CI" ] && make', "echo -n start; make", "make --no-print"]
)
def test_another_programs_flag_is_not_the_runs(command):
    assert "-n" not in read_intent(command).words
