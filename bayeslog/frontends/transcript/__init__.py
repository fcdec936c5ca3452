"""Sessions as text: parsing, replaying and checking them."""
