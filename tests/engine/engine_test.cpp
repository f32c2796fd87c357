// The commands on a controller that can only start afresh and play forward. See stand_in.cpp.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/measure/metrics.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class OnAnEngine : public Sandbox {
 protected:
  struct Played : Result {
    int frames;
  };

  void SetUp() override {
    Sandbox::SetUp();
    write("hero.lua", contentsOf(projectPath("docs/walkthrough/hero.lua")));
  }

  [[nodiscard]] Played engine(const std::string& arguments) const {
    const Result result = shell("locosim_stand_in " + arguments);
    return {result, std::stoi(linesOf(result.err).back())};
  }

  /// An engine's positions round from another origin.
  void expectTheScriptsTable(const std::string& arguments) const {
    const std::vector<CsvRow> played = rowsOf(engine(arguments).out);
    const std::vector<CsvRow> scripted = rowsOf(outputOf("locosim " + arguments));
    ASSERT_EQ(played.size(), scripted.size());
    for (std::size_t row = 0; row < played.size(); ++row) {
      for (const auto& [name, cell] : scripted[row]) {
        if (const std::string& ours = played[row].at(name); ours != cell) {
          EXPECT_NEAR(std::stod(ours), std::stod(cell), 1e-4) << name << " in row " << row;
        }
      }
    }
  }
};

TEST_F(OnAnEngine, RunGivesTheScriptsBytes) {
  const std::string command = "run --preset hero.lua --trace tour --columns all";
  const Played played = engine(command);
  EXPECT_EQ(played.out, outputOf("locosim " + command));
  EXPECT_EQ(played.frames, 30 + static_cast<int>(rowsOf(played.out).size()));
}

TEST_F(OnAnEngine, EveryMetricIsTheScripts) {
  expectTheScriptsTable("measure --preset hero.lua --format csv --fps 30,60 --metrics " +
                        join(namesIn(everyFeelMetric()), ","));
  expectTheScriptsTable("sweep --preset hero.lua --trace tour --vary gravity=20,30 --vary speed=4,8 --metrics all");
}

TEST_F(OnAnEngine, MeasureIsCheap) {
  const Played played = engine("measure --preset hero.lua");
  EXPECT_TRUE(ended(played, 0, "jump_height"));
  EXPECT_LE(played.frames, 5000);
}

TEST_F(OnAnEngine, AuditFindsWhatItFindsInTheScript) {
  const auto findingsOf = [](const std::string& report) {
    std::vector<std::string> ids;
    const nlohmann::json parsed = nlohmann::json::parse(report);
    for (const nlohmann::json& finding : parsed["findings"]) ids.push_back(finding["id"]);
    return ids;
  };
  const std::string command = "audit --preset hero.lua --all --format json --traces faults";
  const Played played = engine(command);
  EXPECT_LE(played.frames, 350'000);
  EXPECT_EQ(engine("--preset hero.lua --trace faults/speed-exploit.json").status, 0);
  EXPECT_EQ(findingsOf(played.out), findingsOf(locosim(command).out));
}

TEST_F(OnAnEngine, EveryCheckOfAnAuditStartsAtRest) {
  const Result result = shell(
      "cp $PROJECT/presets/controllers/starter-assets.lua .; echo \"inherits = 'platformer'\n"
      "function step(body, input) super(body, input) end\" > heir.lua; for s in starter-assets.lua heir.lua; do "
      "ENGINE=$s locosim_stand_in audit --preset $s --only overspeed,snapback,brake-cliff,spin-flip,stuck; done");
  EXPECT_TRUE(ended(result, 1, "[low] brake-cliff"));
  EXPECT_FALSE(has(result.err, "start at rest"));
}

TEST_F(OnAnEngine, DiffAndCheckSeeAChange) {
  write("slow.json", R"({"controller": "hero.lua", "acceleration": 20})");
  EXPECT_TRUE(ended(engine("diff hero.lua slow.json"), 1, "stop_distance"));
  ASSERT_EQ(engine("check suite.json --init --preset hero.lua").status, 0);
  EXPECT_EQ(engine("check suite.json").status, 0);
  outputOf("sed -i 's/gravity = 24/gravity = 30/' hero.lua");
  EXPECT_TRUE(ended(engine("check suite.json"), 1, "jump_height"));
}

TEST_F(OnAnEngine, WhatStepsFromAnyStateRefuses) {
  outputOf("locosim --preset hero.lua --trace jump --columns all -o log.csv");
  for (const char* command : {"verify --log log.csv", "fit --log log.csv", "explain --trace jump --frame 3"})
    EXPECT_TRUE(refused(engine(fmt::format("{} --preset hero.lua", command)), {"step from any state", "script"}));
}

}  // namespace
}  // namespace locosim::test
