// Feel metrics that are found in a log agree with those that are simulated.

#include "sim/log/feel.hpp"

#include <cstdlib>
#include <sstream>

#include "base/format.hpp"
#include "io/preset_file.hpp"
#include "io/trace_file.hpp"
#include "sim/measure/evaluator.hpp"
#include "support/odd_characters.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

/// A game that reads a trace at each frame, whose lengths differ from 1/60 s by up to the fraction `jitter`.
class PlayedGame final : public FrameStream {
 public:
  PlayedGame(const Stats& stats, const InputSource& trace, double jitter, std::uint64_t seed)
      : inputs_(trace.play(kTicksPerSecond)), stepper_(stats), jitter_(jitter), random_(seed) {}

  const Frame* next() override {
    const auto ticks = std::llround(kTicksPerSecond / 60 * (1 + random_.between(-jitter_, jitter_)));
    if (!inputs_->next(tick_)) return nullptr;
    Input input = tick_;
    for (int i = 1; i < ticks; ++i) inputs_->next(tick_);
    input.dt = static_cast<float>(static_cast<double>(ticks) / kTicksPerSecond);
    input.pressed = input.held & ~stepper_.frame().input.held;
    input.released = stepper_.frame().input.held & ~input.held;
    const float height = stepper_.frame().posY;
    const Frame& frame = stepper_.step(input);
    fastestRise = std::max<double>(fastestRise, (frame.posY - height) / input.dt);
    return &frame;
  }

  double fastestRise = 0;

 private:
  static constexpr double kTicksPerSecond = 1200;
  std::unique_ptr<InputStream> inputs_;
  Input tick_;
  Stepper stepper_;
  double jitter_;
  Random random_;
};

/// With no number zeroed, since a character without gravity or acceleration cannot play the drill.
Stats playable(Stats stats) {
  for (const StatId stat : stats.ids()) {
    if (isNumeric(stat) && stats[stat] == 0) stats[stat] = Stats()[stat];
  }
  return stats;
}

Stats randomScriptStats(const std::string& name, std::uint64_t seed) {
  Random random(seed);
  Stats stats = loadPreset(name).stats;
  for (const StatId stat : stats.ids()) {
    const double scaled = stats[stat] * random.between(0.6, 1.5);
    const double value = stat->kind == StatKind::whole ? std::round(scaled) : scaled;
    if (isNumeric(stat) && stat->bounds.contain(value)) stats[stat] = static_cast<float>(value);
  }
  return stats;
}

bool isInTheDrill(const Metric& metric) {
  return metric.name != "run_release_time" && metric.name != "coyote_time" && metric.name != "jump_buffer";
}

struct Tally {
  std::size_t wanted = 0;
  std::size_t found = 0;
  std::vector<std::string> misses;

  /// A miss is beyond both 3% and what one frame of 1/60 s makes of the value.
  void compare(const Stats& stats, const InputSource& trace, double jitter, std::uint64_t seed) {
    constexpr double kFrame = 1.0 / 60 + 1e-5;
    PlayedGame game(stats, trace, jitter, seed);
    const LogFeel feel(game, columnsNamed({"all"}));
    const Metrics& metrics = logFeelMetrics();
    const std::vector<double> truth = measure({metrics}, stats);
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      const Metric& metric = *metrics[i];
      const double got = feel.of(metric).value;
      if (doesNotApply(truth[i])) continue;
      const bool isDrilled = !isNever(truth[i]) && isInTheDrill(metric);
      wanted += isDrilled ? 1 : 0;
      if (isNever(got)) continue;
      found += isDrilled ? 1 : 0;
      const double perSecond = metric.kind == MetricKind::time      ? 1
                               : metric.name.ends_with("height")    ? game.fastestRise
                               : metric.unit == "m"                 ? truth[metric.name.starts_with("run_") ? 1 : 0]
                               : metric.name.ends_with("min_speed") ? 30
                                                                    : 0;
      if (std::abs(got - truth[i]) <= std::max(0.03 * std::abs(truth[i]), perSecond * kFrame)) continue;
      misses.push_back(
          fmt::format("{} is {}, not {}, with seed {} and jitter {}", metric.name, got, truth[i], seed, jitter));
    }
  }

  void drill(const Stats& stats, std::uint64_t seed, std::initializer_list<double> jitters = {0, 0.3}) {
    static const LoadedTrace kDrill = loadTrace("drill");
    for (const double jitter : jitters) compare(stats, *kDrill.inputs, jitter, seed);
  }

  void expectAgreement(std::size_t percentFound) const {
    EXPECT_EQ(join(misses, "\n"), "");
    EXPECT_GE(found * 100, wanted * percentFound);
  }
};

