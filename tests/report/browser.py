"""Drives headless Chromium over its debugging pipe, with no network."""

import json
import os
import subprocess
from base64 import b64decode
from contextlib import contextmanager

_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--window-size=1400,900"),
    *("--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe", "--disable-lcd-text"),
]
_KEYS = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32}
_SETTLED = """(async () => {
    do await new Promise((done) => setTimeout(done, 5));
    while (document.querySelector("[aria-busy=true]"));
})()"""
_CLIPPED = """[...document.querySelectorAll("td, th, li, p, h1, h2, dt, svg, .item")]
    .filter((e) => e.checkVisibility() && (e.scrollWidth > e.clientWidth + 1
        || e.getBoundingClientRect().right > Math.min(innerWidth, screen.width) + 1))
    .map((e) => e.textContent)"""


class Browser:
    def __init__(self, process):
        self._process = process
        self._unread = b""
        self._session = {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def open(self, file, view=""):
        self._load("Page.navigate", url="about:blank")
        self._load("Page.navigate", url=file.as_uri() + view)

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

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
        for kind, (x, y) in (("Pressed", start), ("Moved", end), ("Released", end)):
            if kind != "Moved" or start != end:
                held = {"button": "left", "clickCount": 1}
                self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **held)
        self.settle()

    def press(self, *keys):
        for key in keys:
            known = {"key": key, "windowsVirtualKeyCode": _KEYS[key]}
            text = {"Enter": "\r", " ": " "}.get(key, "")
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **known)
            self.call("Input.dispatchKeyEvent", type="keyUp", **known)
        self.settle()

    def type(self, selector, text):
        self.evaluate(
            f"{{ const e = document.querySelector({selector!r}); e.focus(); e.select() }}"
        )
        self.call("Input.insertText", text=text)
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

    def reload(self):
        self._load("Page.reload")

    def screen(self, width=1400, height=900, scheme="light"):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600}
        size |= {"screenWidth": width, "screenHeight": height}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.call("Emulation.setEmulatedMedia", features=features)

    def clipped(self):
        """The texts that run out of their box, or off the side of the screen."""
        return self.evaluate(_CLIPPED)

    def screenshot(self):
        return b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self):
        return b64decode(self.call("Page.printToPDF")["data"])

    def _load(self, method, **parameters):
        self.events.clear()
        self.call(method, **parameters)
        while not self.seen("Page.loadEventFired"):
            self.events.append(self._receive())
        self.settle()

    def call(self, method, **parameters):
        request = {"id": 1, "method": method, "params": parameters, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while "id" not in (message := self._receive()):
            self.events.append(message)
        return message["result"]

    def _receive(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has stopped."
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)


@contextmanager
def started(program, profile):
    # Chromium will not start as root in its sandbox, and takes its pipe on descriptors 3 and 4.
    flags = [
        *_FLAGS,
        f"--user-data-dir={profile}",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", program, *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()
