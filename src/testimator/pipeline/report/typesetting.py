"""The project's own TeX and Markdown, as HTML that needs no script. Never for users' text."""

import mistune
from latex2mathml.converter import convert
from markupsafe import Markup


def mathml(tex: str, display: str = "inline") -> Markup:
    # The converter makes \sim a letter, with no space around it.
    return Markup(convert(tex, display=display).replace("<mi>&#x0007E;</mi>", "<mo>&#x223C;</mo>"))


class _Renderer(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return str(mathml(text))

    def block_math(self, text: str) -> str:
        return str(mathml(text.replace(r"\tag", r"\qquad\tag"), "block"))


def markdown(text: str) -> Markup:
    """A text cell of a notebook."""
    return Markup(mistune.create_markdown(renderer=_Renderer(escape=False), plugins=["math"])(text))
