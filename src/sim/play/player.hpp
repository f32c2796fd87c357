// A character as a value, which is played by hand, frame by frame, with no trace.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "sim/play/abilities.hpp"

namespace locosim {

constexpr Hands overAir(float x, float y, Buttons held = 0) { return {x, y, held, false}; }

/// The nearest whole number, and at least 1.
inline int framesIn(double seconds, double fps) { return std::max(1, static_cast<int>(std::lround(seconds * fps))); }

/// A copy is a fork, and goes its own way from there.
class Player {
 public:
  /// At rest, unless `start` says otherwise.
  Player(const Stats& stats, double fps, const Start& start = {}) : Player(beginAhead(stats, fps, start)) {}
  /// Along +z.
  static Player atTopSpeed(const Stats& stats, double fps) { return Player(beginAtTopSpeed(stats, false, fps)); }

  Player(const Player& other) : highest(other.highest), character_(other.character_->fork()) {}
  Player(Player&&) = default;
  Player& operator=(const Player& other) { return *this = Player(other); }
  Player& operator=(Player&&) = default;
  ~Player() = default;

  void step(const Hands& hands) { highest = std::max(highest, character_->step(hands).posY); }

  void play(const Input& input) { highest = std::max(highest, character_->step(input).posY); }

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
    return until(hands, [&] { return std::exchange(rose, rose || rising()) && !rising(); });
  }
  int untilLanding(const Hands& hands) {
    return until(hands, [&] { return now().grounded && !rising(); });
  }
  /// For a controller with no such state, 0 at once.
  int untilOutOf(State state, const Hands& hands) {
    return now().state == state ? until(hands, [&] { return now().state != state; }) : 0;
  }

  template <class Read>
  Peak peakOf(const Hands& hands, Read read) {
    Peak peak;
    int frames = 0;
    do step(hands);
    while (peak.take(read(), ++frames / character_->fps()));
    return peak;
  }

  void countFromHere() { character_->countFromHere(); }

  [[nodiscard]] const Frame& now() const { return character_->frame(); }
  [[nodiscard]] std::span<const float> memory() const { return character_->memory(); }
  [[nodiscard]] bool rising() const { return now().velY > 0; }
  [[nodiscard]] int framesIn(double seconds) const { return locosim::framesIn(seconds, character_->fps()); }

  float highest = 0;

 private:
  explicit Player(std::unique_ptr<Character> character) : character_(std::move(character)) {}

  std::unique_ptr<Character> character_;
};

}  // namespace locosim
