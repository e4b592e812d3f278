"""No object, move or constructor captures a user's variable, whatever its name."""

import ast
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from theorems.davis_drusvyatskiy import setting as paper
from theorems.foster_sekhari_sridharan import setting as poster
from verify import *
from verify.prove.derive import derive
from verify.terms.term import is_placeholder, skeleton

ROOT = Path(__file__).parents[2]
FILES = sorted([*ROOT.glob("verify/library/**/*.py"), *ROOT.glob("theorems/*/setting/*.py")])
TREES = {path.relative_to(ROOT): ast.parse(path.read_bytes()) for path in FILES}
MAKERS = ("variable", "variables", "member_of")


def calls(tree, *names):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in names:
            yield node


NAMES = sorted(
    {
        name
        for tree in TREES.values()
        for call in calls(tree, *MAKERS, "placeholders", "new")
        for words in [arg.value for arg in call.args if isinstance(arg, ast.Constant)][:1]
        for name in words.split()
    }
)


def bound_names(tree):
    """The Python names that stand where a variable is bound or fixed."""
    places = [call.args[0] for call in calls(tree, "Sum", "Sup", "E", "Pr", "forall")]
    places += [arg for call in calls(tree, "lam") for arg in call.args[:-1]]
    places += [key for call in calls(tree, "fix") for key in call.args[0].keys]
    return {n.id for place in places for n in ast.walk(place) if isinstance(n, ast.Name)}


