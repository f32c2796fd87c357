// Each rule by which a manoeuvre in a log is taken or left out, on a log that is drawn to need it.
#include <gtest/gtest.h>

#include "base/maths.hpp"
#include "sim/log/feel.hpp"

namespace locosim::test {
namespace {

constexpr Vec<float> kNil{0, 0};
constexpr Vec<float> kStickAhead{0, 1};
constexpr Vec<float> kStickAside{1, 0};
constexpr Vec<float> kCruise{0, 6};

/// A log that is drawn piece by piece. Its positions follow from its velocities.
class Sketch final : public FrameStream {
 public:
  explicit Sketch(float fps = 60) {
    frames_.emplace_back().input.dt = 1 / fps;
    frames_.back().grounded = true;
    go(18, kNil, kNil);
  }

  /// The velocity changes evenly over these frames.
  Sketch& go(int count, Vec<float> stick, Vec<float> velocity, Buttons held = 0) {
    Frame frame = frames_.back();
    const Vec<float> from{frame.velX, frame.velZ};
    frame.input = Input{};
    frame.input.dt = frames_.front().input.dt;
    frame.input.moveX = stick.x;
    frame.input.moveY = stick.z;
    frame.input.held = held;
    frame.state = State::walk;
    for (int i = 1; i <= count; ++i) {
      const Vec<float> now = from + (velocity - from) * (static_cast<float>(i) / static_cast<float>(count));
      frame.velX = now.x;
      frame.velZ = now.z;
      frames_.push_back(frame);
    }
    return *this;
  }
  Sketch& cruise(Vec<float> stick = kStickAhead, Buttons held = 0) {
    return go(30, stick, kCruise, held).go(60, stick, kCruise, held);
  }
  Sketch& stop() { return go(15, kNil, kNil); }

  /// A parabola of 30 frames, of which jump is held for the first `heldFor`. Ten frames on the ground follow.
  Sketch& jump(int heldFor = 30, float height = 1) {
    const Vec<float> stick{frames_.back().input.moveX, frames_.back().input.moveY};
    const Vec<float> velocity{frames_.back().velX, frames_.back().velZ};
    for (int i = 1; i <= 30; ++i) {
      go(1, stick, velocity, i <= heldFor ? button::jump : 0);
      frames_.back().posY = height * static_cast<float>(i * (30 - i)) / 225;
      frames_.back().grounded = i == 30;
    }
    return go(10, stick, velocity);
  }

  /// Changes `count` frames, from the one that is `back` from the end.
  Sketch& edit(std::size_t back, std::size_t count, void (*change)(Frame&)) {
    for (std::size_t i = 0; i < count; ++i) change(frames_.at(frames_.size() - back + i));
    return *this;
  }
  Sketch& editAll(void (*change)(Frame&)) { return edit(frames_.size(), frames_.size(), change); }

  double operator[](std::string_view metric) { return valueOf(metric, columnsNamed({"all"})); }
  double valueOf(std::string_view metric, const Columns& columns) {
    return LogFeel(*this, columns).of(metricNamed(metric)).value;
  }

  const Frame* next() override {
    if (played_ == frames_.size()) return nullptr;
    Frame& frame = frames_[played_++];
    frame.posX += position_.x += frame.velX * frame.input.dt;
    frame.posZ += position_.z += frame.velZ * frame.input.dt;
    return &frame;
  }

