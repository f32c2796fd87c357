// The frames of a run as CSV or JSON, streamed.
#pragma once

#include "io/files/output.hpp"
#include "sim/measure/columns.hpp"
#include "sim/play/run.hpp"

namespace locosim {

struct RunStyle {
  Columns columns = defaultColumns();
  std::optional<int> decimals = {};  ///< Or else the shortest text that reads back as the same float.
  bool header = true;                ///< Of CSV.
};

// Neither commits the output.
void writeRunCsv(FrameStream& frames, const RunStyle& style, Output& output);
void writeRunJson(FrameStream& frames, const Stats& stats, const RunStyle& style, Output& output);

}  // namespace locosim
