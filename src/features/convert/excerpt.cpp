#include "features/convert/excerpt.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "sim/play/run.hpp"

namespace locosim::converting {
namespace {

/// More would not be worth editing, and might not fit in a file that can be read back.
constexpr std::size_t kMaxExcerptSteps = 1'000'000;
/// Lengths are rounded to nanoseconds, far within the sampler's slack.
constexpr double kNanosecondsPerSecond = 1e9;

/// What holds from step to step.
struct World {
  Ramp yaw;
  Surface surface;
  bool floor = true;
};

/// A value that came from a float gets that float's short spelling.
double tidy(double value) {
  const auto narrow = static_cast<float>(value);
  return narrow == value ? asWritten(narrow) : value;
}

Ramp partOf(const Ramp& ramp, const Ramp& progress) {
  return {ramp.at(progress.from), progress.to == 1 ? ramp.to : ramp.at(progress.to)};
}

bool isSteady(const Step& step) {
  const auto flat = [](const Ramp& ramp) { return ramp.from == ramp.to; };
  return flat(step.moveX) && flat(step.moveY) && flat(step.stickAngle.value_or(Ramp{})) && !step.cameraYawTo;
}

bool continues(const Step& before, const Step& step) {
  const bool sameHands = before.moveX == step.moveX && before.moveY == step.moveY &&
                         before.stickAngle == step.stickAngle && before.tilt == step.tilt && before.held == step.held;
  return sameHands && isSteady(before) && isSteady(step) && step.lock == 0 && !step.cameraYaw && !step.surface &&
         !step.floor;
}

class StepList {
 public:
  explicit StepList(double fps) : fps_(fps) {}

  /// `step` gives the hands, and ends `end` seconds into the excerpt.
  void add(Step step, const World& world, double end) {
    const bool turns = world.yaw.to != world.yaw.from;
    step.cameraYaw =
        world.yaw.from == world_.yaw.to ? std::nullopt : std::optional(turns ? world.yaw.from : tidy(world.yaw.from));
    step.cameraYawTo = turns ? std::optional(world.yaw.to) : std::nullopt;
    step.surface = world.surface == world_.surface ? std::nullopt : std::optional(world.surface);
    step.floor = world.floor == world_.floor ? std::nullopt : std::optional(world.floor);
    world_ = world;
    if (steps_.empty() || !continues(steps_.back(), step)) {
      if (!steps_.empty()) lastStart_ += steps_.back().seconds;
      steps_.push_back(std::move(step));
    }
    steps_.back().seconds = lengthNear(end - lastStart_);
    if (steps_.size() > kMaxExcerptSteps || end > kMaxMagnitude) {
      fail(
          "it has more than the limit of a million steps or seconds for an editable trace; cut out a part with --from "
          "and --to");
    }
  }

  std::vector<Step> take() { return std::move(steps_); }

 private:
  /// Whole frames if it can be, and never nothing.
  [[nodiscard]] double lengthNear(double seconds) const {
    const double whole = std::round(seconds * fps_) / fps_;
    if (whole > 0 && std::abs(whole - seconds) < 4 / kNanosecondsPerSecond) return whole;
    return std::max(1.0, std::round(seconds * kNanosecondsPerSecond)) / kNanosecondsPerSecond;
  }

  double fps_;
  std::vector<Step> steps_;
  World world_;
  double lastStart_ = 0;
};

}  // namespace

StepTrace excerptOf(StepStream& steps, const Cut& cut, double fps) {
  StepTrace trace;
  trace.fps = fps;
  StepList list(fps);
  World world;
  double end = 0;
  double unlockAt = 0;
  bool begun = false;
  for (const Step* whole = nullptr; end + kSampleSlack < cut.to && (whole = steps.next()) != nullptr;) {
    const double start = end;
    end += whole->seconds;
    world.yaw.from = whole->cameraYaw.value_or(world.yaw.to);
    world.yaw.to = whole->cameraYawTo.value_or(world.yaw.from);
    world.surface = whole->surface.value_or(world.surface);
    world.floor = whole->floor.value_or(world.floor);
    if (whole->lock > 0) unlockAt = start + whole->lock;
    if (start < cut.from && end <= cut.from + kSampleSlack) continue;

    const Ramp progress{start < cut.from ? (cut.from - start) / whole->seconds : 0,
                        end > cut.to ? (cut.to - start) / whole->seconds : 1};
    Step step = *whole;
    step.moveX = partOf(step.moveX, progress);
    step.moveY = partOf(step.moveY, progress);
    if (step.stickAngle) step.stickAngle = partOf(*step.stickAngle, progress);
    if (!begun && cut.from > 0) step.lock = static_cast<float>(std::max(0.0, unlockAt - cut.from));
    begun = true;
    list.add(step, {partOf(world.yaw, progress), world.surface, world.floor}, std::min(end, cut.to) - cut.from);
    trace.rawStick = trace.rawStick || steps.rawStick();
  }
  trace.steps = list.take();
  if (extentOf(trace.steps).seconds <= kSampleSlack) {
    fail("it ends at {} s, which leaves nothing after {} s; give an earlier --from", secondsText(end), cut.from);
  }
  return trace;
}

Start startAfter(const Stats& stats, const InputSource& trace, std::optional<double> fps, double seconds) {
  Start start = trace.facts().start;
  Run run(stats, trace, fps);
  for (const Frame* frame = nullptr;
       (frame = run.next()) != nullptr && frame->input.endTime <= seconds + kSampleSlack;) {
    start.velocity = {frame->velX, frame->velZ};
    start.facing = frame->facing;
  }
  return start;
}

}  // namespace locosim::converting
