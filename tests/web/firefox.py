"""Firefox, driven over WebDriver BiDi, which it speaks itself. Playwright needs its own build."""

import json
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

ENTER, ARROW_UP = "\ue007", "\ue013"
SHOWN = "[...document.querySelectorAll({})].find(one => one.checkVisibility())"
PATIENCE = 60


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return found


class Firefox:
    """One tab. Each step waits for the element that it needs, and keys are really pressed."""

    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.calls = socket, downloads, 0
        self.call("session.new", capabilities={})
        self.tab = self.call("browsingContext.create", type="tab")["context"]
        self.call("emulation.setLocaleOverride", locale="de-DE", contexts=[self.tab])

    def call(self, method, **params):
        self.calls += 1
        self.socket.send(json.dumps({"id": self.calls, "method": method, "params": params}))
        reply = json.loads(self.socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def evaluate(self, expression):
        target = {"context": self.tab}
        done = self.call("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]

    def read(self, selector, member):
        """A member of the first such element that is shown; None until there is one."""
        return self.evaluate(f"{SHOWN.format(json.dumps(selector))}?.{member}").get("value")

    def expect(self, selector, text):
        until(lambda: self.read(selector, "textContent") == text, f"{text} in {selector}")

    def visit(self, url):
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def type(self, selector, keys, *, replacing=True):
        until(lambda: self.read(selector, "disabled") is False, selector)
        self.read(selector, "focus()")
        if replacing:
            self.read(selector, "select()")
        presses = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        keyboard = {"type": "key", "id": "keyboard", "actions": presses}
        self.call("input.performActions", context=self.tab, actions=[keyboard])

    def press(self, button):
        self.type(button, ENTER, replacing=False)

    def select(self, name, first_letter):
        self.type(f"[name={name}]", first_letter, replacing=False)

    def choose(self, path):
        box = {"sharedId": self.evaluate("document.querySelector('#file')")["sharedId"]}
        self.call("input.setFiles", context=self.tab, element=box, files=[str(path)])


@contextmanager
def launched(program, folder):
    """With a new profile in this folder."""
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder / "downloads"),
        "browser.download.alwaysOpenPanel": False,
        "network.dns.disabled": True,  # so that it calls no one of its own accord
        "network.proxy.type": 0,
    }
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (folder / "user.js").write_text("\n".join(lines))
    (folder / "downloads").mkdir()
    command = [program, "--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]
    announced = folder / "WebDriverBiDiServer.json"
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen([*command, folder], stdout=log, stderr=log) as process,
    ):
        try:
            written = until(lambda: announced.exists() and announced.read_text(), "Firefox")
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(written))
            socket = websocket.create_connection(address, PATIENCE, suppress_origin=True)
            with closing(socket):
                yield Firefox(socket, folder / "downloads")
        finally:
            process.terminate()
