"""Fills a template, and seals the style and the script into the page."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from typing import Any

from markupsafe import Markup

from ontobridge.exports.files import open_text
from ontobridge.exports.json_text import to_json
from ontobridge.toolkit.report import Provenance, percent
from ontobridge.toolkit.version import __version__


def write_page(template: str, path: Path, provenance: Provenance, **content: object) -> None:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": percent, "grouped": "{:,}".format, "data": _data}
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("report.css", "report.js")
    )
    page = templates.get_template(template).render(
        style=Markup(style),
        script=Markup(script),
        policy=f"default-src 'none'; style-src {_seal(style)}; script-src {_seal(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
        version=provenance.get("ontobridge", __version__),
        inputs=provenance.get("inputs", []),
        options=provenance.get("options", {}),
        **content,
    )
    with open_text(path) as stream:
        stream.write(page)


def side_name(options: dict[str, Any], side: str) -> str:
    """The file or the stored name, with any roots. One from memory is recorded as its `<type>`."""
    given = str(options.get(side, "<>"))
    name = f"the {side} taxonomy" if given.startswith("<") else Path(given).name
    roots = options.get(f"{side}_root")
    return (
        f"{name} under {roots if isinstance(roots, str) else ', '.join(roots)}" if roots else name
    )


def _seal(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"


def _data(value: object) -> Markup:
    """JSON that cannot end its script element."""
    return Markup(to_json(value, indent=None).replace("<", "\\u003c"))
