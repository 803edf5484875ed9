"""Chromium, driven through its DevTools pipe: enough to open a page, click and measure."""

import base64
import json
import os
import shutil
import subprocess

NAMES = "chromium", "chromium-browser", "google-chrome"
PROGRAM = next(filter(None, map(shutil.which, NAMES)), None)
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--remote-debugging-pipe"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


class Browser:
    def __init__(self, profile):
        command = [PROGRAM, *FLAGS, f"--user-data-dir={profile}"]
        # It reads from descriptor 3 and writes to 4.
        piped = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", *command]
        self.process = subprocess.Popen(piped, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.unread, self.session, self.count = b"", {}, 0
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Page.enable")

    def close(self):
        self.process.terminate()
        self.process.communicate()

    def receive(self):
        while b"\0" not in self.unread:
            chunk = self.process.stdout.read1()
            assert chunk, "the browser has ended"
            self.unread += chunk
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def send(self, method, until=(), **params):
        """The answer, once it has come, and one of the events `until` too."""
        self.count += 1
        message = {"id": self.count, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        answer, waiting = None, bool(until)
        while answer is None or waiting:
            message = self.receive()
            waiting &= message.get("method") not in until
            if message.get("id") == self.count:
                assert "error" not in message, message
                answer = message["result"]
        return answer

    def device(self, width, theme="light"):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": width < 600}
        self.send("Emulation.setDeviceMetricsOverride", **screen)
        features = [{"name": "prefers-color-scheme", "value": theme}]
        self.send("Emulation.setEmulatedMedia", features=features)

    def open(self, url):
        for each in "about:blank", url:
            self.send("Page.navigate", until=["Page.loadEventFired"], url=each)

    def value(self, expression):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def click(self, within, text):
        """With the mouse, on the first link under a selector that has this text."""
        point = self.value(f"""(() => {{
            const link = [...document.querySelectorAll({json.dumps(within + " a")})]
                .find(each => each.textContent.includes({json.dumps(text)}));
            link.closest("details")?.setAttribute("open", "");
            link.scrollIntoView({{block: "center"}});
            const box = link.getClientRects()[0];
            const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
            return link.contains(document.elementFromPoint(x, y)) && {{x, y}};
        }})()""")
        assert point, f"{text} cannot be reached"
        mouse = {"button": "left", "clickCount": 1, **point}
        arrivals = ["Page.loadEventFired", "Page.navigatedWithinDocument"]
        self.send("Input.dispatchMouseEvent", type="mousePressed", **mouse)
        self.send("Input.dispatchMouseEvent", arrivals, type="mouseReleased", **mouse)

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])
