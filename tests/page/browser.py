"""Drives headless Chromium through its debugging pipe, which needs no package and opens no port."""

import base64
import fcntl
import json
import os
import select
import shutil
import subprocess
import tempfile
import time

PATIENCE_SECONDS = 60
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39,
             "ArrowUp": 38, "Escape": 27}
CTRL, SHIFT = 2, 8


class Browser:
    """One tab. `problems` holds what its console and log received, and `requests` each address that it asked for."""

    def __init__(self):
        self.problems = []
        self.requests = []
        self._profile = tempfile.mkdtemp()
        self._received = b""
        self._last_id = 0
        self._session = {}
        self._loaded = False
        self._start()
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def _start(self):
        commands, self._commands = os.pipe()
        self._answers, answers = os.pipe()

        def connect():
            # Chromium reads descriptor 3 and writes 4. The copies keep one from replacing the other.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 10) for end in (commands, answers)]
            os.dup2(copies[0], 3)
            os.dup2(copies[1], 4)

        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", f"--user-data-dir={self._profile}",
                 "--remote-debugging-pipe"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self._log = tempfile.TemporaryFile()
        self._process = subprocess.Popen(["chromium", *flags, "about:blank"], preexec_fn=connect, close_fds=False,
                                         stdin=subprocess.DEVNULL, stdout=self._log, stderr=self._log)
        os.close(commands)
        os.close(answers)

    def close(self):
        os.close(self._commands)  # which tells Chromium to quit
        try:
            self._process.wait(PATIENCE_SECONDS)
        finally:
            self._process.kill()
            os.close(self._answers)
            self._log.close()
            shutil.rmtree(self._profile, ignore_errors=True)

    def _receive(self):
        while b"\0" not in self._received:
            ready = select.select([self._answers], [], [], PATIENCE_SECONDS)[0]
            more = os.read(self._answers, 1 << 20) if ready else b""
            if not more:
                self._log.seek(0)
                raise RuntimeError("Chromium stopped answering:\n" + self._log.read().decode(errors="replace"))
            self._received += more
        text, self._received = self._received.split(b"\0", 1)
        message = json.loads(text)
        event = message.get("method")
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(message["params"])
        elif event == "Network.requestWillBeSent":
            self.requests.append(message["params"]["request"]["url"])
        elif event == "Page.loadEventFired":
            self._loaded = True
        return message

    def call(self, method, **params):
        self._last_id += 1
        message = {"id": self._last_id, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._last_id:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def open(self, path, scheme="light", scripts=True, width=1366, height=1000, touch=False, fragment=""):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch)
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._load("Page.navigate", url=path.as_uri() + fragment)

    def reload(self):
        self._load("Page.reload")

    def _load(self, method, **params):
        self.requests = []
        self._loaded = False
        self.call(method, **params)
        while not self._loaded:
            self._receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def settle(self):
        """Waits for two frames to be drawn, by when events have been handled."""
        self.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def press(self, key, modifiers=0):
        named = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0), "modifiers": modifiers}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **named)
        self.call("Input.dispatchKeyEvent", type="keyUp", **named)

    def point_at(self, x, y):
        self.call("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y)

    def click(self, x, y, to_x=None):
        """With `to_x`, a drag."""
        self.call("Input.dispatchMouseEvent", type="mousePressed", x=x, y=y, button="left", clickCount=1)
        if to_x is not None:
            self.call("Input.dispatchMouseEvent", type="mouseMoved", x=to_x, y=y, button="left")
        self.call("Input.dispatchMouseEvent", type="mouseReleased", x=to_x or x, y=y, button="left", clickCount=1)

    def double_click(self, x, y):
        for count in (1, 2):
            for kind in ("mousePressed", "mouseReleased"):
                self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=count)

    def print_to(self, path, inches, margin):
        """As a reader would: on paper of that width and height, without backgrounds."""
        margins = {f"margin{side}": margin for side in ("Top", "Bottom", "Left", "Right")}
        pdf = self.call("Page.printToPDF", paperWidth=inches[0], paperHeight=inches[1], **margins)
        path.write_bytes(base64.b64decode(pdf["data"]))

    def wheel(self, x, y, down, modifiers=0):
        self.call("Input.dispatchMouseEvent", type="mouseWheel", x=x, y=y, deltaX=0, deltaY=down, modifiers=modifiers)
        self.settle()

    def touch(self, *fingers):
        """Each finger is (x, y, across, down): where it lands, and how far it moves."""
        steps = 4 if any(finger[2:] != (0, 0) for finger in fingers) else 0
        # The events are dated so that a finger which moved rests before it lifts, since a fling swallows the next tap.
        began = time.time() - (0.2 if steps else 0)
        for step in range(steps + 1):
            share = step / max(steps, 1)
            points = [{"id": i, "x": x + share * across, "y": y + share * down}
                      for i, (x, y, across, down) in enumerate(fingers)]
            self.call("Input.dispatchTouchEvent", type="touchMove" if step else "touchStart", touchPoints=points,
                      timestamp=began + step / 100)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()
