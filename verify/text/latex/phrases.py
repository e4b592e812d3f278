"""The set phrases of hypotheses in print, as conditions of our own."""

import re

from verify.text.latex.layout import Unread
from verify.text.words import QUALITIES, RESERVED, SIGNS

_REALS = r"\\mathbb\s*(?:\{R\}|R)"
_SPACE = rf"{_REALS}(?:\s*\^\s*(?:\{{\s*(\w+)\s*\}}|(\w)))?"
_ARROW = r"\\(?:to|rightarrow|longrightarrow|mapsto)\b"
_SIGNATURE = re.compile(rf"(?::|\\colon\b)\s*{_SPACE}\s*{_ARROW}\s*{_SPACE}(?!\s*[_^]|\s*\\cup)")
_CHI_SQUARED = re.compile(
    r"(\\sim\s*)\\chi(?=[_^\w{}]*\^\{?2)(?:\^2|\^\{2\})?(?:_(\w)|_\{([^{}]+)\}|\(([^()]+)\))"
    r"(?:\^2|\^\{2\})?"
)
_NOTED = re.compile(
    r"\\(?:overset|stackrel|underset)\s*\{((?:[^{}]|\{[^{}]*\})*)\}\s*\{?\s*(\\sim\b|=)\s*\}?"
)
_NOTES = {"iid": "iid", "ind": "independent", "indep": "independent"}
_WORD = rf"(?:{'|'.join(map(re.escape, [*RESERVED, *QUALITIES]))})(?![\w-])"
_SUBJECTS = r"(?P<subjects>[\w\[\]', .]{1,200}?)"
# Two things said at once: `X in [0, 1] is random`, and `X, Y iid ~ Normal(0, 1)`.
_TWOFOLD = [
    re.compile(
        rf"{_SUBJECTS} (?P<first>(?:in|~) .*?) (?P<second>(?:(?:is|are) (?:an? )?)?{_WORD}.*)"
    ),
    re.compile(rf"{_SUBJECTS} (?P<first>(?:(?:is|are) )?{_WORD}[^~;]*?) (?P<second>(?:~|in R).*)"),
]
_OPENING = re.compile(
    r"^(?:Let|Suppose|Assume|If|Given)\b(?: that\b)? "
    r"|^for (?:all|any|every|each) (?=[\w', ]+ (?:in R\S*|vectors?)$)"
)
_WORDINGS = {
    r",? *(?:\b(?:almost surely|always)\b|\ba\.s\b\.?)": "",
    r"\bbe\b": "is",
    r"\b(?:zero.mean|mean.zero)\b": "centered",
    r"\bstrongly-convex\b": "strongly convex",
    r"\b(?:real-valued|reals?) (?=random)": "",
    r"\b(?:(?:is|are) )?(?:an? )?probability (?:distribution|vector)s?\b": "in simplex",
    r"\b(function|operator) (?:is|are)\b": r"\1",
}
# The first items of a list with dots, and its last: `norm(g[1]), norm(g[2]) .. norm(g[n])`.
_LIST = re.compile(
    r"(?<![\w(])(?P<before>[\w(]+)\[(?P<first>[01])\](?P<after>(?:, \w+\))?[^\s,]*)"
    r"(?:, (?P=before)\[[12]\](?P=after)){0,2}"
    r"(?: \.\. |, ?\.\.\.?,? ?)(?P=before)\[(?P<last>[^][]+)\](?P=after)"
)
_PREDICATE = re.compile(r" (?:(?P<words>(?!in\b)[A-Za-z].*)|(?:[<>=~⪯⪰≺≻]|!=|in\b).*)")
_SIGN_WORDS = re.compile(
    rf"\b(?:{'|'.join(w for w in RESERVED if RESERVED[w] in SIGNS)})\b(?! (?:semi-?)?definite)"
)


