"""The real server, sending to a mail server that stands in on loopback."""

import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller

from ..server import Browser, Server, free_port

NEW = "a different horse"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def mail_server():
    controller = Controller(Inbox(), hostname="127.0.0.1", port=free_port(), ready_timeout=60)
    controller.start()
    yield controller
    controller.stop()


def test_a_forgotten_password_is_reset_by_mail(mail_server, tmp_path):
    mail = {"EMAIL_URL": f"smtp://127.0.0.1:{mail_server.port}", "EMAIL_FROM": "host@games.example"}
    with Server(tmp_path, **mail) as server:
        account = {"username": "Émile", "password1": "open the pod bay"}
        Browser(server).post("/accounts/signup/", account, email="emile@example.com")

        browser = Browser(server)
        assert "Check your mail" in browser.post("/accounts/reset/", email="Emile@example.com").text
        [message] = mail_server.handler
        assert (message["From"], message["To"]) == ("host@games.example", "emile@example.com")
        link = re.search(rf"{re.escape(server.url)}\S+", message.get_content())[0]
        done = browser.post(browser.get(link).url, password1=NEW, password2=NEW)
        assert "Your password is changed" in done.text
        assert "no longer works" in Browser(server).get(link).text

        for password, is_signed_in in ((account["password1"], False), (NEW, True)):
            page = Browser(server).post("/accounts/login/", login="émile", password=password)
            assert ("Sign out" in page.text) == is_signed_in
