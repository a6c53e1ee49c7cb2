"""The path that the site is served under: none, or behind a proxy something like /chalktrace."""

from contextvars import ContextVar

prefix = ContextVar("prefix", default="")


def rooted(path: str) -> str:
    return prefix.get() + path
