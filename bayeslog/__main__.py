"""`python -m bayeslog`."""

import sys

from bayeslog.frontends.cli import main

sys.exit(main())
