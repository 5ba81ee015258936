"""Times the hook commands as `fonn install claude` wrote them, against a bare `python -I -S -c ''`.

Run it with the Python of a regular install: an editable one adds its import hook to every start.
"""

import tempfile

from installed import Install, pytest_run

ROUNDS = 101


def main():
    with tempfile.TemporaryDirectory() as home:
        install = Install(home)
        calls = (
            ("PostToolUse, short output", "a short line\n" * 100, 2),
            ("PostToolUse, 50 KB shortened and archived", pytest_run(50_000), 8),
        )
        print(f"{'call':44}{'ms':>7}{'bare':>7}{'ratio':>7}{'target':>7}")
        for name, output, target in calls:
            hook, payload = install.hook("PostToolUse"), install.payload(output)
            assert (b"[fonn: shortened" in install.timed(hook, payload)[1]) == (len(output) > 2_000)
            seconds, bare = install.compared(hook, payload, ROUNDS)
            print(f"{name:44}{seconds * 1e3:7.1f}{bare * 1e3:7.1f}{seconds / bare:7.2f}{target:7}")


if __name__ == "__main__":
    main()
