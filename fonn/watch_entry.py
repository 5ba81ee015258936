"""What a shell of Claude Code runs before a piped command. It prints the shell text that watches the command's runs."""

import sys

if __name__ == "__main__":
    __import__("gc").disable()
    sys.path.append(__file__[: -len("/fonn/watch_entry.py")])
    __import__("site").main()
    from fonn.hosts.claude.watching import script_for_shell

    sys.stdout.buffer.write(script_for_shell(*sys.argv[1:]))
    sys.stdout.buffer.flush()
    sys.modules["os"]._exit(0)
