"""PEPit's own examples at three steps, each stated here as a claim: our bracket beside its float.

    python benchmarks/examples.py [PART OF A NAME ...]

Those that PEPit repeats in few dimensions are stated once. A finite sum has two functions.
"""

import sys
from fractions import Fraction
from importlib import import_module
from inspect import signature
from time import perf_counter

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
FLOW, LOW_RANK = "continuous_time_models.wc_", "low_dimensional_worst_cases_scenarios.wc_"
NONCONVEX, RANDOM = (
    "nonconvex_optimization.wc_",
    "stochastic_and_randomized_convex_minimization.wc_",
)
CONVEX, Z, G = "f convex, 1-smooth", "z sequence of vectors", "g sequence of vectors"
SLOPE, SUM = "g(k) in subgrad f(x(k)) for k = 0..N", f"{GAP} + h(x(N)) - h(xs)"
SETS = [*NEAR, "K convex set", "M convex set", "xs in K", "xs in M"]
GROWTH = [
    *NEAR,
    G,
    SLOPE,
    "f convex",
    LEAST,
    "f(x(k)) + <g(k), xs - x(k)> + norm(g(k))^2/2 <= f(xs) for k = 0..N",
]  # quadratic growth
ONE_STEP = ["N integer", "x, y, xs vector"]
PAIR = [*ONE_STEP, "norm(x - y) <= 1"]
TWO = [*ONE_STEP, STRONG, STRONG.replace("f", "h", 1), "xs minimizes f + h", "norm(x - xs) <= 1"]
ONLINE = [
    *X,
    Y,
    "K convex set",
    "diam(K) <= 1",
    "xs in K",
    "x(0) in K",
    "norm(y(k)) <= 1 for k = 0..N-1",
]
REGRET, MONOTONE = "sum(<y(k), x(k) - xs>, k=0..N-1)", "F operator, monotone, 1-Lipschitz"
VARIATIONAL = [
    *X,
    Y,
    Z,
    "K convex set",
    "xs in lmo(K, F(xs))",
    "norm(z(0) - xs) <= 1",
    "x(0) = proj(K, z(0))",
    "y(0) = x(0)",
]
THETA = ["t sequence", "t(0) = 1", "t(k+1) = (1 + sqrt(1 + 4*t(k)^2))/2 for k = 0..N-1"]
LAST = [
    "t sequence",
    "t(0) = 1",
    "t(k+1) = (1 + sqrt(1 + 4*t(k)^2))/2 for k = 0..N-2",
    "t(N) = (1 + sqrt(1 + 8*t(N-1)^2))/2",
]
ORTHOGONAL = [
    f"<g({k}), {v}> = 0"
    for k in (1, 2, 3)
    for j in range(k)
    for v in (f"g({j})", f"x({j + 1}) - x({j})")
]
MIRROR = [
    *X,
    "f convex, differentiable",
    "d convex, differentiable",
    "K convex set",
    f"{LEAST} over K",
    "f(xs) + d(xs) - f(x(0)) - d(x(0)) - <grad f(x(0)) + grad d(x(0)), xs - x(0)> <= 1",
    "x(k+1) in lmo(K, grad f(x(k+1)) + grad d(x(k+1)) - grad f(x(k))/2 - grad d(x(k)))"
    " for k = 0..N-1",
]
SLOW = ("refined_cocoercive", "lojasiewicz_expensive")  # on which PEPit is not run


def steps(*conditions):
    return [f"{condition} for k = 0..N-1" for condition in conditions]


