#include <algorithm>

#include "base/words.hpp"
#include "picture/scale.hpp"
#include "picture/svg.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

std::vector<std::string> labelsOf(const AxisScale& scale) {
  std::vector<std::string> labels;
  for (const AxisTick& tick : scale.ticks()) labels.push_back(tick.label);
  return labels;
}

TEST(PlotScale, TicksAreRound) {
  using Labels = std::vector<std::string>;
  EXPECT_EQ(labelsOf(AxisScale::rounded({0, 8.7}, 100, 0, 20)), (Labels{"0", "2", "4", "6", "8", "10"}));
  EXPECT_EQ(labelsOf(AxisScale::rounded({-0.07, 0.3F}, 80, 0, 20)), (Labels{"−0.1", "0", "0.1", "0.2", "0.3"}));
  EXPECT_EQ(labelsOf({{999.95, 1000.25}, 0, 200}), (Labels{"1000", "1000.1", "1000.2"}));
  EXPECT_EQ(labelsOf(AxisScale::rounded(Interval{0, 0}.atLeast(0), 40, 0, 20)), (Labels{"0", "0.5", "1"}));
}

TEST(PlotLettering, ALongNameLosesItsMiddleAndNoHalfCharacter) {
  for (int width = 20; width < 200; width += 3) {
    const std::string text = fitted("Héros 日本語の名前 😀 of the second level, version 2", 13, width);
    EXPECT_TRUE(isUtf8(text)) << width;
    EXPECT_LE(textWidth(text, 13), width);
    EXPECT_TRUE(has(text, "…"));
  }
}

