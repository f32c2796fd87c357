// `reach` on a controller that can only start afresh and replay.
#include <algorithm>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class ReachOnEngine : public Sandbox {
 protected:
  static constexpr double kFrameOfTravel = 0.1 + 1e-3;  // 6 m/s at 60 fps, and rounding

  void SetUp() override {
    Sandbox::SetUp();
    write("hero.lua", contentsOf(projectPath("docs/walkthrough/hero.lua")));
  }

  /// Moves are joined by plus signs.
  std::vector<CsvRow> records(const std::string& program, const std::string& options) {
    const Result result = shell(program + " reach --preset hero.lua --format csv " + options +
                                R"( | sed -E ':a; s/("[a-z+]+),/\1+/; ta; s/"//g')");
    errors_ = result.err;
    return rowsOf(result.out);
  }

  /// Returns the frames that the engine played.
  int expectScriptsFigures(const std::string& options) {
    const std::vector<CsvRow> engine = records("locosim_stand_in", options);
    const int frames = std::stoi(linesOf(errors_).back());
    EXPECT_FALSE(engine.empty());
    std::map<std::pair<std::string, std::string>, CsvRow> script;  // by moves and rise
    const auto askScript = [&](const std::string& more) {
      for (const CsvRow& row : records("locosim", options + more)) script[{row.at("moves"), row.at("rise")}] = row;
    };
    askScript("");
    for (const CsvRow& row : engine) {
      std::string moves = row.at("moves");
      const std::pair key(moves, row.at("rise"));
      SCOPED_TRACE(moves + " at " + key.second);
      std::ranges::replace(moves, '+', ',');
      if (!script.contains(key)) askScript(" --moves " + moves);
      const auto reachIn = [](const CsvRow& one) { return one.at("reach").empty() ? -1 : std::stod(one.at("reach")); };
      // Free play has a twelfth of a script's budget here, and this hero gains a little by each of many dashes.
      const double slack = moves == "free play" ? 0.15 * reachIn(script.at(key)) : kFrameOfTravel;
      EXPECT_NEAR(reachIn(row), reachIn(script.at(key)), slack);
      if (!row.contains("window_frames")) continue;
      EXPECT_NEAR(std::stoi(row.at("window_frames")), std::stoi(script.at(key).at("window_frames")), 1);
    }
    return frames;
  }

 private:
  std::string errors_;
};

TEST_F(ReachOnEngine, AJumpTakesTwoSeconds) { EXPECT_LE(expectScriptsFigures("--moves jump"), 20'000); }

TEST_F(ReachOnEngine, TheSheetTakesUnderAMinute) { EXPECT_LE(expectScriptsFigures(""), 400'000); }

TEST_F(ReachOnEngine, AGapTakesUnderAMinute) { EXPECT_LE(expectScriptsFigures("--gap 8 --rise 1"), 400'000); }

}  // namespace
}  // namespace locosim::test
