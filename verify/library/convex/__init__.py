"""Convex analysis: geometries, proximal maps, norms and nets, each beside its instances."""
