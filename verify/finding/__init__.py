"""The public names for working with findings."""

from verify.finding import digest

__all__ = ["digest"]
