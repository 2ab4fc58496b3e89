"""The address at which other people can reach this server."""

import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

WILDCARDS = ("0.0.0.0", "::")
VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "vEthernet", "tun", "utun", "wg")
ONLY_HERE = (
    "A link to this app works on this computer only. To let a class connect, use the same "
    "network as the class, and start the app with `sampling-lab --host 0.0.0.0`."
)


def _is_this_computer(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or host in WILDCARDS
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _network_address() -> str | None:
    """Read from the interfaces, so that no packet leaves the machine."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.startswith(VIRTUAL), each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    ]
    return min(found, key=lambda entry: entry[0])[1] if found else None


def reachable(url: str, listening_on: str) -> str | None:
    """`url` as another device must write it, or None if no other device can connect."""
    parts = urlsplit(url)
    if not _is_this_computer(parts.hostname or "localhost"):
        return url
    if listening_on in WILDCARDS and (address := _network_address()):
        return parts._replace(netloc=f"{address}:{parts.port or 80}").geturl()
    return None
