#include <algorithm>

#include "base/format.hpp"
#include "sim/reach/reach.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Reach : public Sandbox {
 protected:
  /// With the commas inside quotes as plus signs.
  std::vector<CsvRow> records(const std::string& options) {
    std::string csv;
    bool quoted = false;
    for (const char c : locosim("reach --format csv " + options).out) {
      quoted = quoted != (c == '"');
      if (c != '"') csv += quoted && c == ',' ? '+' : c;
    }
    return rowsOf(csv);
  }

  std::string chainsFound(const std::string& options) {
    std::string chains = " ";
    for (const CsvRow& row : records("--rise 0 --fps 20 " + options))
      chains += row.at("moves") == "free play" ? "" : row.at("moves") + ' ';
    return chains;
  }
};

TEST_F(Reach, GivesTheAnswersThatAreKnownFromTryingEveryTiming) {
  struct Known {
    const char* moves;
    int fps;
    std::array<double, 4> reach;
    int gap;
    int window;
  };
  for (const Known& known : std::vector<Known>{{"jump", 30, {7.75, 6.75, 6, 5}, 5, 7},
                                               {"jump", 60, {7.625, 6.75, 6.125, 5}, 5, 12},
                                               {"jump", 144, {7.708, 6.771, 6.146, 5}, 5, 29},
                                               {"jump,jump", 30, {14, 13, 12.5, 11.75}, 9, 16},
                                               {"jump,jump", 60, {13.75, 12.75, 12.25, 11.625}, 9, 29},
                                               {"jump,jump", 144, {13.75, 12.761, 12.188, 11.563}, 9, 68},
                                               {"jump,dash", 60, {16.868, 15.618, 14.743, 13.243}, 12, 26},
                                               {"jump,jump,dash", 60, {22.993, 21.868, 21.118, 20.368}, 17, 36}}) {
    const std::string options = fmt::format("--set multiJumps=2 --moves {} --fps {}", known.moves, known.fps);
    const std::vector<CsvRow> rows = records(options + " --rise -3,0,1.5,3");
    ASSERT_EQ(rows.size(), 4U);
    for (std::size_t i = 0; i < 4; ++i) EXPECT_NEAR(std::stod(rows[i].at("reach")), known.reach.at(i), 1e-3) << options;
    const CsvRow jump = records(fmt::format("{} --rise 1.5 --gap {}", options, known.gap)).at(0);
    EXPECT_EQ(std::stoi(jump.at("window_frames")), known.window) << options;
    EXPECT_NEAR(std::stod(jump.at("window")) * known.fps, known.window, 1e-3) << options;
  }
}

TEST_F(Reach, TriesEveryTimingOfAChainWhoseBestFlightsAreFarLongerThanMost) {
  const ReachQuestion question{statsWith({{"multiJumps", 2}}), 30, true, {-3, 4}};
  const ChainReach reach = reachOf(question, chainNamed("dive,jump,glide"), ReachEffort::sheet);
  EXPECT_TRUE(reach.searchedWhole);
  EXPECT_NEAR(reach.at(4)->distance, 4.75, 1e-3);
}

TEST_F(Reach, ListsOnlyTheChainsThatThePresetCanDo) {
  const std::string plain = chainsFound("");
  for (const char* chain : {" jump ", " jump+dash ", " jump+glide ", " jump+spin "}) EXPECT_TRUE(has(plain, chain));
  EXPECT_FALSE(has(plain, "jump+jump"));
  EXPECT_FALSE(has(plain, "crouch"));
  const std::string only =
      "--set canGlide=0 --set canSpin=0 --set canAirDive=0 --set canGroundDash=0 --set canAirDash=0";
  EXPECT_EQ(chainsFound(only), " jump ");
  EXPECT_EQ(chainsFound(only + " --set multiJumps=4"), " jump jump+jump jump+jump+jump jump+jump+jump+jump ");
  EXPECT_TRUE(
      ended(locosim("reach --fps 20 --set multiJumps=99 --gap 2 --rise 60 " + only), 0, "jump again and again"));
}

