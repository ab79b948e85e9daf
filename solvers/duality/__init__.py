"""Proving bounds: multipliers on triangles and cliques, and the core that they leave."""
