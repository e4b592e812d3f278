"""What every pytest run loads. It stands apart from `verify` and `theorems`, and imports neither
at start-up, because the project under test may have modules of those names."""
