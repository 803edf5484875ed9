"""Code as HTML: coloured, with an anchor on each line and a link on each imported name."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, YamlLexer


def colours() -> str:
    """Style sheets for a light and a dark theme."""
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".code"))
        for style in ("xcode", "github-dark")
    )
    return (
        f"@media (prefers-color-scheme: light) {{\n{light}\n}}\n"
        f"@media (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


@cache
def coloured(text: str, file: str = "") -> Markup:
    lexer = YamlLexer if file.endswith(".yaml") else PythonLexer
    return Markup(highlight(text, lexer(stripnl=False), HtmlFormatter(nowrap=True)))


def lines(file: str, sources: Mapping[str, str], url: Callable[[str, int], str]) -> list[Markup]:
    """`url` gives the address of a line in any of the `sources`."""
    targets = dict(_imports(sources[file], sources)) if file.endswith(".py") else {}

    def linked(match: re.Match[str]) -> str:
        if match[1] not in targets:
            return match[0]
        return f'<a href="{url(*targets[match[1]])}">{match[0]}</a>'

    free_name = r'(?<!<span class="o">\.</span>)<span class="n">(\w+)</span>'
    html = re.sub(free_name, linked, str(coloured(sources[file], file)))
    return list(map(Markup, html.removesuffix("\n").split("\n")))


def _imports(text: str, sources: Mapping[str, str]) -> Iterator[tuple[str, tuple[str, int]]]:
    """Each name imported from the library, with the file and line that define it."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.ImportFrom) and node.module:
            stem = f"src/{node.module.replace('.', '/')}"
            for alias in node.names:
                files = f"{stem}/{alias.name}.py", f"{stem}.py", f"{stem}/__init__.py"
                if file := next((file for file in files if file in sources), None):
                    line = 0 if file == files[0] else _definition(alias.name, sources[file])
                    yield alias.asname or alias.name, (file, line)


def _definition(name: str, text: str) -> int:
    found = re.search(rf"^(def |class )?{re.escape(name)}\b", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 0
