// The container of Unity's .inputtrace files: a header, events without padding, and a table of devices.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "io/files/source.hpp"

namespace locosim {

enum class EventType { state, reset, other };

struct RecordedEvent {
  std::size_t offset = 0;  ///< In the file, for messages.
  EventType type = EventType::other;
  std::uint16_t device = 0;
  double time = 0;  ///< Seconds from an arbitrary origin.

  // Of a state, be it whole or a delta:
  std::string format;
  std::uint32_t stateOffset = 0;
  std::string_view bytes;
};

struct RecordedDevice {
  std::uint32_t id;
  std::string layout;  ///< Such as XInputControllerWindows.
  std::string format;  ///< Such as XINP.
};

class EventFile {
 public:
  /// Checks the structure from end to end. Stale bytes may follow it. Throws Error, naming the byte.
  explicit EventFile(const Source& source);

  [[nodiscard]] const std::vector<RecordedDevice>& devices() const { return devices_; }
  [[nodiscard]] bool isFromAndroid() const;
  /// In the file's order, which is not that of time. Returns the offset after the last.
  std::size_t forEachEvent(const std::function<void(const RecordedEvent&)>& visit) const;  // NOLINT(*-nodiscard)
  [[noreturn]] void refuse(std::size_t offset, std::string_view problem) const;

 private:
  std::string name_;
  std::string bytes_;
  std::vector<RecordedDevice> devices_;
};

}  // namespace locosim
