"""Web addresses: which are well formed, which are the same, and which are on the public internet."""

import asyncio
import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import parse_qsl, unquote, urldefrag, urlencode, urljoin, urlsplit

from core.schemas.errors import SourceFailed

TRACKING = re.compile(r"utm_.*|fbclid|gclid|msclkid|mc_[ce]id|igshid|_ga|srsltid", re.I)
NAT64 = ip_network("64:ff9b::/96")


def absolute(href: str, base: str = "") -> str | None:
    """The http(s) address that a link leads to, or None if it has none."""
    try:
        url = urljoin(base, href.strip())
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            return None
    except ValueError:
        return None
    # Single-page apps keep their routes in the fragment. Any other fragment is a place on the same page.
    return url if parts.fragment.startswith(("/", "!")) else urldefrag(url).url


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").rstrip(".").removeprefix("www.")


def canonical(url: str) -> str:
    """A form in which two spellings of one address are equal. For comparing, never for fetching."""
    parts = urlsplit(url)
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = re.sub(r"/(index\.html?)?$", "", unquote(parts.path))
    query = sorted(p for p in parse_qsl(parts.query, keep_blank_values=True) if not TRACKING.fullmatch(p[0]))
    route = parts.fragment.lstrip("!/") if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url).replace('.m.wikipedia.', '.wikipedia.')}{port}{path}?{urlencode(query)}#{route}"


def domain_name(typed: str) -> str:
    """`example.com`, from any of the ways people type it: `https://www.Example.com/news`, `*.example.com`."""
    name = re.sub(r"^(site:|\w+://)", "", typed.strip().lower())
    return re.split(r"[/:?#]", name)[0].strip("*.").removeprefix("www.")


def within(url: str, domains: Iterable[str]) -> bool:
    """Whether the address is on one of the domains or on a subdomain."""
    host = "." + site_of(url)
    return any(host.endswith("." + domain) for domain in domains)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        translated = IPv4Address(ip.packed[-4:]) if ip in NAT64 else None
        if carried := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def public_addresses(host: str) -> list[str]:
    """The host's IP addresses, IPv4 first. Refuses a host that has any private one."""
    try:
        addresses = await resolve(host)
    except (OSError, UnicodeError):
        raise SourceFailed(f"The host {host} was not found. Check the address and the network.") from None
    if not all(map(is_public, addresses)):
        raise SourceFailed(
            f"{host} is a private or loopback address. Set FOOTNOTE_ALLOW_PRIVATE_HOSTS=true to read it."
        )
    return sorted(addresses, key=lambda address: ":" in address)
