"""What keeps an installed hook from working in Codex, for `fonn doctor`. Files are read; Codex is not started."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fonn import paths
from fonn.hosts.codex import files, install, rewrite
from fonn.hosts.codex.other_hooks import STATE_NAMES
from fonn.hosts.shared.other_hooks import listed, matches
from fonn.install.documents import read_data
from fonn.install.plan import Problem, Setup
from fonn.nested import Json, at, text_at

_DEFAULT_TIMEOUT = 600


@dataclass(frozen=True)
class _Hook:
    path: Path
    event: str
    place: str
    matcher: str
    fields: Json

    def state(self, config: Json) -> object:
        """What Codex has noted about this hook. It may know the file by its real path."""
        keys = (f"{path}:{STATE_NAMES[self.event]}:{self.place}" for path in (self.path, self.path.resolve()))
        return next(filter(None, (at(config, "hooks", "state", key) for key in keys)), None)

    def digest(self) -> str:
        """What Codex stores when the user trusts this hook."""
        hook = {"async": False, "timeout": _DEFAULT_TIMEOUT} | self.fields
        identity = {"event_name": STATE_NAMES[self.event], "matcher": self.matcher, "hooks": [hook]}
        text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        return "sha256:" + hashlib.sha256(text.encode(errors="replace")).hexdigest()


def problems(setup: Setup) -> Iterator[Problem]:
    home = Path(files.home())
    config = read_data(home / "config.toml")
    if at(config, "features", "hooks") is False:
        yield Problem("hooks are turned off in Codex", f"remove `hooks = false` from [features] in {home}/config.toml")
    if read_data(Path(files.SYSTEM_FOLDER, "requirements.toml")).get("allow_managed_hooks_only"):
        yield Problem("Codex allows only managed hooks", "ask your administrator to add fonn's hook to them")
    if setup.project and not _is_trusted(setup.project, config):
        yield Problem("Codex does not trust this project, so it skips its hooks", "start `codex` here and trust it")
    for hook in _hooks_in(install.hooks_file(setup)):
        if install.is_our_hook(hook.fields):
            yield from _trust_problems(hook, config)
    yield from _installed_twice(setup, config)
    if install.rewrites(setup):
        yield from _rewrite_problems(config, home)


def _is_trusted(project: Path, config: Json) -> bool:
    folders = (project, *project.resolve().parents, project.resolve())
    return any(at(config, "projects", str(folder), "trust_level") == "trusted" for folder in folders)


def _trust_problems(hook: _Hook, config: Json) -> Iterator[Problem]:
    state, name = hook.state(config), f"fonn's {hook.event} hook"
    if at(state, "enabled") is False:
        yield Problem(f"{name} is disabled in Codex", "start `codex`, type /hooks and enable it")
    elif not at(state, "trusted_hash"):
        yield Problem(f"Codex skips {name}, which you have not trusted yet", install.TRUST_STEP)
    elif at(state, "trusted_hash") != hook.digest():
        yield Problem(f"Codex skips {name}, which has changed since you trusted it", install.TRUST_STEP)


def _installed_twice(setup: Setup, config: Json) -> Iterator[Problem]:
    folders = dict.fromkeys((Path(files.home()), install.hooks_file(setup).parent))
    hook_files = [folder / name for folder in folders for name in ("hooks.json", "config.toml")]
    hooks = [hook for file in hook_files for hook in _hooks_in(file) if matches(hook.matcher, "Bash")]
    after = [hook for hook in hooks if hook.event == "PostToolUse" and at(hook.state(config), "enabled") is not False]
    ours = [hook for hook in after if install.is_our_hook(hook.fields)]
    if len(ours) > 1:
        yield Problem("fonn's hook is installed twice, and Codex joins both texts", "fonn uninstall codex --project")


def _rewrite_problems(config: Json, home: Path) -> Iterator[Problem]:
    if problem := rewrite.policy_problem(rewrite.configured_policy(os.getcwd())):
        yield Problem(f"nothing is rewritten: {problem}", "use the on-request or never policy, or --no-rewrite")
    spool, profile = paths.spool_dir(), text_at(config, "default_permissions")
    if not os.path.isdir(spool):
        yield Problem(f"the spool folder {spool} is missing", "fonn install codex --rewrite")
    if profile and "danger" not in profile and at(config, "permissions", profile, "filesystem", spool) != "write":
        yield Problem(
            f"the permission profile {profile} does not let `fonn run` save originals, so it shortens nothing",
            f'add {json.dumps(spool)} = "write" to a [permissions.NAME.filesystem] table in {home}/config.toml',
        )


def _hooks_in(path: Path) -> Iterator[_Hook]:
    data = read_data(path)
    for event in STATE_NAMES:
        for number, group in enumerate(listed(at(data, "hooks", event))):
            for index, fields in enumerate(listed(at(group, "hooks"))):
                if isinstance(fields, dict):
                    yield _Hook(path, event, f"{number}:{index}", text_at(group, "matcher"), fields)
