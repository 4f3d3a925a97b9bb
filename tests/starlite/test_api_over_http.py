import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ..server import Browser, Server, needs

DOCS = Path(__file__).parents[2] / "docs" / "api.md"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("api"), STARLITE_API_RATE="1000000") as server:
        browser = Browser(server).sign_up()
        browser.post("/campaigns/sample/")
        yield server, re.search(r"slt_\w+", browser.post("/data/tokens/", name="Test").text)[0]


@pytest.mark.sweep
def test_the_manuals_commands_print_what_it_says(site):
    needs(shutil.which("curl") and shutil.which("jq"), "curl and jq")
    text = DOCS.read_text(encoding="utf-8")
    script = "set -euo pipefail\n" + "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
    environment = os.environ | {"SITE": site[0].url, "TOKEN": site[1], "no_proxy": "127.0.0.1"}
    done = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (re.search(r"```text\n(.*?)```", text, re.S)[1], "")


@pytest.mark.sweep
def test_schemathesis_finds_no_server_error(site, tmp_path):
    server, token = site
    browser = Browser(server)
    browser.headers["Authorization"] = f"Bearer {token}"
    # With real ids, the made-up requests get past the 404s.
    [campaign] = (
        c["id"] for c in browser.get("/api/v1/campaigns").json()["items"] if "Drowned" in c["name"]
    )
    session = browser.get(f"/api/v1/campaigns/{campaign}/sessions").json()["items"][0]
    ids = {"campaign": campaign, "session": session["id"], "check": session["checks"][0]["id"]}
    ids["character"] = session["played"][0]["character"]
    settings = "".join(f'"path.{name}" = "{value}"\n' for name, value in ids.items())
    (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{settings}")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/api/v1/openapi.json",
    ]
    command += ["--header", f"Authorization: Bearer {token}", "--exclude-method", "DELETE"]
    command += ["--checks", "not_a_server_error,response_schema_conformance", "--seed", "1"]
    command += ["--phases", os.environ.get("FUZZ_PHASES", "fuzzing")]
    command += [
        "--max-examples",
        os.environ.get("FUZZ_EXAMPLES", "15"),
        "--suppress-health-check",
        "all",
    ]
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 200
