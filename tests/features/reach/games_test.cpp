// `reach` and a suite's jumps, for games that are side-on, on a fixed tick or in pixels.
#include "sim/reach/reach.hpp"
#include "support/odd_characters.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class ReachInGames : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/games/*.lua .");
  }

  double figure(const std::string& options) {
    return std::stod(rowsOf(locosim("reach --moves jump --format csv " + options).out).at(0).at("reach"));
  }
};

TEST_F(ReachInGames, GivesTheKnownAnswers) {
  EXPECT_NEAR(figure("--preset side.lua --rise 0"), 4.5, 1e-3);
  EXPECT_NEAR(figure("--preset pixel.lua --rise 0"), 6.72, 1e-3);
  EXPECT_NEAR(figure("--preset pixel.lua --rise 2"), 5.44, 1e-3);
  EXPECT_NEAR(figure("--preset pixel.lua --rise 32px"), 5.44, 1e-3);
}

TEST_F(ReachInGames, FreePlayMayHaveTheWindowOfAChainThatWastesAPress) {
  // Wall jumps give free play a row, and at the lower ledge it does no better than the longest chain.
  const std::string sheet = outputOf("locosim reach --preset caves.lua --gap 3 --rise 8,1");
  EXPECT_TRUE(has(sheet, "53 frames (0.883 s)  -45 to +7 without dash\n  free play *"));
  EXPECT_TRUE(has(sheet, "53 frames (0.883 s)\n"));
}

TEST_F(ReachInGames, SaysTilesAndPixels) {
  const std::string sheet = outputOf("locosim reach --preset pixel.lua --set gravity=700.01 --rise 0,1");
  for (const char* words :
       {"Reach of pixel with gravity=700.01", "at 50 fps", "6.72 tiles (107.5 px)", "+1 tile ", "in pixels", "+16 px"})
    EXPECT_TRUE(has(sheet, words));
  EXPECT_FALSE(has(sheet, " m "));
  EXPECT_TRUE(ended(locosim("reach --preset pixel.lua --gap 64px"), 0, "jump clears 4 tiles (64 px) on the level"));
  EXPECT_TRUE(has(outputOf("locosim reach --preset pixel.lua --format svg"), "distance past the edge (tiles)"));
  write("s.json", R"({"cases": [{"name": "a", "preset": "pixel.lua", "reach": {"gap": 7}}]})");
  EXPECT_TRUE(ended(locosim("check s.json"), 1, "0.28 tiles (4.48 px) short"));
}

TEST_F(ReachInGames, EachPresetHasItsOwnTickAndTiles) {
  EXPECT_TRUE(ended(locosim("reach --moves jump --preset pixel.lua --preset side.lua"), 0,
                    "From pixel at 50 fps to side at 60 fps"));
  EXPECT_TRUE(ended(locosim("reach --moves jump --preset pixel.lua --fps 60"), 0, "at 60 fps"));
  write("big.json", R"({"controller": "pixel.lua", "tileSize": 32})");
  EXPECT_TRUE(refused(locosim("reach --preset pixel.lua --preset big.json --gap 64px"), {"different sizes"}));
  EXPECT_TRUE(refused(locosim("reach --preset side.lua --gap 64px"), {"tile_size"}));
}

TEST_F(ReachInGames, ATraceGoesRight) {
  outputOf("locosim reach --preset pixel.lua --moves jump --rise 2 --traces out");
  const std::vector<CsvRow> frames =
      rowsOf(outputOf("locosim --preset pixel.lua --trace out/pixel-50fps-jump-rise2.json --columns floor,pos_x"));
  double edge = 0;
  for (const CsvRow& frame : frames) edge = frame.at("floor") == "1" ? std::stod(frame.at("pos_x")) : edge;
  EXPECT_NEAR(std::stod(frames.back().at("pos_x")) - edge, 5.44, 1e-3);
}

TEST_F(ReachInGames, AScriptThatNeverMovesIsRefused) {
  write("still.lua", "function step(body) move(body) end");
  EXPECT_TRUE(refused(locosim("reach --preset still.lua"), {"no input moves"}));
  write("s.json", R"({"cases": [{"name": "a", "preset": "still.lua", "reach": {"gap": 1, "clears": false}}]})");
  const Result gate = locosim("check s.json");
  EXPECT_EQ(gate.status, 2);
  EXPECT_TRUE(has(gate.out + gate.err, "no input moves"));
}

TEST_F(ReachInGames, FreePlayIsTheSameAlongEitherAxis) {
  const std::string script = oddCharacter(0, true).script;
  const std::string command = "locosim reach --preset odd.lua --fps 15 --format csv";
  write("odd.lua", script);
  const std::string sideOn = outputOf(command);
  EXPECT_TRUE(has(sideOn, "free play"));
  outputOf("sed -i 's/vec(input.stick.x, 0)/vec(0, input.stick.z)/' odd.lua");
  ASSERT_NE(read("odd.lua"), script);
  EXPECT_EQ(outputOf(command), sideOn);
}

TEST_F(ReachInGames, ASideOnCharacterAgreesWithItsTwin) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const std::string command = "locosim reach --preset odd.lua --fps 20 --moves jump --moves crouch,jump --format csv";
    write("odd.lua", oddCharacter(seed).script);
    const std::string ahead = outputOf(command);
    write("odd.lua", oddCharacter(seed, true).script);
    EXPECT_EQ(outputOf(command), ahead) << seed;
  }
}

/// A script's rules, in a body of 12 pixels.
class WideBody final : public Controller {
 public:
  explicit WideBody(const Stats& point) : point_(point), description_(point.description()) { description_.width = 12; }
  [[nodiscard]] const Description& description() const override { return description_; }
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats&, const Start& start, double fps) const override {
    return beginCharacter(point_, fps, start);
  }

 private:
  Stats point_;
  Description description_;
};

TEST_F(ReachInGames, ABodyAddsItsWidth) {
  static const WideBody body{Stats(loadScript("pixel.lua", read("pixel.lua")))};
  const ChainReach reach = reachOf({Stats(body), 50, true, {0}, 7.4}, {button::jump}, ReachEffort::named);
  EXPECT_NEAR(reach.at(0)->distance, 6.72 + 0.75, 1e-3);
  EXPECT_EQ(reach.windows.front().frames, 1);
}

}  // namespace
}  // namespace locosim::test
