#include "io/recording/recording.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <map>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/recording/event_file.hpp"

namespace locosim {
namespace {

/// What one device asks for.
struct Actions {
  float stickX = 0;
  float stickY = 0;
  std::uint8_t buttons = 0;
  std::uint8_t directions = 0;  ///< Bits for up, down, left and right.

  bool operator==(const Actions&) const = default;
};

struct ActionChange {
  double time;
  Actions actions;
  std::uint32_t device;  ///< Counted from 0, without gaps.
};

float squaredTilt(const Actions& actions) { return actions.stickX * actions.stickX + actions.stickY * actions.stickY; }

/// What moves the character is a device's stick, by the device's index, or else the keys of all.
constexpr std::size_t kKeysDrive = SIZE_MAX;

/// The largest of the keys and the sticks drives, and `driver` keeps that until another is larger. Keys that do not
/// cancel are at full tilt, and have no dead zone.
Input combined(const std::vector<Actions>& devices, std::size_t& driver) {
  constexpr float kDiagonal = 0.707107F;    // Unity's constant, a little above the root of a half
  constexpr float kFull = 0.925F * 0.925F;  // where Unity's dead zone takes a stick to full tilt
  Input input;
  unsigned directions = 0;
  for (const Actions& device : devices) {
    input.held |= device.buttons;
    directions |= device.directions;
  }
  const auto pushed = [&](unsigned bit) { return static_cast<float>((directions >> bit) & 1U); };
  const float x = pushed(3) - pushed(2);
  const float y = pushed(0) - pushed(1);
  const auto strength = [&](std::size_t of) {
    return of != kKeysDrive ? std::min(squaredTilt(devices[of]), kFull) : x != 0 || y != 0 ? kFull : 0;
  };
  if (strength(kKeysDrive) > strength(driver)) driver = kKeysDrive;
  for (std::size_t i = 0; i < devices.size(); ++i) driver = strength(i) > strength(driver) ? i : driver;
  const float scale = x != 0 && y != 0 ? kDiagonal : 1;
  input.rawStick = driver != kKeysDrive && strength(driver) > 0;
  input.moveX = input.rawStick ? devices[driver].stickX : x * scale;
  input.moveY = input.rawStick ? devices[driver].stickY : y * scale;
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
    moment = {change.time, combined(devices_, driver_)};
    return true;
  }

 private:
  const std::deque<ActionChange>& changes_;
  double start_;
  double end_;
  std::size_t given_ = 0;
  std::vector<Actions> devices_;
  std::size_t driver_ = kKeysDrive;
};

class ActionTimeline final : public Timeline {
 public:
  ActionTimeline(Summary summary, std::deque<ActionChange> changes, double start, double end)
      : Timeline(std::move(summary)), changes_(std::move(changes)), start_(start), end_(end) {}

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

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::string described(const RecordedDevice& device) {
  return fmt::format("{} (id {}, format {})", inQuotes(device.layout), device.id, inQuotes(device.format));
}

std::string deviceList(const EventFile& file) {
  std::vector<std::string> devices;
  for (const RecordedDevice& device : file.devices()) devices.push_back(described(device));
  return devices.empty() ? "no device" : join(devices);
}

bool isCalled(const RecordedDevice& device, const std::string& name) {
  return sameName(device.layout, name) || std::to_string(device.id) == name;
}

/// Applies events to the state of each device, and keeps the changes that a bound action sees.
class Playback {
 public:
  Playback(const EventFile& file, const RecordingOptions& options) : file_(file), bindings_(options.bindings) {
    for (const RecordedDevice& device : file.devices()) {
      const auto names = [&](const std::string& name) { return isCalled(device, name); };
      const bool chosen = options.devices.empty() || std::ranges::any_of(options.devices, names);
      if (chosen && !isPointerOrSensor(device.format, device.layout))
        devices_.emplace(device.id, Device{&device, findStateFormat(device.format)});
    }
  }

  void apply(const RecordedEvent& event) {
    const auto found = devices_.find(event.device);
    if (event.type == EventType::other || found == devices_.end()) return;
    Device& device = found->second;
    if (event.type == EventType::reset && !device.index) return;
    if (!device.index) start(device, event);
    if (event.type == EventType::reset) {
      device.state = device.format->neutral;
    } else if (event.format != device.format->code) {
      return;
    } else if (event.time < device.latest && !(event.format == "KEYS" && file_.isFromAndroid())) {
      if (lateEvents++ == 0) firstLateOffset = event.offset;
      return;
    } else if (event.stateOffset < device.state.size()) {
      const std::string_view bytes = event.bytes.substr(0, device.state.size() - event.stateOffset);
      std::copy(bytes.begin(), bytes.end(), device.state.begin() + event.stateOffset);
    }
    device.latest = std::max(device.latest, event.time);
    record(device, event);
  }

  /// A mouse counts only if it did something.
  [[nodiscard]] bool heardAnyDevice() const {
    return !changes.empty() || std::ranges::any_of(devices_, [](const auto& entry) {
      return entry.second.index && entry.second.format->code != "MOUS";
    });
  }

  /// Whether any key is held that does something.
  [[nodiscard]] bool holdsKeys() const {
    return std::ranges::any_of(devices_, [](const auto& entry) {
      return entry.second.actions != Actions{} && entry.second.format->code == "KEYS";
    });
  }

