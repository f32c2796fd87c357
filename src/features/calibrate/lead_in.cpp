// What a controller that describes nothing of its memory may have in it, found by playing.
#include <algorithm>
#include <set>

#include "base/maths.hpp"
#include "features/calibrate/prediction.hpp"
#include "sim/play/run.hpp"

namespace locosim::calibration {
namespace {

constexpr float kLongestLeadIn = 2;  // seconds
constexpr int kMostLeadInFrames = 240;
/// Seconds by which a second character's clock is ahead. Memory that is then ahead too holds a moment.
constexpr float kClockAhead = 64;

enum class Approach { running, offLedge, jumping };

class LeadIns {
 public:
  LeadIns(const Body& base, const Stats& stats, const LogRow& next, const std::vector<std::size_t>& slots)
      : base_(base), stats_(stats), slots_(slots), input_(next.input) {
    input_.pressed = input_.released = 0;
    input_.lock = 0;
    // A move that keeps its direction in memory was most likely aimed where the character is going.
    if (const float speed = length(base.velocity); speed > 0) {
      input_.moveX = base.velocity.x / speed;
      input_.moveY = base.velocity.z / speed;
      input_.cameraYaw = 0;
    }
  }

  void play(Approach approach, Buttons button) {
    constexpr int kPressAt = 4;
    std::array<Stepper, 2> characters{Stepper(stats_, {base_.velocity, base_.facing}),
                                      Stepper(stats_, {base_.velocity, base_.facing})};
    Input input = input_;
    float elapsed = 0;
    for (int frame = 0; frame < kMostLeadInFrames && elapsed < kLongestLeadIn; ++frame) {
      input.floor = approach == Approach::running || frame < 1;
      input.pressed = frame == kPressAt ? button : frame == 1 && approach == Approach::jumping ? button::jump : 0;
      input.held = input.pressed | (input_.held & (frame < kPressAt ? ~button : ~Buttons{0}));
      for (std::size_t which = 0; which < characters.size(); ++which) {
        input.clock = input_.clock + elapsed + static_cast<float>(which) * kClockAhead;
        characters[which].step(input);
      }
      elapsed += input.dt;
      keep(characters[0].body(), characters[1].body(), elapsed);
    }
  }

  std::vector<Body> found;

 private:
  void keep(const Body& played, const Body& ahead, float elapsed) {
    Body body = base_;
    body.state = played.state;
    body.memory = played.memory;
    for (std::size_t slot = 0; slot < stats_.description().memory.size(); ++slot) {
      if (std::fabs(ahead.memory[slot] - played.memory[slot] - kClockAhead) < 1) body.memory[slot] -= elapsed;
    }
    std::vector<float> values;
    for (const std::size_t slot : slots_) values.push_back(body.memory[slot]);
    if (seen_.insert({body.state, values}).second) found.push_back(body);
  }

  const Body& base_;
  const Stats& stats_;
  const std::vector<std::size_t>& slots_;
  Input input_;
  std::set<std::pair<State, std::vector<float>>> seen_;
};

}  // namespace

std::vector<Body> leadInsTo(const Body& base, const Stats& stats, const LogRow& next,
                            const std::vector<std::size_t>& slots) {
  LeadIns leadIns(base, stats, next, slots);
  for (const Approach approach : {Approach::running, Approach::offLedge, Approach::jumping}) {
    for (Buttons button = button::run; button <= button::stomp; button *= 2) {
      try {
        leadIns.play(approach, button);
      } catch (const StepFailure&) {
        continue;
      }
    }
  }
  return std::move(leadIns.found);
}

}  // namespace locosim::calibration
