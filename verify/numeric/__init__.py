"""Values for terms: floats to search with, and enclosures to certify with."""
