"""The ways in which an audit stops without a verdict, or a question without an answer."""


class BadInput(ValueError):
    """The user's input cannot be audited. The message is one line that names the cause."""


class Fault(RuntimeError):
    """The audit contradicts itself, so none of it may be believed; or it cannot be shown."""


class NotRechecked(Exception):
    """A stored proof can be neither confirmed nor faulted here. The message says why."""


class Unanswered(Exception):
    """A side question has no answer for this claim. The message says why; the audit goes on."""


def described(error: BaseException) -> str:
    """An error in one line."""
    words = " ".join(str(error).split())
    kind = type(error).__name__
    return words if isinstance(error, BadInput | Fault) else f"{kind}: {words}" if words else kind
