"""A program that is not in the table may only show the saved output that it is given."""

import pytest
from support import case_text, dry_run

from fonn.shell.intent import read_intent


@pytest.mark.parametrize(
    "command",
    [
        "mypager old.log",
        "mypager -n --no-colour old.log.2.gz",
        "mypager --file=results.txt",
        "mypager --output=plain nohup.out",
        "mypager logs/latest",
        "mypager -n 50 monday.txt",
        "mypager test-output.txt --plain",
        "mypager ci-output",
        "./show.sh build.log | tail -50",
        "bash show.sh build.log",
        "uv run python tools/show.py C:\\\\ci\\\\BUILD.LOG",
        "perl -e 'print <>' old.log",
        "npm run show -- old.log",
        "make show FILE=old.log",
        "go run ./cmd/show old.log",
        "dos2unix < old.log",
        "< yesterday dos2unix",
        "python strip.py < yesterday",
        "sh -c 'dos2unix' < old.log",
        "(dos2unix) < old.log",
        "cat yesterday | unknown",
        "zcat old.gz | tail -300 | unknown --plain | tee copy",
        "unknown <(cat yesterday)",
        'unknown <<< "$(cat yesterday)"',
        'saved=old.log; mypager "$saved"',
        "for file in *.log; do mypager $file; done",
        "ls *.log | xargs mypager",
        "docker exec -i shop mypager < old.log",
        "docker run --rm --entrypoint cat shop yesterday",
        "docker run --entrypoint /bin/sh -v .:/app shop -c 'cat yesterday'",
        "docker compose run --entrypoint=cat web yesterday",
        "docker compose -f dev.yml run --entrypoint 'tail -n 400 yesterday' web",
        "sudo podman run --entrypoint=mypager shop old.log",
        "docker run --entrypoint '' shop cat yesterday",
    ],
)
def test_it_stays_exact(command):
    assert dry_run(case_text("pytest/one-cause"), command).replacement is None


@pytest.mark.parametrize(
    "command",
    [
        "pytest < input.txt",
        "pytest docs/usage.txt",
        "npm test < answers.txt",
        "make 2>&1 | tee build.log",
        "make test LOG=build.log",
        "tool --log-file x.log",
        "tool --log-file=x.log -o results.txt",
        "./check.sh < /dev/null",
        "./check.sh tests/logs/test_rotation.py",
        "./check.sh $(cat flags)",
        "./check.sh 2>&1 | unknown",
        "echo y | ./check.sh",
        "cat check.sh | bash",
        "bash -s -- quick < check.sh",
        "python < check.py",
        "cat files | xargs ./check.sh",
        "./train -input words.txt -epochs 5",
        "./train test model.bin words.txt",
        "valgrind ./a.out",
        "pip install -r dev.txt",
        "patch -p1 < fix.diff && pytest",
        "docker build - < Dockerfile",
        "docker run --entrypoint pytest shop -v",
    ],
)
def test_it_is_still_a_run(command):
    intent = read_intent(command)
    assert not intent.read and not intent.may_contain_read
    assert dry_run(case_text("pytest/one-cause"), command).replacement is not None


def test_a_run_beside_it_is_found_as_beside_any_view():
    assert read_intent("mypager old.log; echo ---; pytest").beside_a_view
