"""HTML pages that need no network."""

from pathlib import Path
from typing import Any

from motiondet.files import replacing

REPORT_MARK = '<meta name="generator" content="motiondet">'


def render_page(template: str, path: Path, **values: Any) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("motiondet.report", ".")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.get_template(template).render(**values)
    with replacing(path) as scratch:
        scratch.write_text(page, encoding="utf-8", errors="replace")
