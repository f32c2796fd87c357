"""The plots as a reader meets them, in a browser. scripts/test-page.sh runs this."""

import csv
import itertools
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest
import urllib.parse

from browser import CTRL, SHIFT, Browser

AFTER = "--preset run --trace zigzag --after runningTurningDrag=40"
ARCS = "--preset pixel.lua --trace side --after jump_speed=300"
PHONE = {"width": 375, "height": 667, "touch": True}
FOUR = "--preset default --preset heavy --preset run --preset icy --trace tour"
CAVES = "--preset caves.lua --trace ramp.json"
PAPERS = {"A4": (8.27, 11.69), "Letter": (8.5, 11)}
AWKWARD_NAME = '</script><b>&"'
DATA = pathlib.Path(__file__).resolve().parents[1] / "data"
LOG = DATA / "logs/play.csv"

READOUT = """(() => {
  const names = [...document.querySelectorAll("#cursor thead th")].map((th) => th.firstChild.data.trim());
  return [...document.querySelectorAll("#cursor tbody tr")].map((row) =>
    Object.fromEntries(names.map((name, i) => [name, row.cells[i].textContent]).slice(1)));
})()"""

# Labels that leave their figure or lie on each other. A text's box is taller than its letters, hence the slack.
LABEL_FAULTS = """[...document.querySelectorAll(".figure")].flatMap((figure) => {
  const edge = figure.getBoundingClientRect();
  const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()])
    .filter(([, box]) => box.width > 0);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0 &&
                            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return labels.flatMap(([words, box], i) => [
    ...(box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom
        ? [`${words} is clipped`] : []),
    ...labels.slice(i + 1).filter(([, other]) => overlap(box, other)).map(([others]) => `${words} lies on ${others}`),
  ]);
})"""

