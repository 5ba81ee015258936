"""What the golden cases of Docker, Terraform and Ansible do not show."""

import pytest
from support import case_text, dry_run

from fonn.shell import runners


def delivered(text, level="standard", **known):
    return dry_run(text, "./deploy.sh", level, exit_code=1, **known).text


def change(name, action, body):
    return f'  # terraform_data.{name} will be {action}\n  ~ resource "terraform_data" "{name}" {{\n{body}    }}\n\n'


def test_no_fold_touches_a_change_however_it_repeats():
    body = "".join(f"      ~ port_{number} = {8000 + number} -> {9000 + number}\n" for number in range(30))
    plan = "".join(change(name, "updated in-place", body + "      + null,\n" * 9) for name in ("a", "b", "c"))
    text = plan + "Plan: 0 to add, 3 to change, 0 to destroy.\n"
    assert text in delivered(text, "similar")


def test_under_a_budget_what_is_destroyed_comes_first():
    updates = [change(f"queue{number}", "updated in-place", f"      ~ size = {number} -> 0\n") for number in range(300)]
    plan = "".join([*updates[:150], change("database", "destroyed", ""), *updates[150:]])
    cut = delivered(plan + "Plan: 0 to add, 300 to change, 1 to destroy.\n", budget=2_000)
    assert "terraform_data.database will be destroyed" in cut
    assert "1 to destroy" in cut


def test_hosts_that_fail_differently_each_keep_their_row():
    rows = "".join(
        f'fatal: [10.0.0.{code}]: FAILED! => {{"changed": true, "msg": "non-zero return code", "rc": {code}}}\n'
        for code in range(1, 6)
    )
    assert rows in delivered(f"TASK [Migrate] ****\n{rows}")


def test_many_skipped_tasks_are_counted():
    text = "".join(f"TASK [Step {number}] ****\nskipping: [kiosk1]\n\n" for number in range(20))
    assert "20 skipped tasks" in delivered(text + "PLAY RECAP ****\nkiosk1 : ok=0 changed=0 unreachable=0 failed=0\n")


def test_a_build_that_was_cut_shows_how_far_it_got():
    text = case_text("docker_build/buildkit").partition("#4 extracting")[0]
    assert text.splitlines()[-1] in delivered(text)


def test_a_failed_internal_step_keeps_its_heading():
    failing = (
        "#2 [internal] load metadata for registry.example/kiosk:9\n#2 ERROR: registry.example/kiosk:9: not found\n"
    )
    assert failing in delivered(case_text("docker_build/buildkit").partition("#2 ")[0] + failing)


def test_a_cut_keeps_terragrunts_summary_whole():
    text = case_text("terraform/terragrunt-errors")
    summary = text[text.index("❯❯ Run Summary") :].partition("\n\n")[0].splitlines()
    cut = delivered(text, budget=1_500)
    assert [row for row in (summary[0], *summary[2:]) if row not in cut] == []


@pytest.mark.parametrize("command", ["terraform plan", "terragrunt run --all -- plan"])
def test_a_plan_may_ask_for_a_variable_and_is_never_rewritten(command):
    assert runners.name_of_run(command.split())
    assert not runners.is_runner(command.split())


@pytest.mark.parametrize("command", ["terraform apply", "terragrunt run-all destroy", "terragrunt run -- show"])
def test_what_changes_or_shows_infrastructure_is_not_watched(command):
    assert not runners.name_of_run(command.split())
