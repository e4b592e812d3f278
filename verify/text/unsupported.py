"""Notions that papers use and that formulas cannot state, each with what to write in its place."""

_IDEAS = {
    "o Omega Theta Ω Θ Otilde": "of the orders of growth, only `A <= O(B)` is read",
    "lim limsup liminf limit": "state a bound that holds at each index",
    "sup inf argmax": "write max(EXPR, k=1..n), or `EXPR <= c for all x`",
    "diff derivative hess Hess hessian Hessian jacobian": "only grad f(x) is read",
    "rank diag kron pinv expm logm svd eig cond": "see docs/formulas.md for what matrices have",
    "median quantile Cov cov Corr": "write it with E[…], Var[…] and P[…]",
    "sign sgn": "write x/abs(x), or indicator(x > 0) - indicator(x < 0)",
    "dist": "write norm(x - proj(C, x))",
    "softmax logsumexp": "write it with sum(exp(x[i]), i=1..d)",
    "zeta digamma lgamma lambertw LambertW": "see docs/formulas.md for the functions",
}
_WORDS = {
    "exists some": "give the thing a name, and state conditions on it",
    "if then implies iff unless when whenever": "write a condition after `where`, or use `or`",
    "not": "write the opposite relation",
    "mod": "write a - b*floor(a/b)",
    "even odd prime": "write `n = 2*m` with `m integer`, or the like",
    "compact bounded": "write a bound, such as `diam(C) <= D` or `abs(X) <= b`",
    "increasing decreasing nondecreasing nonincreasing": "write `a(k) <= a(k+1) for all k`",
    "subgaussian subGaussian subexponential": "write `E[exp(t*X)] <= exp(s^2*t^2/2) for all t`",
    "uncorrelated pairwise": "write `E[X*Y] = E[X]*E[Y]`",
    "centered centred": "write `E[X] = 0`",
    "orthogonal orthonormal unitary": "write `transpose(A)*A = I`, or `<x, y> = 0`",
    "invertible nonsingular": "write `det(A) != 0`",
    "diagonal stochastic complex": "see docs/formulas.md for the declarations",
    "strictly quasiconvex coercive proper twice": "see docs/formulas.md for the classes",
    "maximizes maximises": "write `x minimizes -f`",
    "gaussian Gaussian normal": "write `X ~ Normal(0, 1)`",
}
_CALLS, _OTHERS = (
    {word: advice for words, advice in table.items() for word in words.split()}
    for table in (_IDEAS, _WORDS)
)


def advice_on_call(name: str) -> str | None:
    return f"`{name}(…)` is unsupported: {_CALLS[name]}" if name in _CALLS else None


def advice_on_word(word: str) -> str | None:
    return f"`{word}` is unsupported: {_OTHERS[word]}" if word in _OTHERS else None
