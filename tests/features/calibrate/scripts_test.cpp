// verify and fit for controllers that describe nothing of their stats and memory.
#include "features/calibrate/study.hpp"
#include "io/preset_file.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// Those of an engine whose contacts add 0.002 m/s.
constexpr double kContactNoise = 0.002;
constexpr float kContactTolerance = 0.005F;

Stats scriptStats(const std::string& name, std::initializer_list<StatValue> changes = {}) {
  Stats stats = loadPreset(name.ends_with(".lua") ? projectPath("tests/data/calibrate/" + name) : name).stats;
  for (const auto& [stat, value] : changes) stats[statOf(stats, stat)] = value;
  return stats;
}

/// The frame at which the first stretch begins, or 0.
std::size_t firstMiss(const Stats& stats, const calibration::GameLog& log, float tolerance) {
  const calibration::Agreement agreement = calibration::agreementOf(stats, log, {tolerance});
  return agreement.stretches.empty() ? 0 : agreement.stretches.front().firstRow + 1;
}

calibration::LoggedResults columnsFor(std::uint64_t seed) {
  constexpr std::array<calibration::LoggedResults, 5> kColumns{{{.verticalVelocity = true, .grounded = true},
                                                                {.verticalVelocity = true},
                                                                {.grounded = true},
                                                                {},
                                                                {true, true, true, true, true, true, true}}};
  return kColumns[seed % kColumns.size()];
}

/// Fits just the stats in which `start` differs.
void expectFitBack(const Stats& game, const Stats& start, const calibration::GameLog& log) {
  const calibration::Fit found = calibration::fit(log, start, statsThatDiffer(game, start), {});
  EXPECT_EQ(found.after.matched, found.after.compared);
  for (const calibration::Estimate& estimate : found.estimates) {
    const StatId stat = estimate.stat;
    if (estimate.evidence == calibration::Evidence::bounded && estimate.range.holds(game[stat])) continue;
    EXPECT_NEAR(found.stats[stat], game[stat], std::fabs(game[stat]) / 100) << stat->name;
  }
}

TEST(VerifyScript, MatchesANoisyLogThatBeginsAnywhere) {
  for (const char* name : {"hero.lua", "roller.lua"}) {
    const Stats game = scriptStats(name);
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
      Random random(seed);
      LogRecipe recipe{.seconds = 10, .has = columnsFor(seed), .skippedFrames = random.below(900)};
      recipe.fps = seed % 2 == 0 ? 60 : 0;
      recipe.noise = kContactNoise;
      EXPECT_EQ(firstMiss(game, syntheticLog(game, recipe, random), kContactTolerance), 0U) << name << ' ' << seed;
    }
  }
}

TEST(VerifyScript, MatchesTheShippedControllers) {
  for (const char* name : {"starter-assets", "quake3", "unreal"}) {
    const Stats game = scriptStats(name);
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      Random random(seed);
      const LogRecipe recipe{.seconds = 10,
                             .has = columnsFor(seed),
                             .skippedFrames = seed < 10 ? 0 : random.below(900),
                             .ledges = seed / 5 % 2 == 1,
                             .fps = seed % 2 == 0 ? 60.0 : 0};
      EXPECT_EQ(firstMiss(game, syntheticLog(game, recipe, random), 0.001F), 0U) << name << ' ' << seed;
    }
  }
}

TEST(FitScript, RecoversTimersAndCountsAndPassesOverFailures) {
  Random random(2);
  const Stats game = scriptStats("roller.lua");
  const Stats start = scriptStats(
      "roller.lua", {{"time_to_speed", 0.42F}, {"roll_time", 0.26F}, {"landing_frames", 3}, {"gravity", 27}});
  expectFitBack(game, start, syntheticLog(game, {.seconds = 20, .skippedFrames = 300, .noise = kContactNoise}, random));
}

