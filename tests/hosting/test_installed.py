"""The site as a host gets it: installed outside the checkout, and behind the example proxy."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from ..helpers import CASES
from ..server import Browser, Server, free_port, needs, revisions, wait_for

ROOT = Path(__file__).parents[2]


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def do_the_main_job(browser):
    roster = browser.sign_up().post("/campaigns/sample/")
    assert "Sitting out session" in roster.text
    keeping, styles, script = re.findall(r'"(/static/\S+\.(?:css|js))"', roster.text)
    assert "offlineQueue" in browser.get(keeping).text
    assert "skipWaiting" in browser.get("/sw.js").text
    font = re.search(r'url\("\.\./(\S+woff2)"', browser.get(styles).text)[1]
    assert "Idiomorph" in browser.get(script).text
    assert browser.get(f"/static/{font}").content.startswith(b"wOF2")
    sheet = browser.post("/build/random/").url
    assert all(
        browser.get(url).content.startswith(b"%PDF")
        for url in (f"{sheet}file", "/rules/screen.pdf")
    )
    assert "Space Dragon" in browser.get("/rules/monsters/").text
    picture = re.search(r'"(/guide/pictures/\S+)"', browser.get("/guide/players/").text)[1]
    assert browser.get(picture).content.startswith(b"\x89PNG")
    preview = browser.upload((CASES / "log.csv").read_bytes())
    assert "It is all in." in browser.post(preview.url, {"import": ""}).text
    return roster.url


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    pip = [sys.executable, "-m", "pip"]
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", "dist", ROOT)
        [package] = tmp_path.glob("dist/*.whl")
    run(
        *pip,
        "--python",
        "env/bin/python",
        "install",
        "--no-compile",
        "-c",
        ROOT / "constraints.txt",
        package,
    )
    server = Server(tmp_path, from_nothing=True, DATABASE_URL="")
    server.command[:2] = [tmp_path / "env/bin/starlite"]
    with server:
        do_the_main_job(Browser(server))


def test_the_nginx_example_carries_pages_forms_and_the_stream(tmp_path):
    needs(nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx"), "nginx")
    port, pem = free_port(), tmp_path / "site.pem"
    run(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"),
        *("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", tmp_path / "key.pem", "-out", pem),
    )
    public = f"https://127.0.0.1:{port}"
    with Server(tmp_path, STARLITE_URL=public) as server:
        example = (ROOT / "deploy/nginx.conf").read_text()
        for old, new in {
            "listen 443": f"listen 127.0.0.1:{port}",
            "127.0.0.1:8000": f"127.0.0.1:{server.port}",
            "/etc/letsencrypt/live/games.example/fullchain.pem": str(pem),
            "/etc/letsencrypt/live/games.example/privkey.pem": str(tmp_path / "key.pem"),
        }.items():
            example = example.replace(old, new)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (config := tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} "
            f"http {{ {folders}\n{example} }}"
        )
        with subprocess.Popen([nginx, "-e", tmp_path / "errors", "-c", config]) as proxy:
            try:
                wait_for(port, proxy, tmp_path / "errors")
                browser = Browser(SimpleNamespace(url=public))
                browser.verify, browser.headers["Origin"] = str(pem), public
                roster = do_the_main_job(browser)
                assert f"{public}/join/" in browser.get(f"{roster}invite/").text
                with browser.get(
                    f"/live/{roster.split('/')[-2]}", stream=True, timeout=15
                ) as stream:
                    heard = revisions(stream)
                    before = next(heard)
                    browser.post(f"{roster}players/", name="Latecomer")
                    assert next(heard) > before
            finally:
                proxy.terminate()


def test_make_names_an_old_python_and_replaces_the_environment_that_it_made(tmp_path):
    needs(shutil.which("make"), "make")
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    # This Python says that it is 3.9, and runs only what is given with -c.
    old = tmp_path / ".venv/bin/python"
    old.parent.mkdir(parents=True)
    old.write_text(
        f"#!{sys.executable}\nimport sys\nsys.version_info = (3, 9, 18)\nexec(sys.argv[2])\n"
    )
    old.chmod(0o755)

    def make(python):
        command = ["make", ".venv/.run", f"PYTHON={python}"]
        only_look = os.environ | {"PIP_DRY_RUN": "1", "PIP_NO_INDEX": "1"}
        return subprocess.run(command, cwd=tmp_path, env=only_look, capture_output=True, text=True)

    refused = make(old)
    assert refused.returncode != 0
    assert "needs Python 3.11 or later" in refused.stderr
    assert "pip install" not in refused.stdout
    assert "pip install" in make(sys.executable).stdout
    assert subprocess.run([old, "-m", "pip", "--version"], capture_output=True).returncode == 0