TEST(LoggedFeel, TheDrillShowsAllOfEachBuiltInPreset) {
  for (const std::string_view name : builtInNames(Shelf::presets)) {
    SCOPED_TRACE(name);
    Tally tally;
    tally.drill(loadPreset(std::string(name)).stats, 1);
    tally.expectAgreement(100);
  }
}

TEST(LoggedFeel, TheDrillAgreesForRandomPresets) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    Random random(seed);
    tally.drill(playable(randomStats(random)), seed);
  }
  tally.expectAgreement(100);
}

// It counts as grounded for a frame after it takes off, and as in the air for one after it lands.
TEST(LoggedFeel, TheDrillAgreesForTheLaterRevision) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    Random random(seed);
    Stats stats = playable(randomStats(random));
    stats[statId("revision")] = 1;
    stats[statId("decelerateWhenOverTopSpeed")] = static_cast<float>(seed % 2);
    tally.drill(stats, seed);
  }
  tally.expectAgreement(99);
}

// Some of these cannot jump, or walk faster to one side than ahead, so that the drill shows less.
TEST(LoggedFeel, TheDrillAgreesWhateverTheLaterStats) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    tally.drill(playable(randomLaterStats(random)), seed, {0});
  }
  tally.expectAgreement(85);
}

TEST(LoggedFeel, TheDrillAgreesForScripts) {
  for (const std::string name : {"starter-assets", "quake3", "unreal"}) {
    SCOPED_TRACE(name);
    Tally tally;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      Stats stats = randomScriptStats(name, seed);
      tally.drill(stats, seed, {0});
      // With these two rules, which the next test is about, uneven frames change the motion itself.
      if (name == "quake3") stats[*stats.find("snapVelocity")] = 0;
      if (name == "starter-assets")
        stats[*stats.find("GroundedRadius")] =
            stats[*stats.find("restHeight")] - stats[*stats.find("GroundedOffset")] + 0.005F;
      tally.drill(stats, seed, {0.3});
    }
    tally.expectAgreement(100);
  }
}

// One rounds its velocity in each frame. The other launches a jump again in each frame that begins near the ground.
TEST(LoggedFeel, TwoScriptsDependOnTheFrameTimeAndSeldomMiss) {
  for (const std::string name : {"starter-assets", "quake3"}) {
    SCOPED_TRACE(name);
    Tally tally;
    double widest = 0;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
      const Stats stats = randomScriptStats(name, seed);
      tally.drill(stats, seed, {0.3});
      const auto jumpTime = [&](double fps) { return measure({{&metricNamed("jump_time")}, nullptr, fps}, stats)[0]; };
      for (const double fps : {48, 54, 66, 80}) widest = std::max(widest, std::abs(jumpTime(fps) - jumpTime(60)));
    }
    EXPECT_GT(widest, 1.5 / 60);
    EXPECT_LE(tally.misses.size() * 100, tally.wanted * 4) << join(tally.misses, "\n");
    EXPECT_EQ(tally.found, tally.wanted);
  }
}

