"""PEPit's own examples at three steps, each stated here as a claim: our bracket beside its float.

python benchmarks/examples.py
"""

from fractions import Fraction
from importlib import import_module

from methods import METHODS

from verify import check

X, Y = ["N integer", "xs vector", "x sequence of vectors"], "y sequence of vectors"
NEAR, LOW, GAP = [*X, "norm(x(0) - xs) <= 1"], [*X, "f(x(0)) - f(xs) <= 1"], "f(x(N)) - f(xs)"
STRONG, LEAST, CURVED = "f (1/10)-strongly convex, 1-smooth", "xs minimizes f", {"mu": 0.1, "L": 1}
APART = [*X, Y, "norm(x(0) - y(0)) <= 1"]
FIXED = [*NEAR, "T operator, nonexpansive", "T(xs) = xs"]
SMOOTH, COMPOSITE = "unconstrained_convex_minimization.wc_", "composite_convex_minimization.wc_"
AVERAGED = "fixed_point_problems.wc_krasnoselskii_mann_"
INCLUSIONS = "monotone_inclusions_variational_inequalities.wc_"


def steps(*conditions):
    return [f"{condition} for k = 0..N-1" for condition in conditions]


def of_both(step):
    return steps(step, step.replace("x(", "y(").replace("proy(", "prox("))


# fmt: off
EXAMPLES = [
    *METHODS.values(),
    (GAP, [*LOW, STRONG, LEAST, "x(1) = x(0) - grad f(x(0))/2",
           "x(k+2) = x(k+1) - grad f(x(k+1))/2 + (x(k+1) - x(k))/2 for k >= 0"],
     f"{SMOOTH}heavy_ball_momentum", {**CURVED, "alpha": 0.5, "beta": 0.5}),
    (GAP, [*LOW, Y, STRONG, LEAST,
           *steps("x(k+1) = x(k) - 2*y(k)/1.19",
                  "norm(y(k) - grad f(x(k))) <= norm(grad f(x(k)))/10")],
     f"{SMOOTH}inexact_gradient_descent", {**CURVED, "epsilon": 0.1}),
    ("min(f(x(k)) - f(xs), k=0..N)",
     [*NEAR, Y, "f convex, 1-Lipschitz", LEAST,
      *steps("y(k) in subgrad f(x(k))", "x(k+1) = x(k) - y(k)/2")],
     f"{SMOOTH}subgradient_method", {"M": 1, "gamma": 0.5}),
    (GAP, [*LOW, STRONG, LEAST,
           *steps("<grad f(x(k+1)), grad f(x(k))> = 0", "<grad f(x(k+1)), x(k+1) - x(k)> = 0")],
     f"{SMOOTH}gradient_exact_line_search", CURVED),
    (GAP, [*NEAR, STRONG, "f quadratic", LEAST, *steps("x(k+1) = x(k) - grad f(x(k))")],
     f"{SMOOTH}gradient_descent_quadratics", {**CURVED, "gamma": 1}),
    ("norm(x(N) - xs)^2", [*NEAR, STRONG, "h convex", "xs minimizes f + h",
                           *steps("x(k+1) = prox(1*h, x(k) - grad f(x(k)))")],
     f"{COMPOSITE}proximal_gradient", {**CURVED, "gamma": 1}),
    (f"{GAP} + h(x(N)) - h(xs)",
     [*NEAR, Y, "f convex, 1-smooth", "h convex", "xs minimizes f + h", "y(0) = x(0)",
      *steps("x(k+1) = prox(1*h, y(k) - grad f(y(k)))",
             "y(k+1) = x(k+1) + (k/(k + 3))*(x(k+1) - x(k))")],
     f"{COMPOSITE}accelerated_proximal_gradient_simplified", {"mu": 0, "L": 1}),
    (GAP, [*X, Y, "f convex, 1-smooth", "K convex set", "diam(K) <= 1", "x(0) in K",
           f"{LEAST} over K",
           *steps("y(k) in lmo(K, grad f(x(k)))", "x(k+1) = x(k) + (2/(k + 2))*(y(k) - x(k))")],
     f"{COMPOSITE}frank_wolfe", {"L": 1, "D": 1, "R": float("inf"), "center": None}),
    ("norm(x(N) - y(N))^2",
     [*APART, STRONG, "h convex",
      *of_both("x(k+1) = x(k) + prox(3*f, 2*prox(3*h, x(k)) - x(k)) - prox(3*h, x(k))")],
     f"{COMPOSITE}douglas_rachford_splitting_contraction", {**CURVED, "alpha": 3, "theta": 1}),
    ("norm(x(N) - y(N))^2", [*APART, STRONG, *of_both("x(k+1) = x(k) - grad f(x(k))")],
     "tutorials.wc_gradient_descent_contraction", {**CURVED, "gamma": 1}),
    ("norm(x(N) - T(x(N)))^2/4", [*FIXED, *steps("x(k+1) = (x(k) + 3*T(x(k)))/4")],
     f"{AVERAGED}constant_step_sizes", {"gamma": 0.75}),
    ("norm(x(N) - T(x(N)))^2/4", [*FIXED, *steps("x(k+1) = (x(k) + (k + 1)*T(x(k)))/(k + 2)")],
     f"{AVERAGED}increasing_step_sizes", {}),
    ("norm(x(N) - x(N-1))^2",
     [*NEAR, "A maximal monotone", "0 in A(xs)", *steps("x(k+1) = resolvent(2*A, x(k))")],
     f"{INCLUSIONS}proximal_point", {"alpha": 2}),
    ("min(norm(grad f(x(k)))^2, k=0..N)",
     [*X, "f 1-smooth", "f(x(0)) - f(x(N)) <= 1", *steps("x(k+1) = x(k) - grad f(x(k))")],
     "nonconvex_optimization.wc_gradient_descent", {"L": 1, "gamma": 1}),
    ("sum(<y(k), x(k) - xs>, k=0..N-1)",
     [*X, Y, "K convex set", "diam(K) <= 1", "xs in K", "x(0) in K",
      *steps("norm(y(k)) <= 1", "x(k+1) = proj(K, x(k) - y(k)/sqrt(N))")],
     "online_learning.wc_online_gradient_descent", {"M": 1, "D": 1}),
]
# fmt: on

if __name__ == "__main__":
    print("| Example | PEPit | Ours | Width |\n" + "| --- " * 4 + "|")
    for left, where, example, arguments in EXAMPLES:
        folder, name = example.split(".")
        solve = getattr(import_module(f"PEPit.examples.{folder}"), name)
        value = solve(n=3, verbose=-1, **arguments)[0]
        found = check(f"{left} <= C", where=[*where, "N = 3"], sharpen="C").finding["constant"]
        low, high = (Fraction(found[end]) if found[end] else None for end in ("low", "high"))
        width = "one end" if None in (low, high) else f"{float((high - low) / high):.0e}"
        ours = f"{float(high or low or 0):.9g}"
        print(
            "", example, f"{value:.6g}", ours, "exact" if found["exact"] else width, "", sep=" | "
        )
