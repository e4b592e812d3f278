"""The public names for checking a results file again. docs/questions.md describes them."""

from verify.results.replay import Complaint, recheck, replay

__all__ = ["Complaint", "recheck", "replay"]