def between(expression):
    """The squared distance between the results of one step from x and from y."""
    return f"norm({expression.replace('@', 'x')} - ({expression.replace('@', 'y')}))^2"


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
    (REGRET, [*ONLINE, *steps("x(k+1) = proj(K, x(0) - sum(y(j), j=0..k)/sqrt(N))")],
     "online_learning.wc_online_follow_regularized_leader", {"M": 1, "D": 1}),
    (REGRET, [*ONLINE, *steps("x(k+1) in lmo(K, x(k) - x(0) + sum(y(j), j=0..k)/2)")],
     "online_learning.wc_online_frank_wolfe", {"M": 1, "D": 1}),
    ("norm(x - 2*grad f(x) - xs)^2", [*ONE_STEP, STRONG, LEAST, "norm(x - xs) <= 1",
                                      "norm(grad f(x))^2 = f(x) - f(xs)"],
     "adaptive_methods.wc_polyak_steps_in_distance_to_optimum", {**CURVED, "gamma": 2}),
    ("f(x - 1.5*grad f(x)) - f(xs)", [*ONE_STEP, STRONG, LEAST, "f(x) - f(xs) <= 1",
                                      "norm(grad f(x))^2 = f(x) - f(xs)"],
     "adaptive_methods.wc_polyak_steps_in_function_value", {**CURVED, "gamma": 1.5}),
    (SUM, [*NEAR, Y, *THETA, CONVEX, "h convex", "xs minimizes f + h", "y(0) = x(0)",
           *steps("x(k+1) = prox(1*h, y(k) - grad f(y(k)))",
                  "y(k+1) = x(k+1) + (t(k) - 1)*(x(k+1) - x(k))/t(k+1)")],
     f"{COMPOSITE}accelerated_proximal_gradient", {"mu": 0, "L": 1}),
    ("f(y(N-1)) + h(y(N-1)) - f(xs) - h(xs)",
     [*NEAR, Y, Z, CONVEX, "h convex", "xs minimizes f + h",
      *steps("x(k) = prox(1*f, z(k))", "y(k) = prox(1*h, 2*x(k) - z(k))",
       "z(k+1) = z(k) + y(k) - x(k)")],
     f"{COMPOSITE}douglas_rachford_splitting", {"L": 1, "alpha": 1, "theta": 1}),
    ("f(y(N-1)) + h(y(N-1)) - f(xs) - h(xs)",
     [*X, Y, Z, "w sequence of vectors", STRONG, "h convex", "xs minimizes f + h",
      "norm(z(0) - xs - grad f(xs)/2) <= 1", "z(1) = w(1)", "z(2) = w(2)",
      *steps("x(k) = prox((1/2)*f, z(k))", "y(k) = prox((1/2)*h, 2*x(k) - z(k))",
             "w(k+1) = z(k) + (y(k) - x(k))/3")],
     f"{COMPOSITE}accelerated_douglas_rachford_splitting", {**CURVED, "alpha": 0.5}),
    (GAP, [*X, G, "f convex", "h convex, differentiable", LEAST,
           "h(xs) - h(x(0)) - <grad h(x(0)), xs - x(0)> <= 1",
           *steps("(grad h(x(k)) - grad h(x(k+1)))/3 in subgrad f(x(k+1))")],
     f"{COMPOSITE}bregman_proximal_point", {"gamma": 3}),
    (GAP, MIRROR, f"{COMPOSITE}no_lips_in_function_value", {"L": 1, "gamma": 0.5}),
    ("min(f(x(k)) + d(x(k)) - f(x(k+1)) - d(x(k+1))"
     " - <grad f(x(k+1)) + grad d(x(k+1)), x(k) - x(k+1)>, k=0..N-1)",
     MIRROR, f"{COMPOSITE}no_lips_in_bregman_divergence", {"L": 1, "gamma": 0.5}),
    ("norm(x(N) - xs)^2", [*NEAR, STRONG, "f quadratic", "h convex", "xs minimizes f + h",
                           *steps("x(k+1) = prox(1*h, x(k) - grad f(x(k)))")],
     f"{COMPOSITE}proximal_gradient_quadratics", {**CURVED, "gamma": 1}),
    ("norm(x(N) - y(N))^2",
     [*APART, STRONG, "h convex", "q convex, 1-smooth",
      *of_both("x(k+1) = x(k) + prox(1*f, 2*prox(1*h, x(k)) - x(k) - grad q(prox(1*h, x(k))))"
               " - prox(1*h, x(k))")],
     f"{COMPOSITE}three_operator_splitting", {"mu1": 0.1, "L1": 1, "L3": 1, "alpha": 1,
      "theta": 1}),
    ("f(x) - f(xs) - 2*norm(y)^2 - <x - xs, y>", [*ONE_STEP, "f convex", LEAST,
     "y in subgrad f(x)"],
     f"{FLOW}gradient_flow_convex", {"t": 2}),
    ("-norm(y)^2", [*ONE_STEP, "f (1/10)-strongly convex", LEAST, "y in subgrad f(x)",
     "f(x) - f(xs) = 1"],
     f"{FLOW}gradient_flow_strongly_convex", {"mu": 0.1}),
    ("4*(f(x) - f(xs)) + 4*<v, y> - 4*<x - xs + v, y>",
     [*ONE_STEP, "v vector", "f convex", LEAST, "y in subgrad f(x)"],
     f"{FLOW}accelerated_gradient_flow_convex", {"t": 2}),
    ("<y, v> + <(x - xs)/2 + v, -v/2 - y>",
     [*ONE_STEP, "v vector", "f (1/4)-strongly convex", LEAST, "y in subgrad f(x)",
      "f(x) - f(xs) + norm((x - xs)/2 + v)^2/2 = 1"],
     f"{FLOW}accelerated_gradient_flow_strongly_convex", {"mu": 0.25}),
    ("norm(x(N) - T(x(N)))^2",
     [*NEAR, "T operator, (1/2)-Lipschitz", "T(xs) = xs",
      *steps("x(k+1) = T(x(k)) + 3*(x(0) - T(x(k)))/(4^(k+2) - 1)")],
     "fixed_point_problems.wc_optimal_contractive_halpern_iteration", {"gamma": 2}),
    ("norm(x(N) - T(x(N)) - xs + T(xs))^2",
     [*NEAR, "T operator, nonexpansive", "<u - T(u) - xs + T(xs), xs - T(xs)> >= 0 for all u",
      *steps("x(k+1) = (x(0) + (k + 1)*T(x(k)))/(k + 2)")],
     "fixed_point_problems.wc_inconsistent_halpern_iteration", {}),
    (GAP, [*NEAR, G, "f convex", LEAST,
           *steps("g(k) in subgrad f(x(k+1))",
                  "norm(x(k+1) - x(k) + g(k)) <= norm(x(k+1) - x(k))/2")],
     "inexact_proximal_methods.wc_relatively_inexact_proximal_point_algorithm", {"gamma": 1,
      "sigma": 0.5}),
    ("norm(z(N) - xs - grad f(xs))^2",
     [*X, Y, Z, STRONG, "h convex", "xs minimizes f + h", "norm(z(0) - xs - grad f(xs)) <= 1",
      *steps("y(k) = prox(1*h, x(k) - grad f(x(k)))", "z(k+1) = z(k) + y(k) - x(k)",
             "norm(x(k) - z(k) + grad f(x(k))) <= norm(y(k) - z(k) + grad f(x(k)))/5")],
     "inexact_proximal_methods.wc_partially_inexact_douglas_rachford_splitting",
     {**CURVED, "gamma": 1, "sigma": 0.2}),
    ("norm(x(N) - proj(K, x(N)))^2", [*SETS, *steps("x(k+1) = proj(M, proj(K, x(k)))")],
     f"{LOW_RANK}alternate_projections", {}),
    ("norm(proj(M, x(N)) - proj(K, x(N)))^2",
     [*SETS, *steps("x(k+1) = (proj(M, x(k)) + proj(K, x(k)))/2")],
     f"{LOW_RANK}averaged_projections", {}),
    ("norm(x(N) - proj(K, x(N)))^2",
     [*SETS, Y, "p, q sequences of vectors", "p(0) = 0", "q(0) = 0",
      *steps("y(k) = proj(K, x(k) + p(k))", "p(k+1) = x(k) + p(k) - y(k)",
             "x(k+1) = proj(M, y(k) + q(k))", "q(k+1) = y(k) + q(k) - x(k+1)")],
     f"{LOW_RANK}dykstra", {}),
    ("norm(x(N) - y(N))^2",
     [*NEAR, Y, "A maximal monotone", "0 in A(xs)", "y(0) = x(0)", "y(1) = x(0)",
      *steps("x(k+1) = resolvent(2*A, y(k+1))"),
      "y(k+2) = x(k+1) + k*(x(k+1) - 2*x(k) + y(k))/(k + 2) for k = 0..N-2"],
     f"{INCLUSIONS}accelerated_proximal_point", {"alpha": 2}),
    (between("@ - resolvent(1*B, @) + resolvent(1*F, 2*resolvent(1*B, @) - @)"),
     [*PAIR, MONOTONE, "B maximal monotone, (1/10)-strongly monotone"],
     f"{INCLUSIONS}douglas_rachford_splitting", {**CURVED, "alpha": 1, "theta": 1}),
    (between("@ - resolvent(1*B, @) + resolvent(1*F, 2*resolvent(1*B, @) - @)"),
     [*PAIR, "F operator, 1-cocoercive", "B maximal monotone, (1/10)-strongly monotone"],
     f"{INCLUSIONS}douglas_rachford_splitting_2", {"beta": 1, "mu": 0.1, "alpha": 1, "theta": 1}),
    (between("@ - resolvent(1*F, @) + resolvent(1*A, 2*resolvent(1*F, @) - @"
     " - grad f(resolvent(1*F, @)))"),
     [*PAIR, "F operator, 1-cocoercive", "A maximal monotone", STRONG],
     f"{INCLUSIONS}three_operator_splitting", {**CURVED, "beta": 1, "alpha": 1, "theta": 1}),
    ("norm(y(N-1) - x(N))^2",
     [*NEAR, Y, "A maximal monotone, (1/2)-strongly monotone", "0 in A(xs)", "y(0) = x(0)",
      *steps("x(k+1) = resolvent(1*A, y(k))"), "y(1) = x(1) - (y(0) - x(1))/5",
      "y(2) = x(2) + (4*(x(2) - x(1)) - 5*(y(1) - x(2)) + 2*(y(0) - x(1)))/21"],
     f"{INCLUSIONS}optimal_strongly_monotone_proximal_point", {"mu": 0.5}),
    *(("norm(y(N) - y(N-1))^2",
       [*VARIATIONAL, kind, *steps("y(k+1) = proj(K, x(k) - F(y(k))/4)",
                                   "x(k+1) = y(k+1) + (F(y(k)) - F(y(k+1)))/4")],
       f"{INCLUSIONS}optimistic_gradient{name}", {constant: 1, "gamma": 0.25})
      for kind, name, constant in ((MONOTONE, "", "L"), (MONOTONE, "_refined", "L"),
                                   ("F operator, 1-cocoercive", "_refined_cocoercive", "beta"))),
    ("norm(x(N) - x(N-1))^2",
     [*VARIATIONAL, MONOTONE, *steps("y(k+1) = proj(K, x(k) - F(y(k))/4)",
                                     "x(k+1) = proj(K, x(k) - F(y(k+1))/4)")],
     f"{INCLUSIONS}past_extragradient", {"L": 1, "gamma": 0.25}),
    *((GAP, [*LOW, "f 1-smooth", LEAST, "f(u) - f(xs) <= 5*norm(grad f(u))^2 for all u",
             *steps("x(k+1) = x(k) - grad f(x(k))")],
       f"{NONCONVEX}gradient_descent_quadratic_lojasiewicz_{name}", {**CURVED, "gamma": 1})
      for name in ("naive", "expensive")),
    ("min(norm(grad f(x(k)) - grad h(x(k)))^2, k=0..N)",
     [*X, "m real", "f (1/2)-strongly convex, 2-smooth", STRONG.replace("f", "h", 1),
      "f(x(0)) - h(x(0)) - m <= 1", *steps("grad f(x(k+1)) = grad h(x(k))"),
      "m <= f(x(k)) - h(x(k)) - norm(grad f(x(k)) - grad h(x(k)))^2/3.8 for k = 0..N"],
     f"{NONCONVEX}difference_of_convex_algorithm", {"mu1": 0.5, "mu2": 0.1, "L1": 2, "L2": 1}),
    ("4*(f(x - grad f(x)) - f(xs)) + norm(x - grad f(x) - xs)^2/2 - 3*(f(x) - f(xs)) - norm(x"
     " - xs)^2/2",
     [*ONE_STEP, CONVEX, LEAST], "potential_functions.wc_gradient_descent_lyapunov_1", {"L": 1,
      "gamma": 1}),
    ("9*(f(y) - f(xs)) + 24*norm(grad f(y))^2 + norm(y - xs)^2"
     " - 7*(f(x) - f(xs)) - 15*norm(grad f(x))^2 - norm(x - xs)^2",
     [*ONE_STEP, CONVEX, LEAST, "y = x - grad f(x)"],
     "potential_functions.wc_gradient_descent_lyapunov_2", {"L": 1, "gamma": 1}),
    ("4*(f(y - grad f(y)) - f(xs)) + norm(z - 2*grad f(y) - xs)^2/2 - 2*(f(x) - f(xs)) - norm(z"
     " - xs)^2/2",
     [*ONE_STEP, "z vector", CONVEX, LEAST, "y = (x + z)/2"],
     "potential_functions.wc_accelerated_gradient_method", {"L": 1, "gamma": 1, "lam": 2**0.5}),
    ("(norm(x - grad f(x) - xs)^2 + norm(x - grad h(x) - xs)^2)/2", [*TWO, "norm(grad f(xs)) <= 1"],
     f"{RANDOM}sgd", {**CURVED, "gamma": 1, "v": 1, "R": 1, "n": 2}),
    ("(norm(x - grad f(x) - xs)^2 + norm(x - grad h(x) - xs)^2)/2", [*TWO, "grad f(xs) = 0"],
     f"{RANDOM}sgd_overparametrized", {**CURVED, "gamma": 1, "n": 2}),
    (GAP, [*NEAR, Y, *THETA, CONVEX, LEAST, "y(0) = x(0)",
           *steps("x(k+1) = y(k) - grad f(y(k))",
            "y(k+1) = x(k+1) + (t(k) - 1)*(x(k+1) - x(k))/t(k+1)")],
     f"{SMOOTH}accelerated_gradient_convex", {"mu": 0, "L": 1}),
    (GAP, [*X, Y, STRONG, LEAST, "f(x(0)) - f(xs) + norm(x(0) - xs)^2/20 <= 1", "y(0) = x(0)",
           *steps("x(k+1) = y(k) - grad f(y(k))",
                  "y(k+1) = x(k+1) + (sqrt(10) - 1)*(x(k+1) - x(k))/(sqrt(10) + 1)")],
     f"{SMOOTH}accelerated_gradient_strongly_convex", CURVED),
    (GAP, [*X, Y, Z, "a, b sequences", "f convex", LEAST,
     "f(x(0)) - f(xs) + norm(x(0) - xs)^2/2 <= 1",
           "z(0) = x(0)", "b(0) = 1",
           *steps("a(k) = (sqrt(b(k)^2 + 4*b(k)) - b(k))/2", "b(k+1) = (1 - a(k))*b(k)",
                  "y(k) = (1 - a(k))*x(k) + a(k)*z(k)", "x(k+1) = prox(1*f, y(k))",
                  "z(k+1) = z(k) + (x(k+1) - y(k))/a(k)")],
     f"{SMOOTH}accelerated_proximal_point", {"A0": 1, "gammas": [1, 1, 1]}),
    (GAP, [*NEAR, G, SLOPE, CONVEX, LEAST, *ORTHOGONAL], f"{SMOOTH}conjugate_gradient", {"L": 1}),
    (GAP, [*GROWTH, *ORTHOGONAL], f"{SMOOTH}conjugate_gradient_qg_convex", {"L": 1}),
    (GAP, [*GROWTH, *steps("x(k+1) = x(k) - g(k)/5")],
     f"{SMOOTH}gradient_descent_qg_convex", {"L": 1, "gamma": 0.2}),
    (GAP, [*GROWTH, "t sequence", "t(0) = 1",
           *steps("t(k+1) = t(k)/2 + sqrt(t(k)^2/4 + 2)", "x(k+1) = x(k) - g(k)/t(k+1)")],
     f"{SMOOTH}gradient_descent_qg_convex_decreasing", {"L": 1}),
    (GAP, [*GROWTH, "x(1) = x(0) - g(0)/2",
           "x(k+1) = x(k) + (k*(x(k) - x(k-1)) - g(k))/(k + 2) for k = 1..N-1"],
     f"{SMOOTH}heavy_ball_momentum_qg_convex", {"L": 1}),
    (GAP, [*NEAR, CONVEX, LEAST, "t sequence", "t(0) = sqrt(2)", "t(1) = 2", "t(2) = sqrt(2)",
           *steps("x(k+1) = x(k) - t(k)*grad f(x(k))")],
     f"{SMOOTH}gradient_descent_silver_stepsize_convex", {"L": 1}),
    (GAP, [*NEAR, Y, G, CONVEX, LEAST, "y(0) = x(0)",
           *steps("x(k+1) = y(k) - g(k)", "norm(g(k) - grad f(y(k))) <= norm(grad f(y(k)))/10",
                  "y(k+1) = x(k+1) + k*(x(k+1) - x(k))/(k + 3)")],
     f"{SMOOTH}inexact_accelerated_gradient", {"L": 1, "epsilon": 0.1}),
    (GAP, [*LOW, G, STRONG, LEAST,
           *steps("norm(g(k) - grad f(x(k))) <= norm(grad f(x(k)))/10",
            "<grad f(x(k+1)), g(k)> = 0",
                  "<grad f(x(k+1)), x(k+1) - x(k)> = 0")],
     f"{SMOOTH}inexact_gradient_exact_line_search", {**CURVED, "epsilon": 0.1}),
    ("norm(z(N) - xs)^2",
     [*NEAR, Y, Z, "a, b, d sequences", STRONG, LEAST, "z(0) = x(0)", "a(0) = 0",
      *steps("a(k+1) = (1.1*a(k) + 2 + 2*sqrt((1 + a(k))*(1 + a(k)/10)))/0.81",
             "b(k) = a(k)/(0.9*a(k+1))", "d(k) = (0.81*a(k+1) - 1.1*a(k))/(2.2 + a(k)/5)",
             "y(k) = (1 - b(k))*z(k) + b(k)*x(k)", "x(k+1) = y(k) - grad f(y(k))",
             "z(k+1) = z(k) + d(k)*((y(k) - z(k))/10 - grad f(y(k)))")],
     f"{SMOOTH}information_theoretic", CURVED),
    (GAP, [*NEAR, Y, *LAST, CONVEX, LEAST, "y(0) = x(0)",
           *steps("y(k+1) = x(k) - grad f(x(k))",
                  "x(k+1) = y(k+1) + ((t(k) - 1)*(y(k+1) - y(k)) + t(k)*(y(k+1) - x(k)))/t(k+1)")],
     f"{SMOOTH}optimized_gradient", {"L": 1}),
    ("norm(grad f(x(N)))^2",
     [*LOW, Y, *LAST, CONVEX, LEAST, "y(0) = x(0)",
      *steps("y(k+1) = x(k) - grad f(x(k))",
             "x(k+1) = y(k+1) + (2*t(N-k-1) - 1)*((t(N-k) - 1)*(y(k+1) - y(k))/t(N-k) + y(k+1)"
              " - x(k))"
             "/(2*t(N-k) - 1)")],
     f"{SMOOTH}optimized_gradient_for_gradient", {"L": 1}),
    ("norm(x(N) - xs)^2",
     [*NEAR, G, *steps("<g(k), x(k) - xs> >= norm(x(k) - xs)^2/10", "norm(g(k)) <= norm(x(k) - xs)",
                       "x(k+1) = x(k) - g(k)/10")],
     f"{SMOOTH}subgradient_method_rsi_eb", {**CURVED, "gamma": 0.1}),
    ("f(x(N) + (x(N) - x(N-1))/3) - f(xs)",
     [*NEAR, "f (1/4)-strongly convex, 1-smooth", LEAST, "x(1) = x(0) - 1.5*grad f(x(0))",
      "x(k+1) = x(k) + (x(k) - x(k-1))/6 - 1.5*grad f(x(k) + (x(k) - x(k-1))/9) for k = 1..N-1"],
     f"{SMOOTH}triple_momentum", {"mu": 0.25, "L": 1}),
]
# fmt: on


