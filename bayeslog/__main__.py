"""`python -m bayeslog`."""

import sys

from bayeslog.cli import main

sys.exit(main())
