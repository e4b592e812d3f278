"""The public names for working with findings."""

from verify.finding import digest
from verify.results.finding import Finding

__all__ = ["Finding", "digest"]
