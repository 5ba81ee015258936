"""What `fonn doctor` checks for each agent."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from fonn import hosts, paths, settings
from fonn.hosts import claude_plugin, trial
from fonn.hosts.base import Host
from fonn.hosts.claude import module_files
from fonn.hosts.shared import stood_back
from fonn.hosts.shared.other_hooks import not_harmless
from fonn.install import changes, config, versions
from fonn.install.plan import InstallError, Setup
from fonn.reports.finding import Finding


def findings(name: str, in_force: settings.Settings) -> list[Finding]:
    """An agent either works or has problems: beside them, a trial that passed would be a false comfort."""
    check = _Check(name, in_force)
    for setup in _scopes(name, check.host, in_force):
        check.installation(setup)
    if name == "claude" and claude_plugin.is_enabled():
        check.plugin(Setup(in_force, claude_plugin.only_project(), module_files.OLDEST_VERSION))
    found = [finding for finding in check.found if finding.fix] or check.found
    if found:
        found[-1] = replace(found[-1], notes=tuple(dict.fromkeys(check.notes)))
    return found


def _scopes(name: str, host: Host, in_force: settings.Settings) -> list[Setup]:
    user, folders = Setup(in_force), [Path.cwd()]
    if name == "claude" and not (Path.cwd() / ".git").exists():
        # Claude Code also runs the hooks that were installed at the top of the repository.
        folders += [folder for folder in Path.cwd().parents if (folder / ".git").exists()][:1]
    # In the home folder, an agent's project files are its user files.
    folders = [folder for folder in folders if host.has_project_scope and folder != Path.home().resolve()]
    projects = (Setup(in_force, folder) for folder in folders)
    return [user, *(setup for setup in projects if host.plan(user).edits[0].path != host.plan(setup).edits[0].path)]


class _Check:
    def __init__(self, name: str, in_force: settings.Settings) -> None:
        self.name = name
        self.host = hosts.load(name)
        self.found: list[Finding] = []
        self.notes: list[str] = []
        self.in_force = in_force

    @cached_property
    def version(self) -> versions.Version | None:
        """Only an agent that has fonn is asked."""
        version = versions.of_program(self.host.program)
        if version is None:
            self.notes.append(self.host.version_unknown())
        return version

    def installation(self, setup: Setup) -> None:
        subject = f"{self.name} (project)" if setup.project else self.name
        try:
            if installed := changes.installed(self.host.plan(setup)):
                setup = self.host.as_installed(replace(setup, agent_version=self.version))
                self.found += self._installed(subject, setup, installed)
        except InstallError as error:
            self.found.append(Finding(subject, str(error), "Correct the file."))

    def _installed(self, subject: str, setup: Setup, installed: list[object]) -> Iterator[Finding]:
        target = f"{self.name} --project" if setup.project else self.name
        if too_old := self.host.too_old(self.version):
            yield Finding(subject, too_old, f"Upgrade {self.host.title}, or run `fonn uninstall {target}`.")
            return
        reinstall = f"Run `fonn install {target}`."
        review = f"{reinstall} It shows the difference before it changes anything."
        plan = self.host.plan(setup)
        for change in changes.to_install(plan).changes:
            yield Finding(subject, f"fonn's entries in {change.file.path} are edited or out of date", review)
        yield from self._surroundings(subject, setup)
        yield from self._trials(subject, trial.hook_commands(self.name, installed), reinstall)

    def plugin(self, setup: Setup) -> None:
        subject, folder = "claude (plugin)", claude_plugin.data_folder()
        self.found += self._surroundings(subject, setup)
        if too_old := self.host.too_old(self.version):
            self.found.append(Finding(subject, too_old, f"Upgrade {self.host.title}."))
        elif argv := claude_plugin.hook_argv():
            self.found += self._trials(subject, [argv], f"Delete {folder / 'venv'}, and start a new session.")
            if rule := claude_plugin.missing_rule():
                self.notes.append(f"Claude Code asks before it runs the footer's command, unless you allow {rule}")
        elif failure := claude_plugin.build_failure():
            fix = f"Mend the cause, which {folder / 'build.log'} shows in full, and start a new session."
            self.found.append(Finding(subject, f"the environment could not be built: {failure}", fix))
        else:
            self.found.append(Finding(subject, "the environment is not built yet", "Start a new session."))

    def _surroundings(self, subject: str, setup: Setup) -> Iterator[Finding]:
        """The agent's settings and other hooks. One that gets only some calls leaves fonn the rest: no problem."""
        self.notes += self.host.notes(setup)
        yield from (Finding(subject, problem.what, problem.fix) for problem in self.host.problems(setup))
        others = not_harmless(self.host.other_hooks(setup), setup.settings)
        if reason := stood_back.last_reason(self.name):
            self.notes.append(f"it has stood back in the last day, since {reason}")
        for other in others:
            cause = f"fonn could undo a redaction by {other}"
            line = config.naming_as_harmless(setup.settings, [other.name])
            fix = f"If it never hides anything, run `fonn install {self.name}`, or put in {paths.config_file()}: {line}"
            if other.only_for:
                self.notes.append(f"{cause}, so it leaves alone {other.only_for}. {fix}")
            else:
                yield Finding(subject, f"{cause}, so it stands back", fix)

    def _trials(self, subject: str, programs: Iterable[Sequence[str]], fix: str) -> Iterator[Finding]:
        # Other hooks are reported apart, and cannot have seen the sample.
        others = [other.name for other in self.host.other_hooks(Setup(self.in_force))]
        config_text = config.naming_as_harmless(self.in_force, others)
        failures = {trial.failure_of(self.name, program, config_text) for program in programs} - {""}
        yield from (Finding(subject, f"an installed hook {failure}", fix) for failure in sorted(failures))
        if not failures:
            yield Finding(subject, "the hook shortened a sample, and its footer brought the original back")
