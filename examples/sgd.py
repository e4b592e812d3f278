"""SGD with a constant step: a(k) is the mean squared distance to a strongly convex minimum.

No proof is written: the claim is proved by induction.
"""

from verify import Claim, function, recursion, variables

mu, eta, sigma, r = variables("mu eta sigma r")
k, n = variables("k n", "int")
a, q = function("a"), 1 - eta * mu
step = recursion(a, [r], k, q * a(k - 1) + eta**2 * sigma**2)

sgd = Claim(
    id="sgd",
    given={"step": step, "mu": mu > 0, "eta": eta > 0, "short": q > 0, "n": n >= 1},
    left=a(n),
    printed=q**n * r + eta * sigma**2 / mu,
)
