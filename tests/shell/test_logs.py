import pytest

from fonn.shell.intent import read_intent


@pytest.mark.parametrize(
    "command",
    [
        "gh run view 12 --log",
        "gh run view --job 7 --log-failed -R shop/web | tail -300",
        "gh -R shop/web run view --log",
        "gh api repos/shop/web/actions/jobs/1/logs",
        'gh api -H "Accept: text/plain" "/repos/{owner}/{repo}/actions/jobs/$JOB/logs"',
        "glab ci trace 224356863",
        "glab api projects/:id/jobs/5/trace",
        "docker logs --tail 500 api 2>&1",
        "docker --context prod container logs -f api",
        "docker compose -f dev.yml -p shop logs api",
        "docker-compose logs",
        "podman logs web",
        "kubectl -n shop logs deploy/api --prefix -c app",
        "oc logs pod/api",
        "sudo journalctl -u shop --since today --no-pager",
        "aws logs tail /shop/api",
    ],
)
def test_a_log_is_a_runs_output_told_later(command):
    intent = read_intent(command)
    assert (intent.read, intent.may_contain_read, intent.asks_for_times) == ("", False, False)


@pytest.mark.parametrize(
    "command",
    [
        "gh run view 12",
        "gh run view 12 --json jobs",
        "gh api repos/shop/web/contents/logs",
        "gh pr view --log",
        "docker logs api | grep ERROR",
        "docker exec api cat logs",
        "kubectl get pod logs -o yaml",
        "terragrunt output",
        "terragrunt run -- show",
        "terragrunt run -- state show a",
        "terragrunt run --all --queue-exclude-dir db -- output -json",
        "terragrunt run-all show",
        "terragrunt --working-dir live stack run output",
        "terragrunt render --json",
        "terraform -chdir=live show",
        "tofu state list",
        "journalctl -u shop -g timeout",
        "journalctl --grep=timeout",
        "journalctl -o json",
        "journalctl --list-boots",
    ],
)
def test_a_search_of_a_log_or_a_query_is_a_read(command):
    assert read_intent(command).read


@pytest.mark.parametrize(
    "command",
    [
        "docker logs -t api",
        "docker compose logs -ft",
        "kubectl logs api --timestamps=true",
        "journalctl -o short-precise",
    ],
)
def test_times_that_a_flag_asked_for(command):
    assert read_intent(command).asks_for_times
