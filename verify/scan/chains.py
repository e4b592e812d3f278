"""A display as chains of relations. Each link of a chain is a step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from verify.scan.document import Formula
from verify.text.latex.layout import Group, Item, is_words, layout, split
from verify.text.latex.lexer import Token
from verify.text.latex.symbols import IMPLICATIONS, OTHER_VERBS, RELATIONS

_JOINING = ("+", "-", r"\cdot", "/")
_PUNCTUATION = (",", ";", ".")


@dataclass
class Chain:
    """An `aside` is not asserted as it stands: it is a condition, or in an implication."""

    sides: list[list[Item]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    aside: bool = False
    fault: str = ""  # why the display could not be cut up at all

    def extend(self, items: Sequence[Item]) -> None:
        for item in items:
            if isinstance(item, Token) and item.text in RELATIONS:
                if self.signs and not self.sides[-1] and self.signs[-1].text == item.text:
                    continue  # the sign is repeated after a line break
                self.signs.append(item)
                self.sides.append([])
            elif item.text != "&":
                self.sides[-1].append(item)


def _is_remark(item: Item) -> bool:
    if isinstance(item, Group):
        return item.text in ("(", "[") and any(is_words(i) and " " in i.text for i in item.items)
    return is_words(item)


def _clauses(row: Sequence[Item]) -> Iterator[tuple[str, list[Item]]]:
    """The parts of a row, each with what set it apart from the one before."""
    joint, clause = "", list[Item]()
    before = ["", *(item.text for item in row)]
    row = [i for i, b in zip(row, before) if not isinstance(i, Group) or i.items or b in ("_", "^")]
    texts = [item.text for item in row] + [""]
    for k, item in enumerate(row):
        text = item.text
        last = next((i.text for i in reversed(clause) if i.text != "&"), "")
        following = next(t for t in texts[k + 1 : k + 9] + [""] if t not in ("&", r"\quad"))
        awaited = last in (*_JOINING, *RELATIONS, "_", "^")
        operand = awaited or following in (*_JOINING, *RELATIONS, "_", "^")
        gap = text == r"\quad" or (text == "&" and any(i.text in RELATIONS for i in clause))
        if gap and (operand or not last):
            continue
        name = is_words(item) and (
            last in ("_", "^") or " " not in text and (operand or following == "(")
        )
        decimal = text == "." and texts[k + 1].isdigit()
        ends = text in (*_PUNCTUATION, *IMPLICATIONS, *OTHER_VERBS) and not decimal
        if gap or ends or (_is_remark(item) and not name):
            if last:
                yield joint, clause
                joint = ""
            joint, clause = f"{joint} {text}", []
        else:
            clause.append(item)
    yield joint, clause


def _continues(chain: Chain, clause: Sequence[Item], one_formula: bool) -> bool:
    """Whether a row goes on with the chain of the row above."""
    texts = [item.text for item in clause]
    first = next(text for text in texts if text != "&")
    if not chain.sides[-1] or chain.sides[-1][-1].text in _JOINING or first in RELATIONS:
        return True
    if one_formula or RELATIONS.isdisjoint(texts):
        return True
    return first in _JOINING and (first != "-" or texts[0] == "&")


def _is_another_case(row: Sequence[Item], above: Sequence[Item]) -> bool:
    """As in `a &= 1 if x > 0, \\\\ &= 0 otherwise`, which does not say that 1 = 0."""
    ours, theirs = (
        {w for i in r if is_words(i) for w in re.findall(r"\w+", i.text)[1:2]} for r in (row, above)
    )
    return bool(ours & {"otherwise", "else"}) or "if" in ours & theirs


def chains(formula: Formula) -> list[Chain]:
    found, ended = [main := Chain()], False
    items = layout(formula.tokens)
    while len(items) == 1 and isinstance(items[0], Group) and items[0].text == "{":
        items = list(items[0].items)
    for above, row in pairwise([[], *split(items, r"\\")]):
        clauses = list(_clauses(row))
        for k, (joint, clause) in enumerate(clauses):
            words = joint.split()
            implied = not IMPLICATIONS.isdisjoint(words)
            main.aside |= implied and len(main.signs) == 1
            if not (texts := [item.text for item in clause if item.text != "&"]):
                continue
            leads = k == 0 and not implied and OTHER_VERBS.isdisjoint(words)
            whole = formula.environment.startswith("multline") and not ended
            if leads and texts[0] == "=" and _is_another_case(row, above):
                main.aside = True
                found.append(main := Chain([main.sides[0]], aside=True))
                main.extend(clause)
                continue
            if leads and (texts[0] in RELATIONS or not ended) and _continues(main, clause, whole):
                if main.sides[-1] and not (
                    {texts[0], main.sides[-1][-1].text} & {*_JOINING, *RELATIONS}
                ):
                    main.extend([Token(r"\\")])  # neither a sum nor surely a product
                main.extend(clause)
                continue
            conditional = any(word.startswith(r"\text") and word != r"\text{and}" for word in words)
            found.append(Chain(aside=implied or conditional or not OTHER_VERBS.isdisjoint(words)))
            found[-1].extend(clause)
            if (
                k == 0
                or implied
                or not OTHER_VERBS.isdisjoint(words[:1])
                and r"\forall" not in words
            ):
                main = found[-1]
        ended = any(word in _PUNCTUATION for word in clauses[-1][0].split())
    return [chain for chain in found if chain.signs]
