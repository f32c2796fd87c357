#include "features/sweep/sweep.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/play.hpp"

namespace locosim::test {
namespace {

using namespace sweeping;

/// Every stat of each row is its own, and so is the frame rate of some.
class RandomRows final : public SweepRows {
 public:
  RandomRows(Random& random, std::uint64_t count, bool sharesStick) {
    for (const StatId stat : Stats().ids()) variables_.push_back({stat});
    variables_.emplace_back();
    size_ = count;
    for (std::uint64_t row = 0; row < count; ++row) {
      Stats& stats = presets.emplace_back(sharesStick ? randomStats(random) : randomLaterStats(random));
      for (const StatId stat : stats.ids()) {
        if (sharesStick && stat->is(trait::readsStick)) stats[stat] = stat->defaultValue;
      }
      rates.push_back(random.chance(0.9) ? 60 : 37);
    }
  }

  void read(std::uint64_t first, std::span<double> values) const override {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t row = first + i / variables_.size();
      const std::size_t column = i % variables_.size();
      values[i] = column < Stats().ids().size() ? presets[row][Stats().ids()[column]] : rates[row];
    }
  }

  std::vector<Stats> presets;
  std::vector<double> rates;
};

/// Trace metrics from the frames of an ordinary run, then the feel metrics of that preset alone.
std::vector<double> singleRun(const Stats& stats, const StepSource& trace, double fps, std::set<State>& seen) {
  Run run(stats, trace, fps);
  Totals<float> totals;
  while (const Frame* frame = run.next()) {
    addFrame(totals, *frame);
    seen.insert(frame->state);
  }
  std::vector<double> values;
  for (const Metric* metric : traceMetrics()) values.push_back(metric->ofRun(totals));
  for (const double value : measure({everyFeelMetric(), nullptr, fps, InstructionSet::scalar}, stats))
    values.push_back(value);
  return values;
}

std::vector<std::vector<double>> sweptInShards(SweepPlan plan, std::uint64_t shards) {
  std::vector<std::vector<double>> rows;
  for (plan.shard = {1, shards}; plan.shard.number <= shards; ++plan.shard.number) {
    sweep(plan, [&](const SweepBlock& block) {
      return [&rows, block] {
        for (std::size_t i = 0; i < block.size(); ++i)
          rows.emplace_back(block.row(i).begin() + std::ssize(Stats().ids()) + 1, block.row(i).end());
      };
    });
  }
  return rows;
}

TEST(Sweep, EachRowEqualsTheSingleRunToTheBit) {
  Metrics all;
  for (const Metric& metric : metricTable()) all.push_back(&metric);
  std::set<State> seen;
  std::uint64_t seed = 0;
  for (const std::uint64_t count : {1, 15, 17, 63, 64, 65, 100, 131}) {
    Random random(++seed);
    StepTrace script = randomTrace(random);
    if (seed == 3) {  // with nothing to launch, the engine skips facing
      for (Step& step : script.steps) step.held &= ~Stats().description().launchButtons;
    }
    const StepSource trace(script);
    const RandomRows rows(random, count, seed % 2 == 0);
    std::vector<std::vector<double>> expected;
    for (std::size_t row = 0; row < count; ++row)
      expected.push_back(singleRun(rows.presets[row], trace, rows.rates[row], seen));
    for (const InstructionSet set : availableInstructionSets()) {
      for (unsigned threads = 1; threads <= 3; ++threads) {
        const auto got = sweptInShards({{}, &rows, {all, &trace, {}, set}, {}, threads}, 1 + (seed + threads) % 3);
        ASSERT_EQ(got.size(), count);
        for (std::size_t i = 0; i < count * all.size(); ++i) {
          const std::size_t row = i / all.size();
          ASSERT_PRED2(sameValue, got[row][i % all.size()], expected[row][i % all.size()])
              << all[i % all.size()]->name << ", row " << row << ", seed " << seed << ", " << nameOf(set) << ", "
              << threads << " threads";
        }
      }
    }
  }
  EXPECT_EQ(seen.size(), kStateCount);
}

/// Long stretches in which only the stick moves, broken by all that must end one.
StepTrace mostlyWalking(Random& random, bool launches) {
  StepTrace script = randomTrace(random);
  for (Step& step : script.steps) {
    if (random.chance(0.8)) {
      step.held &= button::run;
      step.floor = true;
      step.surface = Surface{};
    }
    if (!launches) step.held &= ~Stats().description().launchButtons;
  }
  return script;
}

TEST(Sweep, LanesThatWalkTogetherEqualSingleRuns) {
  const bool wasSlow = hasSlowSquareRoot;
  const Metrics lean{&metricNamed("peak_speed"), &metricNamed("mean_speed"), &metricNamed("final_x"),
                     &metricNamed("brake_count")};
  for (std::uint64_t seed = 1; seed <= 24; ++seed) {
    Random random(seed);
    hasSlowSquareRoot = seed % 3 == 0;
    const StepSource trace(mostlyWalking(random, seed % 4 < 2));
    // Near neighbours, as in a sweep, since lanes that are far apart are seldom all in one state.
    std::vector<Stats> presets(70, randomStats(random));
    for (Stats& stats : presets) {
      for (const char* name : {"acceleration", "turningDrag", "runningTopSpeed", "brakeThreshold", "rotationSpeed"})
        stats[statId(name)] *= static_cast<float>(random.between(0.9, 1.1));
    }
    const Metrics metrics = seed % 2 == 0 ? lean : traceMetrics();
    std::vector<double> expected;
    for (const Stats& stats : presets) {
      locosim::Run run(stats, trace);
      const Totals<float> totals = totalsOfRun(run);
      for (const Metric* metric : metrics) expected.push_back(metric->ofRun(totals));
    }
    for (const InstructionSet set : availableInstructionSets())
      EXPECT_EQ(Evaluator({metrics, &trace, {}, set}, presets[0]).evaluate(presets), expected)
          << "seed " << seed << ", " << nameOf(set);
  }
  hasSlowSquareRoot = wasSlow;
}

// A surface makes each preset play alone, through Controller::step, and this one changes nothing on the ground.
TEST(Sweep, ManoeuvresOfABatchEqualThosePlayedAlone) {
  const Metrics metrics{&metricNamed("run_release_time"), &metricNamed("stop_distance"), &metricNamed("run_stop_time")};
  int releases = 0;
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    Random random(seed);
    const Stats stats = seed % 2 == 0 ? randomStats(random) : randomLaterStats(random);
    Stats alone = stats;
    alone[statId("surface.gravity")] = 2;
    const std::vector<double> together = measure({metrics}, stats);
    const std::vector<double> expected = measure({metrics}, alone);
    for (std::size_t i = 0; i < metrics.size(); ++i)
      EXPECT_PRED2(sameValue, together[i], expected[i]) << metrics[i]->name << ", seed " << seed;
    releases += isNever(expected[0]) ? 0 : 1;
  }
  EXPECT_GT(releases, 10);
  EXPECT_LT(releases, 55);
}