std::size_t countOf(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

class Plot : public Sandbox {
 protected:
  /// Draws plot.svg, which must be well formed, and returns the words in it.
  std::string wordsIn(const std::string& arguments) const {
    outputOf("locosim plot " + arguments + " -o plot.svg");
    for (const char* wrong : {"nan", "inf"}) EXPECT_EQ(countOf(read("plot.svg"), wrong), 0U) << arguments;
    return outputOf(R"sh(xmllint --xpath "string(/)" plot.svg | sed '/^\/\* Figures/,/^}$/d')sh");
  }

  /// The data of each path of that style in plot.svg.
  std::string pathsOf(const std::string& style) const {
    return outputOf("xmllint --xpath \"//*[@class='" + style + "']/@d\" plot.svg");
  }
};

TEST_F(Plot, DrawsOnlyThePanelsThatHaveSomethingToShow) {
  const std::string tour = wordsIn("--trace tour");
  for (const char* words :
       {"Speed", "walk 6", "run 7.5", "Forward speed", "Turning speed", "Height", "Inputs", "backflip", "time (s)",
        "Path from above", "x, right (m)", "walk → brake", "facing, every"}) {
    EXPECT_TRUE(has(tour, words));
  }
  write("still.json", R"({"steps": [{"seconds": 1}]})");
  const std::string still = wordsIn("--trace still.json");
  EXPECT_TRUE(has(still, "all in one place"));
  for (const char* words : {"Forward speed", "Height", "Camera", "run 7.5", "facing"}) EXPECT_FALSE(has(still, words));
  EXPECT_TRUE(has(wordsIn("--trace camera-orbit"), "Camera"));
}

TEST_F(Plot, SurvivesTheEndsOfEveryRange) {
  write("one.json", R"({"fps": 10000, "steps": [{"frames": 1, "move": [1e6, 1e-30]}]})");
  EXPECT_TRUE(has(wordsIn("--trace one.json"), "1 frame in 0.0001 s"));
  EXPECT_TRUE(
      has(wordsIn("--trace tour --fps 1 --set dashForce=1e6 --set maxJumpHeight=1e6 --set gravity=0"), "Height"));
  EXPECT_TRUE(has(wordsIn("--trace zigzag --set runningTopSpeed=1e-30 --set topSpeed=0"), "walk 0"));
  write("far.csv", "dt,pos_x,pos_z,speed\n1e-30,1e12,-1e12,-5\n1e-30,1e12,-1e12,1e12\n");
  EXPECT_TRUE(has(wordsIn("far.csv"), "2 frames"));
}

TEST_F(Plot, ASavedRunGivesTheSameLinesAsTheSimulation) {
  wordsIn("--trace jump --set topSpeed=5.5");
  const std::string simulated = pathsOf("line s0");
  outputOf("locosim run --trace jump --set topSpeed=5.5 -o jump.json");
  EXPECT_TRUE(has(wordsIn("jump.json"), "walk 5.5"));
  EXPECT_EQ(pathsOf("line s0"), simulated);
  outputOf("locosim run --trace jump --set topSpeed=5.5 -o jump.csv");
  wordsIn("jump.csv");
  EXPECT_EQ(pathsOf("line s0"), simulated);
}

TEST_F(Plot, ARoundedDtDoesNotStretchTime) {
  outputOf("locosim run --trace zigzag --precision 2 -o rounded.csv");
  EXPECT_TRUE(has(wordsIn("rounded.csv"), "330 frames in 5.5 s"));
}

TEST_F(Plot, ThePathIsToScale) {
  write("corner.csv", "dt,pos_x,pos_z\n0.1,0,0\n0.1,0,4\n0.1,2,4\n");
  EXPECT_TRUE(has(wordsIn("corner.csv"), "the speed is taken from the change of position"));
  EXPECT_TRUE(has(pathsOf("line s0"), "l0-242h121"));
  EXPECT_TRUE(has(outputOf("locosim plot corner.csv --format html"), "2,0.2,40,0,4;3,0.3,20,2,4"));
}

TEST_F(Plot, OverlaysPresetsRatesAndFiles) {
  EXPECT_TRUE(has(wordsIn("--preset run --trace zigzag --after friction=30"), "friction 16 → 30"));
  EXPECT_TRUE(has(wordsIn("--preset run --preset icy --trace jump --fps 30,60"), "icy, 60 fps"));
  outputOf(
      "mkdir old new; locosim --trace jump -o old/a.csv; locosim --trace jump --preset icy -o new/a.csv; "
      "locosim --trace circle -o b.csv");
  const std::string same = wordsIn("old/a.csv new/a.csv");
  EXPECT_TRUE(has(same, "old/a.csv vs new/a.csv"));
  EXPECT_EQ(countOf(same, "Inputs"), 1U);
  EXPECT_EQ(countOf(wordsIn("old/a.csv b.csv"), "Inputs"), 2U);
}

TEST_F(Plot, ALogGetsAPathFromItsVelocityAndSaysSo) {
  write("log.csv", "FrameMs;vel_x;vel_z;state\n500;0;8;Walk\n500;0;8;WallDrag\n500;4;0;Walk\n");
  const std::string words = wordsIn("log.csv --map dt=FrameMs/1000");
  EXPECT_TRUE(has(words, "the path is summed from the velocity"));
  EXPECT_TRUE(has(words, "WallDrag"));
  EXPECT_TRUE(has(outputOf("locosim plot log.csv --map dt=FrameMs/1000 --format html"), "3,1.5,walk,4,2,8\""));
}

TEST_F(Plot, AMillionFramesStaySmallAndKeepASpikeOfOneFrame) {
  // A dash that is over on its next frame, amid weaving and jumping that keep every line busy.
  const std::string weave =
      R"({"repeat": 5000, "steps": [{"frames": 53, "stickAngle": 0, "stickAngleTo": 170, "jump": true},
                                                          {"frames": 47, "move": [0, 1], "cameraYawTo": 90}]})";
  write("long.json", R"({"steps": [)" + weave +
                         R"(, {"frames": 60, "move": [0, 1]}, {"frames": 1, "move": [0, 1], "dash": true},)" + weave +
                         "]}");
  const std::string arguments = "--trace long.json --set dashForce=40 --set dashDuration=0";
  EXPECT_TRUE(has(wordsIn(arguments), "1000061 frames"));
  EXPECT_LT(read("plot.svg").size(), 2'000'000U);
  const std::string page = outputOf("locosim plot --format html " + arguments);
  EXPECT_LT(page.size(), 2'000'000U);
  EXPECT_TRUE(has(page, ";500061,8334.35,dash,40,"));
}

TEST_F(Plot, TheSpikeReachesTheTopOfItsPanel) {
  outputOf(
      R"(awk 'BEGIN { print "dt,speed"; for (i = 0; i < 100000; i++) print "0.01," (i == 61234 ? 40 : 0) }' >spike.csv)");
  wordsIn("spike.csv");
  EXPECT_TRUE(has(pathsOf("line s0 dense"), "-320l"));  // the panel's height, and down again
}

TEST_F(Plot, ANameStaysTextInSvgAndHtml) {
  write("odd.json", R"({"name": "</script><b>&\""})");
  write("worse.json", R"({"name": "{{body}} ]]> \uffff \u0000"})");
  EXPECT_TRUE(has(wordsIn("--preset odd.json --preset worse.json --trace jump"), "</script><b>&\" vs {{body}} ]]>"));
  const std::string page = outputOf("locosim plot --preset odd.json --preset worse.json --trace jump --format html");
  EXPECT_TRUE(has(page, "<h1>&lt;/script&gt;&lt;b&gt;&amp;&quot; vs {{body}}"));
  EXPECT_EQ(countOf(page, "</script>"), countOf(page, "<script"));
  EXPECT_FALSE(has(page, "<b>"));
}

