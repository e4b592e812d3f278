"""How far an audit got, in words: what the search covered, and where the best constant lies."""

from verify.results.finding import Constant, Finding, Horizons, Searched

RISE = 1e-4  # the least gain, from one size to the next, that counts as rising


def _sizes(rows: list[Searched]) -> dict[str, list[int]]:
    found: dict[str, set[int]] = {}
    for row in rows:
        for key, size in row["shape"].items():
            if type(size) is int:
                found.setdefault(key, set()).add(size)
    return {key: sorted(sizes) for key, sizes in found.items()}


def _listed(sizes: dict[str, list[int]]) -> str:
    def some(values: list[int]) -> str:
        shown = values if len(values) < 7 else [*values[:4], "…", values[-1]]
        return ", ".join(map(str, shown))

    return "; ".join(f"{key} {some(values)}" for key, values in sizes.items() if values)


def rising(rows: list[Searched]) -> str | None:
    """A size at whose largest value the ratio was higher than at any smaller one."""
    rated = [(row, ratio) for row in rows if (ratio := row["ratio"])]
    for key, sizes in _sizes([row for row, _ in rated]).items():
        best = [max(r for row, r in rated if row["shape"].get(key) == size) for size in sizes]
        if len(best) > 1 and best[-1] > (1 + RISE) * max(best[:-1]):
            return f"{key} {sizes[-1]}"
    return None


def covered(finding: Finding) -> str:
    """For a claim that is `supported`: where instances were found, and how near they came. The
    ratio is the search's float, and only for reading."""
    rows = finding.get("searched", [])
    met, tried = _sizes([row for row in rows if row["admissible"]]), _sizes(rows)
    missed = {key: [n for n in sizes if n not in met.get(key, [])] for key, sizes in tried.items()}
    words = [f"Searched {finding['instances']:,} instances" + f", of {_listed(met)}" * bool(met)]
    if _listed(missed):
        words.append(f"None met the hypotheses at {_listed(missed)}")
    if ratios := [row["ratio"] for row in rows if row["ratio"]]:
        still = rising(rows)
        trend = f", and was still rising at {still}" if still else ", and had stopped rising"
        words.append(f"The best ratio was {max(ratios):.6g}" + trend * bool(met))
    return ". ".join(words) + "."


def best_constant(constant: Constant) -> str | None:
    """What is known of the best constant, if anything."""
    low, high = constant["low"], constant["high"]
    if low and high:
        return constant["exact"] or f"in [{low}, {high}]"
    return f"at least {low}" if low else f"at most {high}" if high else None


def proved_for(found: Horizons) -> str:
    """A sentence on the horizons at which the claim is proved."""

    def listed(steps: list[int]) -> str:
        is_run = len(steps) > 2 and steps == [*range(steps[0], steps[-1] + 1)]
        return f"{steps[0]} to {steps[-1]}" if is_run else ", ".join(map(str, steps))

    rows, name = [row for row in found["rows"] if row["proved"]], found["name"]
    always, sampled = ([r["steps"] for r in rows if bool(r["at"]) == so] for so in (False, True))
    said = [f"for {name} = {listed(always)}"] if always else []
    said += [f"for {name} = {listed(sampled)} at the values shown"] if sampled else []
    return f"It is proved {', and '.join(said)}." if said else f"It is proved for no {name} here."
