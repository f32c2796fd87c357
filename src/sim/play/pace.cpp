#include "sim/play/pace.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace locosim {
namespace {

/// A position and a velocity, along the ground or up.
struct Motion {
  Vec<float> position;
  Vec<float> velocity;
};

Motion motionAlongGround(const Frame& frame) { return {{frame.posX, frame.posZ}, {frame.velX, frame.velZ}}; }
Motion motionUp(const Frame& frame) { return {{frame.posY, 0}, {frame.velY, 0}}; }

/// Engines move by the new velocity, the old one, or their mean.
bool isExplained(const Motion& before, const Motion& now, float dt) {
  constexpr float kRounding = 0.005F;
  const Vec<float> pace = (now.position - before.position) / dt;
  return std::ranges::any_of(std::array{now.velocity, before.velocity, (now.velocity + before.velocity) / 2},
                             [&](Vec<float> velocity) { return length(pace - velocity) <= kRounding * length(pace); });
}

/// Whether the velocity accounts for the motion: in each of the first frames that move, or else over two seconds, since
/// a game may move on its own tick or by whole pixels. It waits for motion for `patience` seconds.
bool velocityHolds(Character& character, const Hands& hands, Motion (*read)(const Frame&), double patience,
                   TickFinder& ticks) {
  constexpr int kEnoughFrames = 3;
  constexpr double kLongLook = 2;
  constexpr float kMostApart = 0.05F;  // a tick of 20 Hz in that time, while the speed grows
  const auto dt = static_cast<float>(1 / character.fps());
  Vec<float> moved;
  Vec<float> told;
  float path = 0;
  float rounding = 0;  // a crawl may be too slow to change a position
  int frames = 0;
  bool allExplained = true;
  for (double waited = 0; frames * static_cast<double>(dt) < kLongLook && waited < patience;) {
    const Motion before = read(character.frame());
    const Motion now = read(character.step(hands));
    const Vec<float> step = now.position - before.position;
    if (frames == 0 && length(step) == 0 && length(now.velocity) == 0) {
      waited += dt;
      continue;
    }
    allExplained = allExplained && isExplained(before, now, dt);
    if (++frames == kEnoughFrames && allExplained) return true;
    ticks.take(length(step), dt);
    moved = moved + step;
    told = told + now.velocity * dt;
    path += length(step);
    rounding += 4 * std::numeric_limits<float>::epsilon() * length(now.position);
  }
  return allExplained ||
         length(moved - told) <= std::max(kMostApart, 2 * dt / static_cast<float>(kLongLook)) * path + rounding;
}

class PacedCharacter final : public Character {
 public:
  PacedCharacter(std::unique_ptr<Character> real, const Misreport& misreport)
      : Character(real->fps()), real_(std::move(real)), misreport_(misreport) {
    frame_ = real_->frame();
  }
  PacedCharacter(const PacedCharacter& other)
      : Character(other), real_(other.real_->fork()), misreport_(other.misreport_), paces_(other.paces_) {}

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<PacedCharacter>(*this); }
  [[nodiscard]] std::span<const float> memory() const override { return real_->memory(); }

  void countFromHere() override {
    real_->countFromHere();
    frame_.posX = real_->frame().posX;
    frame_.posY = real_->frame().posY;
    frame_.posZ = real_->frame().posZ;
  }

 private:
  void play() override {
    const Frame before = frame_;
    frame_ = real_->step(before.input);
    frame_.number = before.number;
    const float dt = before.input.dt;
    if (misreport_.alongGround) {
      frame_.velX = paces_[0].take(before.posX, frame_.posX, dt, misreport_.tick);
      frame_.velZ = paces_[1].take(before.posZ, frame_.posZ, dt, misreport_.tick);
      frame_.speed = length(Vec<float>{frame_.velX, frame_.velZ});
    }
    if (!misreport_.vertical) return;
    const float rise = paces_[2].take(before.posY, frame_.posY, dt, misreport_.tick);
    frame_.velY = frame_.grounded ? std::max(rise, 0.0F) : rise;
  }

  std::unique_ptr<Character> real_;
  Misreport misreport_;
  std::array<Pace, 3> paces_;
};

}  // namespace

void TickFinder::take(float distance, float dt) {
  constexpr float kSteady = 0.01F;
  constexpr double kLongestTick = 0.11;
  waited_ += dt;
  if (distance == 0) return;
  const double waited = std::exchange(waited_, 0);
  if (std::abs(distance - std::exchange(lastStep_, distance)) > kSteady * distance || waited > kLongestTick) return;
  // In a crawl, a rounded position stands still as well.
  if (distance > 2 * longestStep_) seconds_ = steps_ = lateSteps_ = 0;
  longestStep_ = std::max(longestStep_, distance);
  if (2 * distance < longestStep_) return;
  seconds_ += waited;
  ++steps_;
  lateSteps_ += waited > dt ? 1 : 0;
}

double TickFinder::tick() const {
  constexpr double kFewestLate = 3;
  constexpr double kLeastShare = 0.02;
  return lateSteps_ < std::max(kFewestLate, kLeastShare * steps_) ? 0 : 1 / std::round(steps_ / seconds_);
}

float Pace::take(float from, float to, float dt, double tick) {
  constexpr double kSlack = 1e-6;  // seconds, for a tick that is whole frames
  waited_ = to == from ? waited_ + dt : 0;
  if (to == from) return velocity_ = waited_ < tick - kSlack ? velocity_ : 0;
  const float seconds = std::max(dt, static_cast<float>(tick));
  const float rounding = std::numeric_limits<float>::epsilon() * std::max(std::abs(from), std::abs(to));
  if (std::abs(to - from - velocity_ * seconds) > rounding) velocity_ = (to - from) / seconds;
  return velocity_;
}

Misreport findMisreport(Character& fresh, const Hands& ahead, Buttons tried) {
  constexpr double kSecondsToSetOff = 5;
  constexpr double kSecondsToReact = 0.25;
  TickFinder ticks;
  TickFinder unused;
  Misreport found;
  found.alongGround = !velocityHolds(fresh, ahead, motionAlongGround, kSecondsToSetOff, ticks);
  found.tick = ticks.tick();
  if (!found.alongGround && tried != 0) {
    found.alongGround =
        !velocityHolds(*fresh.fork(), {ahead.x, ahead.y, tried}, motionAlongGround, kSecondsToReact, unused);
  }
  found.vertical = !velocityHolds(fresh, {ahead.x, ahead.y, 0, false}, motionUp, kSecondsToReact, unused);
  return found;
}

std::unique_ptr<Character> goingByItsMotion(std::unique_ptr<Character> real, const Misreport& misreport) {
  return std::make_unique<PacedCharacter>(std::move(real), misreport);
}

}  // namespace locosim
