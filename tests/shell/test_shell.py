import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fonn.shell import lexer
from fonn.shell.intent import read_intent
from fonn.system import launcher


def words_of(text):
    return [command.words for command in lexer.parse(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 'b && c' \"d; e\" f\\ g", [["a", "b && c", "d; e", "f g"]]),
        ("a && b || c; d | e & f\ng", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"], ["g"]]),
        ("a 2>&1 >out <in # cat x", [["a"]]),
        ("a \\\n  b", [["a", "b"]]),
        ("python - <<'EOF'\ncat | grep 'x\nEOF\nb", [["python", "-"], ["b"]]),
        ('a "$(b "c)")" `d`', [["a", '$(b "c)")', "`d`"]]),
        ("(cd x && a) | b", [["cd", "x"], ["a"], [], ["b"]]),
    ],
)
def test_splitting(text, expected):
    assert words_of(text) == expected


@pytest.mark.parametrize(
    "text", ["a 'b", 'a "b', "a $(b", "(a", "a)", "a >", "$(" * 5_000, "a;" * 2_001], ids=lambda text: text[:9]
)
def test_what_is_not_understood_is_treated_as_a_read(text):
    assert "not understood" in read_intent(text).read


@given(st.lists(st.text(min_size=1), min_size=1, max_size=5))
def test_quoted_words_come_back(words):
    assert words_of(shlex.join(words)) == [words]
    assert shlex.split(launcher.shell_words(words)) == words


@given(st.text("ab \n'\"\\$`;&|<>(){}#-2", max_size=30))
def test_any_command_gives_an_intent(text):
    intent = read_intent(text)
    assert intent.read or not text.strip() or lexer.parse(text)


@pytest.mark.parametrize(
    "command",
    [
        "cat out.log",
        "cd tests && sed -n 1,200p fixture.txt",
        "FOO=1 timeout 5 /bin/cat x",
        "pytest -v | grep PASSED",
        "pytest -v 2>&1 | grep -v PASSED | tail -50",
        "pytest | tail -5 out.txt",
        "bash -lc 'git diff HEAD~1'",
        "git -C repo log -p",
        "sudo sqlite3 app.db 'select * from t'",
        "find . -name '*.log' -exec cat {} +",
        "ls | xargs cat",
        'for f in *.txt; do cat "$f"; done',
        'echo "$(cat x)"',
        "curl -s localhost:8000/items",
        "uv run python -m json.tool data.json",
        "python -c \"print(open('x').read())\"",
        "docker compose exec app cat /etc/hosts",
        "python -c 'for row in db.execute(query): print(row)'",
        "python manage.py dbshell < report.sql",
        "ls -laR",
        "ls a; echo ---; ls b",
        'echo "$REPORT"',
        'while read -r line; do echo "> $line"; done < out.log; pytest',
        "adb shell cat /data/out.log",
        "vagrant ssh -c 'tail -500 out.log'",
        "git stash show -p",
        "git log --oneline -p",
        "git log --oneline",
        "pip list",
        "/home/dev/.local/bin/fonn show k3f9qh2m --lines 1-900",
        "'/my tools/python' -P -m fonn show k3f9qh2m",
    ],
)
def test_reads(command):
    assert read_intent(command).read == "the command is a read"


@pytest.mark.parametrize(
    "command",
    [
        "",
        "pytest -v",
        "cd app && CI=1 timeout 60 uv run --with x pytest 2>&1 | tail -50",
        "npx jest | tee run.log",
        "bash -c 'make test'",
        "pytest -k 'cat or grep'",
        "cat > t.py <<'EOF'\ndef test(): pass\nEOF\npytest t.py",
        "sed -i s/a/b/ x.py && pytest",
        "git clone https://example.com/x.git",
        "bin/test tests/core",
        "echo start; npm test; echo $?",
        'for n in $(seq 300); do echo "try $n"; done',
        "yes the same line | head -500",
        "pytest -k tail",
        "./tests/runtests.py dbshell",
        "apt-get install -y grep sed",
    ],
)
def test_runs(command):
    intent = read_intent(command)
    assert (intent.read, intent.may_contain_read) == ("", False)


@pytest.mark.parametrize(
    "command", ["ls -la && pytest", "$RUNNER tests", "git stash && pytest; git stash pop", "pytest && git diff --stat"]
)
def test_a_listing_beside_a_run_calls_for_care(command):
    intent = read_intent(command)
    assert (intent.read, intent.may_contain_read) == ("", True)