// LOCOSIM_SEEDS="FIRST COUNT" tries others.
TEST(LoggedFeel, TheDrillAgreesForOddCharacters) {
  std::uint64_t first = 0;
  std::uint64_t count = 24;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it
  if (const char* seeds = std::getenv("LOCOSIM_SEEDS")) std::istringstream(seeds) >> first >> count;
  Tally tally;
  for (std::uint64_t seed = first; seed < first + count; ++seed)
    tally.drill(Stats(loadScript("odd.lua", oddCharacter(seed).script)), seed, {0});
  // Its sprint tires while it is still gaining speed.
  if (first == 0) tally.drill(Stats(loadScript("odd.lua", oddCharacter(50'109).script)), 50'109, {0});
  fmt::print("{} values, of which the drill showed {} and missed {}\n", tally.wanted, tally.found, tally.misses.size());
  tally.expectAgreement(80);
}

TEST(LoggedFeel, RandomPlayGivesRightValuesOrNone) {
  Tally tally;
  // A floor that appears under a jump, a turn with no drag, and a jump that letting go stops dead.
  std::vector<std::uint64_t> seeds{10054, 10350, 10355};
  for (std::uint64_t seed = 1; seed <= 25; ++seed) seeds.push_back(seed);
  for (const std::uint64_t seed : seeds) {
    Random random(seed);
    const Stats stats = randomStats(random);
    StepTrace trace = randomTrace(random);
    trace.rawStick = false;
    // Keys, which make clean manoeuvres far more often than a stick does.
    for (int i = 0; i < 80; ++i) {
      const Buttons held = (random.chance(0.25) ? button::run : 0) | (random.chance(0.15) ? button::jump : 0) |
                           (random.chance(0.1) ? 4U << random.below(6) : 0);
      Step& step = trace.steps.emplace_back(
          Step::holdAngle(random.between(0.05, 2), 90.0 * static_cast<double>(random.below(4)), held));
      step.tilt = random.chance(0.25) ? 0 : 1;
      step.surface = Surface{};
      step.floor = true;
    }
    for (const double jitter : {0.0, 0.3}) tally.compare(stats, StepSource(trace), jitter, seed);
  }
  tally.expectAgreement(25);
}

class FeelOfALog : public Sandbox {
 protected:
  CsvRow feelOf(const std::string& flags) {
    return rowsOf(outputOf("locosim measure --format csv --metrics feel,top_speed,run_top_speed,apex_time,jump_delay " +
                           flags))
        .at(0);
  }
};

TEST_F(FeelOfALog, ALogThatMayBeMisreadIsDoubted) {
  outputOf("locosim --trace drill -o play.csv");
  EXPECT_FALSE(has(locosim("measure --log play.csv").err, "the velocity is"));
  EXPECT_TRUE(has(locosim("measure --log play.csv --map 'vel_x=vel_x*100' --map 'vel_z=vel_z*100'").err,
                  "the velocity is 100 times what the change of position gives"));

  outputOf(
      "locosim --trace drill --columns time,move_x,move_y,buttons,pos_x,pos_z | "
      R"(awk -F, -v OFS=, 'NR == 1 {$1 = "Stamp"} NR > 1 {$1 = int($1 * 1000 + 0.5)} 1' > rough.csv)");
  EXPECT_TRUE(refused(locosim("measure --log rough.csv --map time=Stamp"), {R"(--map "time=Stamp/1000")"}));
  EXPECT_TRUE(has(locosim("measure --log rough.csv --map time=Stamp/1000").err, "--map time= --map dt= --fps 60"));
  EXPECT_NEAR(std::stod(feelOf("--log rough.csv --map time= --map dt= --fps 60").at("top_speed")), 6, 0.01);
}

TEST_F(FeelOfALog, AFlagMayBeTheOppositeOfOurs) {
  write("play.csv", "dt,vel_x,vel_z,Falling,LocX\n0.25,0,1,0,0\n0.25,0,1,true,0\n0.25,0,1,false,0\n0.25,0,1,0,0\n");
  const Result result = locosim("measure --log play.csv --map 'grounded=!Falling' --metrics air_time --format csv");
  EXPECT_EQ(rowsOf(result.out).at(0).at("air_time"), "0.25");
  EXPECT_FALSE(has(result.err, "is lock"));
}

TEST_F(FeelOfALog, AnEnginesLogGivesTheFeelOfItsRules) {
  const CsvRow got = feelOf("--log $PROJECT/tests/data/calibrate/smooth.csv");
  // Speed eases by 7/60 of what is left in each frame, or by 11/60 without the stick; a jump leaves at 9.5 m/s.
  const std::map<std::string, double> want{{"top_speed", 5.5},
                                           {"run_top_speed", 9},
                                           {"start_time", 38 / 60.0},
                                           {"run_start_time", 38 / 60.0},
                                           {"stop_time", 32 / 60.0},
                                           {"stop_distance", 5.5 * 49 / 11 / 60},
                                           {"reverse_time", 43 / 60.0},
                                           {"turn_time", 51 / 60.0},
                                           {"turn_slide", 5.5 * 53 / 7 / 60},
                                           {"turn_min_speed", 3.89},
                                           {"jump_time", 0.75},
                                           {"jump_height", 1.815},
                                           {"jump_distance", 5.5 * 0.75}};
  for (const auto& [metric, value] : want) EXPECT_NEAR(std::stod(got.at(metric)), value, 0.01 * value) << metric;
  EXPECT_EQ(got.at("stop_time_count") + " " + got.at("stop_time_spread"), "2 0");
  EXPECT_EQ(got.at("run_stop_time") + got.at("brake_angle") + got.at("run_stop_time_count"), "0");
}

TEST_F(FeelOfALog, FewColumnsAndMirroredAxesWillDo) {
  const CsvRow want = feelOf("--preset heavy");
  for (const std::string columns : {"time,pos_x,pos_y,pos_z", "dt,vel_x,vel_y,vel_z,grounded"}) {
    outputOf("locosim --preset heavy --trace drill -o log.csv --columns move_x,move_y,buttons," + columns);
    const CsvRow got = feelOf(columns.starts_with("dt") ? "--log log.csv --map 'vel_z=vel_z*-1'" : "--log log.csv");
    for (const Metric* metric : logFeelMetrics()) {
      const std::string name(metric->name);
      if (!isInTheDrill(*metric)) continue;
      ASSERT_NE(got.at(name), "") << name << " from " << columns;
      EXPECT_NEAR(std::stod(got.at(name)), std::stod(want.at(name)),
                  metric->unit == "s" ? 0.017 : 0.03 * std::stod(want.at(name)))
          << name << " from " << columns;
    }
  }
}

TEST_F(FeelOfALog, AStopThatAWallOrASurfaceEndedIsLeftOut) {
  outputOf(
      "locosim --preset icy --trace drill -o log.csv --columns "
      "dt,move_x,move_y,buttons,vel_x,vel_z,surface_deceleration");
  EXPECT_NE(feelOf("--log log.csv").at("stop_time"), "");
  outputOf("awk -F, -v OFS=, 'NR > 1 && $2 == 0 && $3 == 0 && $5 < 4 {$5 = 0} 1' log.csv > wall.csv");
  outputOf("awk -F, -v OFS=, 'NR > 1 && $2 == 0 && $3 == 0 && $5 < 4 {$7 = 2} 1' log.csv > mud.csv");
  for (const std::string log : {"wall.csv", "mud.csv"}) {
    const CsvRow got = feelOf("--log " + log);
    EXPECT_EQ(got.at("stop_time"), "") << log;
    EXPECT_NE(got.at("turn_time"), "") << log;
  }
}

TEST_F(FeelOfALog, JumpMayBeLetGoLateUnlessThatChangesTheFall) {
  write("t.json", R"({"steps": [{"seconds": 0.3}, {"seconds": 2, "move": [0, 1]},
                                {"seconds": 0.85, "move": [0, 1], "jump": true}, {"seconds": 1, "move": [0, 1]}]})");
  write("hero.lua", R"(stats = {drop = 1}
function step(body, input, stats)
  body.velocity = input.direction * 5
  body.vel_y = body.vel_y - 20 * input.dt * (input.held.jump and 1 or stats.drop)
  if body.grounded and input.pressed.jump then body.vel_y = 10 end
  move(body)
end)");
  const auto jumpTimeWith = [&](const std::string& drop) {
    outputOf("locosim --preset hero.lua --trace t.json --columns all -o log.csv --set drop=" + drop);
    return feelOf("--log log.csv").at("jump_time");
  };
  EXPECT_EQ(jumpTimeWith("1"), feelOf("--preset hero.lua").at("jump_time"));
  EXPECT_EQ(jumpTimeWith("3"), "");
}

TEST_F(FeelOfALog, AHitchSpoilsATakeOffButNotAStop) {
  outputOf("locosim --trace drill --columns dt,move_x,move_y,buttons -o inputs.csv");
  // The lines of the first frame of the walking jump, and of the last frame of the walking stop.
  outputOf("awk -F, -v OFS=, 'NR == 722 || NR == 1664 {$1 = 0.06} 1' inputs.csv > hitches.csv");
  outputOf("locosim --trace hitches.csv --columns all -o log.csv");
  const CsvRow got = feelOf("--log log.csv");
  EXPECT_EQ(got.at("jump_height") + got.at("jump_time"), "");
  EXPECT_EQ(got.at("stop_time"), "0.216667");
}

TEST_F(FeelOfALog, TheMarkOfAChangeIsExplainedOnlyIfItIsUsed) {
  outputOf("locosim --trace drill -o log.csv");
  const std::string beside = "locosim measure --log log.csv --metrics stop_time --preset ";
  EXPECT_FALSE(has(outputOf(beside + "default"), "*"));
  EXPECT_TRUE(has(outputOf(beside + "icy"), "* marks a change from log.csv."));
  EXPECT_FALSE(has(outputOf("locosim measure --preset icy --preset icy --fps 30,60"), "*"));
}

TEST_F(FeelOfALog, TextOffersItAndDataGivesItOnRequest) {
  outputOf("locosim --trace drill | head -n 1000 > log.csv");
  const Result text = locosim("measure --log log.csv --preset default");
  EXPECT_TRUE(ended(text, 0, "seen once"));
  EXPECT_TRUE(has(text.err, "stop_time, stop_distance: at top speed, let go of the stick"));
  EXPECT_EQ(linesOf(outputOf("locosim measure --log log.csv --format csv")).at(0),
            "preset,fps," + linesOf(outputOf("locosim --trace jump --summary")).at(0));
  const std::string json = outputOf("locosim measure --log log.csv --metrics start_time,stop_time --format json");
  for (const char* part :
       {R"("start_time": 0.483333)", R"("start_time_count": 1)", R"("stop_time": null)", R"("stop_time_spread": null)"})
    EXPECT_TRUE(has(json, part));
}

}  // namespace
}  // namespace locosim::test
