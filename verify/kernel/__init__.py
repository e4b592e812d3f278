"""All that a verdict rests on, beyond terms and numbers. Nothing here searches."""
