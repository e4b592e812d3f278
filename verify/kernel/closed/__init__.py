"""All that a closed-form proof trusts. Nothing here searches, or imports code that does."""
