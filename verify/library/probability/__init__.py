"""Concentration and empirical processes, each object beside its instances."""
