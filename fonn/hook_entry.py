"""What installed hooks run: `python -I -S hook_entry.py HOST`. It is compiled at every call, so it stays short."""

import sys


def run(host: str) -> None:
    try:
        from fonn import limits, shortcut

        data = sys.stdin.buffer.read(limits.MAX_PAYLOAD + 1)
        if shortcut.nothing_to_do(host, data):
            return
        # The process is about to end, and collecting cycles among a long output's lines only costs time.
        __import__("gc").disable()
        if sys.flags.no_site:
            __import__("site").main()
        from fonn.hosts.dispatcher import serve

        serve(host, data)
    except BaseException:  # Any other status, or a traceback, can reach the model or block its command.
        return


if __name__ == "__main__":
    sys.path.append(__file__[: -len("/fonn/hook_entry.py")])
    run(sys.argv[-1])
    # The reply is flushed and the archive closed. Tidying every object away would add a tenth to the time.
    if "os" in sys.modules:
        sys.modules["os"]._exit(0)
