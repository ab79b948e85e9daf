"""Turning features and scores into graphs."""
