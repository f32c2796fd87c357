// Slopes and courses in the real engine, and `move` held against them. caves.lua is a translation of the game `caves`.
#include "base/format.hpp"
#include "base/words.hpp"
#include "io/preset_file.hpp"
#include "sim/measure/evaluator.hpp"
#include "support/courses.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class GodotWorld : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp -r $PROJECT/tests/data/godot4/caves/. $PROJECT/tests/data/games/caves.lua .");
  }

  /// A row for the game, and one for the script.
  [[nodiscard]] std::vector<CsvRow> measured(const std::string& arguments) const {
    return rowsOf(outputOf("locosim measure --preset level.tscn --preset caves.lua --format csv " + arguments));
  }
};

TEST_F(GodotWorld, ACapsuleRidesOverACornerAndJumpsFromAWall) {
  outputOf(
      R"(sed -i 's/type="RectangleShape2D"/type="CapsuleShape2D"/; s/^size = Vector2(12, 22)/radius = 6.0\nheight = 22.0/' player.tscn)");
  const double height = std::stod(measured("--metrics jump_height").at(0).at("jump_height"));
  const Result result = locosim(fmt::format("reach --preset level.tscn --gap 2 --rise {:.3f},8", height + 0.04));
  for (const char* way : {"over the corner of the ledge", "wall jumps on the far face"})
    EXPECT_TRUE(ended(result, 0, way));
}

TEST_F(GodotWorld, CavesAndItsTranslationHaveTheKnownAnswers) {
  const auto both = measured("--metrics max_slope,max_step,wall_slide_speed,wall_jump_height,wall_climb");
  for (const CsvRow& row : both) {
    EXPECT_EQ(row.at("max_slope"), "45");
    EXPECT_LT(std::stod(row.at("max_step")), 0.5 / 16);
    EXPECT_NEAR(std::stod(row.at("wall_slide_speed")), 3.125, 0.005);
    EXPECT_NEAR(std::stod(row.at("wall_jump_height")), 2.607, 0.005);
    EXPECT_NEAR(std::stod(row.at("wall_climb")), 0.89, 0.02);
  }
  write("low.json", R"({"course": [{"floor": 9, "ceiling": 2.5}],
                        "steps": [{"seconds": 0.5, "move": [1, 0]}, {"seconds": 1, "jump": true}]})");
  write("walk.json", R"({"steps": [{"seconds": 3, "move": [1, 0]}]})");
  write("suite.json",
        R"({"cases": [{"name": "gate", "preset": "level.tscn", "reach": {"gap": 2, "rise": 8, "clears": false}}]})");
  EXPECT_TRUE(ended(locosim("check suite.json"), 1, "wall jumps"));
  for (const CsvRow& row : measured("--trace low.json --metrics peak_height,air_time")) {
    EXPECT_NEAR(std::stod(row.at("peak_height")), 1.124, 0.01);
    EXPECT_NEAR(std::stod(row.at("air_time")) * 60, 15, 0.01);
  }
  for (const std::string preset : {"level.tscn", "caves.lua"}) {
    const auto rows =
        rowsOf(outputOf("locosim sweep --vary surface.slope=20,30,44,-20,-30 --trace walk.json --metrics "
                        "top_speed,air_time --preset " +
                        preset));
    const std::array known{7.064, 6.0, 4.139, 8.07, 8.12};
    for (std::size_t i = 0; i < known.size(); ++i) {
      EXPECT_NEAR(std::stod(rows.at(i).at("top_speed")), known.at(i), known.at(i) * 0.02) << preset;
      EXPECT_EQ(rows.at(i).at("air_time"), "0") << preset;
    }
    EXPECT_TRUE(ended(locosim("audit --only slope-hop,slope-creep,ceiling-stick,wall-charge --preset " + preset), 0,
                      "4 passed"));
  }
}

