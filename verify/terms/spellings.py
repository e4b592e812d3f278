"""The labels of the notions that are built from other terms: in print, and as they are typed."""

TYPED: dict[str, str] = {}


def _label(latex: str, typed: str) -> str:
    TYPED[latex] = typed
    return latex


# Each of these two shows one supremum over a range, whose parts the printer sets out.
LARGEST, LEAST = r"\max", r"\min"

ONE_NORM = _label(r"\left\|#1\right\|_1", "norm(#1, 1)")
P_NORM = _label(r"\left\|#1\right\|_{#2}", "norm(#1, #2)")
MAX_NORM = _label(r"\left\|#1\right\|_\infty", "norm(#1, inf)")
FROBENIUS = _label(r"\left\|#1\right\|_{\mathrm{F}}", "norm(#1, fro)")
LARGEST_ENTRY = _label(r"\max\left(#1\right)", "max(#1)")
LEAST_ENTRY = _label(r"\min\left(#1\right)", "min(#1)")
KL = _label(r"\operatorname{KL}\left(#1, #2\right)", "KL(#1, #2)")
TV = _label(r"\operatorname{TV}\left(#1, #2\right)", "TV(#1, #2)")
ENTROPY = _label(r"\operatorname{entropy}\left(#1\right)", "entropy(#1)")
LOGDET = _label(r"\operatorname{logdet}\left(#1\right)", "logdet(#1)")

GRADIENT = _label(r"\nabla #1\left(#2\right)", "grad #1(#2)")
PROX = _label(r"\operatorname{prox}_{#1 #2}\left(#3\right)", "prox(#1*#2, #3)")
MOREAU = _label(r"\operatorname{env}_{#2 #1}\left(#3\right)", "moreau(#1, #2, #3)")
PROJECTION = _label(r"\operatorname{proj}_{#1}\left(#2\right)", "proj(#1, #2)")
RESOLVENT = _label(r"J_{#1 #2}\left(#3\right)", "resolvent(#1*#2, #3)")

MEAN_GIVEN = _label(r"\mathbb{E}\left[#1 \mid #2\right]", "E[#1 | #2]")
VARIANCE_GIVEN = _label(r"\operatorname{Var}\left[#1 \mid #2\right]", "Var[#1 | #2]")
CHANCE_GIVEN = _label(r"\mathbb{P}\left[#1 \mid #2\right]", "P[#1 | #2]")
PAST = _label(r"\operatorname{past}\left(#1\right)", "past(#1)")
