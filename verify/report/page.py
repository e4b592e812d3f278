"""The report as one web page that asks for nothing else: its style, script and fonts are inside."""

import os
import re
from base64 import b64encode
from functools import cache, lru_cache, partial
from hashlib import sha256
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader
from markupsafe import Markup, escape

from verify.report import charts, figures, graph, numbers
from verify.report.mathml import math
from verify.report.overview import Overview, counted
from verify.results.coverage import covered, proved_for
from verify.results.finding import Data, Formula, Meaning, Results, Trusted
from verify.results.formulas import untabled
from verify.results.notation import notation
from verify.results.reasons import Reasons, losses
from verify.results.severity import SEVERITIES
from verify.terms.build import holds
from verify.terms.printing import SERIES
from verify.terms.term import Term, variable

_FILES = Path(__file__).parent
_SUBSCRIPT = r"\b([^\W\d_])_([0-9A-Za-zΑ-ω]{1,2}′?)(?![0-9A-Za-zΑ-ω_])"
_SCIENTIFIC = r"(?<![\w.])(\d(?:\.\d+)?)e([-+]\d{1,9})\b"
_FONTS = {
    "regular": "font-family:AuditSerif",
    "italic": "font-family:AuditSerif;font-style:italic",
    "bold": "font-family:AuditSerif;font-weight:700",
    "math": "font-family:AuditMath",
}


def _read(path: str) -> Markup:
    return Markup(_FILES.joinpath(path).read_text("utf-8"))


def _face(name: str) -> str:
    font = b64encode(_FILES.joinpath(f"fonts/{name}.woff2").read_bytes()).decode()
    return f"@font-face{{{_FONTS[name]};src:url(data:font/woff2;base64,{font})}}\n"


def _prose(words: str) -> Markup:
    """Words, with the scripts of V_i and m^(1/4) lowered and raised, and 3e+08 as 3×10⁸."""
    lowered = re.sub(_SUBSCRIPT, r"\1<sub>\2</sub>", str(escape(words)))
    raised = re.sub(r"\^(?:\(([-−\d/]+)\)|(\w)(?![\w(.]))", r"<sup>\1\2</sup>", lowered)
    return Markup(re.sub(_SCIENTIFIC, lambda x: numbers.figures(f"{x[1]}e{int(x[2])}"), raised))


@lru_cache(maxsize=1024)
def _symbol(name: str) -> Markup:
    return math({"term": variable(name), "text": name})


def _sentence(words: str) -> Markup:
    """A capital is given only to a word: `m` and `rho_1` are symbols."""
    capital = re.sub(
        r"^(?:[a-z]{2,}(?=[ ,;:]|$)|a(?= [a-z]{3}))", lambda w: w[0].capitalize(), words
    )
    return _prose(capital + "." * (words[-1:] not in ".?!"))


def _definition(defined: Meaning) -> Formula:
    """What a symbol is on an instance, as one formula."""
    name, meaning = defined["symbol"], defined["is"]
    sign = " : " if " -> " in meaning["text"] else " = "
    joined = Formula(
        text=name["text"] + sign + meaning["text"], latex=name["latex"] + sign + meaning["latex"]
    )
    if isinstance(a := name.get("term"), Term) and isinstance(b := meaning.get("term"), Term):
        joined["term"] = holds(f"#1{sign}#2", a, b)
    return joined


def _compiled_templates() -> FileSystemBytecodeCache | None:
    """Compiling the templates takes longer than a small audit. So they are kept beside the
    bytecode, if that folder can be written. Jinja notices an edit of a template; the file's name
    stands for the settings in this module, and for Jinja's version, which it does not notice."""
    folder = os.path.dirname(cache_from_source(__file__))
    settings = sha256(Path(__file__).read_bytes() + jinja2.__version__.encode()).hexdigest()[:16]
    writable = os.access(folder, os.W_OK)
    return FileSystemBytecodeCache(folder, f"%s.{settings}.template") if writable else None


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verify.report"),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: "" if value is None else value,
    )
    script = _read("templates/search.js") + _read("templates/report.js")
    environment.globals.update(
        covered=covered,
        proved_for=proved_for,
        style=Markup("".join(map(_face, _FONTS))) + _read("templates/report.css"),
        script=script,
        script_digest=b64encode(sha256(script.encode()).digest()).decode(),
        font_notice=_read("fonts/NOTICE"),
        charts=charts,
        figures=figures,
        numbers=numbers,
        counted=counted,
        SEVERITIES=SEVERITIES,
        Reasons=Reasons,
        losses=losses,
        notation=notation,
    )
    environment.filters.update(
        math=math,
        symbol=_symbol,
        factor=partial(math, least=SERIES),
        definition=_definition,
        set=numbers.figures,
        number=lambda value: numbers.figures(numbers.about(value)),
        prose=_prose,
        sentence=_sentence,
    )
    return environment


def scan_html(scan: Data) -> str:
    """The page of a manuscript's scan."""
    return _environment().get_template("scan.html").render(scan=scan)


def _trust_key(item: Trusted) -> tuple[str, ...]:
    """Two claims may give one name to different definitions."""
    return (item["name"], item["words"], *(part["text"] for part in item["says"]))


def html(results: Results, rates: Data | None = None) -> str:
    view = Overview(results | {"claims": list(map(untabled, results["claims"]))})
    trusted = {
        _trust_key(item): item for f in view.findings for item in f.data.get("trusted") or ()
    }
    places = {key: f"trusted-{k}" for k, key in enumerate(sorted(trusted), 1)}
    return (
        _environment()
        .get_template("page.html")
        .render(
            results=results,
            rates=rates,
            view=view,
            drawings=graph.drawings(view),
            trusted=[trusted[key] for key in places],
            lemmas={t["name"]: t for t in trusted.values() if t["kind"] == "lemma"},
            place=lambda item: places[_trust_key(item)],
        )
    )