TEST_F(Reach, SaysWhetherAJumpClearsAndWhatDecidesIt) {
  const std::string jump = "reach --moves jump --rise 1.5 ";
  EXPECT_TRUE(ended(locosim(jump + "--gap 5"), 0, "with a window of 12 frames (0.2 s)"));
  EXPECT_TRUE(ended(locosim(jump + "--gap 6.1"), 0, "Yes (barely)"));
  EXPECT_TRUE(ended(locosim(jump + "--gap 6.1 --fps 30,144"), 1, "at 144 fps, but not at 30 fps"));
  EXPECT_TRUE(ended(locosim(jump + "--gap 7"), 1, "0.875 m short"));
  EXPECT_TRUE(ended(locosim(jump + "--gap 6.12501"), 1, "less than 0.001 m short"));
  EXPECT_TRUE(ended(locosim(jump + "--gap 5.5 --walk"), 1, "short"));
  EXPECT_TRUE(ended(locosim("reach --moves jump --gap 1 --rise 5"), 1, "1.055 m too low"));
  EXPECT_TRUE(ended(locosim("reach --moves jump --gap 1 --rise -3"), 0, "at least"));
  EXPECT_TRUE(ended(locosim("reach --moves jump,spin,dash,glide --rise 0"), 0, "lower bound"));
  EXPECT_EQ(
      locosim("reach --moves jump --gap 1 --rise 5 --format json").out,
      "[\n  {\"preset\": \"default\", \"fps\": 60, \"moves\": \"jump\", \"rise\": 5, \"reach\": null, \"gap\": 1, "
      "\"clears\": false, \"window_frames\": 0, \"window\": 0}\n]\n");
}

TEST_F(Reach, ALowerLedgeHasNoSmallerWindow) {
  // On the level a dash clears alone, and it also keeps up a jump that would land before the edge.
  EXPECT_EQ(outputOf("locosim reach --gap 3 --rise 0,0.01,1 --moves jump,dash --format csv | tail -3 | cut -d, -f9"),
            "69\n69\n66\n");
  EXPECT_TRUE(ended(locosim("reach --fps 30 --gap 6 --moves stomp,jump"), 0, "without stomp"));
}

TEST_F(Reach, LeavesOutAChainWhoseFirstPressAddsNothing) {
  std::map<std::string, std::vector<double>> sheet;
  for (const CsvRow& row : records("")) sheet[row.at("moves")].push_back(std::stod('0' + row.at("reach")));
  ASSERT_TRUE(sheet.contains("dive+jump"));
  EXPECT_TRUE(sheet.contains("jump+dive+jump")) << "only the grid finds a dive that lands just before the edge";
  EXPECT_GT(sheet.at("dive+jump+glide").at(2), 39.18) << "steps that only halve stop on a ripple at 38.92 m";
  for (const auto& [moves, reach] : sheet) {
    const auto rest = sheet.find(moves.substr(moves.find('+') + 1));
    if (rest == sheet.end() || rest->first == moves) continue;
    EXPECT_FALSE(std::ranges::equal(reach, rest->second, std::less_equal<>())) << moves;
  }
  // A dive that lands just before the edge lets the next jump climb 4.03 m, so there the first jump does add.
  EXPECT_TRUE(ended(locosim("reach --moves jump,dive,jump --gap 7 --rise 4"), 0, "Yes"));
}

TEST_F(Reach, EachTraceGetsAsFarAsWasClaimed) {
  const std::vector<CsvRow> rows = records("--fps 25 --rise -3,1.5 --traces out");
  ASSERT_GT(rows.size(), 8U);
  for (const CsvRow& row : rows) {
    if (row.at("reach").empty()) continue;
    std::string moves = row.at("moves");
    std::ranges::replace_if(
        moves, [](char c) { return c == '+' || c == ' '; }, '-');
    const std::vector<CsvRow> frames = rowsOf(outputOf(fmt::format(
        "locosim --trace out/default-25fps-{}-rise{}.json --columns floor,pos_y,pos_z", moves, row.at("rise"))));
    double edge = 0;
    for (const CsvRow& frame : frames) edge = frame.at("floor") == "1" ? std::stod(frame.at("pos_z")) : edge;
    EXPECT_NEAR(std::stod(frames.back().at("pos_z")) - edge, std::stod(row.at("reach")), 1e-4) << moves;
    EXPECT_GE(std::stod(frames.back().at("pos_y")), std::stod(row.at("rise"))) << moves;
  }
}

