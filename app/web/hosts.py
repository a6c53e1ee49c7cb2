"""Checking the Host header against DNS rebinding."""

import ipaddress
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi import Request

from app.config import Config

FORWARDING_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost" or host.endswith(".localhost")


def is_host_allowed(request: Request, config: Config) -> bool:
    """Return False if the request may come from a page whose own domain was pointed at this loopback server.

    Such a page needs a name in public DNS, and its browser sends this server's port in Host. A proxy that passes Host
    on sends its own port, or none together with a forwarding header.
    """
    if not is_loopback(config.host):
        return True
    try:
        address = urlsplit("//" + request.headers.get("host", ""))
        name, port = (address.hostname or "").removesuffix("."), address.port
    except ValueError:
        return False
    if not _is_public_name(name) or name in (urlsplit(config.public_url).hostname, socket.gethostname().lower()):
        return True
    if port is None and any(header in request.headers for header in FORWARDING_HEADERS):
        port = 80
    return port not in (None, config.port, request.scope["server"][1])


def _is_public_name(name: str) -> bool:
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return False
    return "." in name and not name.endswith((".localhost", ".local"))
