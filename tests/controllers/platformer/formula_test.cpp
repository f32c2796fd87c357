// Each expectation here is worked out from the stats, not recorded.
#include <gtest/gtest.h>

#include <cmath>

#include "controllers/platformer/stat_table.hpp"
#include "support/play.hpp"

namespace locosim::test {
namespace {

constexpr double kDt = 1.0 / 60;

template <class Condition>
std::size_t firstFrame(const std::vector<Frame>& frames, Condition holds) {
  return static_cast<std::size_t>(std::find_if(frames.begin(), frames.end(), holds) - frames.begin()) + 1;
}

TEST(Formula, TopSpeedComesAfterSpeedOverAcceleration) {
  for (const float acceleration : {7.0F, 13.0F, 41.0F}) {
    const auto frames = play(statsWith({{"acceleration", acceleration}}), {Step::hold(2, 0, 1)});
    const double accelerating = std::ceil(6 / (acceleration * kDt));
    EXPECT_EQ(firstFrame(frames, [](const Frame& f) { return f.speed == 6; }), 1 + accelerating);  // idle takes one
  }
}

TEST(Formula, StoppingDistanceIsAnArithmeticSeries) {
  for (const float friction : {5.5F, 28.0F, 70.0F}) {
    const auto frames = play(statsWith({{"friction", friction}}), {Step::hold(2, 0, 0)}, {{0, 6}});
    const double loss = friction * kDt;
    const double moving = std::floor(6 / loss);
    EXPECT_NEAR(frames.back().posZ, kDt * (6 * moving - loss * moving * (moving + 1) / 2), 1e-4);
    EXPECT_EQ(firstFrame(frames, [](const Frame& f) { return f.state == State::idle; }), moving + 1);
  }
}

TEST(Formula, TurningVelocityFallsByDragEachFrame) {
  for (const auto& [held, drag] : {std::pair{Buttons{0}, 28.0}, std::pair{button::run, 14.0}}) {
    for (const Frame& frame : play({}, {Step::hold(0.6, 1, 0, held)}, {{0, 6}})) {
      EXPECT_NEAR(frame.turningSpeed, std::max(0.0, 6 - drag * kDt * static_cast<double>(frame.number)), 1e-4);
      EXPECT_EQ(frame.turningX, 0);
    }
  }
}

TEST(Formula, BrakeBeginsJustBelowTheThreshold) {
  const auto stateAfterReversing = [](float speed) {
    return play({}, {Step::hold(kDt, 0, -1)}, {{0, speed}})[0].state;
  };
  EXPECT_EQ(stateAfterReversing(0.8F), State::walk);
  EXPECT_EQ(stateAfterReversing(std::nextafter(0.8F, 1.0F)), State::brake);
}

TEST(Formula, SurfacesMultiplyTheStats) {
  Step onMud = Step::hold(3, 0, 1);
  onMud.surface = Surface{.acceleration = 0.5F, .topSpeed = 0.25F};
  const auto frames = play({}, {onMud});
  EXPECT_NEAR(frames[1].speed, 13 * 0.5 * kDt, 1e-6);
  EXPECT_EQ(frames.back().speed, 1.5F);
}

TEST(Formula, JumpRisesByItsSeries) {
  const auto frames = play({}, {Step::hold(1, 0, 0, button::jump)});
  const double rising = std::floor(17 / (38 * kDt));
  float highest = 0;
  for (const Frame& frame : frames) highest = std::max(highest, frame.posY);
  EXPECT_NEAR(highest, kDt * (17 * (rising + 1) - 38 * kDt * rising * (rising + 1) / 2), 1e-4);
}

TEST(Formula, EachRemapSendsUpAndLeftItsOwnWay) {
  const auto degreesLeft = [](float rule) {
    const Frame frame = play(statsWith({{"deadZoneRemap", rule}}), {Step::holdAngle(kDt, -30)})[0];
    return std::atan2(-frame.dirX, frame.dirZ);
  };
  const double up = std::sqrt(0.75);
  EXPECT_NEAR(degreesLeft(platformer::remap::subtract), std::atan2(0.5 + 0.125, up - 0.125), 1e-6);
  EXPECT_NEAR(degreesLeft(platformer::remap::bySign), std::atan2(0.5 - 0.125, up - 0.125), 1e-6);
  EXPECT_NEAR(degreesLeft(platformer::remap::outward), std::atan2(0.5 + 0.125, up + 0.125), 1e-6);
}

TEST(Formula, OverspeedRuleDecidesWhatFollowsARun) {
  const auto finalSpeed = [](float rule, bool releasesOnTheMove) {
    const std::vector<Step> steps{Step::hold(1, 0, 1, releasesOnTheMove ? button::run : 0), Step::hold(1, 0, 1)};
    return play(statsWith({{"overspeed", rule}}), steps, {{0, 7.5F}}).back().speed;
  };
  EXPECT_EQ(finalSpeed(platformer::overspeed::keep, true), 7.5F);
  EXPECT_EQ(finalSpeed(platformer::overspeed::clampOnRelease, true), 6);
  EXPECT_EQ(finalSpeed(platformer::overspeed::clampOnRelease, false), 7.5F);
  EXPECT_EQ(finalSpeed(platformer::overspeed::clampUnlessRunning, false), 6);
}

TEST(Formula, LockIgnoresTheStickForItsLength) {
  Step locked = Step::hold(1, 0, 1);
  locked.lock = 0.24F;
  EXPECT_EQ(firstFrame(play({}, {locked}), [](const Frame& f) { return f.dirZ == 1; }), std::ceil(0.24 / kDt) + 1);
}

TEST(Formula, SlowFacingDoesNotDrift) {
  StepTrace script;
  script.fps = 1000;
  script.start = {{0, 6}, 170};
  script.steps = {Step::hold(100, 0, 1)};
  const double perFrame = 1.5F * 0.001F;
  EXPECT_NEAR(play(statsWith({{"rotationSpeed", 1.5F}}), script).back().facing, 170 - 100'000 * perFrame, 0.0002);
}

TEST(Formula, HalfTurnOfFacingGoesClockwise) {
  EXPECT_NEAR(play({}, {Step::hold(kDt, 0, -1)}, {{0, -6}, 0})[0].facing, 970 * kDt, 1e-4);
}

}  // namespace
}  // namespace locosim::test