TEST(FitScript, RecoversTheShippedControllers) {
  const std::array<std::pair<const char*, Stats>, 3> games{
      {{"starter-assets", scriptStats("starter-assets", {{"MoveSpeed", 3}, {"JumpHeight", 1.7F}, {"Gravity", -20}})},
       {"quake3", scriptStats("quake3", {{"g_speed", 400}, {"g_gravity", 600}, {"pm_friction", 4}})},
       {"unreal", scriptStats("unreal", {{"MaxWalkSpeed", 450}, {"AirControl", 0.3F}, {"JumpZVelocity", 600}})}}};
  for (const auto& [name, game] : games) {
    SCOPED_TRACE(name);
    Random random(2);
    expectFitBack(game, scriptStats(name), syntheticLog(game, {.seconds = 12, .ledges = false, .fps = 60}, random));
  }
}

class Scripts : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp \"$PROJECT\"/tests/data/calibrate/{*.*,godot/*.csv} .");
  }
};

TEST_F(Scripts, SmoothMatchesGodotAndIsRecovered) {
  const std::string log = " --preset smooth.lua --log smooth.csv ";
  EXPECT_TRUE(ended(locosim("verify --tolerance 0.005" + log), 0, "2312 of 2312"));
  EXPECT_EQ(locosim("verify --tolerance 0.005 --set deceleration=11.55" + log).status, 1);
  const std::string json = outputOf(
      "locosim fit --format json --set walk_speed=3.6 --set run_speed=12 --set acceleration=9.5 "
      "--set deceleration=7 --set air_control=0.48 --set gravity=17 --set jump_speed=13" +
      log);
  for (const char* stat :
       {R"("walk_speed": 5.5)", R"("run_speed": 9,)", R"("acceleration": 7,)", R"("deceleration": 11,)",
        R"("air_control": 0.35,)", R"("gravity": 26,)", R"("jump_speed": 9.5,)"}) {
    EXPECT_TRUE(has(json, stat));
  }
}

/// At a steady 60 fps, each of its timers ends on a knife edge, where Godot's doubles and our floats may part.
TEST_F(Scripts, TimersMatchGodotToTheFrame) {
  const std::string verify = "verify --preset hero.lua --tolerance 0.02 --log ";
  for (const std::string columns : {"1-9", "1-7", "1-5,7,9"}) {
    outputOf("cut -d, -f" + columns + " hero.csv > part.csv");
    EXPECT_EQ(locosim(verify + "part.csv").status, 0) << columns;
  }
  for (const std::string wrong : {"dash_time=0.27", "dash_time=0.23", "dash_cooldown=1.1", "dash_cooldown=0.9",
                                  "jumps=1", "jumps=3", "jump_buffer=0.1", "coyote_time=0.3"}) {
    EXPECT_EQ(locosim(verify + "hero.csv --set " + wrong).status, 1) << wrong;
  }
  outputOf("sed -n '1p;92,$p' hero.csv > mid-dash.csv");
  EXPECT_EQ(locosim(verify + "mid-dash.csv").status, 0);
}

/// Its dash and its jump buffer end together.
constexpr const char* kDasher = R"(
stats = {dash_time = 0.15, buffer_time = 0.15}
memory = {dash = 0, buffer = 0}
function step(body, input, stats)
  body.dash = input.pressed.dash and stats.dash_time or math.max(body.dash - input.dt, 0)
  body.buffer = input.pressed.jump and stats.buffer_time or math.max(body.buffer - input.dt, 0)
  body.velocity = body.dash > 0 and input.direction * 20 or input.direction * (body.buffer > 0 and 2 or 5)
  move(body)
end)";
constexpr const char* kDashes = R"({"steps": [{"repeat": 3, "steps": [
  {"frames": 30, "move": [0, 1]}, {"frames": 20, "move": [1, 0], "dash": true, "jump": true}]}]})";

TEST_F(Scripts, TimersThatEndAFrameFromTheGamesAreNamed) {
  write("dasher.lua", kDasher);
  write("dashes.json", kDashes);
  const std::string game = " --set dash_time=0.149 --set buffer_time=0.149";
  outputOf("locosim --preset dasher.lua --trace dashes.json -o play.csv" + game);
  const std::string verify = "verify --preset dasher.lua --log play.csv";
  EXPECT_EQ(locosim(verify).status, 0);
  EXPECT_TRUE(ended(locosim(verify + " --set buffer_time=0.149"), 0, "use dash_time=0.149"));
  EXPECT_TRUE(ended(locosim(verify + game + " --format json"), 0, R"("timers_off_by_a_frame": {})"));
}

