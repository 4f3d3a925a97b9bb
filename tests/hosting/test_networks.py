"""The site on a local network, which is two network namespaces joined by a virtual cable."""

import re
import secrets
import shlex
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from ..browser import steps
from ..server import Server, needs

LAPTOP, LAPTOP_V6, PHONE = "10.77.0.2", "fd77::2", "10.77.0.1"
UNPLUGGED_BRIDGE, OTHER_NETWORK = "192.168.122.1", "192.168.56.1"


class Machine:
    def __init__(self):
        self.name = f"starlite-{secrets.token_hex(4)}"
        self.prefix = ["ip", "netns", "exec", self.name]

    def ip(self, *commands):
        for command in commands:
            subprocess.run(["ip", "-netns", self.name, *command.split()], check=True)

    def fetch(self, url, *options):
        command = [*self.prefix, "curl", "--silent", "--globoff", "--noproxy", "*", *options, url]
        return subprocess.run(command, capture_output=True, text=True).stdout

    def open_browser(self, playwright, folder):
        needs(chromium := shutil.which("chromium"), "chromium on PATH")
        script = folder / self.name
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.prefix, chromium])} "$@"\n')
        script.chmod(0o755)
        return playwright.chromium.launch(executable_path=script, args=["--no-proxy-server"])


class ServerOn(Server):
    def __init__(self, machine, folder, *arguments):
        super().__init__(folder, *arguments, DATABASE_URL="")
        self.machine, self.command = machine, machine.prefix + self.command

    def wait_until_listening(self):
        patiently = ("--retry", "120", "--retry-delay", "1", "--retry-connrefused")
        health = self.machine.fetch(f"http://localhost:{self.port}/healthz", *patiently)
        assert health == "ok\n", self.log.read_text()

    def printed_urls(self):
        return re.findall(r"http://\S+:\d+", self.log.read_text())


@pytest.fixture
def network():
    """Yield a laptop and a phone. The laptop has two more networks, as if for virtual machines."""
    needs(shutil.which("ip"), "iproute2")
    laptop, phone = Machine(), Machine()
    try:
        for machine in (laptop, phone):
            made = subprocess.run(["ip", "netns", "add", machine.name], capture_output=True)
            needs(made.returncode == 0, "the right to make network namespaces")
            machine.ip("link set lo up")
        laptop.ip(
            "link add unplugged type veth peer name loose",
            f"address add {UNPLUGGED_BRIDGE}/24 dev unplugged",
            "link set unplugged up",
            "link add other type veth peer name guest",
            f"address add {OTHER_NETWORK}/24 dev other",
            "link set other up",
            "link set guest up",
            f"link add wifi type veth peer name wifi netns {phone.name}",
            f"address add {LAPTOP}/24 dev wifi",
            f"address add {LAPTOP_V6}/64 dev wifi nodad",
            "link set wifi up",
        )
        phone.ip(
            f"address add {PHONE}/24 dev wifi",
            "address add fd77::1/64 dev wifi nodad",
            "link set wifi up",
        )
        laptop.ip(f"route add default via {PHONE}")
        yield laptop, phone
    finally:
        for machine in (laptop, phone):
            subprocess.run(["ip", "netns", "delete", machine.name], capture_output=True)


def test_a_phone_joins_over_the_local_network(network, tmp_path):
    laptop, phone = network
    with ServerOn(laptop, tmp_path, "--lan") as server, sync_playwright() as playwright:
        assert server.printed_urls() == [
            f"http://{address}:{server.port}" for address in (LAPTOP, OTHER_NETWORK)
        ]
        referee = laptop.open_browser(playwright, tmp_path).new_page(base_url=server.url)
        player = phone.open_browser(playwright, tmp_path).new_page()
        errors = []
        player.on("pageerror", lambda error: errors.append(error))

        roster = steps.start_campaign(referee)
        link = steps.invitation(referee)
        assert link.startswith(f"http://{LAPTOP}:{server.port}/")
        referee.goto(roster)
        steps.join(player, link, "Mara")
        steps.press(player, "Roll one")
        expect(referee.locator(".character.ready")).to_have_count(1)
        steps.press(referee, "Log session 1")
        steps.press(referee, "Success")
        expect(player.locator("#headline")).to_contain_text("owes a sanity check")
        # Over plain http a browser withholds some of what it gives to localhost.
        assert not player.evaluate("isSecureContext")
        assert errors == []


def test_the_address_printed_for_all_of_ipv6_connects(network, tmp_path):
    laptop, phone = network
    with ServerOn(laptop, tmp_path, "--host", "::") as server:
        [url] = server.printed_urls()
        assert url == f"http://[{LAPTOP_V6}]:{server.port}"
        assert phone.fetch(f"{url}/healthz") == "ok\n"
