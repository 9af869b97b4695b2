"""The site in a real browser. `./package web` builds it, and `./start` the program that it is compared with."""

import csv
import json
import os
import struct
import subprocess
import tomllib
import unittest

from selenium.webdriver.common.keys import Keys
from visitor import ROOT, SITE, Visitor, eventually

WEDGE = "wedge\n1 0\n0.5 0.06\n0.2 0.05\n0 0\n0.2 -0.05\n0.5 -0.06\n1 0\n"
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
SMALL = """format = 1
title = "<b>Small</b> & ö"
domain = { size = [1.6, 0.8], cells = 40 }
fluid.reynolds = 20
view.pace = 8
body = [{ name = "post", shape = "circle", at = [0.4, 0.4], diameter = 0.2 }]
"""


def output_of(*words):
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


def native(*words):
    return output_of(ROOT / "build/wakelab", *words, "--backend", "cpu")


class Visit(unittest.TestCase):
    def setUp(self):
        self.visitor = Visitor()
        self.addCleanup(self.visitor.close)

    def tearDown(self):
        self.assertEqual(self.visitor.complaints(), [])

    def file(self, name, text):
        path = self.visitor.folder / "given" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return path

    def open_small(self):
        self.visitor.press("o", control=True)
        self.visitor.pick(self.file("small.toml", SMALL))
        self.visitor.wait_for("the scene", lambda state: "post" in state["bodies"] and not state["building"])


class Both:
    """What must hold with threads and without."""

    def test_paints_with_a_mouse_a_pen_and_a_finger_and_zooms_with_two(self):
        visitor = self.visitor
        self.arrive()
        for x, kind, name in [(0.7, "mouse", "stroke"), (1.0, "pen", "stroke2"), (1.3, "touch", "stroke3")]:
            visitor.drag([(x, 0.3), (x + 0.1, 0.5)], kind)
            bounds = visitor.wait_for(name, lambda state, name=name: name in state["bodies"])["bodies"][name]
            for found, wanted in zip(bounds, [x - 0.014, 0.286, x + 0.114, 0.514], strict=True):
                self.assertAlmostEqual(found, wanted, delta=0.004)
        before = visitor.state()["region"]
        visitor.pinch((0.8, 0.4), 40, 80)
        after = visitor.state()
        self.assertAlmostEqual((before[2] - before[0]) / (after["region"][2] - after["region"][0]), 2, delta=0.1)
        self.assertEqual(len(after["bodies"]), 4)

    def test_sweeps_to_the_numbers_of_the_desktop(self):
        visitor = self.visitor
        self.arrive()
        self.open_small()
        for section in ["Flow", "View", "Layers", "Obstacles", "Instruments", "Sweep"]:
            visitor.click(section)
        visitor.type("Values", "10, 20")
        visitor.click("Run the sweep")
        visitor.wait_for("the sweep", lambda state: state["sweep"] == {"running": False, "points": 2})
        visitor.click("Download the rows")
        rows = list(csv.DictReader(visitor.downloaded("wakelab-small-sweep.csv").read_text().splitlines()))
        wanted = native("sweep", self.file("small.toml", SMALL), "--vary", "fluid.reynolds=10,20")
        for found, right in zip(rows, csv.DictReader(wanted.splitlines()), strict=True):
            self.assertAlmostEqual(float(found["cd"]) / float(right["cd"]), 1, delta=1e-4)

    def test_imports_a_mesh_and_names_a_damaged_one_and_a_checkpoint(self):
        visitor = self.visitor
        self.arrive()
        for name, text, cause in [("bad.obj", "v 0 0 0\nf 1 2 9\n", "bad.obj"), ("flow.h5", "", "desktop")]:
            visitor.press("o", control=True)
            visitor.pick(self.file(name, text))
            visitor.wait_for(cause, lambda state, cause=cause: cause in state["notice"] and "Opening" not in state["notice"])
        visitor.press("i", control=True)
        visitor.pick(self.file("tip.obj", TETRAHEDRON))
        visitor.wait_for("the mesh", lambda state: "tip" in state["bodies"])

    def test_downloads_a_screenshot_a_video_a_plot_and_the_scene(self):
        visitor = self.visitor
        self.arrive()
        self.open_small()
        visitor.click("Screenshot")
        self.assertEqual(struct.unpack(">II", visitor.downloaded("wakelab-small.png").read_bytes()[16:24]), (1280, 640))
        visitor.click("Record")
        visitor.wait_for("frames", lambda state: state["recording"]["frames"] > 5)
        visitor.click("Stop")
        frames = visitor.wait_for("the video", lambda state: not state["recording"]["busy"])["recording"]["frames"]
        self.assertEqual(output_of("ffprobe", "-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries",
                                   "stream=width,height,r_frame_rate,nb_read_frames",
                                   visitor.downloaded("wakelab-small.mp4")).strip(), f"1280,640,30/1,{frames}")
        visitor.click("Files")
        visitor.click("Export the plot…")
        visitor.press("forces" + Keys.ENTER)
        self.assertRegex(visitor.downloaded("forces.csv").read_text(), r"^time,.*cd")

        visitor.press("i", control=True)
        visitor.pick(self.file("wedge.dat", WEDGE))
        visitor.wait_for("the airfoil", lambda state: "wedge" in state["bodies"])
        visitor.press("s", control=True)
        visitor.downloaded("wedge.dat")
        summary = json.loads(native("run", visitor.downloaded("small.toml"), "--steps", "1", "--json"))
        self.assertEqual(set(summary["bodies"]), {"post", "wedge"})


