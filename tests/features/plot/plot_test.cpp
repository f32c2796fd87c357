#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "picture/scale.hpp"
#include "picture/svg.hpp"
#include "support/sandbox.hpp"
#include "text/table.hpp"
#include "unpacking.hpp"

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
  const std::string page = outputOf("locosim plot corner.csv --format html");
  EXPECT_EQ(packedFloats(page, "speed"), (std::vector<float>{0, 40, 20}));
  EXPECT_EQ(packedFloats(page, "pos_x"), (std::vector<float>{0, 0, 2}));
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
  const std::string page = outputOf("locosim plot log.csv --map dt=FrameMs/1000 --format html");
  EXPECT_EQ(packedColumn(page, "time").back(), 1'500'000);
  EXPECT_EQ(packedFloats(page, "pos_x").back(), 2);
  EXPECT_EQ(packedFloats(page, "pos_z").back(), 8);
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
  const std::vector<std::int64_t> kept = packedColumn(page, "frame");
  const auto spike = static_cast<std::size_t>(std::find(kept.begin(), kept.end(), 500061) - kept.begin());
  EXPECT_EQ(packedFloats(page, "speed").at(spike), 40);
}

TEST_F(Plot, ATapShorterThanAFrameIsInTheButtonLanes) {
  write("tap.csv", "dt,speed,buttons,pressed,released\n0.1,1,,,\n0.1,1,,jump,jump\n0.1,1,,,\n0.1,1,,,\n");
  EXPECT_TRUE(has(wordsIn("tap.csv"), "jump"));
  EXPECT_TRUE(has(pathsOf("held"), "h228v8h-228z"));  // the second quarter of the lane
  const std::string page = outputOf("locosim plot tap.csv --format html");
  EXPECT_EQ(packedColumn(page, "down"), (std::vector<std::int64_t>{0, button::jump, 0, 0}));
  EXPECT_EQ(packedColumn(page, "buttons"), (std::vector<std::int64_t>{0, 0, 0, 0}));
}

TEST_F(Plot, RunsThatDifferOnlyInSuchATapEachShowTheirInputs) {
  write("none.csv", "dt,speed,buttons,pressed\n0.1,1,,\n0.1,1,,\n");
  write("tap.csv", "dt,speed,buttons,pressed\n0.1,1,,\n0.1,1,,jump\n");
  const std::string words = wordsIn("none.csv tap.csv");
  EXPECT_EQ(countOf(words, "Inputs"), 2U);
  EXPECT_TRUE(has(words, "jump"));
}

