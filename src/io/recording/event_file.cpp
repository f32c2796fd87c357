#include "io/recording/event_file.hpp"

#include <bit>
#include <cmath>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

constexpr std::size_t kHeaderSize = 32;
constexpr std::size_t kEventHeaderSize = 20;
constexpr std::string_view kRemedy = "copy or record it again";

/// Little-endian.
std::uint64_t numberIn(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) value |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
  return value;
}

/// Four letters, stored backwards and padded with spaces.
std::string codeIn(std::string_view bytes) { return std::string(trimmed(std::string(bytes.rbegin(), bytes.rend()))); }

class TableCursor {
 public:
  TableCursor(const EventFile& file, std::string_view bytes, std::size_t offset)
      : file_(file), bytes_(bytes), offset_(offset) {}

  std::string_view take(std::uint64_t count) {
    if (count > bytes_.size() - offset_) {
      file_.refuse(bytes_.size(),
                   fmt::format("the file ends inside the device table; it was cut short, so {}", kRemedy));
    }
    offset_ += count;
    return bytes_.substr(offset_ - count, count);
  }

  /// After its length, which comes seven bits to a byte.
  std::string_view takeString() {
    std::uint64_t length = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
      const std::uint64_t byte = numberIn(take(1));
      length |= (byte & 0x7FU) << shift;
      if (byte < 0x80) break;
    }
    return take(length);
  }

 private:
  const EventFile& file_;
  std::string_view bytes_;
  std::size_t offset_;
};

/// False if the event is too short for its type.
bool readPayload(std::string_view whole, RecordedEvent& event) {
  const std::string_view type = whole.substr(0, 4);
  const bool delta = type == "ATLD";
  if (type == "TSRD" || type == "MERD") event.type = EventType::reset;
  if (type != "TATS" && !delta) return true;
  const std::size_t start = kEventHeaderSize + (delta ? 8 : 4);
  if (whole.size() < start) return false;
  event.type = EventType::state;
  event.format = codeIn(whole.substr(kEventHeaderSize, 4));
  event.stateOffset = delta ? static_cast<std::uint32_t>(numberIn(whole.substr(start - 4, 4))) : 0;
  event.bytes = whole.substr(start);
  return true;
}

}  // namespace

EventFile::EventFile(const Source& source) : name_(source.name()), bytes_(source.whole()) {
  constexpr std::uint64_t kMostDevices = 1000;
  if (bytes_.size() < kHeaderSize) {
    refuse(bytes_.size(), fmt::format("the file ends inside its header; it was cut short, so {}", kRemedy));
  }
  if (const std::uint64_t version = numberIn(std::string_view(bytes_).substr(4, 4)); version != 1) {
    refuse(4, fmt::format(
                  "the recording has version {}, and only 1 is known; record with Input System 1.14 or earlier, or "
                  "write a frame log",
                  version));
  }
  const std::size_t tableStart = forEachEvent([](const RecordedEvent&) {});
  TableCursor table(*this, bytes_, tableStart);
  const std::uint64_t count = numberIn(table.take(4));
  if (count > kMostDevices) {
    refuse(tableStart, fmt::format("the table lists {} devices, beyond the limit of {}; it is damaged, so {}", count,
                                   kMostDevices, kRemedy));
  }
  for (std::uint64_t i = 0; i < count; ++i) {
    RecordedDevice& device = devices_.emplace_back();
    device.id = static_cast<std::uint32_t>(numberIn(table.take(4)));
    device.layout = table.takeString();
    device.format = codeIn(table.take(4));
    table.take(4);       // the size of its state
    table.takeString();  // the JSON of a layout made at run time
  }
  table.take(8);  // the table's own length
}

std::size_t EventFile::forEachEvent(const std::function<void(const RecordedEvent&)>& visit) const {
  constexpr double kLatestTime = 1e12;
  const std::string_view bytes = bytes_;
  const std::uint64_t count = numberIn(bytes.substr(16, 8));
  std::size_t offset = kHeaderSize;
  for (std::uint64_t number = 1; number <= count; ++number) {
    const std::string_view rest = bytes.substr(offset);
    const std::size_t size = rest.size() < kEventHeaderSize ? kEventHeaderSize : numberIn(rest.substr(4, 2));
    if (size > rest.size()) {
      refuse(offset,
             fmt::format("the file ends inside event {} of {}; it was cut short, so {}", number, count, kRemedy));
    }
    RecordedEvent event;
    event.offset = offset;
    event.device = static_cast<std::uint16_t>(numberIn(rest.substr(6, 2)));
    event.time = std::bit_cast<double>(numberIn(rest.substr(8, 8)));
    if (size < kEventHeaderSize || !readPayload(rest.substr(0, size), event)) {
      refuse(offset, fmt::format("event {} has only {} bytes; the file is damaged, so {}", number, size, kRemedy));
    }
    if (!(std::abs(event.time) <= kLatestTime)) {
      refuse(offset, fmt::format("the time of event {} is not a time; the file is damaged, so {}", number, kRemedy));
    }
    visit(event);
    offset += size;
  }
  return offset;
}

bool EventFile::isFromAndroid() const {
  constexpr std::uint64_t kAndroid = 11;
  return numberIn(std::string_view(bytes_).substr(12, 4)) == kAndroid;
}

void EventFile::refuse(std::size_t offset, std::string_view problem) const {
  fail("{}: byte {}: {}", name_, offset, problem);
}

}  // namespace locosim