class WithThreads(Both, Visit):
    def arrive(self):
        self.visitor.visit()
        self.assertTrue(self.visitor.run("return crossOriginIsolated"))


class InAFrame(Both, Visit):
    def arrive(self):
        self.visitor.visit_in_frame()
        self.visitor.click("Back end")  # a frame gets the keys only once it has been clicked
        self.assertFalse(self.visitor.run("return crossOriginIsolated"))


class Page(Visit):
    def test_gives_a_lesson_the_readings_of_the_desktop(self):
        visitor = self.visitor
        visitor.visit("momentum")
        visitor.wait_for("some flow", lambda state: state["steps"] > 1500)
        visitor.click("Pause")
        state = visitor.settle()
        wanted = json.loads(native("run", "momentum", "--set", f"domain.cells={state['grid'][1]}",
                                   "--steps", str(state["steps"]), "--json"))["instruments"]
        found = visitor.state()["readings"]
        # They are means, which the window samples at other times than `run`. So what the box stores between
        # two samples is not the same quantity in both.
        for box in found["box"], wanted["box"]:
            box["x_flux"] = box["x_sum"] - box["x_stored"]
        for name, key in [("box", "x_flux"), ("box", "x_measured"), ("box", "mass_left"), ("wake", "flow_rate")]:
            self.assertAlmostEqual(found[name][key] / wanted[name][key], 1, delta=2e-3)

    def test_heats_and_moves_a_body_as_the_desktop_does(self):
        visitor = self.visitor
        scene = self.file("bob.toml", """domain = { size = [1.6, 0.8], cells = 40 }
            fluid = { reynolds = 20, gravity = [0, -0.2] }
            heat = {}
            instrument = [{ name = "skin", kind = "surface" }]
            [[body]]
            name = "bob"
            at = [0.5, 0.4]
            diameter = 0.2
            temperature = 30
            free = { along = ["y"], density = 4, stiffness = [0, 0.3] }""")
        visitor.visit()
        visitor.drop(scene)
        visitor.wait_for("some flow", lambda state: "bob" in state["bodies"] and state["time"] > 12)
        visitor.click("Pause")
        state = visitor.settle()
        wanted = json.loads(native("run", scene, "--steps", str(state["steps"]), "--json"))["bodies"]["bob"]
        self.assertLess(wanted["y"]["last"], 0.39)
        self.assertAlmostEqual(state["places"]["bob"][1], wanted["y"]["last"], delta=1e-3)
        self.assertAlmostEqual(state["readings"]["skin"]["nusselt"] / wanted["nusselt"]["last"], 1, delta=0.01)

    def test_opens_and_draws_every_scene_and_lesson(self):
        visitor = self.visitor
        visitor.visit()
        for path in sorted((ROOT / "assets").glob("*/*.toml")):
            name = path.stem.lstrip("0123456789-")
            title = tomllib.loads(path.read_text())["title"]
            visitor.run("location.hash = arguments[0]", name)
            visitor.wait_for(name, lambda state, title=title: tomllib.loads(state["scene"])["title"] == title
                             and not state["building"] and state["shown_time"] > 0)

    def test_keeps_a_link_in_the_address_until_another_scene_is_opened(self):
        visitor = self.visitor
        visitor.visit("couette")
        visitor.settle()
        self.assertEqual(visitor.run("return location.hash"), "#couette")
        self.open_small()
        eventually(lambda: visitor.run("return location.hash") == "", "the plain address")

    def test_copies_a_link_that_the_page_and_the_desktop_open(self):
        visitor = self.visitor
        visitor.visit()
        self.open_small()
        visitor.type("Reynolds value", "33")
        visitor.press("c", control=True)
        link = visitor.wait_for("copied")["copied"]
        self.assertTrue(link.startswith(visitor.server.url + "#scene="))
        self.assertAlmostEqual(json.loads(native("run", link, "--steps", "1", "--json"))["reynolds"], 33)
        self.assertAlmostEqual(visitor.visit_in_frame(link.split("#")[1])["reynolds"], 33)
        self.assertIn("<b>Small</b> & ö", visitor.run("return document.title"))
        visitor.visit_in_frame(link.split("#")[1][:-9])
        visitor.wait_for("the refusal", lambda state: "cut short" in state["notice"])

    def test_keeps_unsaved_work_through_a_reload_with_the_server_gone(self):
        visitor = self.visitor
        visitor.visit()
        visitor.drag([(0.9, 0.3), (1.0, 0.5)])
        visitor.drop(self.file("tip.obj", TETRAHEDRON))
        eventually(lambda: visitor.run("return [...wakelab.store.times.keys()].some((path) => path.endsWith('.obj'))"),
                   "the autosave")
        eventually(lambda: {"/" + path.name for path in SITE.glob("*.wasm")} <= set(visitor.server.asked), "the copy")
        visitor.server.stop()
        visitor.driver.refresh()
        visitor.click("Bring it back")
        visitor.wait_for("the stroke", lambda state: {"stroke", "tip"} <= set(state["bodies"]))

    def test_ends_a_mesh_reader_that_runs_out_of_time_and_starts_another(self):
        visitor = self.visitor
        visitor.visit()
        long = self.file("long.obj", "vn 0 0 1\n" * 100_000 + TETRAHEDRON)
        visitor.run("wakelab.readMesh = (job) => wakelab.meshReader.answer(job, 0)")
        visitor.drop(long)
        visitor.wait_for("the refusal", lambda state: state["notice"].startswith("long.obj") or "/long.obj" in state["notice"])
        visitor.run("delete wakelab.readMesh")
        visitor.drop(long)
        visitor.wait_for("the mesh", lambda state: "long" in state["bodies"])

    def test_says_that_a_dropped_file_is_too_large(self):
        self.visitor.visit()
        huge = self.file("huge.stl", "")
        os.truncate(huge, 600_000_000)
        self.visitor.drop(huge)
        self.visitor.wait_for("the refusal", lambda state: "huge.stl: a page takes files of up to 500 MB" in state["notice"])

    def test_fits_a_tablet_that_is_held_upright(self):
        visitor = self.visitor
        visitor.resize((768, 1024))
        visitor.visit()
        state = visitor.settle()
        self.assertLessEqual({"Help", "Record", "Fit", "Reynolds", "Verdict"}, set(state["controls"]))
        self.assertGreater(state["canvas"][2] - state["canvas"][0], 700)
        top = round(state["controls"]["Reynolds"][1])
        visitor.stroke([(30, top + 40), (30, top - 10), (30, top - 60)], "touch")
        self.assertNotIn("Reynolds", visitor.state()["controls"])

    def test_fits_a_phone_and_scrolls_the_lessons_with_a_finger(self):
        visitor = self.visitor
        phone = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        visitor.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
        visitor.visit()
        controls = visitor.wait_for("the tool bar", lambda state: "Help" in state["controls"])["controls"]
        for name in ("Help", "Redo", "Screenshot"):
            self.assertLessEqual(controls[name][2], 390, name)
        visitor.click("Lessons")
        first = "Flow in a channel"
        card = visitor.wait_for("the cards", lambda state: first in state["controls"])["controls"][first]
        left, top = round(card[0]), round(card[1])
        visitor.stroke([(left + 30, top + 70 - rise) for rise in range(0, 61, 20)], "touch")
        visitor.wait_for("the scrolling", lambda state: state["controls"].get(first, [0, -1e3])[1] < top - 30)
        self.assertIn("Close", visitor.state()["controls"])

    def test_says_what_a_browser_lacks(self):
        visitor = Visitor(flags=["--disable-webgl2"])
        self.addCleanup(visitor.close)
        with self.assertRaisesRegex(AssertionError, "needs WebGL 2"):
            visitor.visit()
