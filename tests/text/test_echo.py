"""Random statements in the whole language: each reads back from its echo, prints and is stored."""

import json
from functools import cache
from random import Random

from verify.errors import BadInput
from verify.report.spellings import boxed
from verify.terms import store
from verify.terms.printing import in_print, text
from verify.text import read_statement

DECLARED = [
    "a, b sequences; z, g sequences of vectors; V sequence of matrices; n integer",
    "x, y vectors; A, B psd; G matrix; X, Y random; W random sequence",
    "e random sequence of vectors; f mu-strongly convex, (2*L)-smooth; h rho-weakly convex",
    "u real function, convex, differentiable; K convex set; F operator, beta-cocoercive",
    "M maximal monotone",
]
# A capital after $ stands for a number, an index, a vector, a matrix, or a relation.
FORMS = {
    "N": [
        *("c", "2", "1/3", "a($I)", "X", "W($I)", "($N + $N)", "($N - $N)", "$N*$N", "($N)/($N)"),
        *("-($N)", "<$V, $V>", "($V)^T ($V)", "norm($V)", "norm($V, 1)", "||$V||_p", "max($V)"),
        *("norm($V, inf)", "KL($V, $V)", "TV($V, $V)", "entropy($V)", "($V)[1]", "dim(x)"),
        *("trace($M)", "logdet($M)", "norm($M, fro)", "f($V)", "u($N)", "grad u($N)"),
        *("moreau(h, $N, $V)", "E[X*$N]", "Var[W($I) | past]", "E[Y*$N | X]", "normcdf($N)"),
        *("P[X > $N or (Y < 1 and X < 2)]", "P[W($I) > c | past]", "indicator($N <= $N)"),
        *("prod(a(j)*c, j=1..$I)", "sum(b(j)/2^j, j=$I..inf)", "min(a(j) - c, j=0..$I)"),
        "integral(exp(-s^2), s=-inf..$N)",
    ],
    "I": ["k", "k", "k+1", "n", "0", "2*n"],
    "V": [
        *("x", "y", "z($I)", "e($I)", "($V + $V)", "($V - $V)", "($N)*$V", "($M)*$V", "F($V)"),
        *("grad f($V)", "prox(($N)*h, $V)", "prox(f/L, $V)", "proj(K, $V)", "resolvent(c*M, $V)"),
        *("sum(z(j), j=0..$I)", "E[e($I) | past]"),
    ],
    "M": ["A", "G", "V($I)", "($M + c*I)", "$M*$M", "inv($M)", "sqrt($M)", "outer($V, $V)"],
    "R": [
        *("$N <= $N", "$N = $N", "0 < $N <= $N", "$N < 1 or $N >= 2", "$V = $V", "$V >= 0"),
        *("$V != 0", "$M = $M", "A <= V($I)", "$V in simplex", "$V in K", "g($I) in subgrad h($V)"),
        *("0 in M($V) + c*F($V) - 2*subgrad h($V)", "$V minimizes f - c*h over K", "$N in (0, 1]"),
        *("z(k+1) = z(k) - $V", "$V in lmo(K, $V)", "diam(K) <= $N", "W($I) ~ Poisson(c)"),
    ],
}
RANGES = ["", "", " for k >= 1", " for all k", " for k = 0..n-1", " for all x, y", " for all c > 0"]
OTHERS = ["X, Y iid", "W independent", "W martingale differences", "x in R^3", "b nonnegative"]


def filled(random, form, depth):
    head, *rest = form.split("$")
    for piece in rest:
        choices = [c for c in FORMS[piece[0]] if depth > 0 or "$" not in c.replace("$I", "")]
        head += filled(random, random.choice(choices), depth - 1) + piece[1:]
    return head


@cache
def statements():
    found, count = [], 100
    for random in map(Random, range(count)):
        where = [filled(random, "$R", 2) + random.choice(RANGES) for _ in range(2)]
        claim = filled(random, "$N <= $N", 2).replace("k", "n")
        try:
            found.append(read_statement(claim, [*DECLARED, *where, random.choice(OTHERS)]))
        except BadInput as refusal:
            assert str(refusal).startswith("column") and str(refusal).isprintable()
    assert len(found) > count / 2
    return found


def test_the_echo_reads_back_to_the_same_statement():
    for statement in statements():
        assert read_statement(statement.echo) == statement, statement.echo


def test_every_term_is_printed_and_stored():
    for statement in statements():
        given = [p for h in statement.given.values() for p in h.parts]
        table = store.Table()
        places = {p: table.add(p) for p in (*statement.parts, *statement.conditions, *given)}
        terms = store.read(json.loads(json.dumps(table.rows)))
        for p, place in places.items():
            assert terms[place] is p
            assert "#" not in text(p) and "\\" not in text(p)
            boxed(in_print(p))  # which raises if the page cannot set it


WORDS = [
    *[
        "a(k)",
        "x",
        "f",
        "X",
        "1",
        "2",
        ",",
        ";",
        ":",
        "(",
        ")",
        "<",
        ">",
        "<=",
        "=",
        "|",
        "^",
        "T",
        "-",
        "*",
        "..",
        "...",
        "~",
    ],
    "E[",
    "]",
    "-smooth",
]
WORDS += [
    "for",
    "all",
    "k",
    "in",
    "or",
    "and",
    "with",
    "of",
    "sequence",
    "vector",
    "convex",
    "set",
    "grad",
    "subgrad",
    "iid",
    "past",
    "R",
    "I",
]


def test_any_words_are_read_or_refused_in_one_line():
    random = Random(0)
    for _ in range(600):
        words = " ".join(random.choices(WORDS, k=random.randint(1, 7)))
        condition = random.choice(["", "a(k) <= 1 ", "f ", "x ", "X "]) + words
        try:
            statement = read_statement("f(x) <= a(n)", ["a sequence", "f convex", condition])
        except BadInput as refusal:
            assert str(refusal).startswith("column") and str(refusal).isprintable(), condition
        else:
            assert read_statement(statement.echo) == statement, condition
