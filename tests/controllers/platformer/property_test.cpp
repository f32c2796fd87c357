#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "base/maths.hpp"
#include "controllers/platformer/stat_table.hpp"
#include "sim/measure/columns.hpp"
#include "sim/measure/evaluator.hpp"
#include "support/play.hpp"

namespace locosim::test {
namespace {

constexpr long double kRadiansPerDegree = std::numbers::pi_v<long double> / 180;

TEST(Property, MirroredInputMirrorsVelocityAndPosition) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    Random random(seed);
    Stats stats = randomStats(random);
    stats[statId("deadZoneRemap")] = platformer::remap::bySign;
    for (const StatId launch :
         {statId("canGroundDash"), statId("canAirDash"), statId("canAirDive"), statId("canBackflip")})
      stats[launch] = 0;
    StepTrace script = randomTrace(random);
    for (Step& step : script.steps) step.cameraYawTo.reset();
    StepTrace mirrored = script;
    mirrored.start.velocity.x *= -1;
    for (Step& step : mirrored.steps) {
      step.moveX = {-step.moveX.from, -step.moveX.to};
      if (step.stickAngle) step.stickAngle = Ramp{-step.stickAngle->from, -step.stickAngle->to};
    }
    const std::vector<Frame> left = play(stats, script);
    const std::vector<Frame> right = play(stats, mirrored);
    for (std::size_t i = 0; i < left.size(); ++i) {
      ASSERT_EQ(std::tuple(left[i].velX, left[i].velZ, left[i].posX, left[i].posZ, left[i].state),
                std::tuple(-right[i].velX, right[i].velZ, -right[i].posX, right[i].posZ, right[i].state))
          << "seed " << seed << ", frame " << i + 1;
    }
  }
}

TEST(Property, CameraTurnsTheDirectionByItsYaw) {
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    Step step = Step::holdAngle(0.01, random.between(-180, 180));
    const Frame plain = play({}, {step})[0];
    step.cameraYaw = random.between(-720, 720);
    const Frame turned = play({}, {step})[0];
    const long double radians = std::atan2(turned.dirX, turned.dirZ) - std::atan2(plain.dirX, plain.dirZ);
    ASSERT_NEAR(std::remainder(radians / kRadiansPerDegree - *step.cameraYaw, 360), 0, 1e-3);
  }
}

TEST(Property, ExtremeButValidInputGivesFiniteOutput) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const auto extreme = [&] { return std::array{0.0F, 1e-45F, 1e-20F, 1e-5F, 1.0F, 1e6F, 1e6F}.at(random.below(7)); };
    Stats stats = randomStats(random);
    for (const StatId stat : Stats().ids()) {
      if (isContinuous(stat) && stat->bounds.low == 0 && !stat->bounds.excludesHigh && random.chance(0.5))
        stats[stat] = extreme();
    }
    stats[statId("brakeThreshold")] = -extreme();
    stats[statId("deadZone")] = std::min(extreme(), std::nextafter(1.0F, 0.0F));
    stats[statId("deadZoneMax")] = std::max(extreme(), std::nextafter(stats[statId("deadZone")], 2.0F));
    StepTrace script = randomTrace(random);
    script.fps = random.chance(0.5) ? 1 : 20;
    script.start.velocity = {extreme(), -extreme()};
    for (Step& step : script.steps) {
      step.seconds *= 3;
      step.tilt = extreme();
      step.moveX = {extreme(), -extreme()};
      if (step.surface) step.surface = Surface{extreme(), extreme(), extreme(), extreme(), extreme()};
    }
    for (const Frame& frame : play(stats, script)) {
      for (const Column& column : columnTable())
        ASSERT_TRUE(std::isfinite(column.get(frame))) << column.name << ", seed " << seed << ", frame " << frame.number;
    }
    const StepSource trace(script);
    for (const double value : measure({traceMetrics(), &trace}, stats)) ASSERT_TRUE(std::isfinite(value)) << seed;
    for (const double value : measure({feelMetrics(), &trace}, stats)) ASSERT_FALSE(std::isinf(value)) << seed;
  }
}

TEST(Mathematics, SineAndCosineAgreeWithLongDouble) {
  Random random(2);
  for (int i = 0; i < 20'000; ++i) {
    const double angle = random.between(-1, 1) * (i % 2 == 0 ? 7 : 1e6);
    ASSERT_NEAR(sinCosRadians(angle).sin, sinl(angle), 1e-15) << angle;
    ASSERT_NEAR(sinCosRadians(angle).cos, cosl(angle), 1e-15) << angle;
    ASSERT_NEAR(sinCosDegrees(angle).sin, sinl(fmodl(angle, 360) * kRadiansPerDegree), 1e-15) << angle;
  }
  EXPECT_EQ(sinCosDegrees(-270).sin, 1);
  EXPECT_EQ(sinCosDegrees(-270).cos, 0);
}

TEST(Mathematics, HeadingAgreesWithLongDouble) {
  Random random(3);
  for (int i = 0; i < 20'000; ++i) {
    const auto x = static_cast<float>(random.between(-9, 9));
    const auto z = static_cast<float>(random.between(-9, 9));
    ASSERT_NEAR(headingOf(x, z), atan2l(x, z) / kRadiansPerDegree, 3e-5);
  }
  EXPECT_EQ(headingOf(-0.0F, -1.0F), 180);
  EXPECT_EQ(headingOf(-2.0F, 2.0F), -45);
}

TEST(Mathematics, LogarithmAndExponentialAgreeWithLongDouble) {
  Random random(4);
  for (int i = 0; i < 20'000; ++i) {
    const double power = random.between(-700, 700);
    ASSERT_NEAR(exponential(power) / expl(power), 1, 1e-12);
    ASSERT_NEAR(naturalLog(std::exp(power)), power, 1e-12);
  }
}

}  // namespace
}  // namespace locosim::test
