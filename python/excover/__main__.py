"""The `excover` command, which is the same code as the binary's."""

import os
import signal
import sys

from . import _core


def main() -> int:
    """Puts the process in the state in which a Rust program starts, and runs the command."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGXFSZ"):
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    # A file that the command opens must not take the place of a standard stream that is closed.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if stream is None:
            os.open(os.devnull, os.O_RDWR)
    return _core.command(["excover", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