/// It keeps its velocity in memory, and pulls harder while it rises.
constexpr const char* kLeaper = R"(
stats = {jump = 33, gravity = 55, pull = 2}
memory = {vy = 0}
function step(body, input, stats)
  if body.grounded then
    body.vy = input.pressed.jump and stats.jump or -1
  else
    body.vy = body.vy - stats.gravity * (body.vy > 0 and stats.pull or 1) * input.dt
  end
  body.vel_y = body.vy
  move(body)
end)";

/// Each jump reaches a speed of just 0, which the game's rounding may leave on either side.
TEST_F(Scripts, ATieInMemoryLeavesNoTrace) {
  write("leaper.lua", kLeaper);
  write("leaps.json",
        R"({"fps": 50, "steps": [{"repeat": 6, "steps": [{"frames": 5}, {"frames": 50, "jump": true}]}]})");
  for (const std::string jump : {"33.00001", "32.99999"}) {
    outputOf("locosim --preset leaper.lua --trace leaps.json -o leaps.csv --set jump=" + jump);
    EXPECT_TRUE(ended(locosim("verify --preset leaper.lua --log leaps.csv"), 0, "329 of 329")) << jump;
    EXPECT_EQ(locosim("verify --preset leaper.lua --log leaps.csv --set jump=33.01").status, 1);
    EXPECT_TRUE(has(outputOf("locosim fit --preset leaper.lua --log leaps.csv --set jump=36 --format json"),
                    "\"changed\": {\n    \"jump\": 33\n  }"))
        << jump;
  }
}

TEST_F(Scripts, ALoggedFacingHidesNoTurningRate) {
  write("circler.lua", R"(
function step(body, input)
  body.velocity = turn(vec(0, 5), body.facing)
  body.facing = body.facing + stats.rate * input.dt
  move(body)
end
stats = {rate = 90})");
  outputOf("locosim --preset circler.lua --trace zigzag -o circle.csv");
  EXPECT_EQ(locosim("verify --preset circler.lua --log circle.csv").status, 0);
  EXPECT_TRUE(
      ended(locosim("verify --preset circler.lua --log circle.csv --set rate=0"), 1, "the preset turns otherwise"));
}

TEST_F(Scripts, OneThatForgetsToMoveIsTold) {
  write("still.lua", "function step(body, input) body.velocity = input.direction end");
  EXPECT_TRUE(has(locosim("measure --preset still.lua").err, "end `step` with move(body)"));
}

TEST_F(Scripts, EveryMetricNeedsNoTrace) {
  EXPECT_TRUE(ended(locosim("measure --preset hero.lua --metrics every"), 0, "coyote_time"));
}

TEST_F(Scripts, OwnStatesAreMatchedLoosely) {
  write("roll.json", R"({"steps": [{"seconds": 0.5, "move": [0, 1]}, {"seconds": 1, "move": [1, 0], "dash": true}]})");
  outputOf("locosim --preset roller.lua --trace roll.json --columns all > run.csv");
  for (const std::string name : {"Roll", "RollState", "Rolling", "State.ROLL"}) {
    outputOf("sed 's/,roll,/," + name + ",/; s/,jog,/,Jogging,/' run.csv > log.csv");
    EXPECT_TRUE(ended(locosim("verify --preset roller.lua --log log.csv"), 0, "89 of 89")) << name;
    EXPECT_EQ(locosim("verify --preset roller.lua --log log.csv --set roll_time=0.5").status, 1);
  }
  EXPECT_TRUE(
      refused(locosim("verify --preset roller.lua --log run.csv --set time_to_speed=0"), {"frame 2", "roller.lua"}));
}

TEST_F(Scripts, OneLineGivesThePlatformerAnotherRule) {
  write("mine.lua",
        "inherits = \"platformer\"\nfunction step(body, input, stats)\n"
        "  super(body, input, body.state == \"idle\" and {friction = 0} or nil)\nend\n");
  EXPECT_TRUE(ended(locosim("verify --preset mine.lua --log no-idle-friction.csv"), 0, "127 of 127"));
  EXPECT_EQ(locosim("verify --log no-idle-friction.csv").status, 1);
}

}  // namespace
}  // namespace locosim::test