 private:
  std::vector<Frame> frames_;
  std::size_t played_ = 0;
  Vec<float> position_;
};

constexpr double kWithin = 0.002;

TEST(LogGuards, ATopSpeedIsASteadyPushFromBelow) {
  EXPECT_EQ(Sketch().cruise()["top_speed"], 6);
  EXPECT_EQ(Sketch().cruise().go(1, kStickAhead, {0, 6.01F})["top_speed"], 6) << "noise in the last frame";
  EXPECT_TRUE(isNever(Sketch().cruise(kStickAhead, button::jump)["top_speed"])) << "a jump that is being charged";
  EXPECT_TRUE(isNever(Sketch().go(1, kStickAhead, {0, 0.05F}).go(60, kStickAhead, {0, 0.05F})["top_speed"])) << "stuck";
  EXPECT_TRUE(isNever(Sketch().cruise(kStickAhead, button::run).cruise()["top_speed"])) << "speed kept from a run";
  EXPECT_TRUE(isNever(Sketch().go(9, kNil, {3, 0}).go(9, kStickAhead, {3, 6}).go(60, kStickAhead, {3, 6})["top_speed"]))
      << "speed kept sideways";
  EXPECT_TRUE(isNever(Sketch().go(30, kStickAhead, {0, 9}).cruise()["top_speed"])) << "slowed by a wall";
  EXPECT_TRUE(isNever(Sketch().cruise().go(240, kStickAhead, {0, 6.2F})["top_speed"])) << "still creeping up";
}

TEST(LogGuards, TheStickIsFullAndOnAnAxis) {
  EXPECT_TRUE(isNever(Sketch().cruise({0.6F, 0.8F})["top_speed"]));
  EXPECT_TRUE(isNever(Sketch().cruise({0, 0.95F})["top_speed"]));
  EXPECT_EQ(Sketch().cruise({0, 0.95F}).editAll([](Frame& f) { f.input.rawStick = true; })["top_speed"], 6);
}

TEST(LogGuards, AStartAnswersTheStickAtOnce) {
  EXPECT_NEAR(Sketch().go(4, kStickAhead, kNil).cruise()["start_time"], 34 / 60.0, kWithin);
  EXPECT_NEAR(Sketch(20).go(2, kStickAhead, kNil).cruise()["start_time"], 32 / 20.0, kWithin);
  EXPECT_TRUE(isNever(Sketch().go(30, kStickAhead, kNil).cruise()["start_time"]));
}

TEST(LogGuards, AStopBeginsAtASteadyTopSpeedAndNothingInterferes) {
  EXPECT_NEAR(Sketch().cruise().stop()["stop_time"], 0.25, kWithin);
  const auto spoils = [](std::size_t back, void (*change)(Frame&)) {
    return isNever(Sketch().cruise().stop().edit(back, 1, change)["stop_time"]);
  };
  EXPECT_TRUE(spoils(40, [](Frame& f) { f.input.pressed = button::dash; }));
  EXPECT_TRUE(spoils(18, [](Frame& f) { f.grounded = false; }));
  EXPECT_TRUE(spoils(18, [](Frame& f) { f.state = State::brake; }));
  EXPECT_TRUE(spoils(5, [](Frame& f) { f.input.floor = false; }));
  EXPECT_TRUE(spoils(5, [](Frame& f) { f.state = State::crouch; }));
  EXPECT_TRUE(spoils(5, [](Frame& f) { f.posY = 0.02F; }));
  EXPECT_TRUE(spoils(5, [](Frame& f) { f.posX = 1; }));
  Sketch slowed;
  slowed.cruise().go(9, {0, 0.5F}, {0, 5}).go(30, kStickAhead, {0, 5}).stop();
  EXPECT_TRUE(isNever(slowed["stop_time"]));
  Sketch justArrived;
  justArrived.cruise().go(9, {0, 0.5F}, {0, 5}).go(12, kStickAhead, kCruise).stop();
  EXPECT_TRUE(isNever(justArrived["stop_time"]));

  const Columns flat = columnsNamed({"move_y", "buttons", "vel_z"});
  EXPECT_NEAR(Sketch().cruise().stop().valueOf("stop_time", flat), 0.25, kWithin);
  EXPECT_TRUE(isNever(Sketch().cruise().jump().stop().valueOf("stop_time", flat))) << "it may be in the air";
}

TEST(LogGuards, OnlyUnevenFramesAreResampled) {
  EXPECT_NEAR(Sketch(59).cruise().stop()["stop_time"], 15 / 59.0, kWithin);
  Sketch snapped;
  snapped.cruise().go(18, kNil, {0, 0.6F}).go(1, kNil, kNil).edit(1, 1, [](Frame& f) { f.input.dt *= 1.2F; });
  EXPECT_NEAR(snapped["stop_time"], 19 / 60.0, kWithin) << "a snap to a standstill takes one frame, however long";
}

TEST(LogGuards, ATurnThatHangsOnRoundingIsLeftOut) {
  const auto fading = [](Vec<float> stick) {
    return Sketch().cruise().go(12, stick, {6, 0.051F}).go(60, stick, {6, 0});
  };
  EXPECT_NEAR(fading(kStickAside)["turn_time"], 61 / 60.0, kWithin);
  EXPECT_NEAR(fading(kStickAside).editAll([](Frame& f) { std::swap(f.velX, f.velZ); })["turn_time"], 61 / 60.0,
              kWithin);
  EXPECT_TRUE(isNever(fading({1, 0.01F})["turn_time"]));

  const auto halting = [] { return Sketch().cruise().go(12, kStickAside, kNil); };
  const auto turnCamera = [](Frame& f) {
    f.input.cameraYaw = 30;
    f.velX = f.velZ / 2;
    f.velZ *= 0.8660254F;
  };
  EXPECT_NEAR(halting()["turn_time"], 0.2, kWithin);
  EXPECT_TRUE(isNever(halting().editAll(turnCamera)["turn_time"]));

  Sketch drifting;
  drifting.cruise().go(1, kStickAside, {0, 2}).go(1, kStickAside, {6, 0.3F}).go(60, kStickAside, {6, 0.3F});
  EXPECT_NEAR(drifting["turn_min_speed"], 2, kWithin);
}

TEST(LogGuards, AJumpIsHeldAndLandsOnTheLevel) {
  const auto edited = [](std::size_t back, std::size_t count, void (*change)(Frame&)) {
    return Sketch().cruise().jump().edit(back, count, change);
  };
  EXPECT_NEAR(Sketch().cruise().jump()["jump_time"], 0.5, kWithin);
  EXPECT_NEAR(Sketch(30).cruise().jump()["jump_time"], 1, kWithin) << "slow frames are no hitches";
  EXPECT_NEAR(Sketch().cruise().go(2, kStickAhead, kCruise, button::jump).jump()["jump_time"], 0.5, kWithin);
  EXPECT_NEAR(edited(40, 4, [](Frame& f) { f.grounded = true; })["jump_time"], 0.5, kWithin) << "a long sensor";
  EXPECT_NEAR(edited(11, 1, [](Frame& f) { f.posY = 0.05F; })["jump_time"], 0.5, kWithin) << "it settles";
  EXPECT_TRUE(isNever(edited(11, 11, [](Frame& f) { f.posY = 0.1F; })["jump_time"])) << "a step";
  EXPECT_TRUE(isNever(edited(20, 20, [](Frame& f) { f.velZ = 0; })["jump_distance"])) << "a wall";
  EXPECT_TRUE(isNever(edited(35, 2, [](Frame& f) { f.input.held = 0; })["jump_height"])) << "a second press";
  EXPECT_TRUE(isNever(Sketch().cruise().jump(15)["jump_height"])) << "letting go may have ended the rise";
  EXPECT_TRUE(isNever(Sketch().cruise().jump(20)["jump_time"])) << "too little of the fall shows its curve";

  Sketch loading = edited(40, 1, [](Frame& f) { f.input.dt *= 2; });
  EXPECT_TRUE(isNever(loading.edit(145, 1, [](Frame& f) { f.input.dt = 5; })["jump_height"])) << "one hides no other";
}

TEST(LogGuards, HopsOnEitherSideStandInForOneOfATenthOfASecond) {
  EXPECT_NEAR(Sketch().jump(4, 1).jump(8, 2)["hop_height"], 1.5, kWithin);
  EXPECT_NEAR(Sketch().jump(2, 1).jump(12, 1)["hop_height"], 1, kWithin);
  EXPECT_TRUE(isNever(Sketch().jump(2, 1).jump(12, 2)["hop_height"]));
}

}  // namespace
}  // namespace locosim::test
