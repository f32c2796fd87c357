// Feel metrics from a game's log, with no model: the standard manoeuvres are found where a player happened to make
// them.
#pragma once

#include <map>
#include <string>

#include "sim/measure/columns.hpp"

namespace locosim {

struct LoggedValue {
  double value = kNever;   ///< The median; kNever if the log does not show it, or kDoesNotApply.
  std::size_t count = 0;   ///< How many manoeuvres it rests on.
  double spread = kNever;  ///< Of those, as spreadOf gives it.
};

class LogFeel {
 public:
  /// Reads all the frames and holds them meanwhile, in about 50 bytes each. `columns` are those that they truly have,
  /// as CompletedLog gives them. A frame with a dt of 0 is a break in the motion. In a side-on log the stick's forward
  /// counts for nothing.
  LogFeel(FrameStream& frames, const Columns& columns, bool isSideOn = false);

  [[nodiscard]] LoggedValue of(const Metric& metric) const;
  /// What to do in the game, or to log, to get a metric that was not found. Several may share the same words.
  [[nodiscard]] std::string howToShow(const Metric& metric) const;

 private:
  std::map<std::string, std::vector<double>, std::less<>> found_;  ///< By metric.
  bool isSideOn_;
  bool hasStick_ = false;
  bool hasMotion_ = false;
  bool hasHeight_ = false;
};

/// The feel metrics that a log can give. The others need a search, or the stats.
const Metrics& logFeelMetrics();
bool comesFromLogs(const Metric& metric);

}  // namespace locosim