TEST_F(Reach, SaysNothingOfMovesThatItDidNotTry) {
  const std::string sheet = outputOf("locosim reach --fps 20 --moves dash");
  EXPECT_TRUE(has(sheet, "With only these moves, the character never leaves the ground."));
  EXPECT_FALSE(has(sheet, "no move lifts it"));
}

TEST_F(Reach, AnswersForACharacterThatNeverLandsOrNeverLeavesTheGround) {
  EXPECT_TRUE(ended(locosim("reach --fps 20 --set fallGravity=0"), 0, "never lands"));
  EXPECT_TRUE(ended(locosim("reach --fps 20 --set maxJumpHeight=0 --set canSpin=0 --moves jump"), 0,
                    "never leaves the ground"));
  EXPECT_TRUE(ended(locosim("reach --moves jump --set runningTopSpeed=0 --gap 1"), 1, "1 m short"));
}

TEST_F(Reach, DrawsTwoPresetsAndOpensWithWhatChanged) {
  write("b.json", R"({"name": "<script>&", "gravity": 45})");
  const std::string both = "locosim reach --preset default --preset b.json --moves jump --moves jump,dash ";
  outputOf(both + "--gap 6 --rise 1 -o a.svg || true");
  EXPECT_EQ(outputOf("xmllint --xpath 'count(//*[starts-with(@class, \"line s0 \")])' a.svg"), "2\n");
  EXPECT_TRUE(has(read("a.svg"), "The ledge: 6 m out, at 1 m"));
  const std::string page = outputOf(both + "--format html");
  EXPECT_FALSE(has(page, "<script>&"));
  EXPECT_TRUE(has(page, "&lt;script&gt;&amp;"));
  EXPECT_LT(page.find("jump goes from 6.75 to "), page.find("<svg"));
  write("b.json", R"({"dashForce": 20})");
  EXPECT_TRUE(has(outputOf(both + "--format html"), "<summary>1 chain that did not change"));
  EXPECT_EQ(outputOf(both + "--threads 1"), outputOf(both + "--threads 3"));
}

TEST_F(Reach, TheHeadlineGivesEachPresetsRecordsAndNoMoveThatItLacks) {
  const std::string script = R"(stats = {jumps = 1}
    memory = {used = 0}
    function step(body, input, stats)
      body.velocity, body.vel_y = input.direction * 5, body.vel_y - 20 * input.dt
      if body.grounded then body.used = 0 end
      if input.pressed.jump and (body.grounded or (body.used == 1 and stats.jumps > 1)) then
        body.vel_y, body.used = 8, body.used + 1
      end
      move(body)
    end)";
  write("single.lua", script);
  write("double.json", R"({"controller": "single.lua", "jumps": 2})");
  const std::string page = outputOf("locosim reach --preset double.json --preset single.lua --fps 20 --format html");
  EXPECT_TRUE(has(page, "jump,jump helps only double"));
  EXPECT_TRUE(has(page, "The highest is 3.6 m, by jump,jump."));
  EXPECT_TRUE(has(page, "single: jump crosses"));
}

TEST_F(Reach, RefusesBadInput) {
  EXPECT_TRUE(refused(locosim("reach --moves jump,dahs"), {"--moves", "did you mean \"dash\""}));
  EXPECT_TRUE(refused(locosim("reach --moves run,jump"), {"leave it out"}));
  EXPECT_TRUE(refused(locosim("reach --moves jump,,dash"), {"--moves"}));
  EXPECT_TRUE(refused(locosim("reach --moves jump,jump,jump,jump,jump,jump,jump,jump,jump,jump,jump"), {"at most 10"}));
  EXPECT_TRUE(refused(locosim("reach --gap 0"), {"--gap"}));
  EXPECT_TRUE(refused(locosim("reach --rise high"), {"--rise"}));
  write("p.json", "{}");
  EXPECT_TRUE(refused(locosim("reach --preset p.json -o p.json"), {"input"}));
}

}  // namespace
}  // namespace locosim::test
