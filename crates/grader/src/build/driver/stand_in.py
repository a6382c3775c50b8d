"""What a driver imports. It puts the solution's module in its own place.

A student may have left lines at the top level to try the functions. So while the module loads, it
has no input, and its output is dropped.
"""

import os
import sys


def load(home: str, source: str, wanted: "list[str]") -> None:
    top = os.path.join(os.path.dirname(os.path.dirname(__file__)), home)
    path = os.path.normpath(os.path.join(top, source))
    module = type(sys)(__name__)
    module.__file__ = path
    sys.modules[__name__] = module
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec")
    # The solution's modules come before the standard ones only for the solution itself.
    folders = [os.path.dirname(path), os.path.normpath(top)]
    sys.path[1:1] = folders
    streams = sys.stdin, sys.stdout
    sys.stdout.flush()
    saved = [os.dup(0), os.dup(1)]
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    os.close(nothing)
    try:
        exec(code, vars(module))  # noqa: S102
    except (Exception, SystemExit) as error:
        if not wanted or not all(hasattr(module, name) for name in wanted):
            raise
        print(f"the top level of {source} ended with {error!r}", file=sys.stderr)
    finally:
        if not streams[1].closed:
            streams[1].flush()
        for number, copy in enumerate(saved):
            os.dup2(copy, number)
            os.close(copy)
        # `exit()` closes stdin.
        sys.stdin = os.fdopen(0, closefd=False) if streams[0].closed else streams[0]
        sys.stdout = (
            os.fdopen(1, "w", closefd=False) if streams[1].closed else streams[1]
        )
        sys.path[:] = [folder for folder in sys.path if folder not in folders] + folders
