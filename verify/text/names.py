"""Names, and when two spellings are one name."""

import re
import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξορςστυφχψω"
}
_SPELT = str.maketrans(
    {**_GREEK, **{letter.upper(): name.title() for letter, name in _GREEK.items()}}
    | {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde", "′": "'"}
)
_SHORT = {"lam": "lambda", "eps": "epsilon", "varepsilon": "epsilon", "varphi": "phi"}
_LETTER = "A-Za-zΑ-Ωα-ορ-ωϵϕϑϱµℓ"  # without π, which is never part of a name
NAME = rf"[{_LETTER}][{_LETTER}0-9₀-₉_\u0302-\u0305]*['′]*"


def spelt(name: str) -> str:
    """The one spelling of `ρ̄` and `rhobar`, or of `x₁`, `x_1` and `x1`."""
    return re.sub(r"(?<!\d)_(?=\d)", "", unicodedata.normalize("NFKD", name).translate(_SPELT))


def unabridged(name: str) -> str:
    """The one spelling of `λ`, `lambda` and `lam`."""
    return _SHORT.get(spelt(name), spelt(name))


def is_symbol(name: str) -> bool:
    """Whether `name` is one letter, Latin or Greek, with whatever index or accent."""
    stem = re.sub(r"(?<=.)(bar|hat|tilde)?([\d_'].*)?$", "", spelt(name), count=1)
    return len(stem) == 1 or unabridged(stem.lower()) in (*_GREEK.values(), "pi")


def greek(name: str) -> list[str]:
    """The small Greek letters in `name`, spelt."""
    return [_GREEK[letter] for letter in name if letter in _GREEK]


def factors(name: str, others: Collection[str]) -> list[str]:
    """Two or more of the spellings `others` that make up `name`, if there are such."""
    whole = spelt(name)
    splits: dict[int, list[str]] = {0: []}
    for at in range(len(whole)):
        for other in others if at in splits else ():
            if other != whole and whole.startswith(other, at):
                splits[at + len(other)] = [*splits[at], other]
    return splits.get(len(whole), [])


def suggestion(name: str, known: Collection[str], cutoff: float = 0.6) -> str:
    close = get_close_matches(spelt(name).lower(), known, 1, cutoff)
    return f" (did you mean `{close[0]}`?)" if close else ""
