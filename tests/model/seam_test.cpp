// The commands' computations on a controller that they have never heard of.
#include <gtest/gtest.h>

#include "features/calibrate/fit.hpp"
#include "features/sweep/sweep.hpp"
#include "features/tune/tune.hpp"
#include "support/play.hpp"
#include "support/synthetic_log.hpp"

namespace locosim::test {
namespace {

constexpr std::array kCartStats{placedAt(0, {"pull", "cart", StatKind::amount, 10}),
                                placedAt(1, {"limit", "cart", StatKind::amount, 5})};
constexpr StatId kPull(kCartStats[0]);
constexpr StatId kLimit(kCartStats[1]);

/// Its velocity moves toward the stick at a fixed rate. It has no button, and a state of its own.
class Cart final : public Rules {
 public:
  [[nodiscard]] const Description& description() const override { return description_; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    const Vec<float> gap = prepared.intent.direction * stats[kLimit] - body.velocity;
    body.velocity = body.velocity + cap(gap, stats[kPull] * prepared.input.dt);
    body.position = body.position + body.velocity * prepared.input.dt;
    body.state = description_.states[length(body.velocity) > 0 ? 1 : 0];
    return {};
  }

 private:
  Description description_{"cart", {kPull, kLimit}, {State::idle, stateNamed("roll")}};
};

Stats cartWith(float pull, float limit) {
  static const Cart cart;
  Stats stats(cart);
  stats[kPull] = pull;
  stats[kLimit] = limit;
  return stats;
}

double metricOf(const Stats& stats, std::string_view name) { return measure({{&metricNamed(name)}}, stats).front(); }

TEST(Seam, Runs) {
  const std::vector<Frame> frames = play(cartWith(10, 5), {Step::hold(1, 1, 0)});
  EXPECT_NEAR(frames.at(14).velX, 2.5, 1e-5);
  EXPECT_EQ(frames.back().speed, 5);
  EXPECT_EQ(nameOf(frames.back().state), "roll");
  EXPECT_GT(frames.back().state, State::stomp);
}

TEST(Seam, Measures) {
  const Stats cart = cartWith(10, 5);
  EXPECT_NEAR(metricOf(cart, "start_time"), 0.5, 1e-6);
  EXPECT_NEAR(metricOf(cart, "reverse_time"), 1, 1e-6);
  EXPECT_NEAR(metricOf(cart, "stop_distance"), 5.0 * 5 / (2 * 10) - 5.0 / 60 / 2, 1e-4);
  for (const char* name : {"jump_height", "run_stop_time", "brake_angle", "dash_distance", "backflip_height"}) {
    EXPECT_TRUE(doesNotApply(metricOf(cart, name))) << name;
  }
  EXPECT_FALSE(doesNotApply(metricOf(cartWith(0, 5), "stop_time")));
}

TEST(Seam, SweepsAsItRuns) {
  StepTrace steps;
  steps.steps = {Step::hold(0.4, 0, 1), Step::hold(0.3, 1, 0)};
  const StepSource trace(steps);
  const sweeping::GridRows rows({sweeping::Axis::stepped({kPull}, 1, 1, 150, 10)});
  std::size_t seen = 0;
  const Survey survey{{&metricNamed("final_z"), &metricNamed("stop_time")}, &trace};
  sweeping::sweep({cartWith(10, 5), &rows, survey, {}, 2}, [&](const sweeping::SweepBlock& block) -> Finish {
    return [&, block] {
      for (std::size_t i = 0; i < block.size(); ++i, ++seen) {
        const Stats cart = cartWith(static_cast<float>(block.row(i)[0]), 5);
        EXPECT_EQ(block.row(i)[1], play(cart, steps).back().posZ);
        EXPECT_TRUE(sameValue(block.row(i)[2], metricOf(cart, "stop_time")));
      }
    };
  });
  EXPECT_EQ(seen, 150U);
}

TEST(Seam, Tunes) {
  const tuning::Tuning tuned = tuning::tune(
      {.base = cartWith(10, 5), .targets = {{&metricNamed("stop_distance"), {3, 3}, true}}, .kept = {kLimit}});
  EXPECT_TRUE(tuned.met);
  EXPECT_NEAR(tuned.stats[kPull], 5.0 * 5 / (2 * 3), 0.15);
}

TEST(Seam, Fits) {
  Random random(1);
  const calibration::GameLog log = syntheticLog(cartWith(17, 3.5F), {.seconds = 20, .has = {}}, random);
  const calibration::Fit found = calibration::fit(log, cartWith(10, 5), {kPull, kLimit}, {});
  EXPECT_TRUE(found.stats == cartWith(17, 3.5F)) << found.stats[kPull] << ' ' << found.stats[kLimit];
  EXPECT_EQ(found.after.matched, found.after.compared);
}

}  // namespace
}  // namespace locosim::test
