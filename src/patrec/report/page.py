"""Blocks to sections of HTML, and sections to one page."""

from base64 import b64encode
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from patrec.errors import listing
from patrec.report.blocks import Block, Chart, Failure, Section, Table
from patrec.report.latex import latex

# Pixels of the page to an inch of a figure.
_ZOOM = 104


@dataclass
class RenderedSection:
    verdict: str
    advice: str
    headline: tuple[str, str] | None
    failures: list[str]
    warnings: list[str]
    # Each block's title and HTML.
    blocks: list[tuple[str, str]]


@dataclass
class Chapter:
    name: str
    title: str
    section: RenderedSection


@dataclass
class Provenance:
    config_name: str
    # As YAML, with the defaults filled in.
    config: str
    seed: int
    versions: dict[str, str]
    # Of the content at each of the user's paths.
    digests: dict[str, str]


def render_section(section: Section, figures: Path) -> RenderedSection:
    """Also writes each chart, and each named table, into `figures`."""
    blocks = [(block.title, _html(block, figures)) for block in section.blocks]
    failures = _failures([block for block in section.blocks if isinstance(block, Table)])
    words = section.verdict, section.advice
    return RenderedSection(*words, section.headline, failures, section.warnings, blocks)


def render_page(chapters: list[Chapter], provenance: Provenance) -> str:
    return _templates().get_template("page.html").render(chapters=chapters, made=provenance)


def _html(block: Block, figures: Path) -> str:
    # Only now, since the job that joins the sections draws nothing.
    from patrec.report.media import svg, thumbnail

    def saved(name: str, media_type: str, text: str) -> dict[str, Any]:
        figures.mkdir(parents=True, exist_ok=True)
        (figures / name).write_bytes(content := text.encode())
        return {"file": name, "address": _data_address(media_type, content)}

    extras: dict[str, Any] = {"file": None}
    if isinstance(block, Chart):
        extras = saved(f"{block.name}.svg", "image/svg+xml", svg(block.figure))
        extras["width"], extras["height"] = (_ZOOM * block.figure.get_size_inches()).astype(int)
    elif isinstance(block, Table) and block.name:
        extras = saved(f"{block.name}.tex", "application/x-tex", latex(block))
    template = _templates().get_template("block.html")
    return template.render(
        block=block, thumbnail=lambda *what: _data_address(*thumbnail(*what)), **extras
    )


def _failures(tables: list[Table]) -> list[str]:
    names: dict[str, dict[str, None]] = defaultdict(dict)
    for row in (row for table in tables for row in table.rows):
        if isinstance(row[-1], Failure):
            names[row[-1].reason][" on ".join(map(str, row[:-1][1::-1]))] = None
    return [f"{listing(list(failed), 3)} failed: {reason}" for reason, failed in names.items()]


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda value: type(value).__name__.lower()
    return templates


def _data_address(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
