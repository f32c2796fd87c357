// Four small games, played by the real engine. A first import takes some seconds, so each test asks a game several
// things.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class GodotGame : public Sandbox {
 protected:
  void take(const std::string& game) const {
    outputOf(fmt::format("cp -r $PROJECT/tests/data/godot4/{}/. .; git init -q; git add -A", game));
  }

  /// Within 1%.
  void expectFeel(const std::string& arguments, const std::map<std::string, double>& known) const {
    std::vector<std::string> names;
    for (const auto& [name, value] : known) names.push_back(name);
    const CsvRow row =
        rowsOf(outputOf(fmt::format("locosim measure --format csv --metrics {} {}", join(names, ","), arguments)))
            .at(0);
    for (const auto& [name, value] : known)
      EXPECT_NEAR(std::stod(row.at(name)), value, 0.01 * value) << name << ' ' << arguments;
  }

  /// With each number as N.
  [[nodiscard]] std::string changedLines() const {
    return outputOf(
        R"(git diff -U0 | grep '^[-+][^-+]' | sed -E 's/-?[0-9]+(\.[0-9]+)?\b/N/g; s/^[-+]//' | sort | uniq -u || true)");
  }
};

TEST_F(GodotGame, CavesHasItsKnownFeelAndReach) {
  take("caves");
  expectFeel("--preset level.tscn",
             {{"top_speed", 8}, {"stop_distance", 0.3625}, {"jump_height", 3.136}, {"jump_time", 0.7}});
  expectFeel("--preset project.godot --set speed=160 --set height=64",
             {{"top_speed", 10}, {"stop_distance", 0.5833}, {"jump_height", 4.18}, {"jump_time", 0.7167}});
  write("alone.json", R"({"controller": "player.tscn", "tileSize": 16})");
  expectFeel("--preset alone.json", {{"top_speed", 7}, {"stop_distance", 0.2708}, {"jump_height", 3.136}});
  EXPECT_TRUE(has(locosim("list stats --preset player.tscn").err, "level.tscn gives this character another speed"));
  const Result listed = locosim("list stats --preset level.tscn#Player");
  for (const char* part : {"jump = jump", "dash = dash", "wall_kick.x", "jump.tres", "jump_stats.gd"})
    EXPECT_TRUE(has(listed.out, part));

  const auto rows = rowsOf(outputOf("locosim reach --preset level.tscn --moves jump --rise -2,0,2 --format csv"));
  const std::array known{7.74, 7.0, 5.95};
  for (std::size_t i = 0; i < known.size(); ++i)
    EXPECT_NEAR(std::stod(rows.at(i).at("reach")), known.at(i), 8.0 / 60 + 0.005);
  EXPECT_EQ(outputOf("rm alone.json; git status --short --ignored | grep -v '^A ' || true"), "");
}

TEST_F(GodotGame, CavesIsTunedPatchedAndGuarded) {
  take("caves");
  EXPECT_TRUE(ended(
      locosim(
          "tune --preset level.tscn --target jump_height=3.5 --target apex_time=0.3 --target top_speed=9 --patch ."),
      0, "tiles"));
  expectFeel("--preset level.tscn", {{"jump_height", 3.5}, {"top_speed", 9}});
  EXPECT_EQ(changedLines(), "");
  EXPECT_TRUE(has(outputOf("git diff level.tscn"), "+speed = 14"));

  outputOf("locosim check suite.json --init --preset level.tscn; locosim check suite.json");
  EXPECT_TRUE(refused(shell("GODOT= GODOT_BIN= locosim diff level.tscn player.tscn"), {"set GODOT", "code then runs"}));
  outputOf("mkdir .last; cp *.* .last");
  EXPECT_EQ(locosim("diff .last/level.tscn level.tscn").status, 0);
  outputOf("sed -i 's/else friction/else friction * 0.5/' player.gd");
  EXPECT_TRUE(ended(locosim("check suite.json"), 1, "stop_distance"));
  EXPECT_TRUE(ended(locosim("diff .last/level.tscn level.tscn"), 1, "rules differ"));
}

TEST_F(GodotGame, RunsRepeatAndAreLogs) {
  take("caves");
  const std::string run = "locosim --preset level.tscn --trace side --columns all,buffer,can_dash";
  const std::string sweep =
      "locosim sweep --preset level.tscn --vary DASH_SPEED=200:400:50 --vary jump.cut=0.2,1 --metrics "
      "dash_distance,hop_height";
  const std::string frames = outputOf(run);
  EXPECT_EQ(outputOf(run), frames);
  EXPECT_EQ(rowsOf(frames).at(18).at("can_dash"), "1");
  const std::string one = outputOf(sweep + " --threads 1");
  EXPECT_EQ(outputOf(sweep + " --threads 2"), one);
  EXPECT_GT(std::stod(rowsOf(one).back().at("dash_distance")),
            1.5 * std::stod(rowsOf(one).front().at("dash_distance")));
  outputOf(run + " -o log.csv; locosim plot --preset level.tscn --trace side -o page.html");
  EXPECT_TRUE(has(outputOf("locosim measure --log log.csv --metrics top_speed --format csv --precision 2"), ",8.00"));
  EXPECT_TRUE(refused(locosim("verify --preset level.tscn --log log.csv"), {"script"}));
  EXPECT_TRUE(refused(locosim("--preset level.tscn --trace side -o player.gd"), {"player.gd", "--patch"}));
}

