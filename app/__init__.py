"""Chalktrace: a debugger for machine learning, made for teaching."""