TEST(Metrics, ManoeuvresStartAtTheSpeedThatOtherStatsGive) {
  const Metrics metrics{&metricNamed("stop_distance"), &metricNamed("start_time")};
  const std::vector<double> atSeven = measure({metrics}, statsWith({{"topSpeed", 7}}));
  // That remap takes a full stick to (1 + deadZone) / (1 - deadZone).
  for (const Stats& stats : {statsWith({{"minTopSpeed", 7}}),
                             statsWith({{"applyInputMagnitude", 1}, {"deadZoneRemap", 2}, {"deadZone", 1 / 13.0F}})}) {
    const std::vector<double> values = measure({metrics}, stats);
    EXPECT_NEAR(values[0], atSeven[0], 0.002);
    EXPECT_EQ(values[1], atSeven[1]);
  }
}

TEST(Metrics, SheddingOverspeedDoesNotShortenAStopFromTopSpeed) {
  const Metrics metrics{&metricNamed("stop_distance"), &metricNamed("run_stop_distance")};
  EXPECT_EQ(measure({metrics}, statsWith({{"decelerateWhenOverTopSpeed", 1}})), measure({metrics}, {}));
}

TEST(Sweep, MetricAloneEqualsThatMetricAmongAll) {
  Random random(9);
  const StepSource trace(randomTrace(random));
  const Stats stats = randomStats(random);
  const Metrics metrics = traceMetrics();
  const std::vector<double> together = measure({metrics, &trace}, stats);
  for (std::size_t i = 0; i < metrics.size(); ++i)
    EXPECT_EQ(measure({{metrics[i]}, &trace}, stats).front(), together[i]) << metrics[i]->name;
}

TEST(Metrics, DistanceHoldsOverThreeHours) {
  StepTrace script;
  script.start.velocity = {0, 6};
  script.steps = {Step::hold(3 * 3600, 0, 1)};
  const StepSource trace(script);
  const std::vector<double> values = measure({{&metricNamed("distance"), &metricNamed("mean_speed")}, &trace}, {});
  EXPECT_NEAR(values[0] / (6 * 3 * 3600), 1, 1e-6);
  EXPECT_NEAR(values[1], 6, 6e-6);
}

TEST(Metrics, BrakeAngleIsWhereTheModelBrakes) {
  const Stats stats = statsWith({{"brakeThreshold", -2.5F}});
  const double angle = measure({{&metricNamed("brake_angle")}}, stats).front();
  for (const double side : {-0.01, 0.01}) {
    Step turn = Step::hold(0.01, 0, 1);
    turn.cameraYaw = angle + side;
    EXPECT_EQ(play(stats, {turn}, {{0, 6}})[0].state, side < 0 ? State::walk : State::brake);
  }
}

TEST(Sampling, TapShorterThanAFrameStillCounts) {
  const auto frames = play({}, {Step::hold(0.02, 0, 0), Step::hold(0.001, 0, 0, button::jump), Step::hold(0.1, 0, 0)});
  EXPECT_EQ(frames[2].input.held, 0U);
  EXPECT_EQ(frames[2].input.pressed & frames[2].input.released, button::jump);
  EXPECT_EQ(frames[2].velY, 10);
}

TEST(Sampling, HandsResetAndTheWorldPersists) {
  Step first = Step::hold(0.05, 1, 0, button::run);
  first.cameraYaw = -90;
  first.surface = Surface{.gravity = 2};
  const Input last = play({}, {first, Step::hold(0.05, 0, 0)}).back().input;
  EXPECT_EQ(std::tuple(last.moveX, last.held, last.cameraYaw, last.surface.gravity), std::tuple(0, 0U, 270, 2));
}

TEST(Sampling, ButtonHeldAcrossStepsIsPressedOnce) {
  int presses = 0;
  for (const Frame& frame : play({}, {Step::hold(0.1, 0, 0, button::jump), Step::hold(0.1, 1, 0, button::jump)}))
    presses += frame.input.pressed != 0 ? 1 : 0;
  EXPECT_EQ(presses, 1);
}

}  // namespace
}  // namespace locosim::test
