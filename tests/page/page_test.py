"""The plots as a reader meets them, in a browser. scripts/test-page.sh runs this."""

import csv
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

from browser import Browser

AWKWARD_NAME = '</script><b>&"'
LOG = pathlib.Path(__file__).resolve().parents[1] / "data/logs/play.csv"

READOUT = """(() => {
  const names = [...document.querySelectorAll("#cursor thead th")].map((th) => th.firstChild.data.trim());
  return [...document.querySelectorAll("#cursor tbody tr")].map((row) =>
    Object.fromEntries(names.map((name, i) => [name, row.cells[i].textContent]).slice(1)));
})()"""

# Labels that leave their figure or lie on each other. A text's box is taller than its letters, hence the slack.
LABEL_FAULTS = """[...document.querySelectorAll(".figure")].flatMap((figure) => {
  const edge = figure.getBoundingClientRect();
  const labels = [...figure.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
  const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0 &&
                            Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return labels.flatMap(([words, box], i) => [
    ...(box.left < edge.left || box.right > edge.right || box.top < edge.top || box.bottom > edge.bottom
        ? [`${words} is clipped`] : []),
    ...labels.slice(i + 1).filter(([, other]) => overlap(box, other)).map(([others]) => `${words} lies on ${others}`),
  ]);
})"""


class PageTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = pathlib.Path(scratch.name)
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        problems, self.browser.problems = self.browser.problems, []
        self.assertEqual(problems, [])

    def locosim(self, arguments):
        command = [os.environ["LOCOSIM"], *arguments.split()]
        return subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE, text=True).stdout

    def write(self, name, value):
        (self.folder / name).write_text(json.dumps(value))

    def show(self, arguments, name="page.html", **how):
        self.locosim(f"plot {arguments} -o {name}")
        self.browser.open(self.folder / name, **how)
        self.assertEqual(self.browser.requests, [(self.folder / name).as_uri()])

    def frames(self, arguments):
        return list(csv.DictReader(self.locosim(f"run {arguments}").splitlines()))

    def box(self, selector):
        return self.browser.evaluate(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")

    def assert_shows(self, shown, frame):
        self.assertEqual(len(shown), 13)
        self.assertEqual(shown, {column: frame[column] for column in shown})

    def test_the_cursor_shows_every_frame_as_the_csv_has_it(self):
        self.locosim("run --preset icy --trace tour -o saved.csv")
        self.show("saved.csv --preset run --trace tour")
        readouts = self.browser.evaluate(f"""Array.from({{length: Number(slider.max) + 1}}, (_, stop) => {{
          slider.value = stop;
          slider.dispatchEvent(new Event("input"));
          return {READOUT};
        }})""")
        for index, preset in enumerate(["icy", "run"]):
            frames = self.frames(f"--preset {preset} --trace tour")
            self.assertEqual(len(readouts), len(frames))
            for readout, frame in zip(readouts, frames):
                self.assert_shows(readout[index], frame)

    def test_the_keyboard_steps_through_frames_at_two_rates(self):
        self.show("--trace jump --fps 30,60")
        slow, fast = self.frames("--trace jump --fps 30"), self.frames("--trace jump --fps 60")
        for key in ["Tab"] * 3:
            self.browser.press(key)
        self.assertEqual(self.browser.evaluate("document.activeElement.id"), "slider")
        for key, frame in [("ArrowRight", 1), ("ArrowRight", 2), ("End", len(fast) - 1), ("ArrowLeft", len(fast) - 2),
                           ("Home", 0)]:
            self.browser.press(key)
            shown = self.browser.evaluate(READOUT)
            self.assert_shows(shown[0], slow[frame // 2])
            self.assert_shows(shown[1], fast[frame])

        # Past the readout and the tables of feel, totals and transitions, to the second transition.
        for key in ["Tab"] * 6 + ["Enter"]:
            self.browser.press(key)
        self.assert_shows(self.browser.evaluate(READOUT)[0], [frame for frame in slow if frame["transition"]][1])

    def test_the_pointer_picks_the_frame_and_marks_it_on_the_path(self):
        self.show("--trace zigzag")
        frames = self.frames("--trace zigzag")
        brake = self.box(".figure path.in-brake:not(.tint)")
        self.browser.point_at(brake["left"] + 1.5, brake["top"])
        self.assert_shows(self.browser.evaluate(READOUT)[0], next(f for f in frames if f["state"] == "brake"))
        mark, marker = self.box(".mark.in-brake"), self.box(".marker")
        for side, size in (("left", "width"), ("top", "height")):
            self.assertAlmostEqual(marker[side] + marker[size] / 2, mark[side] + mark[size] / 2, delta=4)

    def test_play_runs_to_the_end(self):
        self.write("short.json", {"steps": [{"frames": 6, "move": [0, 1]}]})
        self.show("--trace short.json")
        self.browser.evaluate("""new Promise((done) => {
          play.click();
          setInterval(() => play.textContent === "Play" && done(), 20);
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
        self.show("--trace zigzag --theme light", scheme="dark")
        self.assertEqual(self.browser.evaluate(colours), ["rgb(28, 33, 40)", "rgb(255, 255, 255)"])

    def test_a_name_stays_text(self):
        self.write("odd.json", {"name": AWKWARD_NAME})
        self.show("--preset odd.json --preset run --trace jump")
        for selector in ["title", "h1", ".figure", "#cursor .run", "#feel .run"]:
            self.assertIn(AWKWARD_NAME, self.browser.evaluate(f"document.querySelector('{selector}').textContent"))
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('b').length"), 0)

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
                          "line.csv", "map.csv"]:
            with self.subTest(arguments):
                self.show(arguments, "figure.svg")
                self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])
        for arguments in ["--trace one.json", "log.csv", "map.csv"]:
            with self.subTest(arguments):
                self.show(arguments)
                self.assertEqual(self.browser.evaluate(LABEL_FAULTS), [])
        # The check itself can fail.
        self.browser.evaluate("document.querySelectorAll('text').forEach((text) => (text.style.fontSize = '40px'))")
        self.assertNotEqual(self.browser.evaluate(LABEL_FAULTS), [])


if __name__ == "__main__":
    unittest.main()
