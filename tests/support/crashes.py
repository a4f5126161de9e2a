"""Stop the code, in this process, just before it would replace or delete a file."""

import os
from contextlib import contextmanager
from pathlib import Path
from unittest import mock


class Killed(BaseException):
    pass


@contextmanager
def dying_at(changes, of=lambda path: True):
    """After so many changes to the files that `of` picks, no file can be changed, so no clean-up helps."""
    left = changes

    def dying(real):
        def change(*paths, **options):
            nonlocal left
            if (left := left - bool(of(Path(paths[-1])))) < 0:
                raise Killed
            return real(*paths, **options)

        return change

    with mock.patch.multiple(os, replace=dying(os.replace), unlink=dying(os.unlink)):
        yield
