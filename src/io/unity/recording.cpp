#include "io/unity/recording.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/compose.hpp"
#include "base/limits.hpp"
#include "base/words.hpp"
#include "io/unity/action_timeline.hpp"
#include "io/unity/event_file.hpp"

namespace locosim {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::string described(const RecordedDevice& device) {
  return compose("{} (id {}, format {})", inQuotes(device.layout), device.id, inQuotes(device.format));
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
      const bool chosen = options.devices.empty() || std::any_of(options.devices.begin(), options.devices.end(), names);
      if (chosen && !isPointerOrSensor(device.format))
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
    } else if (event.time < device.latest) {
      if (lateEvents++ == 0) firstLateOffset = event.offset;
      return;
    } else if (event.stateOffset < device.state.size()) {
      const std::string_view bytes = event.bytes.substr(0, device.state.size() - event.stateOffset);
      std::copy(bytes.begin(), bytes.end(), device.state.begin() + event.stateOffset);
    }
    device.latest = std::max(device.latest, event.time);
    record(device, event);
  }

  [[nodiscard]] bool heardAnyDevice() const { return started_ > 0; }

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
    double latest = -kInfinity;
  };

  void start(Device& device, const RecordedEvent& event) {
    constexpr std::uint32_t kMostInUse = 32;  // each change looks at all of them
    if (device.format == nullptr) {
      file_.refuse(event.offset, compose("the device {} cannot be read; record with a keyboard or a gamepad of format "
                                         "GPAD, XINP, D4VS, DSVS or SPVS, or choose another with --device",
                                         described(*device.entry)));
    }
    if (started_ == kMostInUse)
      file_.refuse(event.offset, compose("more than {} devices are in use; choose with --device", kMostInUse));
    device.index = started_++;
    device.state = device.format->neutral;
  }

  void record(Device& device, const RecordedEvent& event) {
    const DeviceReading reading = device.format->decode(device.state);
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
    if (example.empty()) example = compose("dash={}", control);
    if (control.ends_with("Arrow")) example = "move=arrows";
  }
  if (!unbound.empty())
    notes(compose("{}: pressed, but bound to nothing: {}; bind any as in --bind {}", name, join(unbound), example));
}

}  // namespace

std::shared_ptr<const Timeline> readRecording(const Source& source, const RecordingOptions& options,
                                              const Notes& notes) {
  const EventFile file(source);
  for (const std::string& name : options.devices) {
    const auto named = [&](const RecordedDevice& device) { return isCalled(device, name); };
    if (std::any_of(file.devices().begin(), file.devices().end(), named)) continue;
    fail("{}: --device {} is not in the recording, which has {}; choose from those", source.name(), inQuotes(name),
         deviceList(file));
  }
  Playback playback(file, options);
  double start = kInfinity;
  double end = -kInfinity;
  file.forEachEvent([&](const RecordedEvent& event) {
    start = std::min(start, event.time);
    end = std::max(end, event.time);
    playback.apply(event);
  });
  if (!playback.heardAnyDevice()) {
    fail("{}: it has no input from a keyboard or a gamepad, and lists {}; record one of those", source.name(),
         deviceList(file));
  }
  if (playback.lateEvents > 0) {
    notes(compose("{}: byte {}: a device's time runs backwards; {} dropped, as Unity drops them", source.name(),
                  playback.firstLateOffset, counted(playback.lateEvents, "such event")));
  }
  noteUnbound(playback.used, options.bindings, source.name(), notes);
  return timelineOf(source.name(), std::move(playback.changes), start, end);
}

}  // namespace locosim
