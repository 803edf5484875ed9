"""Code as HTML: coloured, with a link on each imported name."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, YamlLexer

from testimator.pipeline.report.trail import page_name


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


def of(files: Iterable[Path]) -> dict[str, str]:
    """The listing of each file, with links to the pages of the others."""
    sources = {file.as_posix(): file.read_text(encoding="utf-8") for file in files}
    return {file: _listing(file, sources) for file in sources}


def _listing(file: str, sources: Mapping[str, str]) -> str:
    targets = dict(_imports(sources[file], sources))

    def linked(match: re.Match[str]) -> str:
        if match[1] not in targets:
            return match[0]
        target, line = targets[match[1]]
        address = quote(page_name(target)) + (f"#L{line}" if line else "")
        return f'<a href="{address}">{match[0]}</a>'

    free_name = r'(?<!<span class="o">\.</span>)<span class="n">(\w+)</span>'
    return re.sub(free_name, linked, str(coloured(sources[file])))


def _imports(text: str, sources: Mapping[str, str]) -> Iterator[tuple[str, tuple[str, int]]]:
    """Each name imported from the library, with the file and line that define it."""
    try:
        tree = ast.parse(text)
    except SyntaxError:  # A draft that nothing imports must not cost the report.
        return
    for node in ast.walk(tree):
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