TEST_F(GodotWorld, CavesAndItsTranslationAgreeOnEveryMetric) {
  for (const char* slope : {"0", "25", "-25"}) {
    std::vector<std::string_view> names = namesIn(everyFeelMetric());
    if (slope != std::string_view("0")) names = namesIn(feelMetrics());
    const auto rows = measured(fmt::format("--set surface.slope={} --metrics {}", slope, join(names, ",")));
    for (const std::string_view name : names) {
      const std::string& game = rows.at(0).at(std::string(name));
      const std::string& script = rows.at(1).at(std::string(name));
      if (name == "half_tilt_speed" || name == "least_tilt") continue;  // the game is played with keys
      ASSERT_EQ(game.empty(), script.empty()) << name << " at " << slope;
      if (game.empty()) continue;
      const Metric& metric = metricNamed(name);
      const double tick = metric.kind == MetricKind::time ? 1.001 / 60 : metric.unit == "m" ? 8.0 / 60 : 0;
      EXPECT_NEAR(std::stod(script), std::stod(game), std::max(tick, 0.02 * std::stod(game)))
          << name << " at " << slope;
    }
  }
}

/// The script's body as the game left it on this frame, by the variables that the test gave the game.
Body bodyAsIn(const Character& game, const Stats& gameStats, Body body, const Stats& script) {
  const auto slotOf = [](const Stats& stats, std::string_view name) {
    const std::vector<MemoryInfo>& memory = stats.description().memory;
    return static_cast<std::size_t>(std::ranges::find(memory, name, &MemoryInfo::name) - memory.begin());
  };
  const std::span<const float> variables = game.memory();
  const auto seen = [&](std::string_view name) { return variables[slotOf(gameStats, name)]; };
  body.position = {game.frame().posX, 0};
  body.height = game.frame().posY;
  body.velocity = {seen("own.x") / 16, 0};
  body.verticalVelocity = -seen("own.y") / 16;
  body.grounded = seen("floored") != 0;
  body.memory[contact::onWall] = seen("walled");
  body.memory[contact::wallNormalX] = seen("away");
  for (const auto& [own, games] :
       {std::pair{"buffer", "buffer"}, {"dashing", "dashing"}, {"can_dash", "can_dash"}, {"heading", "facing"}})
    body.memory[slotOf(script, own)] = seen(games);
  return body;
}

TEST_F(GodotWorld, MoveDoesAsTheEngineDoesOneTickAtATime) {
  outputOf(
      R"(sed -i 's/^var buffer.*/&\nvar own := Vector2.ZERO\nvar floored := true\nvar walled := false\nvar away := 0.0/
s/^\tmove_and_slide()/&\n\town = velocity\n\tfloored = is_on_floor()\n\twalled = is_on_wall()\n\taway = get_wall_normal().x/' player.gd)");
  const Stats gameStats = loadPreset(path("level.tscn")).stats;
  const Stats script = loadPreset(path("caves.lua")).stats;
  constexpr float kTolerance = 0.01F * 8;
  int ticks = 0;
  int alike = 0;
  std::map<std::string, int> misses;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    StepTrace trace;
    trace.start = randomCourse(random, 22.0 / 16);
    trace.steps = randomSidePlay(random, 300);
    const std::unique_ptr<Character> game = beginCharacter(gameStats, 60, trace.start);
    Stepper ours(script, trace.start);
    Sampler sampler(trace, 60);
    for (Input input; sampler.next(input) && game->frame().posY > -30; ++ticks) {
      game->step(input);
      ours.step(input);
      const Body real = bodyAsIn(*game, gameStats, ours.body(), script);
      const Body& made = ours.body();
      const bool isAlike = std::abs(made.velocity.x - real.velocity.x) <= kTolerance &&
                           std::abs(made.verticalVelocity - real.verticalVelocity) <= kTolerance;
      const float apart = 16 * std::hypot(made.position.x - real.position.x, made.height - real.height);
      alike += isAlike ? 1 : 0;
      ++misses[fmt::format("{} velocity, {} floor, {} wall, {} px apart", isAlike ? "same" : "other",
                           made.grounded == real.grounded ? "same" : "other",
                           made.memory[contact::onWall] == real.memory[contact::onWall] ? "same" : "other",
                           apart <= 0.2F ? "up to 0.2"
                           : apart <= 1  ? "up to 1"
                                         : "over 1")];
      ours.body() = real;
    }
  }
  for (const auto& [kind, count] : misses) fmt::print("{:6} of {} ticks: {}\n", count, ticks, kind);
  EXPECT_GT(ticks, 20000);
  EXPECT_GE(alike, 0.99 * ticks);
}

}  // namespace
}  // namespace locosim::test
