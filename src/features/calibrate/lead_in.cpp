// What a controller that describes nothing of its memory may have in it, found by playing.
#include <functional>
#include <set>

#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {
namespace {

constexpr float kLongestLeadIn = 2;  // seconds
constexpr int kMostLeadInFrames = 240;
/// Seconds by which a second character's clock is ahead. Memory that is then ahead too holds a moment.
constexpr float kClockAhead = 64;

enum class Approach { running, offLedge, jumping };

/// Hands `keep` what each frame of the approach leaves in `base`, had it ended as `next` begins. Throws StepFailure.
void playLeadIn(const Body& base, const Stats& stats, const Input& next, Approach approach, Buttons button,
                const std::function<void(const Body&)>& keep) {
  constexpr int kPressAt = 4;
  Input input = next;
  input.released = 0;
  input.lock = 0;
  // A move that keeps its direction in memory was most likely aimed where the character is going.
  if (const float speed = length(base.velocity); speed > 0) {
    input.moveX = base.velocity.x / speed;
    input.moveY = base.velocity.z / speed;
    input.cameraYaw = 0;
  }
  Stepper played(stats, {base.velocity, base.facing});
  Stepper ahead = played;
  float elapsed = 0;
  for (int frame = 0; frame < kMostLeadInFrames && elapsed < kLongestLeadIn; ++frame) {
    input.floor = approach == Approach::running || frame < 1;
    input.pressed = frame == kPressAt ? button : frame == 1 && approach == Approach::jumping ? button::jump : 0;
    input.held = input.pressed | (next.held & (frame < kPressAt ? ~button : ~Buttons{0}));
    input.clock = next.clock + elapsed;
    played.step(input);
    input.clock += kClockAhead;
    ahead.step(input);
    elapsed += input.dt;

    Body body = base;
    body.state = played.body().state;
    body.memory = played.body().memory;
    for (std::size_t slot = 0; slot < stats.description().memory.size(); ++slot) {
      if (std::fabs(ahead.memory()[slot] - body.memory[slot] - kClockAhead) < 1) body.memory[slot] -= elapsed;
    }
    keep(body);
  }
}

}  // namespace

std::vector<Body> leadInsTo(const Body& base, const Stats& stats, const LogRow& next,
                            const std::vector<std::size_t>& slots) {
  std::vector<Body> found;
  std::set<std::pair<State, std::vector<float>>> seen;
  const auto keepIfNew = [&](const Body& body) {
    std::vector<float> values;
    for (const std::size_t slot : slots) values.push_back(body.memory[slot]);
    if (seen.insert({body.state, values}).second) found.push_back(body);
  };
  for (const Approach approach : {Approach::running, Approach::offLedge, Approach::jumping}) {
    for (Buttons button = button::run; button <= button::stomp; button *= 2) {
      try {
        playLeadIn(base, stats, next.input, approach, button, keepIfNew);
      } catch (const StepFailure&) {
        continue;
      }
    }
  }
  return found;
}

}  // namespace locosim::calibration
