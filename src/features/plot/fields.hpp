// What a plot shows of a frame beyond the usual: a script's memory, a file's own columns, and those of --columns.
#pragma once

#include "base/words.hpp"
#include "io/frames/frame_log.hpp"

namespace locosim::plotting {

struct Field {
  std::string name;
  const Column* column = nullptr;  ///< Null for a file's own.
  std::size_t cell = 0;            ///< Of a file's own, in its row.
  bool isShown = true;             ///< In the readout.
  bool hasPanel = false;

  [[nodiscard]] std::string_view unit() const { return column != nullptr ? column->unit : ""; }
  /// Of its line and its values, which no usual column has.
  [[nodiscard]] std::string key() const { return "field:" + printable(name); }
  /// NaN where it is no finite number. `memory` is the frame's, and `row` is needed only for a file's own column.
  [[nodiscard]] float valueIn(const Frame& frame, std::span<const float> memory, const FrameLogReader* row) const;
};

using Fields = std::vector<Field>;

// Each gives all that could have a panel.
Fields fieldsOf(const Description& controller, bool hasGround);
Fields fieldsOf(const FrameLog& log, const Columns& completed);

/// Those that are named, each with a panel, and then the others that are shown.
Fields chosenFields(Fields all, const std::vector<std::string>& named);

}  // namespace locosim::plotting
