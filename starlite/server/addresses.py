"""The addresses at which other devices can reach this machine."""

import ipaddress
import socket

import psutil

# These are reserved for documentation, so no real network has them, and they lie along the default
# route.
FAR_AWAY = {socket.AF_INET: "203.0.113.1", socket.AF_INET6: "2001:db8::1"}


def family_of(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def as_in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def every_ipv4_address() -> list[str]:
    """Return this machine's IPv4 addresses, whether or not their interfaces are connected."""
    return [
        address.address
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family == socket.AF_INET
    ]


def network_addresses(family: socket.AddressFamily) -> list[str]:
    """Return the addresses of the connected interfaces, with the likeliest to work first."""
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.ip_address(address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in connected and address.family == family
    ]
    usable = [str(ip) for ip in found if not ip.is_loopback and not ip.is_link_local]
    default = _address_of_default_route(family)
    # Home routers hand out 192.168 addresses; the others are often a VPN's or a container's.
    return sorted(usable, key=lambda ip: (ip != default, not ip.startswith("192.168.")))


def _address_of_default_route(family: socket.AddressFamily) -> str | None:
    """Return this machine's address on its default route, if it has one.

    Connecting a datagram socket only chooses a route. Nothing is sent.
    """
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((FAR_AWAY[family], 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None