# Text under 11 px as it is shown, and whatever must be scrolled sideways to be seen.
PHONE_FAULTS = """[...document.querySelectorAll("body *")].flatMap((one) => {
  const box = one.getBoundingClientRect();
  const words = [...one.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  if (!words || box.width === 0 || one.closest(".sortable .scroll, .cards .scroll")) return [];
  const matrix = one.getScreenCTM?.() ?? {a: 1, b: 0};
  const size = parseFloat(getComputedStyle(one).fontSize) * Math.hypot(matrix.a, matrix.b);
  return size < 10.99 || box.right > 375 ? [`${one.textContent}: ${size} px, to ${box.right}`] : [];
})"""


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = pathlib.Path(scratch.name)
        for name in ("pixel.lua", "caves.lua", "ramp.json"):
            shutil.copy(DATA / "games" / name, cls.folder)
        cls.numbers = itertools.count()
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        problems, self.browser.problems = self.browser.problems, []
        self.assertEqual(problems, [])

    def locosim(self, arguments, save_as=None):
        command = [os.environ["LOCOSIM"], *arguments.split()]
        output = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout
        if save_as:
            (self.folder / save_as).write_bytes(output)
        return output.decode()

    def write(self, name, value):
        (self.folder / name).write_text(json.dumps(value))

    def show(self, arguments, name="page.html", command="plot", **how):
        # A new name each time, since an address that differs only after "#" loads nothing.
        name = f"{next(self.numbers)}-{name}"
        self.size = len(self.locosim(f"{command} {arguments} --format {name.split('.')[1]}", name))
        self.browser.open(self.folder / name, **how)
        self.assertEqual(self.browser.requests, [(self.folder / name).as_uri()])

    def frames(self, arguments):
        return list(csv.DictReader(self.locosim(f"run {arguments}").splitlines()))

    def box(self, selector):
        return self.browser.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

    def assert_shows(self, shown, frame):
        shown = {column: text for column, text in shown.items() if column != "reason"}
        self.assertEqual(len(shown), 14)
        self.assertEqual(shown, {column: frame[column] for column in shown})

    def middle(self, selector):
        box = self.box(selector)
        return box["left"] + box["width"] / 2, box["top"] + box["height"] / 2

    def text(self, selector):
        return self.browser.evaluate(f"document.querySelector('{selector}').innerText")

    def texts(self, selector):
        return self.browser.evaluate(f"[...document.querySelectorAll('{selector}')].map((one) => one.textContent)")

    def tap(self, x, y):
        self.browser.touch((x, y, 0, 0))

    def count(self, selector):
        return self.browser.evaluate(f"document.querySelectorAll('{selector}').length")

    def scroll_to(self, selector):
        self.browser.evaluate(f"document.querySelector('{selector}').scrollIntoView()")

    def frame(self):
        return int(self.browser.evaluate(READOUT)[0]["frame"])

    def address(self):
        return dict(urllib.parse.parse_qsl(self.browser.evaluate("location.hash.slice(1)")))

    def view(self):
        """Its start and its length, in seconds."""
        return self.browser.evaluate("[view.from, view.to - view.from].map((time) => +time.toFixed(8) + 0)")

    def place_of(self, time):
        """On the first panel."""
        across = self.browser.evaluate(f"toPixel(view.x, {time})")
        return self.box("#panels")["left"] + across, self.middle("#panels .figure")[1]

    def assert_in_sight(self, selector):
        """Within the window, and under nothing else."""
        x, y = self.middle(selector)
        found = f"document.querySelector('{selector}').contains(document.elementFromPoint({x}, {y}))"
        self.assertTrue(self.browser.evaluate(found), selector)

    def sweep_map(self):
        sweep = "sweep --vary friction=1:29:1 --vary topSpeed=3:9:0.5 --metrics stop_distance,jump_height"
        return list(csv.DictReader(self.locosim(sweep, "map.csv").splitlines()))

    def sweep_lines(self):
        for preset in ("default", "icy"):
            self.locosim(f"sweep --preset {preset} --vary acceleration=0:20:2 --metrics feel", f"{preset}.csv")
        return "default.csv icy.csv"

    def test_the_cursor_shows_every_frame_as_the_csv_has_it(self):
        self.locosim("run --preset icy --trace tour -o saved.csv")
        self.show("saved.csv --preset run --trace tour", fragment="#exact=1")
        readouts = self.browser.evaluate(f"""Array.from({{length: Number(slider.max) + 1}}, (_, stop) => {{
          moveCursor(stop);
          return {READOUT};
        }})""")
        for index, preset in enumerate(["icy", "run"]):
            frames = self.frames(f"--preset {preset} --trace tour")
            self.assertEqual(len(readouts), len(frames))
            for readout, frame in zip(readouts, frames):
                self.assert_shows(readout[index], frame)

    def test_the_keyboard_steps_through_frames_at_two_rates(self):
        self.show("--trace jump --fps 30,60", fragment="#exact=1")
        slow, fast = self.frames("--trace jump --fps 30"), self.frames("--trace jump --fps 60")
        for _ in range(30):
            if self.browser.evaluate("document.activeElement.id") != "slider":
                self.browser.press("Tab")
        self.assertEqual(self.browser.evaluate("document.activeElement.id"), "slider")
        for key, frame in [("ArrowRight", 1), ("ArrowRight", 2), ("End", len(fast) - 1), ("ArrowLeft", len(fast) - 2),
                           ("Home", 0)]:
            self.browser.press(key)
            shown = self.browser.evaluate(READOUT)
            self.assert_shows(shown[0], slow[frame // 2])
            self.assert_shows(shown[1], fast[frame])

        self.browser.evaluate("document.querySelector('.moment button').focus()")
        for key in ["Tab", "Enter"]:
            self.browser.press(key)
        self.assert_shows(self.browser.evaluate(READOUT)[0], [frame for frame in slow if frame["transition"]][1])

    def test_the_pointer_picks_the_frame_and_marks_it_on_the_path(self):
        self.show("--trace zigzag", fragment="#exact=1")
        frames = self.frames("--trace zigzag")
        brake = self.box("#panels .figure path.in-brake:not(.tint)")
        self.browser.point_at(brake["left"] + 1.5, brake["top"])
        self.assert_shows(self.browser.evaluate(READOUT)[0], next(f for f in frames if f["state"] == "brake"))
        mark, marker = self.box("#path .mark.in-brake"), self.box(".marker")
        for side, size in (("left", "width"), ("top", "height")):
            self.assertAlmostEqual(marker[side] + marker[size] / 2, mark[side] + mark[size] / 2, delta=4)

    def test_the_cursor_is_at_the_apex_in_each_view_and_a_click_there_picks_it(self):
        for arguments, views in [("--preset pixel.lua --trace side", ["side", "jump"]),
                                 ("--trace jump", ["path", "side", "jump"])]:
            moving = [frame for frame in self.frames(arguments) if float(frame["speed"]) > 0]
            apex = int(max(moving, key=lambda frame: float(frame["pos_y"]))["frame"])
            self.show(arguments, fragment=f"#frame={apex}")
            self.assertEqual(self.browser.evaluate("[...document.querySelectorAll('.view > svg')].map((v) => v.id)"),
                             views)
            self.assertEqual(self.count(".marker"), len(views))
            for view in ("#side", "#jump"):
                x, y = self.middle(f"{view} .marker")
                self.assertAlmostEqual(y, self.box(f"{view} .trail")["top"], delta=2)
                self.browser.evaluate("pin(0)")
                self.assertEqual(self.count("#jump .marker"), 0)
                self.browser.click(x, y)
                self.assertAlmostEqual(self.frame(), apex, delta=1)

    def test_two_arcs_share_a_take_off_and_are_to_scale_on_a_grid_of_tiles(self):
        self.show(f"{ARCS} --after speed=100")
        measured = self.locosim("measure --preset pixel.lua --set jump_speed=300 --set speed=100 --format csv")
        after = next(csv.DictReader(measured.splitlines()))
        tile = self.browser.evaluate("""(() => {
          const [first, second] = document.querySelector("#jump .tiles").getAttribute("d").match(/(?<=M)[-\\d.]+/g);
          return second - first;
        })()""")
        arcs = self.box("#jump .s0"), self.box("#jump .s1")
        heights, lengths = (3.183, float(after["jump_height"])), (6.24, float(after["jump_distance"]))
        for arc, height, length in zip(arcs, heights, lengths):
            self.assertAlmostEqual(arc["height"] / tile, height, delta=0.05)
            self.assertAlmostEqual(arc["width"] / tile, length, delta=0.05)
        for side in ("left", "bottom"):
            self.assertAlmostEqual(arcs[0][side], arcs[1][side], delta=0.5)
        self.assertIn("3.183 tiles (50.92 px) high", self.text("#map"))
        self.assertNotRegex(self.text("body"), r"turning|Turning|The stick|\bm/s|\d m\b")

    def test_the_side_view_follows_the_zoom_and_says_when_it_is_stretched(self):
        self.show(ARCS)
        self.assertEqual(self.text(".view output"), "heights ×2")
        height = self.box("#side")["height"]
        self.show(ARCS, fragment="#from=11.9&to=13")
        self.assertEqual((self.text(".view output"), self.box("#side")["height"]), ("to scale", height))

    def test_play_runs_to_the_end(self):
        self.write("short.json", {"steps": [{"frames": 6, "move": [0, 1]}]})
        self.show("--trace short.json")
        self.browser.evaluate("""new Promise((done) => {
          byId("play").click();
          setInterval(() => byId("play").textContent === "Play" && done(), 20);
        })""")
        self.assertEqual(self.browser.evaluate(READOUT)[0]["frame"], "6")

    def test_it_reads_without_javascript_and_in_the_dark(self):
        colours = "[getComputedStyle(document.body).color, getComputedStyle(document.querySelector('.paper')).fill]"
        self.show("--preset default --preset repaired --trace zigzag", scheme="dark", scripts=False)
        self.assertEqual(self.browser.evaluate(colours), ["rgb(230, 237, 243)", "rgb(21, 27, 35)"])
        text = self.browser.evaluate("document.body.innerText")
        for words in ["Path from above", "clampUnlessRunning", "+81.3%", "reversed-stick", "−45° → −55°"]:
            self.assertIn(words, text)
        self.assertNotIn("Play", text)
        self.sweep_map()
        self.show("map.csv", scripts=False)
        for words in ["What changed", "log scale", "friction (m/s²)", "3.945 m"]:
            self.assertIn(words, self.text("body"))
        self.show("--trace zigzag --theme light", scheme="dark")
        self.assertEqual(self.browser.evaluate(colours), ["rgb(28, 33, 40)", "rgb(255, 255, 255)"])

    def test_it_opens_with_what_changed_and_the_times(self):
        self.show(AFTER, height=768)
        changed = self.text("#feel")
        self.assertEqual([line.split()[0] for line in changed.splitlines() if line.startswith("run_")],
                         ["run_turn_time", "run_turn_slide", "run_turn_min_speed"])
        self.assertIn("Distance slid the old way in a right-angle turn, with run held", changed)
        for selector in ["#stats mark", "#feel tr:last-child mark", "#totals tr:last-child mark", "#ruler"]:
            self.assert_in_sight(selector)
        self.assertRegex(self.text("#totals"), r"final_z\t31.73 m\t22.67 m -9.058 m")
        self.browser.click(*self.middle("#feel summary"))
        self.assertIn("jump_height", self.text("#feel"))
        self.show("--preset quake3 --preset unreal --preset icy --trace tour", height=768)
        for selector in ["#feel mark", "#ruler"]:
            self.assert_in_sight(selector)

    def test_the_mouse_and_the_keys_zoom_and_pan_and_the_path_follows(self):
        self.show("--trace zigzag")
        metres = "pathViews[0].y[1] - pathViews[0].y[0]"
        whole = self.browser.evaluate(metres)
        self.browser.click(*self.place_of(2), to_x=self.place_of(3)[0])
        for got, expected in zip(self.view(), (2, 1)):
            self.assertAlmostEqual(got, expected, delta=0.02)
        self.assertLess(self.browser.evaluate(metres), whole / 3)
        start, length = self.view()
        self.browser.click(self.place_of(start + 0.75)[0], self.middle("#ruler")[1], self.place_of(start + 0.25)[0])
        self.assertAlmostEqual(self.view()[0], start + 0.5, delta=0.02)
        self.browser.wheel(*self.place_of(3), -100, CTRL)
        self.assertAlmostEqual(self.view()[1], length / 2)
        start = self.view()[0]
        self.browser.press("ArrowRight", SHIFT)
        self.assertAlmostEqual(self.view()[0], start + length / 8)
        for key, expected in [("+", length / 4), ("-", length / 2), ("0", 5.5)]:
            self.browser.press(key)
            self.assertAlmostEqual(self.view()[1], expected)

    def write_weave(self, frames):
        self.write("long.json", {"steps": [{"repeat": frames // 100, "steps": [
            {"frames": 53, "stickAngle": 0, "stickAngleTo": 170, "jump": True},
            {"frames": 47, "move": [0, 1], "run": True, "cameraYawTo": 90}]}]})

    def test_single_frames_can_be_reached_in_ten_minutes(self):
        self.write_weave(36000)
        frames = self.frames("--trace long.json")
        self.show("--trace long.json", fragment="#exact=1")
        self.assertLess(self.size, 2e6)
        self.browser.click(*self.place_of(500))
        for _ in range(11):
            self.browser.press("+")
        wanted = frames[self.frame() - 3]
        self.browser.click(*self.place_of(wanted["time"]))
        self.assert_shows(self.browser.evaluate(READOUT)[0], wanted)
        self.assertGreater(self.count("#panels .frame"), 15)
        self.browser.press("End")
        self.assert_shows(self.browser.evaluate(READOUT)[0], frames[-1])

    def test_a_million_frames_stay_small_and_zoom(self):
        self.write_weave(1000000)
        self.show("--trace long.json", fragment="#from=100&to=200&frame=9000")
        self.assertLess(self.size, 2e6)
        self.assertAlmostEqual(self.frame(), 9000, delta=512)
        self.assertGreater(self.box("#panels .line.s0")["width"], 500)
        self.assertIn("--from and --to", self.text("#notes"))

    def test_a_click_pins_the_frame_and_the_address_reopens_it(self):
        self.show(AFTER)
        self.scroll_to("#plots")
        self.browser.click(*self.place_of(2))
        self.browser.point_at(*self.place_of(4))
        self.browser.press("+")
        self.assertEqual(self.address(), {"frame": "120", "from": "1", "to": "3.75"})
        self.browser.reload()
        self.assertEqual((self.frame(), self.view()), (120, [1, 2.75]))
        self.browser.evaluate("location.hash = 'frame=30'")
        self.browser.settle()
        self.assertEqual((self.frame(), self.view()), (30, [0, 5.5]))
        self.scroll_to("#plots")
        self.browser.click(*self.middle("#path .mark.s0.in-brake"))
        self.assertEqual(self.address(), {"frame": "253"})
        self.browser.press("Escape")
        self.browser.point_at(*self.place_of(4))
        self.assertEqual((self.frame(), self.address()), (240, {}))

    def test_a_short_window_keeps_the_times_the_reason_and_the_path_in_view(self):
        self.show("--preset run --trace zigzag", height=600, fragment="#frame=255")
        for scroll in (0, 150):
            self.browser.evaluate(f"scrollBy(0, {scroll})")
            for selector in ["#ruler", "#cursor .state", "#cursor .reason", "#path"]:
                self.assert_in_sight(selector)
        self.assertEqual((self.text("#cursor .state"), self.text("#cursor .reason")), ("brake", "reversed-stick"))
        exact = self.frames("--preset run --trace zigzag")[254]["speed"]
        self.assertEqual(float(self.text("#cursor .speed")), round(float(exact), 3))
        self.browser.click(*self.middle("#exact"))
        self.assertEqual(self.text("#cursor .speed"), exact)

    def test_arrows_show_the_stick_and_the_two_velocities(self):
        self.write("turn.json", {"steps": [{"frames": 60, "move": [0, 1]}, {"frames": 30, "move": [1, 0]}]})
        self.show("--trace turn.json", fragment="#frame=68")
        x, y = self.middle("#path .marker")
        for arrow, way in [("stick", (1, 0)), ("forward", (1, 0)), ("turning", (0, -1))]:
            across, down = self.middle(f"#path .arrow.{arrow}")
            self.assertEqual((round((across - x) / 9) > 0, -(round((y - down) / 9) > 0)), way, arrow)

    def test_a_tap_shorter_than_a_frame_is_in_its_lane(self):
        (self.folder / "tap.csv").write_text("dt,speed,buttons,pressed\n1,1,,\n1,1,,jump\n1,1,,\n1,1,,\n")
        self.show("tap.csv")
        self.assertAlmostEqual(self.box("#panels .held")["left"], self.place_of(1)[0], delta=1)
        self.assertAlmostEqual(self.box("#panels .held")["right"], self.place_of(2)[0], delta=1)

    def test_the_legend_isolates_a_run_or_a_sweep(self):
        for arguments, lines in [(AFTER, "#stage .line"), (self.sweep_lines(), "#tiles .line")]:
            self.show(arguments)
            self.browser.click(*self.middle("#legend button + button"))
            self.browser.reload()
            seen = "[...document.querySelectorAll('{}.s{}')].some((line) => line.getBoundingClientRect().width > 0)"
            self.assertEqual([self.browser.evaluate(seen.format(lines, i)) for i in (0, 1)], [False, True])

    def test_headings_stick(self):
        self.sweep_map()
        for arguments, table in [("map.csv", "#values1"), ("--trace jump", "#feel")]:
            self.show(arguments, height=400)
            self.scroll_to(f"{table} tbody tr:nth-child(12)")
            self.assert_in_sight(f"{table} thead")

    def test_a_heat_map_gives_the_value_under_the_pointer_and_pins_it(self):
        rows = self.sweep_map()
        self.show("map.csv", fragment="#exact=1")
        left, top, right, bottom = self.browser.evaluate("data.panels[0].box")
        figure = self.box("#tiles .figure")
        place = figure["left"] + left + (right - left) * 4.5 / 29, figure["top"] + bottom - (bottom - top) * 2.5 / 13
        value = {(row["friction"], row["topSpeed"]): row["stop_distance"] + " m" for row in rows}
        self.browser.point_at(*place)
        self.assertEqual(self.browser.evaluate("document.querySelector('.tip').textContent"), value["5", "4"])
        self.browser.click(*place)
        self.browser.press("ArrowUp")
        self.browser.reload()
        self.assertEqual(self.text("#reading").split(),
                         f"friction 5 topSpeed 4.5 stop_distance {value['5', '4.5']}".split())
        self.assertGreaterEqual(self.count(".wide .contour-label"), 3)

    def test_the_table_of_a_sweep_sorts_and_filters(self):
        rows = [row for row in self.sweep_map() if float(row["stop_distance"]) < 1 and 5 <= int(row["friction"]) <= 9]
        self.show("map.csv")
        self.scroll_to("#values1")
        self.browser.click(*self.middle("#values1 input"))
        self.browser.call("Input.insertText", text="stop_distance < 1 friction=5:9")
        for _ in range(2):
            self.browser.click(*self.middle("#values1 th:nth-child(3) button"))
        self.browser.reload()
        rows.sort(key=lambda row: -float(row["stop_distance"]))
        self.assertEqual([line.split("\t")[:2] for line in self.text("#values1 tbody").splitlines()],
                         [[row["friction"], row["topSpeed"]] for row in rows])

    def test_every_kind_of_page_fits_a_phone(self):
        self.sweep_map()
        for arguments in [AFTER, ARCS, "--preset quake3 --trace tour", "--trace jump --fps 30,60,120,240", "map.csv",
                          self.sweep_lines()]:
            with self.subTest(arguments):
                self.show(arguments, **PHONE)
                self.assertEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 375)
                self.assertEqual(self.browser.evaluate(PHONE_FAULTS), [])
                self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])

    def test_by_touch_a_scroll_keeps_the_frame_a_drag_scrubs_and_a_pinch_zooms(self):
        self.show("--trace zigzag", **PHONE)
        self.browser.touch((*self.place_of(1), 0, 0))
        self.assertEqual(self.frame(), 60)
        self.browser.touch((*self.place_of(2), self.place_of(3)[0] - self.place_of(2)[0], 0))
        self.assertEqual(self.frame(), 180)
        self.browser.touch((*self.middle("[data-key=ArrowRight]"), 0, 0))
        self.assertEqual(self.frame(), 181)
        self.browser.touch((*self.place_of(2), -30, 0), (*self.place_of(3), 30, 0))
        self.assertLess(self.view()[1], 3)
        self.browser.touch((*self.place_of(2), 0, -100))
        self.assertGreater(self.browser.evaluate("scrollY"), 30)
        self.assertEqual(self.frame(), 181)

        self.show(self.sweep_lines(), **PHONE)
        self.scroll_to("#plots")
        x, y = self.middle("#tiles .figure")
        self.browser.touch((x, y, 150, 0))
        self.assertEqual(self.address(), {"x": "20"})
        self.browser.touch((x, y, 0, -100))
        self.assertEqual(self.address(), {"x": "20"})

    def test_what_is_in_the_address_stays_text(self):
        self.sweep_map()
        names = ["frame", "run", "from", "to", "only", "exact", "x", "y", "sort", "filter", "panels"]
        for arguments in ["--trace jump", "map.csv"]:
            for value in ["%zz", "-1e300", "__proto__", AWKWARD_NAME]:
                fragment = "&".join(f"{name}={urllib.parse.quote(value, safe='%')}" for name in names)
                if value == "%zz":
                    self.show(arguments, fragment="#" + fragment)
                self.browser.evaluate(f"location.hash = {json.dumps(fragment)}")
                self.browser.settle()
                self.assertNotRegex(self.text("#plots"), "NaN|undefined")
                self.assertEqual(self.count("b:not(#reading b)"), 0)
        self.assertEqual(self.browser.evaluate("document.querySelector('#values1 input').value"), AWKWARD_NAME)

    def test_a_name_stays_text(self):
        self.write("odd.json", {"name": AWKWARD_NAME})
        self.show("--preset odd.json --preset run --trace jump")
        for selector in ["title", "h1", ".figure", "#cursor .run", "#feel .run"]:
            self.assertIn(AWKWARD_NAME, self.browser.evaluate(f"document.querySelector('{selector}').textContent"))
        self.assertEqual(self.count("b"), 0)
        (self.folder / "odd.csv").write_text("dt,state\n1,</script><b>\n")
        self.show("odd.csv")
        self.assertEqual((self.text("#cursor .state"), self.count("b")), ("</script><b>", 0))

    def test_no_label_is_clipped_or_lies_on_another(self):
        self.write("one.json", {"steps": [{"frames": 1, "move": [0, 1]}]})
        self.write("still.json", {"steps": [{"seconds": 2}]})
        for i in range(8):
            name = "WM long name "[i:] * 20
            self.write(f"{i}.json", {"name": name, "topSpeed": 4.123 + i / 7, "runningTopSpeed": 7 + i})
        (self.folder / "log.csv").write_bytes(LOG.read_bytes())
        self.locosim("sweep --trace tour --vary acceleration=0:20:1 --metrics all -o line.csv")
        self.locosim("sweep --trace tour --vary topSpeed=0:9000:50 --vary overspeed=keep,clampUnlessRunning -o map.csv")
        eight = " ".join(f"--preset {i}.json" for i in range(8))
        for arguments in ["--trace one.json", "--trace still.json", f"{eight} --trace tour", "log.csv --trace log.csv",
                          "--preset 0.json --trace circle --set runningTopSpeed=1e6 --set runningAcceleration=1e6",
                          "line.csv", "map.csv", ARCS]:
            with self.subTest(arguments):
                self.show(arguments, "figure.svg")
                self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])
        for arguments in ["--trace one.json", "log.csv", f"{eight} --trace tour", "map.csv", ARCS]:
            with self.subTest(arguments):
                self.show(arguments)
                self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])
        # The check itself can fail.
        self.browser.evaluate("document.querySelectorAll('text').forEach((text) => (text.style.fontSize = '40px'))")
        self.assertNotEqual(self.browser.evaluate(LABEL_FAULTS), [])

    def test_memory_and_a_files_own_columns_are_in_the_readout(self):
        columns = "--columns default,coyote,can_dash,on_wall"
        frames = self.frames(f"{CAVES} {columns}")
        for name in ("saved.csv", "saved.json"):
            self.locosim(f"run {CAVES} {columns} -o {name}")
        for arguments in (CAVES, "saved.csv", "saved.json"):
            self.show(arguments, fragment="#exact=1")
            for frame in (frames[85], frames[-20]):
                self.browser.evaluate(f"pin({frame['frame']} - 1)")
                shown = self.browser.evaluate(READOUT)[0]
                for name in ("coyote", "can_dash", "on_wall"):
                    self.assertEqual(shown[name], frame[name], arguments)

    def test_any_field_can_have_a_panel(self):
        self.show(f"{CAVES} --columns coyote,vel_x")
        titles = "[...document.querySelectorAll('#panels h4')].map((heading) => heading.firstChild.data)"
        self.assertEqual(self.browser.evaluate(titles)[-3:], ["coyote", "vel_x", "Inputs"])
        self.browser.click(*self.middle("#more summary"))
        box = f"#more label:nth-of-type({self.texts('#more label').index(' buffer') + 1}) input"
        place = self.middle(box)
        self.browser.click(*place)
        self.assertEqual(self.middle(box), place)
        self.browser.reload()
        self.assertEqual(self.browser.evaluate(titles)[0], "buffer")
        lowest = min(float(frame["buffer"]) for frame in self.frames(f"{CAVES} --columns buffer"))
        bottom = self.box("#panels .line")["bottom"] - self.box("#panels .figure")["top"] - 7
        self.assertAlmostEqual(self.browser.evaluate(f"toValue(cursor.dots[0].y, {bottom})"), lowest, delta=0.05)

    def test_a_course_is_drawn_under_the_path(self):
        self.show(CAVES)
        solids = self.browser.evaluate("""[...document.querySelectorAll("#side .solid")].map((solid) => {
          const { x, y, width, height } = solid.getBBox();
          const [map] = pathViews;
          return [toValue(map.x, x), toValue(map.x, x + width), toValue(map.y, y), toValue(map.y, y + height)];
        })""")
        tops = [[round(value, 1) for value in solid[:3]] for solid in solids]
        self.assertIn([3, 8, 1.8], tops)  # the ramp
        self.assertIn([8, 12, 4.3], [[round(solid[i], 1) for i in (0, 1, 3)] for solid in solids])  # the ceiling
        self.assertEqual([top for top in tops if top[0] < 15.5 < top[1]], [])  # the gap

    def test_every_mark_belongs_to_a_run_that_is_shown(self):
        self.show(FOUR, fragment="#only=2")
        self.assertEqual(self.texts("#panels .top"), ["run 7", "walk 5"])
        self.assertEqual((self.count("#panels .limit"), self.count("#panels .limit.s1")), (2, 2))
        link = '[data-run="3"] tr:nth-child(3) .moment button'
        self.scroll_to(link.replace("(3)", "(1)"))
        self.browser.evaluate("scrollBy(0, -100)")
        self.browser.click(*self.middle(link))
        self.assertEqual((self.address()["only"], self.text(".entering:not([hidden]) .run")), ("4", "icy"))
        self.show("--trace tour --set canRun=false")
        self.assertEqual(self.texts("#panels .top"), ["walk 6"])

        for trace in ("jump", "circle"):
            self.locosim(f"run --trace {trace} -o {trace}.csv")
        self.show("jump.csv circle.csv", fragment="#only=2")
        self.assertIn("in circle.csv", self.text("#panels"))
        self.assertNotIn("in jump.csv", self.text("#panels"))
        self.show("--preset caves.lua --trace side --to 9 --set surface.slope=5 --after surface.slope=20")
        self.assertEqual((self.count("#side .solid.s0"), self.count("#side .solid.s1")), (1, 1))
        self.browser.click(*self.middle("#legend button"))
        self.assertEqual(self.count("#side .solid"), 1)

    def test_a_step_is_a_frame_of_the_run_that_is_shown(self):
        self.show("--trace jump --fps 30,240", fragment="#only=1&frame=10")
        self.browser.press("ArrowRight")
        self.assertEqual(self.frame(), 11)

    def test_repeated_taps_at_one_spot_each_step_once(self):
        for arguments, first in [("--trace tour", 141), (CAVES, 76), (FOUR, 141)]:
            self.show(arguments, fragment=f"#frame={first}", **PHONE)
            for scroll in ("", "byId('plots').scrollIntoView(false); scrollBy(0, 100)"):
                self.browser.evaluate(f"pin({first} - 1); {scroll}")
                place = self.middle("[data-key=ArrowRight]")
                for _ in range(5):
                    self.tap(*place)
                self.assertEqual(self.frame(), first + 5, arguments)
                tops = self.browser.evaluate("""[...stops.keys()].filter((stop) => stop % 7 === 0).map((stop) => {
                  moveCursor(stop);
                  return byId("play").getBoundingClientRect().top + " " + byId("cursor").offsetHeight;
                })""")
                self.assertEqual(len(set(tops)), 1, arguments)
        place = self.middle("#exact")
        self.tap(*place)
        self.assertEqual((self.address()["exact"], self.middle("#exact")), ("1", place))

        self.show(self.sweep_lines(), **PHONE)
        place = self.middle("[data-key=ArrowRight]")
        for _ in range(5):
            self.tap(*place)
        self.assertEqual((self.address(), self.middle("[data-key=ArrowRight]")), ({"x": "10"}, place))

    def test_on_a_phone_the_plots_are_near_and_runs_keep_their_dashes(self):
        self.show(FOUR, **PHONE)
        self.assert_in_sight("#ruler")
        dashes = self.browser.evaluate("""[...document.querySelector("#panels .figure").querySelectorAll(".line")]
          .map((line) => getComputedStyle(line).strokeDasharray)""")
        self.assertEqual(len(set(dashes)), 4)

    def test_on_a_phone_a_sweeps_stats_stay_beside_any_metric(self):
        self.locosim("sweep --vary runningTurningDrag=10,20 --vary runningTopSpeed=6,7 --metrics feel -o wide.csv")
        self.show("wide.csv", **PHONE)
        self.scroll_to("#values1")
        self.browser.evaluate("document.querySelector('#values1 .scroll').scrollLeft = 1e4")
        for cell in (":first-child", ":nth-child(2)", ":last-child"):
            self.assert_in_sight(f"#values1 tbody tr > {cell}")
        # No number is half hidden under them.
        self.assertAlmostEqual(self.box("#values1 td:last-child")["left"], self.box("#values1 .stat + .stat")["right"],
                               delta=1)

    def test_a_step_or_an_unpinning_keeps_the_view_that_has_left_the_cursor(self):
        self.show("--trace zigzag")
        for key, frame in [("ArrowRight", 240), ("ArrowLeft", 300), ("]", 253), ("Escape", 30)]:
            self.browser.evaluate("pin(29); setView(4, 1)")
            self.browser.press(key)
            self.assertEqual((self.view(), self.frame()), ([4, 1], frame), key)

    def test_a_double_click_shows_all_and_keeps_the_pin_but_two_taps_only_pin(self):
        self.show("--trace zigzag", fragment="#frame=130&from=2&to=3")
        self.browser.double_click(*self.place_of(2.8))
        self.assertEqual(self.address(), {"frame": "130"})
        self.show("--trace zigzag", fragment="#frame=130&from=2&to=3", **PHONE)
        for _ in range(3):
            self.tap(*self.place_of(2.8))
        self.assertEqual((self.frame(), self.view()), (168, [2, 1]))

    def test_a_zoom_rescales_the_values(self):
        self.show("--trace tour")
        self.assertEqual(self.browser.evaluate("cursor.dots[0].y.slice(0, 2)"), [0, 25])
        self.browser.evaluate("setView(0.2, 0.4)")
        self.assertLess(self.browser.evaluate("cursor.dots[0].y[1]"), 8)
        self.assertGreater(self.box("#panels .line")["height"], 110)
        self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])

    def test_what_changed_is_whole_and_leaves_room_for_the_plots(self):
        self.show(AFTER, width=1200)
        self.assertEqual(self.count("#numbers .overflows"), 0)
        self.show("--trace jump --fps 30,60,240", width=1200, height=2000)
        self.assertLess(self.box("#totals")["bottom"], self.box("#numbers > .stack")["bottom"])
        self.assertLess(self.box("#plots")["top"], 620)

    def test_a_table_unfolds_where_it_is(self):
        self.show(FOUR, height=768)
        self.browser.evaluate("document.querySelector('#totals summary').scrollIntoView({block: 'center'})")
        self.assertGreater(self.browser.evaluate("document.querySelector('#numbers > .stack').scrollTop"), 100)
        x, y = self.middle("#totals summary")
        for is_open in (1, 0):
            self.browser.click(x, y)
            self.assertEqual(self.count("#totals [open]"), is_open)
            self.assertAlmostEqual(self.middle("#totals summary")[1], y, delta=1)

    def filtered(self, text):
        """The stats of the rows that are left, and what the page says that it does not understand."""
        self.browser.evaluate("document.querySelector('#values1 input').select()")
        self.browser.call("Input.insertText", text=text)
        stats = self.texts("#values1 tbody th")
        return list(zip(stats[::2], stats[1::2])), self.texts(".fault")[0]

    def test_the_filter_compares_values_and_says_what_it_does_not_understand(self):
        rows = [((row["friction"], row["topSpeed"]), float(row["stop_distance"])) for row in self.sweep_map()]
        self.show("map.csv")
        self.browser.evaluate("document.querySelector('#values1 input').scrollIntoView({block: 'center'})")
        place = self.middle("#values1 input")
        self.browser.click(*place)
        exact = rows[100][1]
        for text, holds in [("stop<1.5", lambda _, value: value < 1.5),
                            ("friction==9", lambda stats, _: stats[0] == "9"),
                            ("friction != 9 and topSpeed=4, stop_distance>1",
                             lambda stats, value: stats[0] != "9" and stats[1] == "4" and value > 1),
                            ("1 < stop_distance < 1.5", lambda _, value: 1 < value < 1.5),
                            (f"stop_distance={exact}", lambda _, value: value == exact),
                            (f"stop_distance<{exact}", lambda _, value: value < exact)]:
            wanted = [stats for stats, value in rows if holds(stats, value)]
            self.assertGreater(len(wanted), 0)
            self.assertEqual(self.filtered(text), (wanted, ""), text)
            self.assertEqual(self.middle("#values1 input"), place, text)
        for text, advice in [("friction=8-10", "8:10"), ("friction<1,5", "1.5"), ("slide<1", "friction, topSpeed"),
                             ("friction<", "missing"), ("friction=>3", ">="), ("or", "every"), ("9", "condition")]:
            kept, fault = self.filtered(text)
            self.assertEqual(len(kept), len(rows), text)
            self.assertIn(f"“{text}” is not understood", fault)
            self.assertIn(advice, fault)

    def test_a_table_that_is_left_out_is_said_to_be(self):
        self.locosim("sweep --vary friction=1:40:1 --vary topSpeed=1:30:1 --metrics stop_distance -o large.csv")
        self.show("large.csv")
        self.assertIn("Its 1200 rows are not listed", self.text("#values1"))

    def test_a_heat_maps_colours_suit_its_cells_and_its_contours_are_round(self):
        self.locosim("sweep --vary runningTurningDrag=4:60:2 --vary runningTopSpeed=6:12:0.5 "
                     "--metrics run_turn_time -o turn.csv")
        self.show("turn.csv")
        self.assertEqual(self.texts(".wide .contour-label"), ["0.2", "0.5", "1", "2"])
        # Viridis is this dark in the lowest fifth alone.
        dark = self.browser.evaluate("""(() => {
          const [left, top, right, bottom] = data.panels[0].box;
          const tiles = [...document.querySelectorAll(".wide .tile")]
            .filter((tile) => parseInt(tile.getAttribute("fill").slice(3, 5), 16) < 0x44);
          const middleOf = (i) => new DOMPoint(left + (right - left) * (i % 29 + 0.5) / 29,
                                               top + (bottom - top) * (Math.floor(i / 29) + 0.5) / 13);
          return [...Array(377).keys()].filter((i) => tiles.some((tile) => tile.isPointInFill(middleOf(i)))).length;
        })()""")
        self.assertTrue(30 < dark < 377 / 2, dark)

    def two_reaches(self, **how):
        if not (self.folder / "two.html").exists():
            self.locosim("reach --preset default --preset floaty --fps 15 --theme dark -o two.html")
        self.browser.open(self.folder / "two.html", **how)

    def test_reach_draws_and_tells_each_characters_widest_and_highest(self):
        self.two_reaches()
        rows = [line.split("\t") for line in self.browser.evaluate("""[...document.querySelectorAll("tbody tr")]
          .map((row) => [...row.cells].map((cell) => cell.textContent.replace(/ [(*].*/, "")).join("\\t"))""")]
        drawn = self.browser.evaluate("""[...document.querySelectorAll(".at-wide svg")].flatMap((svg) =>
          [...svg.querySelectorAll(".line:not(.sample)")].map((line) =>
            svg.querySelector(`[role=button]:has(.f${line.classList[1][1]})`).ariaLabel + " " + line.classList[2]))""")
        headings = self.texts("thead th")
        self.assertGreater(len(rows), 2 * len(drawn))
        for index, preset in enumerate(["default", "floaty"]):
            for word, heading in [("widest", "0 m"), ("highest", "highest")]:
                figures = {row[0]: float(row[headings.index(heading)]) for row in rows if row[1] == preset}
                told = re.search(rf"{word} is ([\d.]+) m", self.texts("#answer p")[index])
                self.assertAlmostEqual(float(told[1]), max(figures.values()), delta=0.06)
                for _ in ("with free play", "and without"):
                    best = max(figures.values())
                    self.assertTrue(any(f"{chain} d{index}" in drawn for chain in figures if figures[chain] == best))
                    figures.pop("free play", None)
        self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])
        self.assert_in_sight("#side .at-wide")
        self.assertEqual(self.count(".overflows"), 0)

    def test_the_reach_page_fits_a_phone_and_a_second_tap_on_a_chain_shows_all(self):
        self.two_reaches(**PHONE)
        self.assertEqual(self.browser.evaluate(PHONE_FAULTS), [])
        self.show("--preset default --preset icy --moves jump --moves jump,dash --gap 5", command="reach", **PHONE)
        self.assertEqual(self.browser.evaluate(PHONE_FAULTS), [])
        seen = """[...document.querySelectorAll(".at-narrow .line")].filter((l) => getComputedStyle(l).opacity > 0.5)
          .map((line) => line.classList[1]).sort()"""
        everything = ["s0", "s0", "s1", "s1", "sample", "sample"]
        self.scroll_to("#side")
        for lines in (everything[2:], everything):
            self.tap(*self.middle(".at-narrow .f1"))
            self.assertEqual(self.browser.evaluate(seen), lines)
        self.browser.press("Tab", SHIFT)
        self.browser.press("Enter")
        self.assertEqual(self.browser.evaluate(seen), ["s0", "s0", "sample", "sample"])

    def printed(self, paper, margin):
        """The text of each page, laid out as it is on the paper."""
        self.browser.print_to(self.folder / "page.pdf", PAPERS[paper], margin)
        text = subprocess.check_output(["pdftotext", "-layout", self.folder / "page.pdf", "-"], text=True)
        return text.split("\f")[:-1]

    def test_a_reach_sheet_prints_whole_in_dark_ink_with_headings_on_every_page(self):
        self.two_reaches(scheme="dark")
        figures = re.findall(r"\d+\.\d\d", " ".join(self.texts("td")))
        for paper, margin in itertools.product(PAPERS, (0.4, 1)):
            with self.subTest(paper=paper, margin=margin):
                pages = itertools.dropwhile(lambda page: "The widest gap" not in page, self.printed(paper, margin))
                pages = [page for page in pages if re.search(r"\d\.\d\d", page)]
                self.assertGreater(len(pages), 1)
                for page in pages:
                    self.assertRegex(page, r"moves +for +-3 m .* \+6 m +highest")
                sheet = "".join(pages)
                self.assertCountEqual(re.findall(r"\d+\.\d\d", sheet[sheet.index(" highest\n"):]), figures)
                self.assertIn("in brackets is the change from default", " ".join(sheet.split()))
        # The top of the first page has only the heading.
        top = subprocess.check_output("pdftoppm -gray -l 1 -r 72 -H 95 page.pdf".split(), cwd=self.folder)
        self.assertLess(min(top[20:]), 60)

    def test_a_gaps_table_a_sweep_and_a_run_print_whole(self):
        self.locosim("sweep --vary gravity=30:50:10 --metrics feel -o feel.csv")
        for paper in PAPERS:
            self.show("--preset default --preset run --moves jump,dash --gap 12 --rise 1", command="reach")
            text = " ".join("".join(self.printed(paper, 1)).split())
            for words in ["The window is how long", "+7 to +9 is 7 to 9 frames after", "first press (frame)",
                          self.texts("td:last-child")[-1]]:
                self.assertIn(words, text)
            self.show("feel.csv")
            last_row = [cell.split()[0] for cell in self.texts("#values1 tr:last-child > td")]
            self.assertRegex("".join(self.printed(paper, 1)), r"\b50 .*" + ".*".join(map(re.escape, last_row[-4:])))
            self.show(AFTER)
            text = "".join(self.printed(paper, 1))
            for words in ["Path from above", "glide_ratio", "reversed-stick"]:
                self.assertIn(words, text)
            self.assertEqual(self.count("details[open]"), 0)


if __name__ == "__main__":
    unittest.main()
