"""The public names. Import them from `verify`; docs/modules.md describes them."""

from fractions import Fraction

from verify.errors import BadInput, Fault
from verify.kernel.checker import Fact
from verify.kernel.trusted import growth, p_norm_convexity, parallelogram, szarek
from verify.library import calculus
from verify.library.convex.curved import curved
from verify.library.convex.envelope_instances import differentiated_envelope, subgradient_pair
from verify.library.convex.envelopes import envelope, envelope_slope, frechet, near
from verify.library.convex.geometry import Bregman, Euclidean, Geometry, above_chord
from verify.library.convex.mirrors import GEOMETRIES, L1Mirror, Mirror, mirror
from verify.library.convex.net_instances import diameter, even_net, finite_net, finite_set
from verify.library.convex.nets import Net, union
from verify.library.convex.norm_instances import finite_weights, normed_space, short_vector
from verify.library.convex.norms import NormedSpace
from verify.library.convex.p_norms import PNormGeometry
from verify.library.convex.proximal import Graph, WeaklyConvex, closeness, hessian, weakly_convex
from verify.library.convex.proximal_instances import close_pair, graph_pair, proximal_model
from verify.library.finite import finite_law, free_vectors
from verify.library.matrices import psd_matrix, symmetric_matrix
from verify.library.probability import random_sums
from verify.library.probability.concentration import (
    BoundedDifferences,
    chernoff,
    jensen,
    marginal,
    psi_sign,
    variance,
)
from verify.library.probability.concentration_instances import count_function, table_function
from verify.library.probability.cumulants import Symmetrised, exponent_of, split_root
from verify.library.probability.events import cramer_exponent, cramer_tail, event_of, unless
from verify.library.probability.process_instances import least_spread, table_class, unit_ball
from verify.library.probability.processes import FunctionClass, averaged, hybrid, in_unit_ball
from verify.library.probability.rademacher import LipschitzPair
from verify.library.probability.rademacher_instances import lipschitz_pair
from verify.library.scalars import always, in_the_limit
from verify.library.squares import (
    abs_at_most,
    cauchy_schwarz,
    has_mean,
    has_mean_near,
    inner_at_most,
    inner_is_bounded,
    is_bounded,
    mean_of_gap,
    mean_root,
    norm_of_sum,
    product_at_most,
    square_at_most,
    squared,
    sum_below_norm,
)
from verify.numeric.instance import Family, Instance, Picture, family
from verify.options import Options
from verify.prove.context import Stuck
from verify.prove.proof import Proof
from verify.results.source import Result, Source
from verify.run.check import audit, check, derived_bound
from verify.terms import chance as randomness
from verify.terms.build import (
    E,
    Finite,
    Integral,
    Interval,
    Law,
    Max,
    Min,
    O,
    Pr,
    Prod,
    Range,
    Reals,
    Sample,
    Series,
    Sign,
    Signs,
    Space,
    Sum,
    Sup,
    Vectors,
    all_of,
    any_of,
    binomial,
    ceil,
    cos,
    cosh,
    cut,
    det,
    dot,
    eigmax,
    eigmin,
    eq,
    erf,
    erfc,
    exp,
    factorial,
    floor,
    forall,
    function,
    gamma,
    implies,
    indicator,
    inv,
    lam,
    log,
    maximum,
    minimum,
    named,
    ne,
    normcdf,
    normpdf,
    outer,
    pi,
    pick,
    put,
    repeat,
    rows,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
    total,
    trace,
    transpose,
    unnamed,
    variables,
    vec,
    where,
    within,
)
from verify.terms.claim import (
    CONCLUSION,
    Change,
    Claim,
    Erratum,
    Given,
    Note,
    dimension,
    labelled,
    stated,
    tacit,
)
from verify.terms.classes import (
    Differentiable,
    positive_definite,
    psd,
    recursion,
    symmetric,
)
from verify.terms.linear import KL, TV, dim, entropy, entrywise, identity, logdet, norm, simplex
from verify.terms.maps import minimises
from verify.terms.objects import ConvexSet, Function, Operator
from verify.terms.properties import finite, finite_support, nonempty
from verify.terms.sequences import for_each
from verify.terms.term import Term, substitute, term, variable
from verify.text.claims import claim_from_text
from verify.text.files import read_claims
