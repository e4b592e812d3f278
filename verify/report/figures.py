"""The figures of one finding: its instance, and how its ratio varies."""

from dataclasses import dataclass
from math import inf

from markupsafe import Markup

from verify.report.charts import Axis, Series, plot
from verify.report.overview import ClaimView
from verify.results.finding import Data, Drawing, Horizons
from verify.terms.labels import symbol

FLAT = 0.01  # a ratio that varies by less than this share of itself is told in words


def picture(drawn: Drawing | None) -> Markup:
    if not drawn:
        return Markup()
    series = [Series(label, points) for label, points in drawn["lines"].items()]
    series += [Series(label, at, line=False, dots=True) for label, at in drawn["marks"].items()]
    title = "The instance: " + ", ".join(s.label for s in series)
    return plot(series, Axis(drawn["axis"]), Axis(), title)


def horizons(found: Horizons) -> Markup:
    """The bracket on the worst ratio, against the number of steps."""
    ends = {
        end: [(row["steps"], float(x)) for row in found["rows"] if (x := row[end])]
        for end in ("low", "high")
    }
    series = [
        Series("proved at most", ends["high"]),
        Series("reached", ends["low"], line=False, dots=True),
    ]
    title = f"The worst ratio of left side to bound, against {found['name']}"
    across, up = Axis(symbol(found["name"])), Axis("left / bound", including=[0])
    return plot([s for s in series if s.points], across, up, title, level=1)


def measured(chart: Data, title: str) -> Markup:
    """A chart of the sample-size experiments."""
    series = [
        Series(
            curve["label"],
            curve["points"],
            line=curve["style"] != "dots",
            dots=curve["style"] != "bound",
            dashed=curve["style"] == "bound",
            band=curve["band"],
        )
        for curve in chart["curves"]
    ]
    across, up = Axis(chart["x"], chart["log_x"]), Axis(chart["y"], log=True)
    return plot(series, across, up, f"{title}: {chart['y']} against {chart['x']}")


@dataclass(frozen=True)
class Profile:
    """The highest ratio that was seen at each size of a parameter."""

    parameter: str
    points: list[list[float]]

    @property
    def flat(self) -> bool:
        ratios = [ratio for _, ratio in self.points]
        return max(ratios) - min(ratios) <= FLAT * max(ratios)

    @property
    def chart(self) -> Markup:
        return plot(
            [Series("", self.points, dots=len(self.points) < 12)],
            Axis(symbol(self.parameter), log=True),
            Axis(log=True) if max(r for _, r in self.points) > 20 else Axis(including=[0]),
            f"The highest ratio seen, against {self.parameter}",
            size=(236, 124),
            level=1,
        )


def ceiling(f: ClaimView) -> float:
    """A ratio in floats above this is belied by the proof, or could not be certified."""
    most = f.high if f.high is not None else inf if f.verdict == "refuted" else 1
    return float(most) * (1 + FLAT)


def profiles(f: ClaimView) -> list[Profile]:
    most = ceiling(f)
    kept = {
        name: [p for p in points if p[1] <= most] for name, points in f.data["profiles"].items()
    }
    return [Profile(name, points) for name, points in kept.items() if points]


def strays(f: ClaimView) -> int:
    """How many points `profiles` leaves out."""
    return sum(map(len, f.data["profiles"].values())) - sum(len(p.points) for p in profiles(f))
