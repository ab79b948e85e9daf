"""Choosing the pairs to ask about, inferring the rest, and learning a metric from them."""
