"""Hermes, Gemini CLI, OpenCode, Copilot CLI and pi, each set up in a temporary HOME to talk to `chat_model`."""

import json
import re
import site
import subprocess
import venv
from typing import ClassVar

from agents import isolation
from agents.chat_model import Call, Handler, Model, calls_in

PROMPT = "SCRIPT:main"
API = f"{isolation.URL}/v1"


class Rig:
    name = ""
    program = ""
    shell_tool = "bash"
    variables: ClassVar = {}
    saves_as = ""
    """A path under HOME that is in the place, and has the name, of a file of output that the agent cut."""

    def __init__(self, home, install_folder="fonn's install"):
        self.home = home
        self.project = home / "project"
        self.project.mkdir()
        self.python = _python_of_its_own(home / install_folder)
        self.environment = isolation.environment(home, **self.variables)
        self.configure()

    def configure(self):
        pass

    def write(self, relative, content):
        path = self.home / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=2), encoding="utf-8")
        return path

    def fonn(self, *arguments, check=True):
        command = [self.python.with_name("fonn"), *arguments]
        return subprocess.run(command, env=self.environment, cwd=self.project, capture_output=True, check=check).stdout

    def install(self, *options):
        self.fonn("install", self.name, "--yes", *options)

    def shell(self, name, command, **extra):
        """A call of the shell tool. `command` may be a function of what has been read so far."""
        return Call(
            name,
            self.shell_tool,
            lambda read: self.shell_arguments(command(read) if callable(command) else command) | extra,
        )

    def shell_arguments(self, command):
        return {"command": command}

    def job(self, name, output, exit_code=0):
        """A call of a script that prints `output`."""
        self.write(self.project / f"{name}.txt", output)
        # OpenCode can lose the end of a burst of output if the command exits at once.
        pause = "sleep 2\n" * (len(output) > 30_000)
        self.write(self.project / name, f"#!/bin/sh\ncat {name}.txt\n{pause}exit {exit_code}\n").chmod(0o755)
        return self.shell(name, f"./{name}")

    def run(self, calls, *options, **other_scripts):
        """What the model read after each call, by the call's name."""
        model = Model(main=calls, **other_scripts)
        argv = [isolation.installed(self.program), *self.arguments(*options)]
        result = isolation.run(argv, env=self.environment, cwd=self.project, handler=Handler, model=model)
        assert result.returncode == 0, result.stdout
        assert {call.name for call in calls_in(calls)} <= set(model.read), result.stdout
        return model.read

    def text(self, result):
        """The output in what the model read, with whatever the agent puts around it."""
        return result

    def footer_command(self, result):
        found = re.search(r"^\[fonn: .*?: (.* show \w+), optionally", self.text(result), re.MULTILINE)
        return found[1] if found else "false"

    def exit_code(self, result):
        raise NotImplementedError

    def notice(self, path, part):
        """What the agent shows for output that it has cut to `part` and saved in `path`."""
        raise NotImplementedError


