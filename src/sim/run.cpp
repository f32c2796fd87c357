#include "sim/run.hpp"

#include "base/format.hpp"
#include "base/maths.hpp"

namespace locosim {

bool prepareInput(PreparedInput& prepared, const Input& input, const Stats& stats) {
  const Input& last = prepared.input;
  const bool cameraMoved = input.cameraYaw != last.cameraYaw;
  if (cameraMoved) prepared.camera = rotationBy(input.cameraYaw);
  const bool moved =
      cameraMoved || input.moveX != last.moveX || input.moveY != last.moveY || input.rawStick != last.rawStick;
  if (moved) prepared.intent = stats.controller().readStick(stats, input, prepared.camera);
  prepared.input = input;
  return moved;
}

StepResult stepFrame(const Stats& stats, const PreparedInput& prepared, Body& body, std::uint64_t number) {
  try {
    if (!stats.hasSurface()) return stats.controller().step(stats, prepared, body);
    PreparedInput onSurface = prepared;
    onSurface.input.surface = stats.surfaceOver(prepared.input.surface);
    return stats.controller().step(stats, onSurface, body);
  } catch (const StepFailure& failure) {
    throw StepFailure(fmt::format("{} (at frame {})", failure.what(), number));
  }
}

Stepper::Stepper(const Stats& stats, const Start& start)
    : stats_(stats), body_(stats.controller().spawn(stats, start)) {}

const Frame& Stepper::step(const Input& input) {
  prepareInput(prepared_, input, stats_);
  const Vec<float> velocityBefore = body_.velocity;
  const State stateBefore = body_.state;
  const StepResult result = stepFrame(stats_, prepared_, body_, frame_.number + 1);
  frame_ = {.number = frame_.number + 1,
            .input = input,
            .previousState = stateBefore,
            .state = body_.state,
            .reason = body_.state != stateBefore ? result.reason : frame_.reason,
            .grounded = body_.grounded,
            .speed = length(body_.velocity),
            .forwardSpeed = result.forwardSpeed,
            .turningSpeed = length(result.turning),
            .turningX = result.turning.x,
            .turningZ = result.turning.z,
            .velX = body_.velocity.x,
            .velY = body_.verticalVelocity,
            .velZ = body_.velocity.z,
            .posX = body_.position.x,
            .posY = body_.height,
            .posZ = body_.position.z,
            .facing = body_.facing,
            .dirX = result.direction.x,
            .dirZ = result.direction.z,
            .brakeDot = dot(result.direction, velocityBefore)};
  return frame_;
}

Run::Run(const Stats& stats, const InputSource& trace, std::optional<double> fps)
    : inputs_(trace.play(fps)), stepper_(stats, trace.facts().start) {
  if (trace.facts().rawStick) requireRawStickRange(stats);
}

const Frame* Run::next() { return inputs_->next(input_) ? &stepper_.step(input_) : nullptr; }

namespace {

/// Two characters play the same lead-in, and then one of them holds the button.
bool holdingChangesMotion(const Stats& stats, Buttons button, const Step& leadIn, double seconds) {
  StepTrace trace;
  trace.steps = {leadIn, Step::hold(seconds, 0, 1, leadIn.held | button)};
  Stepper without(stats);
  bool same = true;
  playWhile(stats, trace, [&](const Frame& with) {
    Input input = with.input;
    input.held &= ~button;
    input.pressed &= ~button;
    const Frame& plain = without.step(input);
    return same = plain.velX == with.velX && plain.velY == with.velY && plain.velZ == with.velZ &&
                  plain.state == with.state;
  });
  return !same;
}

}  // namespace

bool respondsTo(const Stats& stats, Buttons button) {
  if (const std::optional<Buttons> read = stats.controller().buttonsRead(stats)) return (*read & button) != 0;
  return holdingChangesMotion(stats, button, Step::hold(0.25, 0, 1), 3) ||
         (button != button::jump && holdingChangesMotion(stats, button, Step::hold(0.2, 0, 1, button::jump), 1.5));
}

Vec<float> headingFromRest(const Stats& stats, double x, double y, bool rawStick) {
  constexpr int kMostFrames = 12;
  Input input{.dt = static_cast<float>(1 / kDefaultFps),
              .moveX = static_cast<float>(x),
              .moveY = static_cast<float>(y),
              .surface = {},
              .rawStick = rawStick};
  if (stats.description().followsIntent) return stats.controller().readStick(stats, input, {}).direction;
  Stepper stepper(stats);
  for (int frame = 0; frame < kMostFrames && stepper.step(input).speed == 0; ++frame) input.clock += input.dt;
  const float speed = stepper.frame().speed;
  return speed > 0 ? stepper.body().velocity / speed : Vec<float>{};
}

std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick) {
  const Vec<float> heading = headingFromRest(stats, x, y, rawStick);
  if (length(heading) == 0) return std::nullopt;
  const double pointed = headingOf(static_cast<float>(x), static_cast<float>(y));
  return reducedFacing(headingOf(heading.x, heading.z) - pointed);
}

}  // namespace locosim
