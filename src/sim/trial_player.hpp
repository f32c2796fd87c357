// A character that is played by hand, frame by frame, with no trace.
#pragma once

#include <algorithm>

#include "sim/metrics.hpp"

namespace locosim::trials {

/// What the player does on a frame, and whether there is a floor.
struct Hands {
  float x = 0;
  float y = 0;
  Buttons held = 0;
  bool floor = true;
};

constexpr Hands overAir(float x, float y, Buttons held = 0) { return {x, y, held, false}; }

/// A character in the hands of a trial. A copy goes its own way from there.
class Player {
 public:
  /// At rest.
  explicit Player(const Feel& feel)
      : body(feel.stats.controller().spawn(feel.stats, {})), stats_(&feel.stats), fps_(feel.fps) {}

  /// Along +z.
  static Player atTopSpeed(const Feel& feel) {
    Player player(feel);
    const RunUp start = runUp(feel.stats, false, feel.fps);
    player.body = start.body;
    player.startClock_ = start.clock;
    return player;
  }

  void step(const Hands& hands) {
    const Buttons before = prepared_.input.held;
    const Input input{.clock = static_cast<float>(startClock_ + frames_ / fps_),
                      .dt = static_cast<float>(1 / fps_),
                      .moveX = hands.x,
                      .moveY = hands.y,
                      .held = hands.held,
                      .pressed = hands.held & ~before,
                      .released = before & ~hands.held,
                      .surface = {},
                      .floor = hands.floor};
    prepareInput(prepared_, input, *stats_);
    stepFrame(*stats_, prepared_, body, static_cast<std::uint64_t>(++frames_));
    highest = std::max(highest, body.height);
  }

  void hold(const Hands& hands, int frames) {
    while (frames-- > 0) step(hands);
  }

  /// The frames that it took, at least 1; or 0 if kPatience ran out.
  template <class Done>
  int until(const Hands& hands, Done done) {
    for (int frames = 1; frames <= framesIn(kPatience); ++frames) {
      step(hands);
      if (done()) return frames;
    }
    return 0;
  }

  int untilApex(const Hands& hands) {
    bool rose = false;
    return until(hands, [&] { return std::exchange(rose, rose || body.verticalVelocity > 0) && !rising(); });
  }
  int untilLanding(const Hands& hands) {
    return until(hands, [&] { return body.grounded && !rising(); });
  }
  /// For a controller with no such state, 0 at once.
  int untilOutOf(State state, const Hands& hands) {
    return body.state == state ? until(hands, [&] { return body.state != state; }) : 0;
  }

  template <class Read>
  float highestOf(const Hands& hands, Read read) {
    Peak peak;
    const int before = frames_;
    until(hands, [&] { return !peak.take(read(), (frames_ - before) / fps_); });
    return peak.highest();
  }
  float topSpeedWith(const Hands& hands) {
    return highestOf(hands, [&] { return speed(); });
  }

  [[nodiscard]] float speed() const { return length(body.velocity); }
  [[nodiscard]] bool rising() const { return body.verticalVelocity > 0; }
  [[nodiscard]] bool resting() const { return speed() <= stats_->description().restSpeed; }
  [[nodiscard]] bool forwardSpeedGone() const { return body.velocity.z <= stats_->description().restSpeed; }
  [[nodiscard]] int framesIn(double seconds) const {
    return std::max(1, static_cast<int>(std::lround(seconds * fps_)));
  }

  Body body;
  float highest = 0;

 private:
  const Stats* stats_;
  double fps_;
  double startClock_ = 0;
  int frames_ = 0;
  PreparedInput prepared_;
};

}  // namespace locosim::trials
