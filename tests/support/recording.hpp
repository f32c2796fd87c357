// Builds .inputtrace files.
#pragma once

#include <cstdint>
#include <string>

namespace locosim::test {

/// Little-endian, as on every machine that the tests run on.
template <class... Values>
std::string bytesOf(Values... values) {
  return (std::string(reinterpret_cast<const char*>(&values), sizeof values) + ...);
}

class Recording {
 public:
  Recording& device(int id, const std::string& layout, const std::string& format) {
    table_ += bytesOf(id, static_cast<char>(layout.size())) + layout + codeOf(format) + bytesOf(28, '\0');
    ++devices_;
    return *this;
  }

  Recording& event(const std::string& type, std::uint16_t device, double time, const std::string& payload = "") {
    events_ += codeOf(type) + bytesOf(static_cast<std::uint16_t>(20 + payload.size()), device, time, 0) + payload;
    paddedSize_ += (23 + payload.size()) / 4 * 4;
    ++count_;
    return *this;
  }

  Recording& state(std::uint16_t device, double time, const std::string& format, const std::string& bytes) {
    return event("STAT", device, time, codeOf(format) + bytes);
  }

  Recording& delta(std::uint16_t device, double time, const std::string& format, int offset, const std::string& bytes) {
    return event("DLTA", device, time, codeOf(format) + bytesOf(offset) + bytes);
  }

  [[nodiscard]] std::string bytes() const {
    return codeOf("IEVT") + bytesOf(1, 0, 2, count_, paddedSize_) + events_ + bytesOf(devices_) + table_ +
           bytesOf(std::uint64_t{4} + table_.size());
  }

 private:
  static std::string codeOf(const std::string& code) { return {code.rbegin(), code.rend()}; }

  std::string events_;
  std::string table_;
  std::uint64_t count_ = 0;
  std::uint64_t paddedSize_ = 0;
  int devices_ = 0;
};

}  // namespace locosim::test
