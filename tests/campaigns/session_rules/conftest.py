import pytest

from campaigns.actions import accounts


@pytest.fixture
def hesper(table):
    return table.add("Bo", "Hesper")


@pytest.fixture
def quill(table):
    return table.add("Theo", "Quill")


@pytest.fixture
def api(table):
    token = accounts.make_token(table.referee, "Bot", read_only=False)

    def call(method, path, **body):
        send = getattr(table.client, method)
        headers = {"Authorization": f"Bearer {token}"}
        return send(f"/api/v1{path}", body, content_type="application/json", headers=headers).json()

    return call
