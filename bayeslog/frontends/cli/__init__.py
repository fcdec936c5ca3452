"""The command line, one file per command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from bayeslog.files import InputError

COMMANDS = ("replay", "mark", "report", "evaluate", "predict", "convert")


def run_process() -> int:
    """`main`, for a process that ends with it.

    Python would go on to free every module and object, which the operating system does at once.
    """
    status = None

    @atexit.register  # The first to be registered runs last.
    def end() -> None:
        if status is not None:
            with suppress(OSError, ValueError):  # Python then ends as usual, and says why.
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)

    status = main()
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the first argument names, or else Prolog itself."""
    _replace_closed_streams()
    arguments = list(sys.argv[1:] if argv is None else argv)
    name = arguments.pop(0) if arguments and arguments[0] in COMMANDS else None
    # We multiply no matrices, and numpy's idle threads would each take time and address space.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        command = _import_command(name or "prolog")
        parser = argparse.ArgumentParser(
            prog=f"bayeslog {name}" if name else "bayeslog",
            description=command.__doc__,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_arguments(parser)
        if name is None and "--" in arguments:
            end = arguments.index("--")
            parser.set_defaults(argv=arguments[end + 1 :])
            del arguments[end:]
        status: int = command.run(parser.parse_intermixed_args(arguments))
        sys.stdout.flush()
    except InputError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return _fail("interrupted", status=130)
    except BrokenPipeError:
        _discard_output()
        return 141
    except OSError as error:
        if error.filename is None:
            _discard_output()
        return _fail(f"{error.filename or 'cannot write the output'}: {error.strerror}")
    except MemoryError:
        return _fail("out of memory")
    return status


def _import_command(name: str) -> ModuleType:
    """Only the chosen command is imported, as some need libraries that are slow to load."""
    # What importing makes stays to the end, so the collector need never look through it.
    gc.disable()
    try:
        return import_module(f"bayeslog.frontends.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _replace_closed_streams() -> None:
    """A standard stream is None if it was closed, or if Windows gave the program no console."""
    sys.stdin = sys.stdin or io.StringIO()
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()


def _fail(message: str, status: int = 2) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return status


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
