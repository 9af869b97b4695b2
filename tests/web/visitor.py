"""A server on loopback for the site, and a visitor who works it in a real browser."""

import functools
import http.server
import json
import os
import shutil
import tempfile
import threading
import time
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys

ROOT = Path(__file__).resolve().parents[2]
SITE = Path(os.environ.get("WAKELAB_TEST_SITE", ROOT / "build/packages/web"))
PATIENCE = float(os.environ.get("WAKELAB_TEST_PATIENCE", 90))


class Server(http.server.ThreadingHTTPServer):
    """It sends no special header. /frame is a course's page with the site in a frame."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            if not self.path.startswith("/frame?"):
                super().do_GET()
                return
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
            self.wfile.write(f'<link rel="icon" href="data:,"><iframe src="/#{self.path[7:]}" style="{style}"></iframe>'.encode())

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), functools.partial(self.Handler, directory=SITE))
        self.asked = []
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


def start_chromium(downloads, flags):
    options = webdriver.ChromeOptions()
    for flag in ["--headless", "--no-sandbox", "--no-proxy-server", "--enable-unsafe-swiftshader",
                 "--disable-background-networking", "--disable-component-update",
                 "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *flags]:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads),
                                              "profile.default_content_setting_values.automatic_downloads": 1})
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    return webdriver.Chrome(options=options, service=webdriver.chrome.service.Service(shutil.which("chromedriver")))


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what}")
        time.sleep(0.05)
    return found


class Visitor:
    def __init__(self, flags=()):
        self.server = Server()
        self.folder = Path(tempfile.mkdtemp(prefix="wakelab-test-"))
        self.driver = start_chromium(self.folder, flags)
        # With no screen to show it on, the picker would be cancelled at once.
        self.driver.execute_cdp_cmd("Page.setInterceptFileChooserDialog", {"enabled": True})
        self.resize((1200, 720))

    def resize(self, size):
        self.driver.set_window_size(*size)
        inner = self.run("return [innerWidth, innerHeight]")
        self.driver.set_window_size(2 * size[0] - inner[0], 2 * size[1] - inner[1])

    def close(self):
        self.driver.quit()
        self.server.stop()
        shutil.rmtree(self.folder)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def visit(self, fragment=""):
        """Outside a frame, the page gets threads."""
        self.driver.get(f"{self.server.url}#{fragment}" if fragment else self.server.url)
        return self.wait_for("running")

    def visit_in_frame(self, fragment=""):
        self.driver.get(f"{self.server.url}frame?{fragment}")
        self.driver.switch_to.frame(0)
        return self.wait_for("running")

    def state(self):
        found = self.run("const text = document.getElementById('message');"
                         "return [text && text.textContent, JSON.stringify(window.wakelab && wakelab.status())]")
        assert not found[0], found[0]
        return json.loads(found[1] or "null") or {}

    def wait_for(self, what, passes=None):
        def look():
            state = self.state()
            return state if state and (passes(state) if passes else state.get(what)) else None
        return eventually(look, what)

    def settle(self):
        frame = self.state()["frame"]
        return self.wait_for("its input", lambda state: state["frame"] > frame + 1 and not state["input_waiting"])

    def pixel_of(self, point):
        state = self.state()
        left, top, right, bottom = state["canvas"]
        x0, y0, x1, y1 = state["region"]
        return (round(left + (point[0] - x0) / (x1 - x0) * (right - left)),
                round(bottom - (point[1] - y0) / (y1 - y0) * (bottom - top)))

    def stroke(self, pixels, kind="mouse"):
        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0 if len(pixels) == 1 else 100)
        actions.pointer_action.move_to_location(*pixels[0]).pointer_down()
        for pixel in pixels[1:]:
            actions.pointer_action.move_to_location(*pixel)
        actions.pointer_action.pointer_up()
        actions.perform()
        self.settle()

    def drag(self, points, kind="mouse"):
        self.stroke([self.pixel_of(point) for point in points], kind)

    def pinch(self, centre, start, end):
        x, y = self.pixel_of(centre)
        actions = ActionBuilder(self.driver)
        for way in (-1, 1):
            finger = actions.add_pointer_input("touch", f"finger{way}")
            finger.create_pointer_move(0, x + way * start, y)
            finger.create_pointer_down(button=0)
            finger.create_pointer_move(200, x + way * end, y)
            finger.create_pointer_up(0)
        actions.perform()
        self.settle()

    def click(self, control):
        places = self.wait_for(control, lambda state: control in state["controls"])["controls"]
        left, top, right, bottom = places[control]
        self.stroke([(round((left + right) / 2), round((top + bottom) / 2))])

    def press(self, keys, control=False):
        actions = webdriver.ActionChains(self.driver)
        if control:
            actions.key_down(Keys.CONTROL)
        actions.send_keys(keys).key_up(Keys.CONTROL).perform()
        self.settle()

    def type(self, control, text):
        self.click(control)
        self.press(text + Keys.ENTER)

    def pick(self, path):
        self.driver.find_element("id", "picker").send_keys(str(path))

    def drop(self, path):
        data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
        for kind in "dragEnter", "dragOver", "drop":
            self.driver.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})

    def downloaded(self, name):
        path = self.folder / name
        eventually(lambda: path.exists() and path.stat().st_size > 0, name)
        return path

    def complaints(self):
        """The console's errors, WebGL's among them, but for its remarks on speed."""
        return [entry["message"] for entry in self.driver.get_log("browser") if "Performance" not in entry["message"]]
