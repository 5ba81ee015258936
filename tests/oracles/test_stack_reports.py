"""The JVM's, .NET's and operations tools on the sample projects: what their own reports hold reaches the model."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support import dry_run, missing_from

pytestmark = pytest.mark.tools

SAMPLES = Path(__file__).parent / "samples"
# Short runs start sooner without the optimising compiler.
QUICK_JVM = "-XX:TieredStopAtLevel=1"


@pytest.fixture
def stacks():
    assert "TEST_STACKS" in os.environ, "run tests/oracles/install_stacks.sh FOLDER, and set TEST_STACKS to it"
    return Path(os.environ["TEST_STACKS"])


@pytest.fixture
def run(stacks, home, tmp_path):
    """Runs a command in a copy of a sample, with nothing that calls home or stays behind."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    programs = ("gradle/bin", "kotlin/libexec/kotlin/bin", "dotnet/lib/dotnet", "terraform/bin", "ansible/bin")
    env = os.environ | {
        "PATH": os.pathsep.join([*(str(stacks / folder) for folder in programs), os.environ["PATH"]]),
        "LC_ALL": "C.UTF-8",
        "JAVA_HOME": str(Path(shutil.which("javac")).resolve().parents[1]),
        "MAVEN_OPTS": f"-Duser.home={home} {QUICK_JVM}",
        "JAVA_OPTS": f"-Duser.home={home} {QUICK_JVM}",
        "GRADLE_USER_HOME": str(home / "gradle"),
        "CLINIC_REPOSITORY": str(stacks / "m2"),
        "DOTNET_ROOT": str(stacks / "dotnet/lib/dotnet"),
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
        "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
        "DOTNET_NOLOGO": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "MSBUILDDISABLENODEREUSE": "1",
        "NuGetAudit": "false",
        "UseSharedCompilation": "false",
        "CHECKPOINT_DISABLE": "1",
    }

    def run(sample, *command, **variables):
        return subprocess.run(
            command,
            cwd=tmp_path / sample,
            env=env | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=600,
        ).stdout

    return run


def assert_delivered(output, adapter, facts):
    decision = dry_run(output, "./check.sh", exit_code=1)
    assert adapter in decision.adapters, output[-3_000:]
    assert len(set(facts)) > 8
    assert missing_from(decision.text, facts) == []
    return decision.text


def junit_failures(folder):
    for report in sorted(folder.glob("TEST-*.xml")):
        for test in ElementTree.parse(report).iter("testcase"):
            for problem in (*test.iter("failure"), *test.iter("error")):
                yield test.get("name"), problem.text


def facts_of_a_java_trace(trace):
    """Every line of every message, and the place of each of the project's frames."""
    for line in trace.splitlines():
        if frame := re.fullmatch(r"\tat (?:app//)?dev\.clinic\..*\((.+)\)", line):
            yield frame[1]
        elif not line.startswith("\t"):
            yield line.removeprefix("Caused by: ")


@pytest.mark.parametrize("trimmed", ["true", "false"])
def test_maven(run, stacks, tmp_path, trimmed):
    output = run("clinic", "mvn", "-o", f"-Dmaven.repo.local={stacks}/m2", f"-DtrimStackTrace={trimmed}", "test")
    failures = list(junit_failures(tmp_path / "clinic/target/surefire-reports"))
    facts = [fact for _, trace in failures for fact in facts_of_a_java_trace(trace)]
    assert len(failures) == 18
    text = assert_delivered(output, "maven", [*facts, "Tests run: 39", "BUILD FAILURE"])
    for name, _ in failures:
        # In a marker, `[3]` after `parses[2]` stands for `parses[3]`.
        method, bracket, number = name.partition("[")
        assert re.search(f"{re.escape(method)}.*{re.escape(bracket + number)}", text), name


def test_gradle(run, tmp_path):
    daemon = f"-Dorg.gradle.jvmargs={QUICK_JVM}"
    output = run("clinic", "gradle", "test", "--offline", "--no-daemon", daemon, "-Pfull")
    failures = list(junit_failures(tmp_path / "clinic/build/test-results/test"))
    facts = [fact for name, trace in failures for fact in (name, *facts_of_a_java_trace(trace))]
    assert len(failures) == 18
    assert_delivered(output, "gradle", [*facts, "39 tests completed, 18 failed", "BUILD FAILED"])


