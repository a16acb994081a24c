"""Drives headless Chromium over its debugging pipe, and Firefox by WebDriver BiDi, offline."""

import json
import os
import re
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from pathlib import Path

from websockets.sync.client import connect

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1400,900"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--disable-lcd-text"),
]
# Firefox itself turns off its updates and telemetry while it is driven.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "ui.useOverlayScrollbars": 1,
}
# Each key's code in Chromium, and its character in WebDriver.
_KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "Escape": (27, "\ue00c"), " ": (32, " ")}
_SETTLED = """(async () => {
    do await new Promise((done) => setTimeout(done, 5));
    while (document.querySelector("[aria-busy=true]"));
})()"""
_CLIPPED = """[...document.querySelectorAll("td, th, li, p, h1, h2, dt, svg, .item")]
    .filter((e) => e.checkVisibility() && (e.scrollWidth > e.clientWidth + 1
        || e.getBoundingClientRect().right > Math.min(innerWidth, screen.width) + 1))
    .map((e) => e.textContent)"""


class Browser:
    """What a reader does, in terms of the few steps that each browser takes in its own way."""

    def __init__(self, downloads):
        self.downloads = downloads
        self._session = {}
        self._events = []

    def open(self, file, view=""):
        self._navigate("about:blank")
        self._events.clear()
        self._navigate(file.as_uri() + view)
        self.settle()

    def reload(self):
        self._events.clear()
        self._reload()
        self.settle()

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        )

    def settle(self):
        """Waits for the charts, which are drawn after the table."""
        self.evaluate(_SETTLED)

    def centre(self, selector):
        return self.evaluate(
            f"""{{
            const target = document.querySelector({selector!r});
            target.scrollIntoView({{ block: "center" }});
            const {{ x, y, width, height }} = target.getBoundingClientRect();
            [x + width / 2, y + height / 2] }}"""
        )

    def click(self, selector):
        """With the mouse, so that whatever is hidden or covered cannot be clicked."""
        self.drag(*[self.centre(selector)] * 2)

    def drag(self, start, end):
        self._drag(start, end)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self._press(key)
        self.settle()

    def type(self, selector, text):
        self.evaluate(
            f"{{ const e = document.querySelector({selector!r}); e.focus(); e.select() }}"
        )
        self._insert(text)
        self.press("Enter")

    def select(self, selector, value):
        self.evaluate(
            f"""{{ const e = document.querySelector({selector!r});
            e.value = {value!r}; e.dispatchEvent(new Event("change")) }}"""
        )
        self.settle()

    def back(self):
        self.evaluate("new Promise((done) => { onpopstate = () => done(); history.back() })")
        self.settle()

    def clipped(self):
        """The texts that run out of their box, or off the side of the screen."""
        return self.evaluate(_CLIPPED)

    def _seen(self, *methods):
        return [event["params"] for event in self._events if event.get("method") in methods]

    def _call(self, method, **parameters):
        self._send(json.dumps({"id": 1, "method": method, "params": parameters, **self._session}))
        while "id" not in (message := json.loads(self._receive())):
            self._events.append(message)
        assert "result" in message, message
        return message["result"]


class Chromium(Browser):
    def __init__(self, process, downloads):
        super().__init__(downloads)
        self._process = process
        self._unread = b""
        self._call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(downloads))
        target = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self._call(f"{domain}.enable")

    def evaluate(self, expression):
        answer = self._call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def screen(self, width=1400, height=900, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        size |= {"screenWidth": width, "screenHeight": height}
        self._call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self._call("Emulation.setEmulatedMedia", features=features)

    def screenshot(self):
        return b64decode(self._call("Page.captureScreenshot")["data"])

    def pdf(self):
        return b64decode(self._call("Page.printToPDF")["data"])

    def fetched(self):
        """What the page has asked for, other than itself."""
        requests = self._seen("Network.requestWillBeSent")
        return [each["request"]["url"] for each in requests[1:]]

    def complaints(self):
        return self._seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def _drag(self, start, end):
        for kind, (x, y) in (("Pressed", start), ("Moved", end), ("Released", end)):
            if kind != "Moved" or start != end:
                held = {"button": "left", "clickCount": 1}
                self._call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **held)

    def _press(self, key):
        known = {"key": key, "windowsVirtualKeyCode": _KEYS[key][0]}
        text = {"Enter": "\r", " ": " "}.get(key, "")
        self._call("Input.dispatchKeyEvent", type="keyDown", text=text, **known)
        self._call("Input.dispatchKeyEvent", type="keyUp", **known)

    def _insert(self, text):
        self._call("Input.insertText", text=text)

    def _navigate(self, url):
        self._load("Page.navigate", url=url)

    def _reload(self):
        self._load("Page.reload")

    def _load(self, method, **parameters):
        self._events.clear()
        self._call(method, **parameters)
        while not self._seen("Page.loadEventFired"):
            self._events.append(json.loads(self._receive()))

    def _send(self, message):
        self._process.stdin.write(message.encode() + b"\0")
        self._process.stdin.flush()

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has stopped."
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return message


