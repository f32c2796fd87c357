// A run read back from CSV or JSON, whichever its content is, and streamed.
#pragma once

#include "io/saved/rows.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// The file may hold any of the columns, in any order and at any precision, and it may hold no frames. What it lacks
/// keeps Frame's default, except that frames are then numbered from 1, and that `state` and `transition` stand in for
/// each other. Throws Error, from next() too.
class SavedRun final : public FrameStream {
 public:
  explicit SavedRun(const Source& source);

  [[nodiscard]] const Columns& columns() const { return heading_.columns; }
  [[nodiscard]] bool has(std::string_view column) const;
  /// The file's other columns, which are not read.
  [[nodiscard]] const std::vector<std::string>& unknownColumns() const { return heading_.unknown; }
  /// Only JSON holds it.
  [[nodiscard]] const std::optional<Stats>& preset() const { return heading_.preset; }
  /// Whether Frame::reason is filled in, which it is for JSON.
  [[nodiscard]] bool hasReasons() const { return heading_.listsTransitions; }

  const Frame* next() override;
  /// The current row as the file has it, even if it contradicts itself: a value for each of columns().
  [[nodiscard]] std::span<const double> cells() const { return cells_; }
  /// What JSON's "transitions" says of the current frame, if anything.
  [[nodiscard]] const std::optional<ListedTransition>& listedTransition() const { return listed_; }

 private:
  void followTransitions();

  SavedHeading heading_;
  std::unique_ptr<SavedRows> rows_;
  std::vector<double> cells_;
  std::optional<std::size_t> transitionCell_;
  bool hasState_ = false;
  bool started_ = false;
  Frame frame_;
  std::optional<ListedTransition> listed_;
  std::optional<ListedTransition> upcoming_;
};

/// The trace metrics that frames with no more than these columns give rightly.
Metrics metricsKnownFrom(const Columns& columns);

}  // namespace locosim