def test_javac(run):
    build = ("javac", "-Xlint:all", "-d", "out", "Ledger.java")
    report = run("broken", *build, "-XDrawDiagnostics")
    places = re.findall(r"^(Ledger\.java:\d+):\d+: compiler\.(?:err|warn)\.", report, re.M)
    unknown_names = re.findall(r"cant\.resolve\.location: kindname\.(\w+), (\w+)", report)
    assert_delivered(run("broken", *build), "javac", [*places, *map(" ".join, unknown_names)])


def test_kotlinc(run):
    build = ("kotlinc", "Ledger.kt", "-d", "out")
    report = run("broken", *build, "-Dorg.jetbrains.kotlin.cliMessageRenderer=XML")
    facts = []
    for error in ElementTree.fromstring(report[report.index("<MESSAGES>") :]).iter("error"):
        # The console starts a message in lower case.
        facts += ["Ledger.kt:{line}:{column}".format(**error.attrib), error.text[1:]]
    assert_delivered(run("broken", *build), "kotlinc", facts)


def test_dotnet_build(run, tmp_path):
    output = run("tram/Gate", "dotnet", "build", "-p:DefineConstants=BROKEN", "-p:ErrorLog=report.sarif")
    facts = []
    for report in tmp_path.glob("tram/*/report.sarif"):
        for result in json.loads(report.read_text(encoding="utf-8-sig"))["runs"][0]["results"]:
            if result["level"] != "note":
                file = result["locations"][0]["resultFile"]
                place = "{}({startLine},{startColumn})".format(os.path.basename(file["uri"]), **file["region"])
                facts += [place, result["ruleId"], result["message"]]
    assert_delivered(output, "dotnet_build", facts)


def test_dotnet_test(run, tmp_path):
    output = run("tram/Checks", "dotnet", "test", "--logger", "trx", "--logger", "console;verbosity=normal")
    (report,) = tmp_path.glob("tram/Checks/TestResults/*.trx")
    facts = []
    for result in ElementTree.parse(report).iterfind(".//{*}UnitTestResult[@outcome='Failed']"):
        facts += [result.get("testName").removeprefix("Tram.Checks.FareTests."), result.findtext(".//{*}Message")]
        facts += [
            result.findtext(".//{*}StdOut", ""),
            *re.findall(r"\w+\.cs:line \d+", result.findtext(".//{*}StackTrace")),
        ]
    assert_delivered(output, "dotnet_test", facts)


def test_terraform(run):
    run("depot", "terraform", "apply", "-auto-approve")
    plan = ("terraform", "plan", "-var", "release=1.1", "-replace", 'terraform_data.queue["labels"]')
    facts = []
    for message in map(json.loads, run("depot", *plan, "-json").splitlines()):
        if message["type"] == "planned_change":
            facts.append(message["change"]["resource"]["addr"])
        elif message["type"] == "change_summary":
            facts.append(message["@message"])
    changes = run("depot", *plan, "-no-color").partition("will perform the following actions:")[2]
    assert_delivered(run("depot", *plan), "terraform", [*facts, changes])


def test_ansible(run, tmp_path):
    # With these settings, the report lists as a problem each task that failed or changed something on a host.
    settings = {"JUNIT_OUTPUT_DIR": "reports", "JUNIT_FAIL_ON_IGNORE": "true", "JUNIT_FAIL_ON_CHANGE": "true"}
    playbook = ("ansible-playbook", "-i", "inventory.ini", "site.yml")
    output = run("fleet", *playbook, ANSIBLE_CALLBACKS_ENABLED="junit", **settings)
    (report,) = tmp_path.glob("fleet/reports/*.xml")
    problems = [
        (*re.match(r"\[(\w+)\] Prepare kiosks: (.+?)(?: \w+=.*)?$", test.get("name"), re.S).groups(), problem.text)
        for test in ElementTree.parse(report).iter("testcase")
        for problem in (*test.iter("failure"), *test.iter("error"))
    ]
    assert len(problems) == 12
    decision = dry_run(output, "./check.sh", exit_code=1)
    assert "ansible" in decision.adapters
    tasks = dict(re.findall(r"^TASK \[(.+?)\](.*?)(?=^TASK |^PLAY RECAP)", decision.text, re.M | re.S))
    for host, task, result in problems:
        facts = [host, *re.findall(r'"stderr": ".+"', result), *re.findall(r"'\w+' is undefined", result)]
        assert [fact for fact in facts if fact not in tasks[task]] == []