def theirs(example, arguments):
    if example.endswith(SLOW):
        return float("nan")
    folder, name = example.split(".")
    solve = getattr(import_module(f"PEPit.examples.{folder}"), name)
    horizon = {"n": 3} if "n" in signature(solve).parameters else {}
    return solve(verbose=-1, **horizon | arguments)[0]


def ours(left, where):
    """The proved end, and how near to it the refuted one is."""
    found = check(f"{left} <= C", [*where, "N = 3"], sharpen="C", effort="quick").finding[
        "constant"
    ]
    low, high = (Fraction(found[end]) if found[end] else None for end in ("low", "high"))
    if low is None or high is None:
        return high, "one end" if high is not None else "no proof"
    return high, "exact" if found[
        "exact"
    ] else f"{float((high - low) / (abs(high) if abs(high) > 1e-9 else 1)):.0e}"


if __name__ == "__main__":
    print("| Example | PEPit | Proved | Width | s |\n" + "| --- " * 5 + "|")
    for left, where, example, arguments in EXAMPLES:
        if any(part in example for part in sys.argv[1:] or [""]):
            value, start = theirs(example, arguments), perf_counter()
            high, width = ours(left, where)
            cells = f"{value:.6g}", "" if high is None else f"{float(high):.9g}", width
            print("", example, *cells, f"{perf_counter() - start:.1f}", "", sep=" | ", flush=True)
