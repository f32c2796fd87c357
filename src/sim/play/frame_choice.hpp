// One frame of a run or a log, picked out to be played again.
#pragma once

#include <optional>
#include <vector>

#include "model/rules.hpp"

namespace locosim {

/// By number, or else the first that ends at `seconds` or later.
struct FrameChoice {
  std::optional<std::uint64_t> number;
  double seconds = 0;

  /// The time column is rounded to this, and a time read from it should name its own frame.
  static constexpr double kRounding = 1e-6;

  [[nodiscard]] bool isReachedBy(std::uint64_t frame, const Input& input) const {
    return number ? frame >= *number : input.endTime >= seconds - kRounding;
  }
};

/// What the game gave at the end of a frame.
struct LoggedFrame {
  std::uint64_t line = 0;
  bool matches = false;
  std::optional<State> state = {};
  std::vector<std::pair<std::string_view, float>> values = {};  ///< By column.
};

struct FrameToExplain {
  std::uint64_t number = 0;
  Input input;
  Body before;
  std::optional<LoggedFrame> game = {};
  Start start = {};  ///< Of the trace, for its ground.
};

}  // namespace locosim
