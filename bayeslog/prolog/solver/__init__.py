"""A solver for constraints over the integers: domains, and the propagators that narrow them."""
