// Every frame of a long run in a few bytes, exactly, for a page's script. `unpack` in plot.js reads it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "io/json/writer.hpp"
#include "locosim/frame.hpp"

namespace locosim::plotting {

/// Whole numbers as text. Each is written as its distance from the line through the two before, so a value that is
/// steady, or changes steadily, takes almost no room.
class PackedNumbers {
 public:
  /// Up to 10^15 in size, which a script's numbers hold exactly.
  void add(std::int64_t value);
  /// As its bits.
  void addFloat(float value);
  /// As microseconds.
  void addSeconds(double seconds);

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::size_t bytes() const { return text_.size(); }

 private:
  std::string text_;
  std::int64_t last_ = 0;
  std::int64_t step_ = 0;
  std::uint64_t hits_ = 0;  ///< The latest values that were on the line, and are not yet written.
};

/// A frame whose `reason` is that of the latest change of state.
struct TracedFrame : Frame {
  std::uint64_t entered = 0;  ///< The number of the frame that made that change; 0 before the first.
  float travelled = 0;        ///< Along the ground, since the first frame that is plotted.
  std::vector<float> fields = {};
};

/// A tap shorter than a frame is pressed and never held.
inline Buttons buttonsDown(const Input& input) { return input.held | input.pressed; }

class PackedFrames {
 public:
  void add(const TracedFrame& frame);
  /// As an object with a key for each column, and a list of the fields.
  void write(JsonWriter& json) const;
  [[nodiscard]] std::size_t bytes() const;

 private:
  PackedNumbers times_;
  std::array<PackedNumbers, 11> floats_;
  std::array<PackedNumbers, 8> wholes_;
  std::vector<PackedNumbers> fields_;
};

}  // namespace locosim::plotting
