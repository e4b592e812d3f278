"""A digest of each field of a finding, by which a replay notices an edit. It is no signature."""

import json
from hashlib import blake2b

from verify.results.stored import Data

_UNSEALED = ("digest", "seconds", "seconds_to_witness")


def _digests(finding: Data) -> dict[str, str]:
    return {
        key: blake2b(json.dumps(value, sort_keys=True).encode(), digest_size=4).hexdigest()
        for key, value in finding.items()
        if key not in _UNSEALED
    }


def sealed(finding: Data) -> Data:
    return finding | {"digest": _digests(finding)}


def altered(finding: Data) -> list[str]:
    """The fields that were changed, added or removed since the finding was sealed."""
    then, now = finding["digest"], _digests(finding)
    return [key for key in now | then if now.get(key) != then.get(key)]