class Firefox(Browser):
    def __init__(self, socket, downloads):
        super().__init__(downloads)
        self._send, self._receive = socket.send, lambda: socket.recv(timeout=60)
        self._call("session.new", capabilities={})
        self._tab = {"context": self._call("browsingContext.create", type="tab")["context"]}
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self._call("session.subscribe", events=events, contexts=[*self._tab.values()])

    def evaluate(self, expression):
        answer = self._call(
            "script.evaluate", expression=expression, target=self._tab, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return _plain(answer["result"])

    def screen(self, width=1400, height=900):
        size = {"width": width, "height": height}
        self._call("browsingContext.setViewport", viewport=size, **self._tab)
        self._call(
            "emulation.setScreenSettingsOverride", screenArea=size, contexts=[*self._tab.values()]
        )

    def pdf(self):
        return b64decode(self._call("browsingContext.print", **self._tab)["data"])

    def fetched(self):
        urls = [each["request"]["url"] for each in self._seen("network.beforeRequestSent")]
        # Firefox's own style sheets hold a font as data.
        return [url for url in urls if not url.startswith(("blob:", "data:font/", self._page))]

    def complaints(self):
        return self._seen("log.entryAdded")

    def _drag(self, start, end):
        there, on = ({"type": "pointerMove", "x": x, "y": y} for x, y in (start, end))
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._act("pointer", [there, down, *[on] * (start != end), up])

    def _press(self, key):
        self._insert(_KEYS[key][1])

    def _insert(self, text):
        ways = ("keyDown", "keyUp")
        self._act("key", [{"type": way, "value": each} for each in text for way in ways])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", actions=[source], **self._tab)

    def _navigate(self, url):
        self._page = url.partition("#")[0]
        self._call("browsingContext.navigate", url=url, wait="complete", **self._tab)

    def _reload(self):
        self._call("browsingContext.reload", wait="complete", **self._tab)


def _plain(remote):
    """A value of a script, from BiDi's description of it."""
    value = remote.get("value")
    return list(map(_plain, value)) if remote["type"] == "array" else value


@contextmanager
def _running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _chromium(program, profile, downloads):
    # Chromium will not start as root in its sandbox, and takes its pipe on descriptors 3 and 4.
    flags = [
        *_FLAGS,
        f"--user-data-dir={profile}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    with _running(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Chromium(process, downloads)


@contextmanager
def _firefox(program, profile, downloads):
    preferences = _PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = (f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    command += ["--remote-debugging-port=0", "about:blank"]
    # With this variable, Firefox would stop rather than connect to another machine.
    environment = os.environ | {"HOME": str(profile), "MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1"}
    log = profile / "log"
    with (
        log.open("w") as written,
        _running(command, env=environment, stdout=written, stderr=written) as process,
    ):
        deadline = time.monotonic() + 60
        while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        with connect(
            f"{address[1]}/session", proxy=None, max_size=None, ping_interval=None
        ) as socket:
            yield Firefox(socket, downloads)


def started(program, profile):
    downloads = profile / "downloads"
    downloads.mkdir(parents=True)
    start = _firefox if "firefox" in Path(program).name else _chromium
    return start(program, profile, downloads)
