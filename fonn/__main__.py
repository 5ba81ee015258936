"""The `fonn` command. A hook call turns off before the command line's libraries are loaded."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    if len(arguments) > 1 and arguments[0] == "hook" and arguments[1] not in ("check", "--help", "-h"):
        from fonn.hook_entry import run

        run(arguments[1])
    else:
        from fonn.commands.starting import start

        start(arguments)


if __name__ == "__main__":
    main()