def capturing(tree, namespace):
    """Those that hold a variable which a user could make too."""
    for function in (n for n in ast.walk(tree) if isinstance(n, ast.FunctionDef)):
        inside = list(ast.walk(function))
        own = {n.arg for n in inside if isinstance(n, ast.arg)}
        own |= {n.id for n in inside if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        made = {
            name.id
            for n in inside
            if isinstance(n, ast.Assign) and ast.unparse(n.value).startswith(MAKERS)
            for name in ast.walk(n.targets[0])
            if isinstance(name, ast.Name)
        }
        for name in bound_names(function):
            value = None if name in own else namespace.get(name)
            if name in made or (isinstance(value, Term) and not is_placeholder(value)):
                yield name


@pytest.mark.parametrize("path", TREES, ids=str)
def test_the_library_binds_only_placeholders_and_what_it_is_given(path):
    module = import_module(".".join(path.with_suffix("").parts))
    assert list(capturing(TREES[path], vars(module))) == []


def test_a_module_that_binds_a_plain_variable_is_noticed():
    tree = ast.parse("def f(t):\n k = variable('k')\n return Sum(k, 1, 2, E(z, P, t))")
    assert set(capturing(tree, {"z": variable("z")})) == {"k", "z"}


a, b = variables("one two", "vector")
draws, g = variable("draws", "sample point"), WeaklyConvex("g", Bregman)
f, Y, P = BoundedDifferences(), function("Y"), variable("P", "law point")
risk, model, glm = paper.Risk(Bregman), paper.CorruptedRegression(), poster.GeneralisedLinear()
G, loss = FunctionClass(), paper.FeatureLoss()


def parts(*given):
    return [p for each in given for h in each.values() for p in h.parts]


def weighed(u):
    """A function of two arguments, whose values depend on the user's variable."""
    first, second = variables("first second", "point")
    return lam(first, second, function("h")(first, second, u))


def built_around(u):
    """What objects build from terms that hold `u`."""
    c, n, point = function("c")(u), function("n", "int")(u), function("at", "vector")(u)
    sample, draw = function("sample", "sample point")(u), function("draw", "point")(u)
    X, T = function("X", "set vector")(u), function("T", "set point")(u)
    geometry, H = replace(Bregman, X=X, alpha=c), FunctionClass(weighed(u), T, P, n)
    pair, space = LipschitzPair(weighed(u), T=T, m=n), NormedSpace(W=X, beta=c, d=n)
    other, curved = paper.Risk(geometry, weighed(u), m=n), WeaklyConvex("g", geometry)
    risks, regression = paper.RiskPair(H), replace(model, C=c, truth=point)
    yield from (f.psi(n, c), f.conjugate(c), Symmetrised(P, Y).conjugate(c))
    yield from (replace(f, m=n).one_law, replace(f, m=n).one_function, replace(f, m=n).mean)
    yield from (H.deviation(sample), H.complexity(sample), H.expected_complexity, H.spread)
    yield from (H.dominates(Y, H.spread), H.conjugate(Y, c), H.opposite.g, G.error(draw, sample))
    yield from (pair.scalar_complexity, pair.vector_complexity, envelope(g, point))
    yield from (other.envelope(point, sample), risk.envelope(point), model.risk(point, sample))
    yield from (glm.risk(point), glm.gradient(point), *glm.masses(point), loss.swing(draw))
    yield from (poster.RobustRegression().h(c, draw), poster.Jacobians().frobenius(n, point))
    yield from (paper.Radial(Y).Dsym(point, a), *paper.Composition().along(point, a, b).values())
    yield from (*risks.symbols(sample).values(), *model.subgradient(point, a, c).parts)
    yield from (*Net(geometry, X).within(c).parts, *Net(geometry, X).diameter(n).parts)
    yield from (*in_unit_ball(function("w", "vector"), T).parts, *closeness(curved, g).parts)
    yield from (*envelope_slope(g, point, a, c).parts, *Differentiable("f").smooth(c).parts)
    yield from parts(geometry.given, weakly_convex(curved), curved.smoothness, Graph(curved).given)
    yield from parts(
        frechet(g, point, a), PNormGeometry(c).given, pair.given, replace(f, m=n).given
    )
    yield from parts(space.smooth, space.maximum_norm, space.p_norm, other.given, risks.given)
    yield from parts(paper.EnvelopeGradients(other).given, paper.RiskGraphs(other).given)
    yield from parts(regression.given, replace(loss, f=weighed(u), K=n, x0=point).given)
    yield from parts(paper.Composition(ell=c).given, poster.Jacobians(n=n).directional)


SORTS = ("real", "int", "vector", "point", "sample point", "sample real", "sample int")


def holding_every_name(sort):
    return function("every", "point")(*(variable(name, sort) for name in NAMES))


@pytest.mark.parametrize("sort", SORTS)
def test_a_term_of_the_library_is_the_same_under_every_name(sort):
    assert {"eps", "x", "S", "z'", "lam"} <= set(NAMES)
    neutral, u = variable("neutral", "point"), holding_every_name(sort)
    for found, built in zip(built_around(u), built_around(neutral), strict=True):
        assert skeleton(found) == skeleton(substitute(built, {neutral: u})), built


@pytest.mark.parametrize("sort", SORTS)
def test_a_move_goes_through_whatever_the_names_in_the_hypotheses(sort):
    size, signs = (
        function("count", "int")(holding_every_name(sort)),
        variable("mine", "sample real"),
    )
    H = FunctionClass(function("class"), Finite(1, 2), Sign, size)

    def proof(p):
        p.fix({signs: H.samples})
        return p.mean(signs, H.reflection(p, signs))

    left, printed = (E(signs, H.samples, K.complexity(signs)) for K in (H.opposite, H))
    claim = Claim(id="move", given={"some": size >= 1}, left=left, printed=printed, proof=proof)
    assert derive(claim).proves, derive(claim).obstacle


def hoeffding(rate):
    """psi(rate) <= log cosh(rate c) <= rate² c² / 2."""
    c, (z, w) = variable("most"), variables("z z'", "point")

    @family()
    def tables(instance):
        table_function(instance, f, 1, 2, True)
        instance.real(rate)
        instance.real(c)

    given = {**f.given, "small": forall([z, w], f.Z(1), abs(f.omega(1, z, w)) <= c)}
    printed = rate**2 * c**2 / 2
    return Claim(
        id="hoeffding", given=given, left=f.psi(1, rate), printed=printed, families=[tables]
    )


def test_a_rate_may_be_named_like_the_random_sign():
    eps = variable("eps")
    assert audit(hoeffding(eps), Options(effort="quick"))["verdict"] == "supported"
    false = f.psi(1, eps**3) <= f.psi(1, eps)  # with omega = 1, at eps = 2
    left, printed = false.args
    claim = Claim(
        id="cube", given=f.given, left=left, printed=printed, proof=lambda p: p.show(false)
    )
    assert not derive(claim).proves
