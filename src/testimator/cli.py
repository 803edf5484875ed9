"""The `testimator` command: a subcommand for every analysis, with the options that it declares."""

import argparse
import gc
import inspect
import json
import os
import sys
from collections.abc import Sequence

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
                help=option.help + ("" if default in (None, ...) else f" (default: {default})"),
                required=default is ...,
                default=argparse.SUPPRESS,
                action="store" if not option.form.repeats else "extend" if many else "append",
                nargs="+" if many else None,
            )
        command.add_argument("--json", action="store_true", help="print one JSON object")
        command.add_argument("--plot", metavar="FILE", help="draw to a .png, .pdf or .svg file")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Only the analysis that is asked for is imported.
    kinds = [kind for kind in analyses.KINDS if kind in arguments[:1]] or analyses.KINDS
    try:
        settings = vars(_parser(kinds).parse_args(arguments))
        kind, as_json, plot = (settings.pop(name) for name in ("kind", "json", "plot"))
        result = analyses.load(kind)(**settings)
        if plot:
            result.plot(plot)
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
    status = main()
    gc.freeze()
    sys.exit(status)
