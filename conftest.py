"""Settings for the whole test run."""

import os

os.environ.pop("BOOK_REPOSITORY_URL", None)  # or every `assign` would ask GitHub for a commit

# The practice notebooks are unsolved on purpose; tests/exercises shows that each starter fails.
collect_ignore = ["exercises/practice"]
collect_ignore += ["linreg_course/classroom/execute/inside"]  # it is imported only in a sandbox
collect_ignore += ["linreg_course/classroom/execute/portable/__main__.py"]