def without_signatures(latex: str) -> tuple[str, list[str]]:
    """With `function` in place of `: R^n → R`; and the dimensions that these name."""
    sizes: list[str] = []

    def word(found: re.Match[str]) -> str:
        takes, gives = found[1] or found[2], found[3] or found[4]
        if gives not in (None, takes):
            raise Unread("a map between two spaces is not read: all vectors have one dimension")
        sizes.extend(filter(None, [takes]))
        return rf"\text{{{'operator' if gives else 'function' if takes else 'real function'}}}"

    latex = _SIGNATURE.sub(word, latex)
    if re.search(_ARROW, latex.replace(r"\colon", ":").partition(":")[2]):
        raise Unread(
            r"a function is defined everywhere: write `f \colon \mathbb{R}^d \to \mathbb{R}`, "
            r"and `x \in C` for a domain"
        )
    return latex, sizes


def with_laws_named(latex: str) -> str:
    """What stands over a sign is otherwise left out, as a reference is."""

    def noted(found: re.Match[str]) -> str:
        note = re.sub(r"\\[a-z]+|\W", "", found[1]).lower()
        if found[2] != "=" and note in _NOTES:
            return rf"\text{{{_NOTES[note]}}} \sim "
        if found[2] != "=" or note in ("d", "l", "law", "dist"):
            raise Unread(f"`{found[0]}` is not read: write `X, Y iid`, or give the law of each")
        return found[0]

    latex = _NOTED.sub(noted, latex)
    return _CHI_SQUARED.sub(r"\1\\mathrm{ChiSquared}(\2\3\4)", latex)


def reworded(words: str) -> str:
    for printed, ours in _WORDINGS.items():
        words = re.sub(printed, ours, words)
    return words.strip()


def as_condition(text: str) -> str:
    text = _OPENING.sub("", text)
    both = next(filter(None, (form.fullmatch(text) for form in _TWOFOLD)), None)
    if both and not re.search(r"[,;]| for | and ", re.sub(r"[(\[][^()]*[)\]]", "", both["first"])):
        each = "; ".join(as_condition(f"{both['subjects']} {both[k]}") for k in ("first", "second"))
        return "; ".join(dict.fromkeys(each.split("; ")))
    plain = _without_lists(text)
    if re.search(r"\] \.\. ", plain):
        raise Unread(r"this list is not read: speak of each term, as in `a_i > 0, i = 1, \dots, n`")
    return plain


def _without_lists(condition: str) -> str:
    """`C, a[1] .. a[n] > 0` as what it says of C and of each term. It has a term, so n >= 1."""
    lists = [*_LIST.finditer(condition)]
    if not lists or not (said := _PREDICATE.fullmatch(condition[lists[-1].end() :].split(";")[0])):
        return condition
    subjects = _LIST.sub("", condition[: lists[-1].end()])
    if re.search(r"[^\w\s,']", subjects):
        return condition
    others = re.findall(r"[\w']+", re.sub(r"\band\b|^for( all)?\b", "", subjects))
    rest = condition[lists[-1].end() + said.end() :]
    k = next((k for k in "ijlmk" if not re.search(rf"\b{k}\b", condition)), "i")
    predicates, clauses = [said[0]], []
    if said["words"]:  # a sign is said of these terms, and any other word of the whole sequence
        predicates = [f" {sign}" for sign in _SIGN_WORDS.findall(said[0])]
        words = re.sub(r"^ (?:is|are)\b|,|\band\b", " ", _SIGN_WORDS.sub("", said[0]))
        names = [found["before"] for found in lists]
        clauses += [f"{', '.join(names)} sequence", f"{', '.join(others + names)} {words}"]
        clauses = [" ".join(clause.split()) for clause in clauses[: 1 + bool(words.strip())]]
        if len(others + names) == 1 and clauses[1:]:
            clauses = [f"{clauses[0]} {' '.join(words.split())}"]
    for predicate in predicates:
        clauses += [", ".join(others) + predicate] * bool(others)
        for found in lists:
            term = f"{found['before']}[{k}]{found['after']}"
            clauses.append(f"{term}{predicate} for {k} = {found['first']}..{found['last']}")
    lengths = (
        f"{found['last']} >= {found['first']}" for found in lists if not found["last"].isdigit()
    )
    return "; ".join([*clauses, *dict.fromkeys(lengths)]) + rest