  std::deque<ActionChange> changes;
  Controls used;
  std::uint64_t lateEvents = 0;
  std::size_t firstLateOffset = 0;

 private:
  struct Device {
    const RecordedDevice* entry;
    const StateFormat* format;
    std::optional<std::uint32_t> index = {};  ///< From its first state.
    DeviceState state = {};
    Actions actions = {};
    Controls held = {};
    double latest = -kInfinity;
  };

  void start(Device& device, const RecordedEvent& event) {
    constexpr std::uint32_t kMostInUse = 32;  // each change looks at all of them
    if (device.format == nullptr) {
      file_.refuse(event.offset,
                   fmt::format("the device {} cannot be read; record with a keyboard or a gamepad of format "
                               "GPAD, XINP, D4VS, DSVS or SPVS, or choose another with --device",
                               described(*device.entry)));
    }
    if (started_ == kMostInUse)
      file_.refuse(event.offset, fmt::format("more than {} devices are in use; choose with --device", kMostInUse));
    device.index = started_++;
    device.state = device.format->neutral;
  }

  void record(Device& device, const RecordedEvent& event) {
    DeviceReading reading = device.format->decode(device.state);
    reading.pullTriggers(device.held);
    device.held = reading.held;
    for (const Vec<float>& stick : reading.sticks) {
      if (std::abs(stick.x) <= kMaxMagnitude && std::abs(stick.z) <= kMaxMagnitude) continue;
      file_.refuse(event.offset,
                   "a stick's position is not a number in range; the file is damaged, so copy or record it again");
    }
    used |= reading.held;
    const Actions actions = actionsOf(reading, bindings_);
    if (actions != device.actions) changes.push_back({device.latest, actions, *device.index});
    device.actions = actions;
  }

  const EventFile& file_;
  const Bindings& bindings_;
  std::map<std::uint32_t, Device> devices_;
  std::uint32_t started_ = 0;
};

void noteUnbound(Controls used, const Bindings& bindings, const std::string& name, const Notes& notes) {
  for (const Controls& controls : bindings.buttons) used &= ~controls;
  for (const Controls& controls : bindings.directions) used &= ~controls;
  std::vector<std::string_view> unbound;
  std::string example;
  for (std::size_t i = 0; i < used.size(); ++i) {
    const std::string_view control = controlNames()[i];
    if (!used[i] || control.empty()) continue;
    unbound.push_back(control);
    if (example.empty())
      example = i < kFirstMouseButton ? fmt::format("dash={}", control) : fmt::format("\"spin=<Mouse>/{}\"", control);
    if (control.ends_with("Arrow")) example = "move=arrows";
  }
  if (!unbound.empty())
    notes(fmt::format("{}: pressed, but bound to nothing: {}; bind any as in --bind {}", name, join(unbound), example));
}

}  // namespace

std::shared_ptr<const Timeline> readRecording(const Source& source, const RecordingOptions& options,
                                              const Notes& notes) {
  const EventFile file(source);
  for (const std::string& name : options.devices) {
    const auto named = [&](const RecordedDevice& device) { return isCalled(device, name); };
    if (std::ranges::any_of(file.devices(), named)) continue;
    fail("{}: --device {} is not in the recording, which has {}; choose from those", source.name(), inQuotes(name),
         deviceList(file));
  }
  Playback playback(file, options);
  double start = kInfinity;
  double end = -kInfinity;
  std::vector<std::string> gaps;
  file.forEachEvent([&](const RecordedEvent& event) {
    constexpr double kLongGap = 5;
    if (event.time - end >= kLongGap && playback.holdsKeys()) {
      gaps.push_back(fmt::format("from {} to {} s", secondsText(end - start), secondsText(event.time - start)));
    }
    start = std::min(start, event.time);
    end = std::max(end, event.time);
    playback.apply(event);
  });
  if (!playback.heardAnyDevice()) {
    fail("{}: it has no input from a keyboard or a gamepad, and lists {}; record one of those", source.name(),
         deviceList(file));
  }
  if (playback.lateEvents > 0) {
    notes(fmt::format("{}: byte {}: a device's time runs backwards; {} dropped, as Unity drops them", source.name(),
                      playback.firstLateOffset, counted(playback.lateEvents, "such event")));
  }
  if (!gaps.empty()) {
    constexpr std::size_t kMostListed = 5;
    const std::size_t count = gaps.size();
    gaps.resize(std::min(count, kMostListed));
    notes(
        fmt::format("{}: keys stay held through {} in the events, {}; if the game lost focus there, Unity released "
                    "them and wrote nothing, so cut that out with `locosim convert --from --to`",
                    source.name(), counted(count, "long gap"), join(gaps)));
  }
  noteUnbound(playback.used, options.bindings, source.name(), notes);
  if (!std::ranges::is_sorted(playback.changes, {}, &ActionChange::time))
    std::ranges::stable_sort(playback.changes, {}, &ActionChange::time);
  Timeline::Summary summary{source.name()};
  summary.seconds = end - start;
  ChangeMoments moments(playback.changes, start, end);
  for (Moment moment; moments.next(moment);) summary.take(moment.input);
  return std::make_shared<ActionTimeline>(std::move(summary), std::move(playback.changes), start, end);
}

}  // namespace locosim
