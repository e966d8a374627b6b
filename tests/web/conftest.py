import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import Server, free_port
from tests.web.steps import KEY

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
  server {{ listen 127.0.0.1:{port}; root absent; location /tools/roc/ {{ proxy_pass {url}/; }} }}
}}
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """The address of a server that needs a key, behind nginx with a path prefix."""
    if not (nginx := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        pytest.skip("nginx is absent")
    folder, port = tmp_path_factory.mktemp("proxy"), free_port()
    url = f"http://127.0.0.1:{port}/tools/roc"
    with Server(folder, api_keys=KEY) as server:
        (folder / "nginx.conf").write_text(NGINX.format(port=port, url=server.url))
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "log"]) as proxy:
            while proxy.poll() is None and not (folder / "nginx.pid").exists():
                time.sleep(0.02)
            yield url
            proxy.terminate()


@pytest.fixture(scope="module")
def browser():
    """For one module only: while Playwright runs, no other event loop can run in this thread."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def page(browser):
    """In a locale with decimal commas.

    Fails the test on a script error, a breach of policy or a request to another host.
    """
    faults = []

    def on_console(message):
        is_failed_call = "/v1/" in message.location["url"] and "status of 500" not in message.text
        if message.type == "error" and not is_failed_call:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:", "file:")):
            faults.append(request.url)

    permissions = ["clipboard-read", "clipboard-write"]
    with browser.new_context(permissions=permissions, locale="de-DE") as context:
        page = context.new_page()
        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults
