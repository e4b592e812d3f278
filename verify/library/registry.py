"""The lemmas that a proof may cite without proving them. Any other claim must be proved."""

from verify.library import calculus, lemmas
from verify.library.probability import random_sums
from verify.terms.claim import Claim

LEMMAS = {
    lemma.id: lemma
    for module in (lemmas, calculus, random_sums)
    for lemma in vars(module).values()
    if isinstance(lemma, Claim)
}