TEST_F(Plot, ThePageComparesAndIsTheSameEveryTime) {
  const std::string command = "locosim plot --preset default --preset repaired --trace zigzag --format html";
  const std::string page = outputOf(command);
  EXPECT_EQ(outputOf("LC_ALL=de_DE.UTF-8 " + command), page);
  for (const char* part : {R"(1.076 m <mark class="up">+81.3%</mark>)", "clampUnlessRunning", "reversed-stick",
                           "−45° → −55°", "−45° → −45°"}) {
    EXPECT_TRUE(has(page, part));
  }
  for (const char* part : {"src=", "href=", "url(", "@import", "{{"}) EXPECT_FALSE(has(page, part));
}

TEST_F(Plot, ASweepIsALineOrAHeatMap) {
  outputOf("locosim sweep --vary acceleration=0,6,12 --metrics start_time,jump_height -o line.csv");
  const std::string line = wordsIn("line.csv");
  for (const char* words : {"acceleration (m/s²)", "never happened", "The same in every row: jump_height 3.945 m"}) {
    EXPECT_TRUE(has(line, words));
  }
  EXPECT_FALSE(has(wordsIn("line.csv line.csv --metrics jump_height"), "start_time"));
  EXPECT_EQ(countOf(read("plot.svg"), "<circle"), 6U);

  outputOf(
      "locosim sweep --vary gravity=38,49 --vary fps=30,60 --vary canSpin=true,false --metrics jump_height -o "
      "cube.csv");
  EXPECT_TRUE(refused(locosim("plot cube.csv"), {"cube.csv", "gravity, fps, canSpin", "--where canSpin=false"}));
  const std::string map = wordsIn("cube.csv --where canSpin=false");
  for (const char* words : {"jump_height by gravity and fps", "3.95", "3.09"}) EXPECT_TRUE(has(map, words));
  EXPECT_TRUE(has(outputOf("locosim plot cube.csv --where canSpin=false --format html"), "<td>3.945 m</td>"));
}

TEST_F(Plot, RefusesWhatItCannotDrawAndWritesNothing) {
  write("sweep.csv", "gravity,jump_height\n30,4\n40,3\n");
  write("bad.csv", "gravity,jump_height\n30,4\n40,tall\n");
  write("inputs.csv", "dt,move_y\n0.1,1\n");
  write("back.json", R"({"version": 1, "frames": [{"time": 2, "speed": 1}, {"time": 1, "speed": 1}]})");
  outputOf("locosim --trace jump -o run.csv");
  const std::vector<std::string> before = files();
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "needs --trace or a file"},
      {"run.csv --preset icy", "--trace run.csv"},
      {"run.csv sweep.csv", "plot them apart"},
      {"run.csv --where fps=60", "is for a sweep"},
      {"run.csv --from 900", "no frame ends between"},
      {"run.csv --from 2 --to 1", "earlier time first"},
      {"run.csv --theme pink", "auto, light, dark"},
      {"inputs.csv", "--trace inputs.csv"},
      {"back.json", "time runs backwards, from 2 to 1"},
      {"bad.csv", "bad.csv:3"},
      {"sweep.csv --fps 30", "is for runs"},
      {"sweep.csv --metrics distance", "it has gravity, jump_height"},
      {"sweep.csv --where gravity=1", "no row meets"},
      {"--trace jump --after gravty=1", "did you mean \"gravity\""},
      {"--trace jump --fps 1,2,3,4,5,6,7,8,9", "9 runs"},
  };
  for (const auto& one : cases)
    EXPECT_TRUE(refused(locosim("plot " + one.first + " -o out.svg"), {one.second})) << one.first;
  EXPECT_TRUE(refused(locosim("plot run.csv -o out.png"), {"svg, html"}));
  EXPECT_TRUE(refused(locosim("plot run.csv --format svg -o run.csv"), {"run.csv"}));
  EXPECT_EQ(files(), before);
}

TEST_F(Plot, TheReadmesPlotIsCurrent) {
  outputOf("$PROJECT/scripts/readme-plot.sh locosim fresh.svg");
  EXPECT_TRUE(read("fresh.svg") == contentsOf(projectPath("docs/before-after.svg"))) << "run scripts/readme-plot.sh";
}

}  // namespace
}  // namespace locosim::test