TEST_F(Plot, TwentyStatesOfAGamesOwnHaveAColourEach) {
  std::string log = "dt,state\n";
  for (char letter = 'a'; letter < 'a' + 19; ++letter) log += std::string("0.1,own_") + letter + '\n';
  write("states.csv", log + "0.1,walk\n");
  wordsIn("states.csv");
  EXPECT_EQ(outputOf(R"(grep -o '<path class="in-[a-z0-9]*' plot.svg | sort -u | wc -l)"), "20\n");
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

TEST_F(Plot, ASurfaceThatChangedIsAmongTheStats) {
  const std::string command = "locosim plot --trace start-stop --format html --after ";
  const std::string page = outputOf(command + "surface.deceleration=0.25");
  EXPECT_TRUE(has(page, R"(>surface.deceleration</span></th><td>1 </td><td>0.25  <mark class="down">-75.0%)"));
  EXPECT_FALSE(has(outputOf(command + "friction=7"), "surface.deceleration"));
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
  EXPECT_TRUE(has(outputOf("locosim plot cube.csv --where canSpin=false --format html"), ">3.945 m</td>"));
}

TEST_F(Plot, AHeatMapOfSkewedValuesHasALogScaleWithItsEndsAndContoursLabelled) {
  outputOf(
      R"(awk 'BEGIN { print "friction,topSpeed,stop_distance"; for (f = 1; f < 30; f++) for (v = 3; v < 16; v++) print f "," v "," v * v / f / 2 }' >skew.csv)");
  EXPECT_TRUE(has(wordsIn("skew.csv"), "m, log scale"));
  const auto labels = [&](const std::string& style) {
    return outputOf("xmllint --xpath \"//*[contains(@class, '" + style + "')]/text()\" plot.svg | xargs");
  };
  EXPECT_EQ(labels("bar-label"), "0.155 0.5 1 2 5 10 20 50 112\n");
  EXPECT_EQ(labels("contour-label"), "0.5 1 2 5 10 20 50\n");
  EXPECT_EQ(countOf(read("plot.svg"), "<path class=\"contour"), 7U);
}

TEST_F(Plot, ASweepOfAnyControllerIsKnownByItsColumns) {
  // Names that the default controller lacks, has with other bounds and units, or that a metric has too.
  write("own.csv", "max_speed,gravity,jump_time\n4,-9,1\n4,-12,2\n7,-9,3\n7,-12,4\n");
  EXPECT_TRUE(has(wordsIn("own.csv"), "jump_time by max_speed and gravity"));
  EXPECT_FALSE(has(read("plot.svg"), "m/s²"));
  EXPECT_TRUE(has(wordsIn("own.csv own.csv --where max_speed=7"), "jump_time by gravity"));
  write("twin.csv", "jump_height,jump_height,jump_time\n1,1.1,0.5\n2,2.2,0.7\n");
  EXPECT_TRUE(has(wordsIn("twin.csv --metrics jump_height"), "2.2"));
  write("words.csv", "can_roll,ease,stop_time\ntrue,<b>,1\ntrue,soft,2\nfalse,<b>,\nfalse,soft,4\n");
  EXPECT_TRUE(has(wordsIn("words.csv"), "stop_time by can_roll and ease"));
  EXPECT_TRUE(has(wordsIn("words.csv --where ease=soft"), "stop_time by can_roll"));
  EXPECT_FALSE(has(outputOf("locosim plot words.csv --format html"), "<b>"));
  write("counted.csv", "fps,jumps,jump_time\n60,1,0.5\n60,2,0.7\n");
  EXPECT_TRUE(has(wordsIn("counted.csv"), "jump_time by jumps"));
  write("noted.csv", "row,note,gravity,jump_height\n1,floaty,30,4\n2,heavy,40,3\n");
  EXPECT_TRUE(has(wordsIn("noted.csv"), "gravity (m/s²)"));
}

class PlotOfAScript : public Plot {
 protected:
  void SetUp() override {
    Plot::SetUp();
    write("hero.lua", R"(
      stats = {max_speed = {7, unit = "<b>"}, lift = 5}
      states = {"stand", "jog", "soar"}
      function step(body, input, stats)
        body.velocity = turn(input.direction, 15) * (input.tilt > 0.5 and stats.max_speed or 0)
        body.vel_y = input.pressed.jump and stats.lift or body.vel_y - 20 * input.dt
        move(body)
        body.state = not body.grounded and "soar" or length(body.velocity) > 0 and "jog" or "stand"
      end)");
  }
};

TEST_F(PlotOfAScript, HasItsStatesItsStickAndTheMetricsThatApply) {
  const std::string page = outputOf("locosim plot --preset hero.lua --trace tour --format html");
  for (const char* part : {R"("name": "jog", "colour": "other0")", R"("name": "soar", "colour": "other1")",
                           R"("name": "stand", "colour": "other2")", "walk 7", "45° → 60°", "tile dead",
                           "metrics that cannot apply", "7 &lt;b&gt;"}) {
    EXPECT_TRUE(has(page, part));
  }
  EXPECT_LT(page.find(">top_speed<"), page.find("that cannot apply"));
  EXPECT_GT(page.find(">dash_distance<"), page.find("that cannot apply"));
}

TEST_F(PlotOfAScript, StandsBesideAnotherController) {
  const std::string page = outputOf("locosim plot --preset hero.lua --preset icy --trace jump --format html");
  for (const char* part :
       {"controller hero.lua → platformer", "Stats of hero.lua", "Stats of platformer", ">friction<", "does not apply"})
    EXPECT_TRUE(has(page, part));
  EXPECT_GT(page.find(">dash_distance<"), page.find("with nothing to compare"));
  EXPECT_TRUE(has(wordsIn("--preset hero.lua --trace jump --after lift=6"), "lift 5 → 6"));
}

TEST_F(PlotOfAScript, ItsSweepNeedsAPresetOnlyForUnits) {
  outputOf("locosim sweep --preset hero.lua --vary max_speed=4,7 --vary lift=3,5 --metrics jump_distance -o own.csv");
  EXPECT_TRUE(has(wordsIn("own.csv"), "jump_distance by max_speed and lift"));
  EXPECT_TRUE(has(wordsIn("own.csv --preset hero.lua"), "max_speed (<b>)"));
  EXPECT_FALSE(has(outputOf("locosim plot own.csv --preset hero.lua --format html"), "<b>"));
}

class PlotOfAGame : public Plot {
 protected:
  void SetUp() override {
    Plot::SetUp();
    outputOf("cp $PROJECT/tests/data/games/* .");
  }

  std::string pageOf(const std::string& arguments) const { return outputOf("locosim plot --format html " + arguments); }
};

TEST_F(PlotOfAGame, ASideOnRunIsSeenFromTheSideAlone) {
  outputOf("locosim --preset side.lua --trace side -o run.json; locosim --preset side.lua --trace side -o run.csv");
  outputOf("locosim --preset side.lua --trace side --columns dt,move_x,vel_x,vel_y,grounded -o log.csv");
  for (const char* arguments : {"--preset side.lua --trace side", "run.json", "run.csv", "log.csv"}) {
    const std::string words = wordsIn(arguments);
    const std::string unit = has(arguments, ".csv") ? "units" : "m";
    for (const std::string& part : {std::string("Path from the side"), "x, right (" + unit + ')',
                                    fmt::format("1.763 {0} high, 4.6 {0} long", unit)})
      EXPECT_TRUE(has(words, part)) << arguments;
    const std::string page = pageOf(arguments);
    for (const char* part : {"Path from above", "Turning speed", ">The stick<", ">pos_z ", "final_z"})
      EXPECT_FALSE(has(page, part)) << arguments;
    EXPECT_TRUE(has(page, ">distance<")) << arguments;
  }
}

TEST_F(PlotOfAGame, AnyOtherRunIsSeenFromTheSideOnlyIfItLeavesTheGround) {
  EXPECT_FALSE(has(wordsIn("--trace zigzag"), "from the side"));
  const std::string words = wordsIn("--trace jump");
  for (const char* part : {"Path from above", "Path from the side", "along the path (m)", "3.945 m high"})
    EXPECT_TRUE(has(words, part));
}

TEST_F(PlotOfAGame, AJumpKeepsItsShapeWhicheverWayItHeads) {
  const std::string header = "dt,pos_x,pos_y,pos_z,grounded\n";
  write("north.csv", header + "1,0,0,0,1\n1,0,0,5,1\n1,0,5,10,0\n1,0,0,15,1\n");
  write("southwest.csv", header + "1,0,0,0,1\n1,-3,0,-4,1\n1,-6,5,-8,0\n1,-9,0,-12,1\n");
  for (const char* log : {"north.csv", "southwest.csv"}) {
    EXPECT_TRUE(has(wordsIn(log), "5 units high, 10 units long"));
    EXPECT_EQ(countOf(pathsOf("line s0"), "l110-110l110 110"), 2U);  // in the whole path, and in the jump alone
  }
}

TEST_F(PlotOfAGame, AFallAndARespawnAreNoJump) {
  std::string log = "dt,pos_x,pos_y,grounded\n";
  for (int i = 0; i < 60; ++i) log += fmt::format("0.02,{},{},{}\n", 0.1 * i, i < 30 ? 0 : 0.1, i < 30);
  write("pit.csv", log + "0.02,-40,0,true\n0.02,-40,0,true\n");
  const std::string words = wordsIn("pit.csv");
  EXPECT_TRUE(has(words, "Path from the side"));
  EXPECT_FALSE(has(words, "Longest jump"));
}

TEST_F(PlotOfAGame, APresetInTilesSaysTilesEverywhere) {
  outputOf("locosim --preset pixel.lua --trace side -o run.json; locosim --preset pixel.lua --trace side -o run.csv");
  for (const char* arguments : {"--preset pixel.lua --trace side", "run.json", "run.csv --preset pixel.lua"}) {
    const std::string words = wordsIn(arguments);
    for (const char* part : {"tiles/s", "height (tiles)", "tiles of 16 px", "6.24 tiles (99.84 px) long"})
      EXPECT_TRUE(has(words, part)) << arguments;
    for (const char* part : {"m/s", "(m)", ">m<", " m<", " m "})
      EXPECT_FALSE(has(pageOf(arguments), part)) << arguments;
  }
  outputOf(
      "locosim sweep --preset pixel.lua --vary jump_speed=200,260 --vary speed=64,128 -o map.csv "
      "--metrics jump_distance,jump_height");
  EXPECT_TRUE(has(wordsIn("map.csv --preset pixel.lua"), "jump_distancetiles"));
  const std::string line = wordsIn("map.csv --preset pixel.lua --where jump_speed=260");
  for (const char* part : {"jump_distancetiles", "jump_height 3.183 tiles"}) EXPECT_TRUE(has(line, part));
  EXPECT_TRUE(has(wordsIn("map.csv --preset pixel.lua --where jump_distance=90px:"), "1 row of map.csv"));
  const std::string page = pageOf("map.csv --preset pixel.lua");
  for (const char* part : {">6.24 tiles</td>", "6.24 tiles (99.84 px)", R"("unit": "tiles")"})
    EXPECT_TRUE(has(page, part));
}

TEST_F(PlotOfAGame, ACsvAloneClaimsNoUnitOfLength) {
  outputOf("locosim --preset pixel.lua --trace side -o run.csv");
  outputOf("locosim sweep --preset pixel.lua --vary jump_speed=200,260 --metrics jump_height -o line.csv");
  for (const char* file : {"run.csv", "line.csv"}) {
    EXPECT_TRUE(has(pageOf(file), "3.183 units")) << file;
    for (const char* part : {"m/s", "(m)", ">m<", " m<", " m "}) EXPECT_FALSE(has(pageOf(file), part)) << file;
  }
}

TEST_F(PlotOfAGame, ATableTakesTheUnitOfAPresetOrOfASavedRun) {
  outputOf("locosim --preset side.lua --trace side -o m.csv; locosim --preset side.lua --trace side -o m.json");
  outputOf("locosim --preset pixel.lua --trace side -o t.csv; locosim --preset pixel.lua --trace side -o t.json");
  for (const auto& [arguments, height] : std::map<std::string, std::string>{
           {"m.csv --preset side.lua", "1.763 m"}, {"m.csv m.json", "1.763 m"}, {"t.csv t.json", "3.183 tiles"}}) {
    const std::string words = wordsIn(arguments);
    EXPECT_TRUE(has(words, height)) << arguments;
    EXPECT_FALSE(has(words, "units")) << arguments;
  }
  EXPECT_TRUE(has(wordsIn("t.csv m.json t.json"), "units/s"));
}

TEST_F(PlotOfAGame, ColumnsGivesAPanelToMemoryOrToAFilesOwnColumn) {
  const std::string words = wordsIn("--preset caves.lua --trace ramp.json --columns Coyote,vel_x");
  EXPECT_TRUE(has(words, "vel_xtiles/s"));
  EXPECT_LT(words.find("coyote"), words.find("vel_x"));
  write("own.csv", "dt;speed;<b>;remark\n0,5;1;2,5;a\n0;1;99;b\n0,5;1;;c\n0,5;1;40;d\n");
  EXPECT_TRUE(has(wordsIn("own.csv --columns '<b>'"), "<b>"));
  EXPECT_EQ(countOf(read("plot.svg"), "<circle"), 5U);  // three speeds, and two values about a gap
  EXPECT_FALSE(has(pageOf("own.csv"), "<b>"));
  EXPECT_FALSE(has(locosim("plot own.csv -o plot.svg").err, "ignored"));
  EXPECT_TRUE(refused(locosim("plot own.csv --columns remark -o plot.svg"), {"\"remark\" holds no numbers"}));
  EXPECT_TRUE(refused(locosim("plot --preset caves.lua --trace side --columns coyot -o plot.svg"), {"\"coyote\""}));
}

TEST_F(Plot, ATopSpeedIsTrueOfEachRunWhoseColourItHas) {
  const std::string words = wordsIn("--preset heavy --preset icy --trace tour");
  for (const char* label : {"walk 5", "run 7", "walk 7", "run 9"}) EXPECT_TRUE(has(words, label));
  for (const char* style : {"limit s0", "limit s1"}) EXPECT_EQ(countOf(read("plot.svg"), style), 2U);
  EXPECT_FALSE(has(wordsIn("--trace tour --set canRun=false"), "run 7.5"));
}

TEST_F(Plot, ATopSpeedIsThatAtTheRateOfUnevenFrames) {
  // It settles at 8 - 40 dt.
  write("drag.lua", R"(
    function step(body, input)
      body.velocity = (body.velocity + input.direction * (40 * input.tilt * input.dt)) * (1 - 5 * input.dt)
      move(body)
    end)");
  write("uneven.csv", "dt,move_y\n0.09,1\n0.11,1\n0.09,1\n0.11,1\n");
  EXPECT_TRUE(has(wordsIn("--preset drag.lua --trace uneven.csv"), "walk 4top speed"));
}

TEST_F(PlotOfAGame, EachPresetPlaysAtItsOwnTick) {
  EXPECT_TRUE(has(wordsIn("--preset pixel.lua --trace side"), "· 50 fps"));
  EXPECT_TRUE(has(wordsIn("--preset pixel.lua --trace side --fps 25"), "· 25 fps"));
  const std::string both = pageOf("--preset side.lua --preset pixel.lua --trace side");
  for (const char* part : {"side at 60 fps, pixel at 50 fps", "m/s or tiles/s", "<td>1.763 m</td><td>3.183 tiles"})
    EXPECT_TRUE(has(both, part));
  // A log keeps its frames, but the feel is that of the tick.
  outputOf("locosim --preset side.lua --trace side --fps 10 -o log.csv");
  EXPECT_TRUE(has(pageOf("--preset pixel.lua --trace log.csv"), "standard manoeuvres at 50 fps"));
}

TEST_F(PlotOfAGame, TheHeadingNamesWhatWasSet) {
  EXPECT_TRUE(has(pageOf("--preset side.lua --trace side --set gravity=30 --after speed=7"),
                  "<h1>side with gravity=30 playing side, before and after</h1>"));
  EXPECT_TRUE(has(pageOf("--preset side.lua --trace side --set gravity=30 --title Mine"), "with gravity=30"));
}

TEST_F(PlotOfAGame, ATraceThatPushesForwardSaysWhyNothingMoves) {
  EXPECT_TRUE(has(locosim("plot --preset side.lua --trace jump -o plot.svg").err, "--trace side"));
}

TEST(ChangeWords, AreADifferenceWhereAPercentageMeansNothing) {
  EXPECT_EQ(changeWords(8, 9), "+12.5%");
  EXPECT_EQ(changeWords(2, 0), "-100.0%");
  EXPECT_EQ(changeWords(0, 1.5, "m"), "+1.5 m");
  EXPECT_EQ(changeWords(0.01, -3.2), "-3.21");
  EXPECT_EQ(changeWords(-15, -20), "-5");
  EXPECT_EQ(changeWords(0.001, 4), "+3.999");
  EXPECT_EQ(changeWords(metricNamed("final_z"), 2, 3), "+1 m");
  EXPECT_EQ(changeWords(metricNamed("distance"), 2, 3), "+50.0%");
  EXPECT_EQ(changeWords(kNever, 3), "changed");
  EXPECT_EQ(changeWords(0, 1e-7), "");
}

TEST(MetricMeaning, PointsToNoOtherMetric) {
  EXPECT_EQ(metricNamed("run_turn_min_speed").meaning, "Lowest speed in a right-angle turn, with run held");
  for (const Metric& metric : metricTable()) {
    const std::string meaning(metric.meaning);
    EXPECT_EQ(findMetric(meaning.substr(0, meaning.find(' '))) != nullptr && meaning[0] > 'Z', false) << meaning;
    for (const char* pointer : {"in that ", "of that "}) EXPECT_FALSE(has(meaning, pointer));
  }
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
      {"run.csv --preset icy --preset run", "--trace run.csv"},
      {"run.csv --columns coyote", "one that the file holds"},
      {"run.csv --from 0.001 --to 0.002", "it lasts 4.5 s"},
      {"--trace jump --preset default --preset unreal --after turningDrag=1", "unreal: --after"},
      {"run.csv sweep.csv", "plot them apart"},
      {"run.csv --where fps=60", "is for a sweep"},
      {"run.csv --from 900", "it lasts 4.5 s"},
      {"run.csv --from 2 --to 1", "earlier time first"},
      {"run.csv --theme pink", "auto, light, dark"},
      {"inputs.csv", "--trace inputs.csv"},
      {"back.json", "time runs backwards, from 2 to 1"},
      {"bad.csv", "bad.csv:3"},
      {"sweep.csv --fps 30", "is for runs"},
      {"sweep.csv --metrics distance", "it has gravity, jump_height"},
      {"sweep.csv --where gravity=1 --where jump_height=9", "gravity is 30, 40; jump_height is 3, 4"},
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
