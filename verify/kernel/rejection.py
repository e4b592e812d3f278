"""How both checkers say no."""


class Rejected(ValueError):
    """A step does not follow, or a certificate is malformed."""


class Unworkable(Rejected, ArithmeticError):
    """The algebra divides by zero, or would take too long."""


def require(condition: object, complaint: str, kind: type[Rejected] = Rejected) -> None:
    if not condition:
        raise kind(complaint)
