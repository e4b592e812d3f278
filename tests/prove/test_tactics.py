from verify import Claim, variables
from verify.prove.derive import derive

r, s, e, w = variables("r s e w")


def shown(left, bound):
    def proof(p):
        return p.show(left <= bound, p.given("share"))

    return Claim(id="shown", given={"share": w <= 1}, left=left, printed=bound, proof=proof)


def test_several_absolute_values_are_split_case_by_case():
    assert derive(shown(abs(r) * abs(s), abs(r * s))).proves


def test_a_false_goal_with_several_absolute_values_is_given_up():
    argument = derive(shown(abs(r) + abs(s) + abs(e), abs(r + s + e)))
    assert argument.obstacle.startswith("the steps do not give")


def test_two_claims_that_cite_a_third_share_its_checked_certificate():
    lemma = shown(w, 1)
    first, second = (
        derive(Claim(id=name, given=lemma.given, left=w, printed=1, proof=lambda p: p.use(lemma)))
        for name in ("first", "second")
    )
    assert first.proves and first.cited["shown"].derivation is second.cited["shown"].derivation
