"""The zip and the installer, under Wine. `.ci/ports windows` makes them, and gives Wine its display."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WINE = ROOT / "third_party/cross/wine"
USER = ROOT / "build-ports/tools/wine/drive_c/users" / os.environ.get("USER", "root")
SMALL = ["--set", "domain.cells=32", "--backend", "cpu"]
NAME = "Über 流れ & 🌊"
# Starts a program as the desktop does: with no console, and no standard streams.
DESKTOP = """#include <windows.h>
int main(int count, char** words) {
  STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
  PROCESS_INFORMATION child;
  FreeConsole();
  return !CreateProcessA(0, words[1], 0, 0, 0, DETACHED_PROCESS, 0, 0, &start, &child);
}
"""


def package(ending):
    return next((ROOT / "build/packages").glob(f"wakelab-*-windows-x86_64{ending}"))


def eventually(condition):
    for _ in range(900):
        if condition():
            return True
        time.sleep(0.1)
    return False


class Package(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(tempfile.mkdtemp()) / NAME
        cls.addClassCleanup(shutil.rmtree, cls.home.parent)
        zipfile.ZipFile(package(".zip")).extractall(cls.home)

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix=NAME))
        self.addCleanup(shutil.rmtree, self.folder)

    def output_of(self, *words):
        done = subprocess.run(words, cwd=self.folder, capture_output=True, timeout=200)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode()

    def windows(self, *words):
        return json.loads(self.output_of(WINE, self.home / "wakelab.com", "run", *words, "--json"))

    def linux(self, *words):
        return json.loads(self.output_of(ROOT / "build/wakelab", "run", *words, "--json"))

    def start_window(self, *words):
        """Returns its first status."""
        own = {**os.environ, "XDG_CONFIG_HOME": str(self.folder), "XDG_STATE_HOME": str(self.folder)}
        status = self.folder / "status.json"
        status.unlink(missing_ok=True)
        with subprocess.Popen([WINE, self.home / "wakelab.exe", *SMALL, "--status", status, *words], env=own) as window:
            has_started = eventually(status.exists)
            window.kill()
        self.assertTrue(has_started)
        return json.loads(status.read_text())

    def test_reads_and_writes_files_of_any_name(self):
        corners = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]
        (self.folder / f"{NAME}.obj").write_text("".join(f"v {v}\n" for v in corners) + "f 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n")
        outputs = {"--csv": "csv", "--save": "h5", "--vtk": "vti", "--screenshot": "png", "--record": "mp4"}
        words = [word for flag, ending in outputs.items() for word in (flag, f"{NAME}.{ending}")]
        self.windows(f"{NAME}.obj", *SMALL, "--frames", "3", "--size", "160x80", *words)
        self.assertEqual({file.name for file in self.folder.iterdir()}, {f"{NAME}.{e}" for e in [*outputs.values(), "obj"]})
        self.assertEqual(self.output_of("ffprobe", "-v", "error", "-show_entries", "stream=codec_name,nb_frames",
                                        "-of", "csv=p=0", f"{NAME}.mp4"), "h264,3\n")

    def test_a_checkpoint_crosses_to_windows_and_back(self):
        scene = ["cylinder", *SMALL, "--set", "body.cylinder.spin=3"]
        self.linux(*scene, "--steps", "100", "--save", f"{NAME}.h5")
        self.windows(f"{NAME}.h5", "--backend", "cpu", "--steps", "200", "--save", f"{NAME}.h5")
        crossed = self.linux(f"{NAME}.h5", "--backend", "cpu", "--steps", "300")["total"]
        straight = self.linux(*scene, "--steps", "300")["total"]
        for force in "cd", "cl":
            self.assertAlmostEqual(crossed[force]["last"], straight[force]["last"], places=5)

    def test_a_console_shows_the_output_and_gets_the_status(self):
        for program in "wakelab.com", "wakelab.exe":
            child, terminal = pty.fork()
            if child == 0:
                os.chdir(self.home)
                os.execv(WINE, [WINE, "cmd", "/c", program, "run", "absent-ö.toml"])
            shown = b""
            try:
                while more := os.read(terminal, 4096):
                    shown += more
            except OSError:
                pass  # the terminal has closed
            self.assertIn("absent-ö.toml", re.sub(r"\x1b\[[?0-9]*.", "", shown.decode()))
            self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 2)

    def test_without_a_console_a_box_shows_the_failure(self):
        def has_box():
            return subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "^Wakelab$"], capture_output=True).stdout

        (self.folder / "desktop.c").write_text(DESKTOP)
        self.output_of("x86_64-w64-mingw32-gcc-posix", "-mwindows", "desktop.c", "-o", "desktop.exe")
        (self.folder / "program").symlink_to(self.home)
        self.assertFalse(has_box())
        self.addCleanup(subprocess.run, [WINE, "taskkill", "/f", "/im", "wakelab.exe"], capture_output=True)
        subprocess.run([WINE, "desktop.exe", r"program\wakelab.exe run absent.toml"], cwd=self.folder, check=True)
        self.assertTrue(eventually(has_box))

    def test_ctrl_c_finishes_the_checkpoint_and_the_video(self):
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.folder)
            os.execv(WINE, [WINE, self.home / "wakelab.com", "run", *SMALL, "--duration", "600", "--size", "160x80",
                            "--record", "a.mp4", "--save", "a.h5"])
        video = self.folder / "a.mp4"
        has_begun = eventually(lambda: video.exists() and video.stat().st_size > 2000)
        os.write(terminal, b"\x03") if has_begun else os.kill(child, signal.SIGKILL)
        self.assertEqual(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), 1)
        self.assertGreater(self.linux("a.h5", "--steps", "0")["steps"], 0)
        self.assertNotIn(b"moof", video.read_bytes())

    def test_the_window_has_no_console_and_asks_for_the_fast_gpu(self):
        headers = self.output_of("x86_64-w64-mingw32-objdump", "-p", self.home / "wakelab.exe")
        for mark in "(Windows GUI)", "NvOptimusEnablement", "AmdPowerXpressRequestHighPerformance":
            self.assertIn(mark, headers)

    def test_the_controls_grow_with_the_display_s_scaling(self):
        def set_dots_per_inch(dots):
            self.output_of(WINE, "reg", "add", r"HKCU\Control Panel\Desktop", "/f", "/v", "LogPixels",
                           "/t", "REG_DWORD", "/d", dots)

        def height_of_a_button():
            corners = self.start_window()["controls"]["Lessons"]
            return corners[3] - corners[1]

        usual = height_of_a_button()
        self.addCleanup(set_dots_per_inch, "96")
        set_dots_per_inch("144")
        self.assertAlmostEqual(height_of_a_button() / usual, 1.5, delta=0.1)

    def test_the_installer_puts_it_among_the_user_s_own_programs_and_takes_it_away(self):
        home = USER / "AppData/Local/Programs/Wakelab"
        self.output_of(WINE, package("-setup.exe"), "/S")
        self.assertEqual(self.output_of(WINE, home / "wakelab.com", "--version"),
                         self.output_of(ROOT / "build/wakelab", "--version"))
        self.assertEqual(len(list(USER.glob("AppData/**/Wakelab*.lnk"))), 2)
        self.output_of(WINE, home / "uninstall.exe", "/S")
        self.assertTrue(eventually(lambda: not home.exists()))
        self.assertEqual(list(USER.glob("AppData/**/Wakelab*.lnk")), [])
