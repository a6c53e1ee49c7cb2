"""Judging any supervised model, step by step."""
