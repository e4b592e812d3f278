"""`python -m verify` is the command `verify`."""

import sys

from verify.cli import main

if __name__ == "__main__":
    # The current folder goes last: a user's `numpy.py` must not hide the library.
    sys.path.append(sys.path.pop(0))
    main()
