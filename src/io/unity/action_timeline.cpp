#include "io/unity/action_timeline.hpp"

#include <algorithm>

namespace locosim {
namespace {

float squaredTilt(const Actions& actions) { return actions.stickX * actions.stickX + actions.stickY * actions.stickY; }

/// The larger of the keys and the sticks drives. Keys that do not cancel are at full tilt, and have no dead zone.
Input combined(const std::vector<Actions>& devices) {
  constexpr float kDiagonal = 0.707107F;  // Unity's constant, a little above the root of a half
  Input input;
  unsigned directions = 0;
  Actions strongest;
  for (const Actions& device : devices) {
    input.held |= device.buttons;
    directions |= device.directions;
    if (squaredTilt(device) > squaredTilt(strongest)) strongest = device;
  }
  const auto pushed = [&](unsigned bit) { return static_cast<float>((directions >> bit) & 1U); };
  const float x = pushed(3) - pushed(2);
  const float y = pushed(0) - pushed(1);
  const float scale = x != 0 && y != 0 ? kDiagonal : 1;
  input.rawStick = x == 0 && y == 0 && squaredTilt(strongest) > 0;
  input.moveX = input.rawStick ? strongest.stickX : x * scale;
  input.moveY = input.rawStick ? strongest.stickY : y * scale;
  return input;
}

/// A neutral moment at the start, one for each change, and one at the end.
class ChangeMoments final : public MomentStream {
 public:
  ChangeMoments(const std::deque<ActionChange>& changes, double start, double end)
      : changes_(changes), start_(start), end_(end) {}

  bool next(Moment& moment) override {
    const std::size_t position = given_++;
    if (position == 0 || position > changes_.size()) {
      moment = {position == 0 ? start_ : end_, {}};
      return position <= changes_.size() + 1;
    }
    const ActionChange& change = changes_[position - 1];
    devices_.resize(std::max<std::size_t>(devices_.size(), change.device + 1));
    devices_[change.device] = change.actions;
    moment = {change.time, combined(devices_)};
    return true;
  }

 private:
  const std::deque<ActionChange>& changes_;
  double start_;
  double end_;
  std::size_t given_ = 0;
  std::vector<Actions> devices_;
};

class ActionTimeline final : public Timeline {
 public:
  ActionTimeline(Outline outline, std::deque<ActionChange> changes, double start, double end)
      : Timeline(std::move(outline)), changes_(std::move(changes)), start_(start), end_(end) {}

 private:
  [[nodiscard]] std::unique_ptr<MomentStream> moments() const override {
    return std::make_unique<ChangeMoments>(changes_, start_, end_);
  }

  std::deque<ActionChange> changes_;
  double start_;
  double end_;
};

std::uint8_t bitsHeld(std::span<const Controls> actions, const Controls& held) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < actions.size(); ++i) bits |= (actions[i] & held).any() ? 1U << i : 0;
  return static_cast<std::uint8_t>(bits);
}

}  // namespace

Actions actionsOf(const DeviceReading& reading, const Bindings& bindings) {
  Actions actions;
  for (std::size_t i = 0; i < reading.sticks.size(); ++i) {
    const Actions stick{reading.sticks[i].x, reading.sticks[i].z};
    if (bindings.sticks[i] && squaredTilt(stick) > squaredTilt(actions)) actions = stick;
  }
  actions.buttons = bitsHeld(bindings.buttons, reading.held);
  actions.directions = bitsHeld(bindings.directions, reading.held);
  return actions;
}

std::shared_ptr<const Timeline> timelineOf(std::string label, std::deque<ActionChange> changes, double start,
                                           double end) {
  const auto earlier = [](const ActionChange& a, const ActionChange& b) { return a.time < b.time; };
  if (!std::is_sorted(changes.begin(), changes.end(), earlier))
    std::stable_sort(changes.begin(), changes.end(), earlier);
  Timeline::Outline outline{std::move(label)};
  outline.seconds = end - start;
  ChangeMoments moments(changes, start, end);
  for (Moment moment; moments.next(moment);) outline.take(moment.input);
  return std::make_shared<ActionTimeline>(std::move(outline), std::move(changes), start, end);
}

}  // namespace locosim