TEST_F(GodotGame, FirstStepsGoesBySimulatedTimeAndItsConstantsAreStats) {
  take("first-steps");
  expectFeel("--preset hero.tscn",
             {{"top_speed", 2.2}, {"stop_distance", 0.1467}, {"jump_height", 0.9353}, {"jump_time", 0.8833}});
  const auto row = rowsOf(outputOf("locosim measure --preset hero.tscn --metrics coyote_time --format csv")).at(0);
  EXPECT_NEAR(std::stod(row.at("coyote_time")), 0.09, 1.0 / 60);
  EXPECT_TRUE(refused(locosim("measure --preset hero.tscn --set LEAP=-400.5"), {"whole"}));
  outputOf("locosim tune --preset hero.tscn --target top_speed=3 --target jump_height=1.5 --keep gravity --patch .");
  expectFeel("--preset hero.tscn", {{"top_speed", 3}, {"jump_height", 1.5}});
  EXPECT_EQ(changedLines(), "");
  outputOf("locosim tune --preset hero.tscn --target jump_height=1 --free gravity --patch .");
  expectFeel("--preset hero.tscn", {{"jump_height", 1}});
  EXPECT_TRUE(has(read("project.godot"), "[physics]\n\n2d/default_gravity="));
}

TEST_F(GodotGame, MeadowNeedsItsLevel) {
  take("meadow");
  expectFeel("--preset world.tscn", {{"top_speed", 5},
                                     {"run_top_speed", 7.5},
                                     {"stop_distance", 0.5349},
                                     {"jump_height", 1.488},
                                     {"jump_time", 0.7417}});
  EXPECT_TRUE(refused(locosim("measure --preset fox.tscn"), {"fox.gd:17", "--preset world.tscn"}));
  // It reloads its scene below -10 m, and its fall has no cap.
  EXPECT_TRUE(has(outputOf("locosim reach --preset world.tscn --moves jump --rise -30"), "jump"));
  outputOf("locosim tune --preset world.tscn --target jump_height=2 --target run_top_speed=9 --keep gravity --patch .");
  expectFeel("--preset world.tscn", {{"jump_height", 2}, {"run_top_speed", 9}});
  EXPECT_EQ(changedLines(), "");
}

TEST_F(GodotGame, HuertoIsFasterOnADiagonalAndItsStaminaDoesNotLeak) {
  take("huerto");
  expectFeel("--preset granjera.tscn", {{"top_speed", 0.9}, {"stop_distance", 0.06}, {"run_top_speed", 1.5}});
  write("long.json", R"({"steps": [{"seconds": 3, "move": [0, 1], "run": true}]})");
  const auto rows =
      rowsOf(outputOf("locosim sweep --preset granjera.tscn --trace long.json --vary velocidad=80,81,82 --metrics "
                      "final_speed --threads 1"));
  for (const CsvRow& row : rows) EXPECT_EQ(row.at("final_speed"), "1.5");
  write("walks.json", R"({"controller": "granjera.tscn", "actions": {"run": null}})");
  const auto report =
      nlohmann::json::parse(locosim("audit --preset walks.json --only speed-exploit --format json").out);
  EXPECT_NEAR(report["findings"].at(0)["size"], 41, 2);
  EXPECT_TRUE(has(locosim("audit --preset granjera.tscn --only speed-exploit").out, "diagonal"));
  write("slip.json", R"({"controller": "granjera.tscn", "actions": {"run": "corer"}})");
  EXPECT_TRUE(refused(locosim("measure --preset slip.json"), {"corer", "correr"}));
}

TEST_F(GodotGame, AnUnusedActionIsNamedOnceWhenAnAutoloadReadsTheStick) {
  take("first-steps");
  write("project.godot", read("project.godot") + "\n[autoload]\nPad=\"*res://pad.gd\"\n");
  write("pad.gd", "extends Node\nfunc way(): return Input.get_axis('ui_left', 'ui_right')\n");
  outputOf(R"(sed -i 's/Input.get_axis([^)]*)/Pad.way() * (2 if Input.is_action_pressed("ui_home") else 1)/' hero.gd)");
  EXPECT_TRUE(has(locosim("list stats --preset hero.tscn").err, "the action ui_home takes the character further"));
}

}  // namespace
}  // namespace locosim::test
