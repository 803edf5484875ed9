"""The `testimator` command: a subcommand for every analysis, with the options that it declares."""

import argparse
import gc
import inspect
import io
import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from testimator import analyses
from testimator.errors import InputError


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"testimator {version('testimator')}")
        parser.exit()


def _parser(kinds: Sequence[str]) -> argparse.ArgumentParser:
    from testimator.options import FLAG, declared

    parser = argparse.ArgumentParser(
        "testimator", description="Choose a model by its posterior loss, and check its assumptions."
    )
    parser.add_argument(
        "--version", action=_Version, nargs=0, default=argparse.SUPPRESS, help="show the version"
    )
    commands = parser.add_subparsers(dest="kind", required=True)
    for kind in kinds:
        analysis = analyses.load(kind)
        purpose = (inspect.getdoc(analysis) or "").partition("\n")[0]
        command = commands.add_parser(kind, help=purpose, description=purpose)
        for name, (option, default) in declared(analysis).items():
            if name == "data":
                command.add_argument(name, metavar="DATA", help=option.help)
                continue
            switch = f"--{name.replace('_', '-')}"
            if option.form is FLAG:
                command.add_argument(switch, action="store_true", help=option.help)
                continue
            many = option.form.repeats and option.form.is_file  # So that chain-*.csv works.
            command.add_argument(
                switch,
                metavar=option.form.placeholder,
                help=option.help.replace("%", "%%")
                + ("" if default in (None, ...) else f" (default: {default})"),
                required=default is ...,
                default=argparse.SUPPRESS,
                action="store" if not option.form.repeats else "extend" if many else "append",
                nargs="+" if many else None,
            )
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.add_argument("--plot", metavar="FILE", help="draw to a .png, .pdf or .svg file")
        command.add_argument("--output", metavar="FILE", help="save the main table as .csv or .tex")
    return parser


def _require_writable(output: str, settings: dict[str, Any]) -> None:
    from testimator.results.export import require_format

    require_format(output)
    given = [
        each
        for value in settings.values()
        for each in (value if isinstance(value, list) else [value])
    ]
    if os.path.realpath(output) in [
        os.path.realpath(each) for each in given if isinstance(each, str)
    ]:
        raise InputError(f"--output would overwrite {output!r}, which the analysis reads")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Only the analysis that is asked for is imported.
    kinds = [kind for kind in analyses.KINDS if kind in arguments[:1]] or analyses.KINDS
    try:
        settings = vars(_parser(kinds).parse_args(arguments))
        kind, as_json, plot, output = map(settings.pop, ("kind", "json", "plot", "output"))
        if output:
            _require_writable(output, settings)
        result = analyses.load(kind)(**settings)
        if plot:
            result.plot(plot)
        if output:
            result.save(output)
        for notice in result.notices:
            print(f"Note: {notice}", file=sys.stderr)
        print(json.dumps(result.to_dict(), indent=1) if as_json else result.summary(), flush=True)
    except InputError as error:
        print(f"testimator: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("testimator: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader, such as head, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def launch() -> None:
    """As a process of its own, where collecting garbage would only slow the start and the end."""
    gc.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):  # A label may be beyond the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    status = main()
    gc.freeze()
    sys.exit(status)
