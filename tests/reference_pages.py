"""The manual's generated pages. `pytest tests/test_docs.py --update-goldens` rewrites them."""

import ast
import inspect
import textwrap
from collections import Counter, defaultdict

import click

from fonn.adapters import indexing, registry
from fonn.commands.cli import cli

NOTICE = "<!-- Generated: `pytest tests/test_docs.py --update-goldens` rewrites this page. -->"
FORMATS = registry.NAMES


def commands_page():
    commands = dict(_subcommands("fonn", cli))
    uses = Counter(_option_row(option) for command in commands.values() for option in _options(command))
    shared = [row for row, count in uses.items() if count > 1]
    blocks = [NOTICE, "# Commands", *_paragraphs(cli.help)]
    for name, command in commands.items():
        own = [row for row in map(_option_row, _options(command)) if row not in shared]
        blocks += [f"## {name}", *_usage(name, command, shared), *_paragraphs(command.help), "\n".join(own)]
    return _page([*blocks, "## Shared options", "\n".join(shared)])


def formats_page():
    families = defaultdict(list)
    for name in sorted(FORMATS):
        families[_source(name).parent].append(f"- `{name}`: {description(name)}")
    blocks = [
        NOTICE,
        "# List of formats",
        "Each line names a format's tools and what it folds. The [setting](settings.md) `disabled` takes these names.\n"
        "A format was learned from runs of the real tool, unless its line says what else it is from.",
    ]
    for folder in sorted(families, key=lambda folder: (folder.name == "generic", folder.name)):
        blocks += [f"## {_summary(folder / '__init__.py').removesuffix('.')}", "\n".join(families[folder])]
    return _page(blocks)


def description(name):
    """A table's `description`, or else the first paragraph of the module's docstring."""
    path = _source(name)
    text = indexing.read_table(path).get("description", "") if path.suffix == ".toml" else _summary(path)
    return " ".join(text.split())


def _source(name):
    if name in indexing.table_files():
        return indexing.table_files()[name]
    (module,) = (path for path in indexing.FOLDER.glob(f"*/{name}.py") if path.parent.name not in ("shared", "tables"))
    return module


def _summary(module):
    return (ast.get_docstring(ast.parse(module.read_bytes())) or "").split("\n\n")[0]


def _subcommands(name, group):
    context = click.Context(group)
    for subname in group.list_commands(context):
        command = group.get_command(context, subname)
        if not command.hidden:
            yield f"{name} {subname}", command
        if isinstance(command, click.Group):
            yield from _subcommands(f"{name} {subname}", command)


def _options(command):
    return [param for param in command.params if isinstance(param, click.Option) and not param.hidden]


def _usage(name, command, shared):
    """The line names only the shared options, since the command's own are listed under it."""
    options = [f"[{_in_usage(option)}]" for option in _options(command) if _option_row(option) in shared]
    arguments = [piece for piece in command.collect_usage_pieces(click.Context(command)) if piece != "[OPTIONS]"]
    return [f"`{' '.join([name, *options, *arguments])}`"] if options or arguments else []


def _in_usage(option):
    name = max(option.opts, key=len)
    return name if option.is_flag else f"{name}={option.metavar or option.name.upper()}"


def _option_row(option):
    spelling = ", ".join([*sorted(option.opts, key=len), *option.secondary_opts])
    if not option.is_flag:
        spelling += f" {option.make_metavar(click.Context(cli)).strip('[]')}"
    default = f" Default: {option.default}." if option.show_default else ""
    return f"- `{spelling}`: {option.help}{default}"


def _paragraphs(help_text):
    """click prints a paragraph that starts with `\\b` as it stands, so that one becomes a block of code."""
    for paragraph in inspect.cleandoc(help_text).split("\n\n"):
        if paragraph.startswith("\b\n"):
            yield f"```text\n{textwrap.dedent(paragraph[2:])}\n```"
        else:
            yield textwrap.fill(paragraph, 120, break_on_hyphens=False)


def _page(blocks):
    return "\n\n".join(filter(None, blocks)) + "\n"
