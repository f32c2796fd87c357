// Feel metrics that are found in a log agree with those that are simulated.

#include "sim/log_feel.hpp"

#include "io/preset_file.hpp"
#include "io/trace_file.hpp"
#include "sim/evaluator.hpp"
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
    return &stepper_.step(input);
  }

 private:
  static constexpr double kTicksPerSecond = 1200;
  std::unique_ptr<InputStream> inputs_;
  Input tick_;
  Stepper stepper_;
  double jitter_;
  Random random_;
};

/// With no number zeroed, since a character without gravity or acceleration cannot play the drill.
Stats playableStats(Random& random) {
  Stats stats = randomStats(random);
  for (const StatId stat : stats.ids()) {
    if (isNumeric(stat) && stats[stat] == 0) stats[stat] = Stats()[stat];
  }
  return stats;
}

struct Tally {
  int wanted = 0;
  int found = 0;
};

/// Whatever is found must be within 3%, or what that many frames make of it.
void compareFeel(const Stats& stats, const InputSource& trace, double jitter, std::uint64_t seed, Tally& tally,
                 int frames = 1) {
  PlayedGame game(stats, trace, jitter, seed);
  const LogFeel feel(game, columnsNamed({"all"}));
  const Metrics& metrics = logFeelMetrics();
  const std::vector<double> truth = measure({metrics}, stats);
  const double frame = frames * (1 + jitter) / 60 + 1e-5;
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const Metric& metric = *metrics[i];
    const double got = feel.of(metric).value;
    if (doesNotApply(truth[i])) continue;
    const bool isDrilled = !isNever(truth[i]) && metric.name != "run_release_time";
    tally.wanted += isDrilled ? 1 : 0;
    if (isNever(got)) continue;
    tally.found += isDrilled ? 1 : 0;
    const double speed = metric.name.ends_with("height") ? 25 : truth[metric.name.starts_with("run_") ? 1 : 0];
    const double slack = metric.kind == MetricKind::time      ? frame
                         : metric.unit == "m"                 ? speed * frame
                         : metric.name.ends_with("min_speed") ? 30 * frame
                                                              : 0;
    EXPECT_NEAR(got, truth[i], std::max(0.03 * std::abs(truth[i]), slack))
        << metric.name << ", seed " << seed << ", jitter " << jitter;
  }
}

TEST(LoggedFeel, TheDrillShowsAllOfEachBuiltInPreset) {
  const LoadedTrace drill = loadTrace("drill");
  for (const std::string_view name : builtInNames(Shelf::presets)) {
    SCOPED_TRACE(name);
    Tally tally;
    for (const double jitter : {0.0, 0.3})
      compareFeel(loadPreset(std::string(name)).stats, *drill.inputs, jitter, 1, tally);
    EXPECT_EQ(tally.found, tally.wanted);
  }
}

TEST(LoggedFeel, TheDrillAgreesForRandomPresets) {
  const LoadedTrace drill = loadTrace("drill");
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    Random random(seed);
    const Stats stats = playableStats(random);
    for (const double jitter : {0.0, 0.3}) compareFeel(stats, *drill.inputs, jitter, seed, tally);
  }
  EXPECT_GT(tally.found, tally.wanted * 98 / 100);
}

TEST(LoggedFeel, TheDrillAgreesForScripts) {
  const LoadedTrace drill = loadTrace("drill");
  for (const std::string name : {"starter-assets", "quake3", "unreal"}) {
    SCOPED_TRACE(name);
    Tally tally;
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
      Random random(seed);
      Stats stats = loadPreset(name).stats;
      for (const StatId stat : stats.ids()) {
        const double value = stats[stat] * random.between(0.6, 1.5);
        if (isNumeric(stat) && stat->bounds.contain(value)) stats[stat] = static_cast<float>(value);
      }
      compareFeel(stats, *drill.inputs, 0, seed, tally);
      // These rules round their speeds or feel the ground a frame late, so uneven frames change the motion itself.
      compareFeel(stats, *drill.inputs, 0.1, seed, tally, 2);
    }
    EXPECT_GT(tally.found, tally.wanted * 95 / 100);
  }
}

TEST(LoggedFeel, RandomPlayGivesRightValuesOrNone) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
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
    compareFeel(stats, StepSource(trace), 0, seed, tally);
  }
  EXPECT_GT(tally.found, tally.wanted / 4);
}

class FeelOfALog : public Sandbox {
 protected:
  CsvRow feelOf(const std::string& flags) {
    return rowsOf(outputOf("locosim measure --format csv --metrics feel,top_speed,run_top_speed " + flags)).at(0);
  }
};

TEST_F(FeelOfALog, AnEnginesLogGivesTheFeelOfItsRules) {
  const CsvRow got = feelOf("--log $PROJECT/tests/data/godot/smooth.csv");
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
      if (name == "run_release_time") continue;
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
