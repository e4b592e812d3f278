"""A finding: all that is known of one claim, as the plain data that results.json holds."""
