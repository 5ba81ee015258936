"""Commands that tell later what a run printed: `docker logs`, `gh run view --log` and their kin."""

from __future__ import annotations

import re
from collections.abc import Sequence

from fonn.shell import flags

# The words that follow each program, past its own options and their values.
_LOGS = r"(?:compose |container |service |pod )?logs"
_ACTIONS = {
    **dict.fromkeys(("docker", "podman", "nerdctl", "finch", "docker-compose", "podman-compose"), _LOGS),
    **dict.fromkeys(("kubectl", "oc", "crictl", "minikube", "heroku", "fly", "flyctl", "vercel", "railway"), "logs"),
    **dict.fromkeys(("pm2", "argo", "modal", "ddev", "lando", "sail"), "(?:app )?logs"),
    **dict.fromkeys(("journalctl", "stern"), ""),
    "gh": r"api \S*/actions/jobs/[^/\s]+/logs",
    "glab": r"(?:ci|pipeline) trace|api \S*/jobs/[^/\s]+/trace",
    "aws": "logs tail",
    "gcloud": "builds log",
    "nomad": "alloc logs",
    "supervisorctl": "tail",
    "adb": "logcat",
}
_WITH_VALUE = frozenset(
    [
        "-f",
        "--file",
        "-p",
        "--project-name",
        "--profile",
        "--env-file",
        "--project-directory",
        "-H",
        "--host",
        "-c",
        "--context",
        "-n",
        "--namespace",
        "--kubeconfig",
        "-R",
        "--repo",
        "-X",
        "--method",
        "--header",
        "--hostname",
        "--region",
        "-s",
    ]
)
# They choose lines by what they say, or print something other than a log.
_SELECTING = frozenset(
    [
        "--grep",
        "--jq",
        "--template",
        "--include",
        "--exclude",
        "--filter-pattern",
        "--regex",
        "--json",
        "--help",
        "--list-boots",
        "--fields",
        "--field",
        "--disk-usage",
        "--header-only",
    ]
)
_SELECTING_SHORT = {"journalctl": ("-g", "-F", "-N"), "stern": ("-i", "-e"), "gh": ("-q", "-t"), "adb": ("-e",)}
_DATA_FORMAT = r"(?:-o|--output|--format)=(?:json.*|export|verbose|extjson)"


def tells_a_log(name: str, arguments: Sequence[str]) -> bool:
    if name not in _ACTIONS:
        return False
    given = {word.partition("=")[0] for word in arguments}
    if given & _SELECTING or given.intersection(_SELECTING_SHORT.get(name, ())):
        return False
    if any(re.fullmatch(_DATA_FORMAT, word) for word in flags.spellings(arguments)):
        return False
    operands = " ".join(_operands(arguments)) + " "
    if name == "gh" and operands.startswith("run view "):
        return bool(given & {"--log", "--log-failed"})
    return not _ACTIONS[name] or bool(re.match(rf"(?:{_ACTIONS[name]}) ", operands))


def asks_for_times(name: str, arguments: Sequence[str]) -> bool:
    """Whether a command that tells a log has a flag that puts the time before each line."""
    spelled = flags.spellings(arguments)
    if name == "journalctl":
        return any(word.startswith(("-o=short-", "--output=short-")) for word in spelled)
    if "--timestamps=false" in spelled:
        return False
    return bool(spelled & {"--timestamps", "--timestamp"}) or ("-t" in spelled and name != "gh")


def _operands(arguments: Sequence[str]) -> list[str]:
    pairs = zip(("", *arguments), arguments, strict=False)
    return [word for before, word in pairs if not word.startswith("-") and before not in _WITH_VALUE]
