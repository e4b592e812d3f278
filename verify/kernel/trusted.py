"""The textbook theorems that a proof may use without proving them. With `axioms.py`, this is all
that is assumed.

Each says that its conditions imply its facts, whatever its symbols are; of those that it lists as
`chosen`, it says that they exist. tests/kernel/trusted/ attacks each one numerically.

The vectors are those of one space R^D, of any dimension D >= 1. Entries past the D-th are 0, in
`Space(K)`, `Signs(K)` and `vec(...)` too, so a theorem that needs more room has a condition for it.
Every function is taken to be measurable.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import add

from verify.kernel.checker import Sequent
from verify.terms import build as b
from verify.terms import maps
from verify.terms import properties as has
from verify.terms.build import E, Range, Space, Sum, Vectors, dot, eq, forall, lam, norm, within
from verify.terms.convexity import below_graph, convex, divergence, is_ball, is_norm, minimises
from verify.terms.interpolation import above_tangent, interpolates
from verify.terms.term import Term, variable


@dataclass(frozen=True, eq=False)
class Theorem:
    id: str
    title: str
    source: str
    sequent: Sequent


TABLE: dict[str, Theorem] = {}


def _row(
    id: str, title: str, source: str, given: list[Term], *facts: Term, chosen: Sequence[Term] = ()
) -> Theorem:
    sequent = Sequent(tuple(given), b.all_of(*facts), frozenset([id]), tuple(chosen))
    return TABLE.setdefault(id, Theorem(id, title, source, sequent))


RUDIN = "Rudin, Principles of Mathematical Analysis"
VARIATIONAL = "Rockafellar and Wets, Variational Analysis"
INEQUALITIES = "Hardy, Littlewood and Pólya, Inequalities"
SHARP = "Ball, Carlen and Lieb, Invent. Math. 115 (1994)"
i, j, k, d, m, n, K, N = b.variables("i j k d m n K N", "int")
u, v, w, x, y = b.variables("u v w x y", "vector")
X, U, C, W = b.variables("X U C W", "set vector")
z, P, T = variable("z", "point"), variable("P", "law point"), variable("T", "set point")
f, g, F, L = map(b.function, "fgFL")
mu, rho, rhobar, radius, B = b.variables("mu rho rhobar radius B")

# Functions of one number

first, second = b.function("f'"), b.function("f''")
end, start, s, reach, low, high, modulus = b.variables("a b s reach low high L")
_span, _rise, _run = b.Interval(-reach, reach), f(end) - f(start), end - start
_slope, _ends = has.derivative(f, first), [within(end, _span), within(start, _span)]
mean_value = _row(
    "mean_value",
    "The slope of a chord lies between the bounds on the derivative",
    f"The mean value theorem: {RUDIN}",
    [_slope, forall(s, _span, low <= first(s)), forall(s, _span, first(s) <= high), *_ends],
    _rise**2 + low * high * _run**2 <= (low + high) * _rise * _run,
)
taylor = _row(
    "taylor",
    "A function lies below the parabola of its greatest curvature",
    f"Taylor's theorem: {RUDIN}, Theorem 5.15",
    [_slope, has.derivative(first, second), forall(s, _span, second(s) <= high), *_ends],
    _rise - first(start) * _run <= high / 2 * _run**2,
)
descent = _row(
    "descent",
    "A function with a Lipschitz derivative stays near its tangent",
    "Nesterov, Introductory Lectures on Convex Optimization",
    [_slope, forall([end, start], b.Reals, abs(first(end) - first(start)) <= modulus * abs(_run))],
    abs(_rise - first(start) * _run) <= modulus / 2 * _run**2,
)
trapezium = _row(
    "trapezium",
    "A function rises by at most the area under a line that bounds its derivative",
    f"The mean value theorem: {RUDIN}",
    [_slope, forall(s, b.Interval(0, 1), first(s) <= (1 - s) * low + s * high)],
    f(1) - f(0) <= (low + high) / 2,
)
supporting_line = _row(
    "supporting_line",
    "A function of curvature at least mu lies above a parabola that touches it at any point",
    "Rockafellar, Convex Analysis, Theorem 23.4",
    [has.curves_at_least(f, mu, b.Reals)],
    forall([start, end], b.Reals, f(start) + first(start) * _run + mu / 2 * _run**2 <= f(end)),
    chosen=[first],
)

# Coordinates

inner_product = _row(
    "inner_product",
    "An inner product is the sum of the products of the coordinates",
    "Axler, Linear Algebra Done Right",
    [within(u, Space(K)), K >= 0],
    eq(dot(u, v), Sum(k, 1, K, u[k] * v[k])),
)
AXES = b.vec(1, 0), b.vec(0, 1)
axes = _row(
    "axes",
    "The two axes of the plane are orthonormal, and each reads one sign of a pair",
    inner_product.source,
    [eq(AXES[1][2], 1)],
    *(forall(v, b.Signs(2), eq(abs(dot(v, axis)), 1)) for axis in AXES),
    *(eq(dot(AXES[one], AXES[two]), int(one == two)) for one, two in ((0, 0), (0, 1), (1, 1))),
    *(within(axis, Space(2)) for axis in AXES),
)
stack, top, bottom = (b.function(name, "vector") for name in ("stack", "top", "bottom"))
STACK = [
    forall([u, v], Space(K), within(stack(u, v), Space(2 * K))),
    forall([u, v], Space(K), forall(k, Range(1, K), eq(stack(u, v)[k], u[k]))),
    forall([u, v], Space(K), forall(k, Range(1, K), eq(stack(u, v)[K + k], v[k]))),
]
stacked_product = _row(
    "stacked_product",
    "The inner product of two stacked vectors is the sum of those of their halves",
    inner_product.source,
    STACK,
    forall([x, y, u, v], Space(K), eq(dot(stack(x, y), stack(u, v)), dot(x, u) + dot(y, v))),
)

# Convex functions. `prox(y)` minimises g + rhobar D(., y) over X.

Phi, grad = b.function("Phi"), b.function("grad_Phi", "vector")
least, other = b.variables("p q", "vector")
growth = _row(
    "growth",
    "A relatively strongly convex function grows away from its minimiser",
    "Chen and Teboulle, SIAM J. Optim. 3 (1993)",
    [has.legendre(Phi, grad, X, U), convex(lam(x, F(x) - mu * Phi(x)), X)]
    + [*minimises(least, F, X), within(other, X)],
    F(least) + mu * divergence(Phi, grad, other, least) <= F(other),
)
convex_set = _row(
    "convex_set",
    "The set on which a Legendre function is used is convex",
    "Part of what `legendre` says: Rockafellar, Convex Analysis, Section 2",
    [has.legendre(Phi, grad, X, U)],
    forall([x, y], X, forall(s, b.Interval(0, 1), within(s * x + (1 - s) * y, X))),
)
prox, hessian, G, e = (b.function(name, "vector") for name in ("prox", "hessian", "G", "e"))
_objective = lam(x, g(x) + rhobar * divergence(Phi, grad, x, y))
envelope_theorem = _row(
    "envelope_theorem",
    "Where a least value has a gradient, it is that of the objective with the minimiser held fixed",
    "Milgrom and Segal, Econometrica 70 (2002), Theorem 1",
    [has.legendre(Phi, grad, X, U), has.hessian_of(Phi, hessian)]
    + [forall(y, U, part) for part in minimises(prox(y), _objective, X)]
    + [has.gradient(lam(y, _objective(prox(y))), G, U)],
    forall(y, U, eq(G(y), hessian(y, rhobar * (y - prox(y))))),
)
_half, _same = lam(x, dot(x, x) / 2), lam(x, x)
euclidean_hessian = _row(
    "euclidean_hessian",
    "The Hessian of half the squared norm is the identity",
    "Boyd and Vandenberghe, Convex Optimization, Appendix A.4",
    [],
    has.hessian_of(_half, lam(y, v, v)),
)
slopes = b.function("subgradients", "set vector")
_convex_set, _lifted = has.legendre(_half, _same, X, U), lam(x, g(x) + rho * _half(x))


def _proximal(point: Term, centre: Term) -> tuple[Term, Term]:
    return minimises(point, lambda at: g(at) + rhobar * divergence(_half, _same, at, centre), X)


fermat = _row(
    "fermat",
    "Fermat's rule: the step from a proximal point to its centre is a subgradient",
    f"{VARIATIONAL}, Theorem 10.1",
    [has.subdifferential(g, X, slopes), *_proximal(least, y)],
    within(rhobar * (y - least), slopes(least)),
)
fermat_converse = _row(
    "fermat_converse",
    "A stationary point of a strictly convex proximal problem is its only minimiser",
    f"{VARIATIONAL}, Theorem 10.1",
    [has.subdifferential(g, X, slopes), _convex_set, convex(_lifted, X), rhobar > rho, rhobar > 0]
    + [within(x, X), within(v, slopes(x)), *_proximal(least, x + v / rhobar)],
    eq(least, x),
)
_compact = [*is_ball(X, radius), radius >= 0, convex(_lifted, Vectors)]  # so g is continuous
proximal_point = _row(
    "proximal_point",
    "A weakly convex function has proximal points on a closed ball",
    f"Weierstrass's theorem: {VARIATIONAL}, Theorem 1.9",
    _compact,
    *(forall(y, Vectors, part) for part in _proximal(prox(y), y)),
    chosen=[prox],
)
distance, near, tilt = b.function("distance"), *(b.function(n, "vector") for n in ("xhat", "vhat"))
nearest_point = _row(
    "nearest_point",
    "On a closed ball, the graph of a weakly convex function's subdifferential has nearest points",
    "It is closed and not empty: Rockafellar, Convex Analysis, Theorem 24.4",
    [*_compact, rhobar > 0],
    has.subdifferential(g, X, slopes),
    below_graph(X, distance, slopes, rhobar),
    forall([x, v], Vectors, within(near(x, v), X)),
    forall([x, v], Vectors, within(tilt(x, v), slopes(near(x, v)))),
    forall([x, v], Vectors, norm(x - near(x, v)) <= distance(x, v)),
    forall([x, v], Vectors, norm(v - tilt(x, v)) / rhobar <= distance(x, v)),
    chosen=[slopes, distance, near, tilt],
)
_loss = lam(x, f(x, z) + F(x))
balanced_subgradients = _row(
    "balanced_subgradients",
    "Where a mean of convex functions is least, they have subgradients of mean zero, whose mean "
    "square is at most that of the Lipschitz constants of the parts in which they differ",
    "Subgradients are means of limits of gradients, plus normals: Rockafellar, Convex Analysis, "
    "Theorem 25.6",
    [has.finite(E(z, P, L(z) ** 2)), forall(x, X, has.finite(E(z, P, f(x, z))))]
    + [_convex_set, forall(z, P, convex(_loss, X))]
    + [forall(z, P, forall([x, y], X, abs(f(x, z) - f(y, z)) <= L(z) * norm(x - y)))]
    + [*minimises(least, lam(x, E(z, P, f(x, z)) + F(x)), X)],
    forall(z, P, forall(x, X, _loss(least) + dot(e(z), x - least) <= _loss(x))),
    forall(v, Vectors, eq(E(z, P, dot(e(z), v)), 0)),
    E(z, P, dot(e(z), e(z))) <= E(z, P, L(z) ** 2),
    has.finite(E(z, P, dot(e(z), e(z)))),
    chosen=[e],
)

# Classes of functions and operators, on the whole space

NESTEROV = "Nesterov, Introductory Lectures on Convex Optimization"
_above, _below = has.curves_at_least(f, mu, Vectors), has.curves_at_most(f, modulus, Vectors)
_subgradient, _values = partial(has.is_subgradient, f, x), (x, u, f(x), y, v, f(y))
_at_x, _at_y = _subgradient(u), has.is_subgradient(f, y, v)
_smooth, A = has.gradient(f, G, Vectors), variable("A", maps.SET_VALUED)
_bent, _room = G(x) - G(w) - mu * (x - w), modulus * (y - w) - (G(y) - G(w))
_square, _proximal_step = dot(y - x, y - x), f(x) + norm(x - w) ** 2 / (2 * s)
# fmt: off
_row("gradient", "A gradient is a subgradient", VARIATIONAL, [_smooth], _subgradient(G(x)))
_row("one_subgradient", "A gradient is the only subgradient", VARIATIONAL,
     [_smooth, _at_x], eq(u, G(x)))
_row("subgradients", "A weakly convex function has subgradients", VARIATIONAL, [_above],
     forall(x, Vectors, _subgradient(e(x))), chosen=[e])
_row("lower_model", "A function lies above the parabola of its least curvature", NESTEROV,
     [_above, _at_x], above_tangent(x, u, f(x), y, f(y), mu))
_row("upper_model", "A function lies below the parabola of its greatest curvature", NESTEROV,
     [_below, _at_x], f(y) <= f(x) + dot(u, y - x) + modulus / 2 * _square)
_row("two_points", "The interpolation inequality for curvature between two bounds",
     "Taylor, Hendrickx and Glineur, Math. Program. 161 (2017)",
     [_above, _below, mu < modulus, _at_x, _at_y], interpolates(*_values, mu, modulus))
_row("two_curvatures", "A function's least curvature is at most its greatest", NESTEROV,
     [_above, _below], mu <= modulus)
_row("one_curvature", "Where the two are equal, the function is a parabola", NESTEROV,
     [_above, _below, modulus <= mu, _at_x, _at_y], eq(v, u + mu * (y - x)))
_row("segment", "A convex set holds the segment between two of its points", VARIATIONAL,
     [has.is_convex_set(C), within(x, C), within(y, C), s >= 0, s <= 1], within(x + s * (y - x), C))
_row("bounded_slope", "No subgradient is longer than a Lipschitz constant", VARIATIONAL,
     [maps.has_lipschitz_values(f, B), _at_x], dot(u, u) <= B**2)
_row("proximal_step", "The step from a proximal point to its centre is a subgradient", VARIATIONAL,
     [s > 0, forall(y, Vectors, _proximal_step <= f(y) + norm(y - w) ** 2 / (2 * s))],
     _subgradient((w - x) / s))
_row("quadratic", "For a quadratic with Hessian Q, (Q − μ)(L − Q) has a square root",
     inner_product.source, [has.is_quadratic(f, Vectors), _smooth, _above, _below],
     forall([x, y], Vectors, eq(f(y), f(x) + dot(G(x) + G(y), y - x) / 2)),
     forall([x, y, w], Vectors, eq(dot(e(x) - e(w), e(y) - e(w)), dot(_bent, _room))), chosen=[e])
_row("monotone_graph", "A maximal monotone operator is monotone", VARIATIONAL,
     [has.is_maximal_monotone(A), within(u, A(x)), within(v, A(y))], dot(v - u, y - x) >= 0)
_row("direction", "Cauchy–Schwarz, which a vector's own direction attains", INEQUALITIES, [],
     forall([u, v], Vectors, dot(u, v) <= norm(u) * norm(v)),
     forall([u, v], Vectors, dot(u, v) ** 2 <= dot(u, u) * dot(v, v)),
     forall([u, v], Vectors, dot(e(u), v) <= norm(v)),
     forall(u, Vectors, eq(dot(e(u), u), norm(u))), forall(u, Vectors, dot(e(u), e(u)) <= 1),
     chosen=[e])
# fmt: on
SUMMANDS = [*zip((f, g, F), (mu, rho, rhobar), (u, v, w))]  # a function, its curvature, its slope
for _count, _set in ((n, within_set) for n in (1, 2, 3) for within_set in (None, C)):
    _parts = SUMMANDS[:_count]
    _sum, _pull = lam(y, reduce(add, (h(y) for h, _, _ in _parts))), b.total(t[2] for t in _parts)
    _row(
        f"optimality_{_count}" + "_over_set" * (_set is C),
        "At a minimum, subgradients of the summands balance" + ", up to a normal" * (_set is C),
        f"{VARIATIONAL}, Theorem 8.15 and Corollary 10.9",
        [*(has.curves_at_least(h, c, Vectors) for h, c, _ in _parts), maps.minimises(x, _sum, _set)]
        + [has.is_convex_set(C)] * (_set is C),
        *(has.is_subgradient(h, x, slope) for h, _, slope in _parts),
        forall(y, C, dot(_pull, y - x) >= 0) if _set is C else eq(_pull, b.vec(0)),
        chosen=[t[2] for t in _parts],
    )

# Norms

size, p_norm, Psi = b.function("norm"), b.function("p_norm"), b.function("Psi")
point, direction, centre = (b.function(name, "vector") for name in ("point", "direction", "c"))
norming, nearest = b.function("norming", "point"), b.function("nearest", "int")
hahn_banach = _row(
    "hahn_banach",
    "A norm is the largest of the linear functions below it. T pairs each of these with each w",
    "Rudin, Functional Analysis, Theorem 3.3",
    [*is_norm(size)],
    forall(z, T, within(point(z), W)),
    forall(z, T, forall(v, Vectors, dot(direction(z), v) <= size(v))),
    forall(w, W, forall(v, Vectors, within(norming(w, v), T))),
    forall(w, W, forall(v, Vectors, eq(point(norming(w, v)), w))),
    forall(w, W, forall(v, Vectors, size(v) <= dot(direction(norming(w, v)), v))),
    chosen=[T, point, direction, norming],
)
volume_bound = _row(
    "volume_bound",
    "A set of diameter B in R^d has a net of radius r with at most (1 + 2B/r)^d of its points",
    "Vershynin, High-Dimensional Probability, Section 4.2",
    [*is_norm(size), has.nonempty(C), forall([x, y], C, size(x - y) <= B)]
    + [forall(y, C, within(y, Space(d))), d >= 0, radius > 0],
    forall(y, C, size(y - centre(nearest(y))) <= radius),
    forall(y, C, within(nearest(y), Range(1, N))),
    forall(k, Range(1, N), within(centre(k), C)),
    N >= 1,
    b.log(N) <= d * b.log(1 + 2 * B / radius),
    chosen=[N, centre, nearest],
)
p, scale = b.variables("p scale")
_lp, _signed = lam(v, b.named(r"\|#1\|_p", p_norm(v), v)), lam(s, b.maximum(s, 0) ** (p - 1))
_partial = scale / (p - 1) * _lp(v) ** (2 - p) * (_signed(v[k]) - _signed(-v[k]))
_smooth = b.implies(2 - p < 0, _lp(v) > 0)  # else the formula divides by zero
_l1 = lam(v, b.named(r"\|#1\|", size(v), v))
L1_NORM = forall(v, Vectors, eq(size(v), Sum(k, 1, n, abs(v[k]))))
P_NORM = forall(v, Vectors, eq(_lp(v), Sum(k, 1, n, abs(v[k]) ** p) ** (1 / p)))
P_MIRROR = [
    forall(v, Vectors, forall(k, Range(1, n), b.implies(_smooth, eq(grad(v)[k], _partial)))),
    forall(v, Vectors, within(grad(v), Space(n))),
    forall(v, Vectors, eq(Phi(v), scale * _lp(v) ** 2 / (2 * (p - 1)))),
]
p_norm_order = _row(
    "p_norm_order",
    "For p ≥ 1: ‖v‖∞ ≤ ‖v‖_p ≤ ‖v‖₁ ≤ n^(1 − 1/p) ‖v‖_p, and Minkowski's inequality",
    INEQUALITIES,
    [n >= 1, p >= 1, P_NORM, L1_NORM],
    forall(v, Vectors, _lp(v) >= 0),
    forall(v, Vectors, _lp(v) <= _l1(v)),
    forall(v, Vectors, _l1(v) <= n ** (1 - 1 / p) * _lp(v)),
    forall([v, w], Vectors, _lp(v) <= _lp(w) + _lp(v - w)),
    forall(v, Vectors, forall(k, Range(1, n), abs(v[k]) <= _lp(v))),
    forall([v, w], Vectors, forall(k, Range(1, n), abs(v[k] - w[k]) <= _l1(v - w))),
)
p_norm_convexity = _row(
    "p_norm_convexity",
    "Half the squared p-norm is (p − 1)-strongly convex in that norm, for 1 < p ≤ 2",
    SHARP,
    [n >= 1, P_NORM, *P_MIRROR, p > 1, p <= 2, scale > 0],
    scale * _lp(y - x) ** 2 / 2 <= divergence(Phi, grad, x, y),
)
POWER = 2 + 2 * b.log(d)
MAXIMUM_NORM = forall(v, Vectors, eq(size(v), b.Sup(k, Range(1, d), abs(v[k]))))
SQUARED_NORM = forall(v, Vectors, eq(Psi(v), Sum(k, 1, d, abs(v[k]) ** POWER) ** (2 / POWER)))
p_norm_above = _row(
    "p_norm_above",
    "The square of the ℓp norm is at least that of the ℓ∞ norm, and is 0 at 0",
    INEQUALITIES,
    [d >= 1, MAXIMUM_NORM, SQUARED_NORM],
    forall(v, Vectors, _l1(v) ** 2 <= Psi(v)),
    Psi(b.vec(0)) <= 0,
)
p_smoothness = _row(
    "p_smoothness",
    "The ℓp norm is (p − 1)-smooth, and for p = 2 + 2 log d it is within √e of ℓ∞",
    SHARP,
    [d >= 1, MAXIMUM_NORM, SQUARED_NORM],
    (Psi(u + v) + Psi(u - v)) / 2 <= Psi(u) + b.exp(1) * (POWER - 1) * _l1(v) ** 2,
)

# Matrices

AXLER, HORN = inner_product.source, "Horn and Johnson, Matrix Analysis"
Q, basis = variable("A", "matrix"), b.function("e", "vector")
_size, _symmetric, _indices = has.has_dimension(d), has.is_symmetric(Q), Range(1, d)
_low, _high, _inverse, _eigen = b.eigmin(Q), b.eigmax(Q), b.inv(Q), eq(Q * v, s * v)
_eigenvectors = forall(k, _indices, eq(Q * basis(k), f(k) * basis(k)))
ORTHONORMAL = [
    forall(k, _indices, eq(dot(basis(k), basis(k)), 1)),
    forall([u, v], Vectors, eq(dot(u, v), Sum(k, 1, d, dot(basis(k), u) * dot(basis(k), v)))),
]
dimension = _row("dimension", "The space has a dimension", AXLER, [], _size, chosen=[d])
entries = _row(
    "entries",
    "In dimension d, an inner product is the sum of d products of entries",
    AXLER,
    [_size],
    d >= 1,
    eq(dot(u, v), Sum(k, 1, d, u[k] * v[k])),
)
spectral = _row(
    "spectral",
    "A symmetric matrix has an orthonormal basis of eigenvectors",
    f"The spectral theorem: {HORN}",
    [_size, _symmetric],
    *ORTHONORMAL,
    _eigenvectors,
    chosen=[basis, f],
)
in_a_basis = _row(
    "in_a_basis",
    "A trace is the same in every orthonormal basis; a determinant is the product of eigenvalues",
    HORN,
    [_size, *ORTHONORMAL],
    eq(b.trace(Q), Sum(k, 1, d, dot(basis(k), Q * basis(k)))),
    b.implies(
        b.all_of(_eigenvectors, forall(k, _indices, f(k) > 0)),
        eq(b.det(Q), b.exp(Sum(k, 1, d, b.log(f(k))))),
    ),
)
rayleigh = _row(
    "rayleigh",
    "A quadratic form lies between the extreme eigenvalues, which unit eigenvectors attain",
    f"Rayleigh's theorem: {HORN}",
    [_symmetric],
    forall(v, Vectors, _low * dot(v, v) <= dot(v, Q * v)),
    forall(v, Vectors, dot(v, Q * v) <= _high * dot(v, v)),
    *(p for t, e in ((_low, x), (_high, y)) for p in (eq(Q * e, t * e), eq(dot(e, e), 1))),
    b.implies(_low > 0, b.det(Q) > 0),
    chosen=[x, y],
)
_update, _gain = Q + b.outer(u, v), 1 + dot(v, _inverse * u)
inverse = _row(
    "inverse",
    "What an inverse does, also after an update of rank one",
    f"The formulas of Cauchy, and of Sherman and Morrison: {HORN}, Chapter 0",
    [_size, b.ne(b.det(Q), 0)],
    eq(Q * _inverse, b.node("identity", d)),
    eq(_inverse * Q, b.node("identity", d)),
    b.implies(_symmetric, has.is_symmetric(_inverse)),
    b.implies(b.all_of(_eigen, b.ne(s, 0)), eq(_inverse * v, v / s)),
    eq(b.det(_update), b.det(Q) * _gain),
    b.implies(
        b.ne(_gain, 0), eq(b.inv(_update), _inverse - _inverse * b.outer(u, v) * _inverse / _gain)
    ),
)
R = variable("B", "matrix")
_multiplicative = eq(b.det(Q * R), b.det(Q) * b.det(R))
determinant = _row("determinant", "Determinants multiply", HORN, [_size], _multiplicative)
square_root = _row(
    "square_root",
    "The root of a semidefinite matrix has its eigenvectors, and the roots of its eigenvalues",
    HORN,
    [_symmetric, _low >= 0],
    eq(Q, b.sqrt(Q) * b.sqrt(Q)),
    has.is_symmetric(b.sqrt(Q)),
    eq(b.eigmin(b.sqrt(Q)), b.sqrt(_low)),
    b.implies(b.all_of(_eigen, s >= 0), eq(b.sqrt(Q) * v, b.sqrt(s) * v)),
)

# Random signs and samples

null_set = _row(
    "null_set",
    "A nonnegative variable of mean zero is 0 almost surely, and a mean ignores what else happens",
    "Rudin, Real and Complex Analysis, Chapter 1",
    [forall(z, P, f(z) >= 0), E(z, P, f(z)) <= 0, forall(z, P, b.implies(f(z) <= 0, g(z) >= 0))]
    + [has.finite(E(z, P, h(z))) for h in (f, g)],
    E(z, P, g(z)) >= 0,
)
szarek = _row(
    "szarek",
    "Khintchine's inequality with its best constant",
    "Szarek, Studia Math. 58 (1976)",
    [within(v, Space(K))],
    norm(v) <= b.sqrt(2) * E(w, b.Signs(K), abs(dot(w, v))),
)
summand = b.function("u", "vector")
_walk = Sum(k, 1, K, w[k] * summand(k))
parallelogram = _row(
    "parallelogram",
    "The parallelogram law for K vectors: independent signs are orthonormal",
    "Albiac and Kalton, Topics in Banach Space Theory",
    [K >= 1],
    E(w, b.Signs(K), dot(_walk, _walk)) <= Sum(k, 1, K, dot(summand(k), summand(k))),
)
S, rest, (M, rate) = variable("S", "sample point"), b.function("g_without"), b.variables("M lam")
_samples = b.Sample(P, m)
_each = forall(z, P, eq(rest(i, b.put(S, i, z)), rest(i, S))), rest(i, S) <= g(S)
self_bounding = _row(
    "self_bounding",
    "A self-bounding function has the generating function of a Poisson variable at most",
    "Boucheron, Lugosi and Massart, Concentration Inequalities",
    [m >= 1, M > 0]
    + [forall(i, Range(1, m), forall(S, _samples, c)) for c in (*_each, g(S) - rest(i, S) <= M)]
    + [forall(S, _samples, Sum(i, 1, m, g(S) - rest(i, S)) <= g(S))],
    E(S, _samples, b.exp(rate * g(S) / M)) <= b.exp((b.exp(rate) - 1) * E(S, _samples, g(S)) / M),
)
upper, lower = b.variables("delta delta'", "sample vector")
_halves, _whole = b.Sample(b.Signs(K), m), b.Sample(b.Signs(2 * K), m)
_apart = Sum(j, 1, m, dot(upper[j], top(j, z)) + dot(lower[j], bottom(j, z)))
stacked_signs = _row(
    "stacked_signs",
    "The two halves of 2K independent signs are independent vectors of K signs",
    "Fubini's theorem, on a finite product: Rudin, Real and Complex Analysis",
    [*STACK, m >= 1, K >= 1]
    + [forall(i, Range(1, m), forall(z, T, within(h(i, z), Space(K)))) for h in (top, bottom)],
    E(upper, _whole, b.Sup(z, T, Sum(j, 1, m, dot(upper[j], stack(top(j, z), bottom(j, z))))))
    <= E(upper, _halves, E(lower, _halves, b.Sup(z, T, _apart))),
)
