"""`python -m bayeslog`."""

import sys

from bayeslog.frontends.cli import run_process

sys.exit(run_process())