def _python_of_its_own(folder):
    """An interpreter that finds the fonn under test, and that a test may break or remove."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    lines = (f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
    (packages / "under_test.pth").write_text("".join(lines))
    script = folder / "bin" / "fonn"
    script.write_text('#!/bin/sh\nexec "${0%/*}/python" -P -m fonn "$@"\n')
    script.chmod(0o755)
    return folder / "bin" / "python"


class Hermes(Rig):
    name = "hermes"
    program = "hermes/bin/hermes"
    shell_tool = "terminal"
    variables: ClassVar = {"OPENAI_API_KEY": "dummy", "HERMES_DISABLE_LAZY_INSTALLS": "1"}
    saves_as = ".hermes/cache/terminal-output/out-1798179680-42-beef.log"

    def configure(self):
        self.write(
            ".hermes/config.yaml",
            f"model:\n  provider: custom\n  default: mock\n  base_url: {API}\n  api_key: dummy\n"
            "  context_length: 1000000\n"
            "security: {tirith_enabled: false, allow_lazy_installs: false}\n"
            "model_catalog: {enabled: false}\n",
        )

    def arguments(self):
        return ["chat", "-Q", "--yolo", "-t", "terminal,code_execution", "-q", PROMPT]

    def text(self, result):
        return self._parsed(result)["output"]

    def exit_code(self, result):
        return self._parsed(result)["exit_code"]

    def _parsed(self, result):
        # After several failures in a row, Hermes adds advice.
        return json.JSONDecoder().raw_decode(result)[0]

    def notice(self, path, part):
        return (
            f'{part}\n\n... [OUTPUT TRUNCATED - 9 chars omitted out of 99 total] ...\n\n", "full_output_path": "{path}'
        )


class Gemini(Rig):
    name = "gemini"
    program = "node_modules/.bin/gemini"
    shell_tool = "run_shell_command"
    variables: ClassVar = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": isolation.URL,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }
    saves_as = ".gemini/tmp/project/tool-outputs/run_shell_command_1.txt"

    def configure(self, **more):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            # A script repeats itself more than a model may.
            "model": {"disableLoopDetection": True},
        }
        self.write(".gemini/settings.json", settings | more)

    def arguments(self, approval="yolo"):
        return ["-m", "gemini-2.5-pro", "--approval-mode", approval, "-p", PROMPT]

    def text(self, result):
        assert list(result) == ["output"], result
        return result["output"]

    def exit_code(self, result):
        status = re.search(r"(?:\nExit Code: (\d+))?\nProcess Group PGID: \d+\n</untrusted_context>", self.text(result))
        return int(status[1] or 0)

    def notice(self, path, part):
        return f"Output too large. Showing first 8,000 and last 32,000 characters. For full output see: {path}\n{part}"


class OpenCode(Rig):
    name = "opencode"
    program = "node_modules/.bin/opencode"
    variables: ClassVar = {
        **{
            f"OPENCODE_DISABLE_{what}": "1"
            for what in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        },
        # It asks for its plugin library when it starts, and does without when the model's server has none.
        "npm_config_registry": isolation.URL,
    }
    saves_as = ".local/share/opencode/tool-output/tool_2abd5c5cc001qiTgg9kngpiaPw"

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"mock": {}},
            "options": {"baseURL": API, "apiKey": "dummy"},
        }
        settings = {"model": "mock/mock", "share": "disabled", "permission": "allow", "provider": {"mock": provider}}
        self.write(".config/opencode/opencode.json", settings)

    def arguments(self):
        return ["run", PROMPT]

    def shell_arguments(self, command):
        return {"command": command, "description": "a step"}

    def exit_code(self, result):
        """OpenCode never tells the model."""

    def notice(self, path, part):
        return f"...output truncated...\n\nFull output saved to: {path}\n\n{part}"


class Copilot(Rig):
    name = "copilot"
    program = "node_modules/.bin/copilot"
    variables: ClassVar = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "mock",
        "COPILOT_PROVIDER_BASE_URL": API,
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "1000000",
    }
    saves_as = "tmp/1798179682088-copilot-tool-output-19-03094fbc-2c9c-480b-977b-936b8f97e727.txt"

    def arguments(self):
        return ["--allow-all-tools", "--allow-all-paths", "-p", PROMPT]

    def shell_arguments(self, command):
        return {"command": command, "description": "a step", "initial_wait": 300}

    def exit_code(self, result):
        return int(re.search(r"\n<shellId: \S+ completed with exit code (\d+)>\Z", result)[1])

    def notice(self, path, part):
        return (
            f"Output too large to read at once (195.3 KB). Saved to: {path}\nConsider using tools like grep.\n\n"
            f"Preview (first 500 chars):\n{part[:500]}\n"
        )


class Pi(Rig):
    name = "pi"
    program = "node_modules/.bin/pi"
    variables: ClassVar = {"PI_OFFLINE": "1", "PI_TELEMETRY": "0"}
    saves_as = "tmp/pi-bash-2395515adf1b993f.log"

    def configure(self):
        models = [{"id": "mock", "contextWindow": 1_000_000}]
        provider = {"baseUrl": API, "api": "openai-completions", "apiKey": "dummy", "models": models}
        self.write(".pi/agent/models.json", {"providers": {"mock": provider}})

    def arguments(self, *options):
        return [*options, "--provider", "mock", "--model", "mock", "-p", PROMPT]

    def exit_code(self, result):
        failed = re.search(r"\n\nCommand exited with code (\d+)\Z", result)
        return int(failed[1]) if failed else 0

    def notice(self, path, part):
        return f"{part}\n\n[Showing lines 2978-4002 of 4002 (50.0KB limit). Full output: {path}]"


RIGS = (Hermes, Gemini, OpenCode, Copilot, Pi)
