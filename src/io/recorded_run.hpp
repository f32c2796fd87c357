// Frames from any file that holds them: a saved run in CSV or JSON, or a game's log.
#pragma once

#include "io/frame_log.hpp"
#include "io/saved_run.hpp"

namespace locosim {

/// What the file lacks is worked out where it can be: speed, position, and dt. Time never falls. Throws Error, from
/// next() too.
class RecordedRun final : public FrameStream {
 public:
  RecordedRun(const Source& source, const TableOptions& options, const Notes& notes);

  const Frame* next() override;

  /// Those read and those worked out.
  [[nodiscard]] const Columns& columns() const { return columns_; }
  /// Only JSON holds these two.
  [[nodiscard]] std::optional<Stats> preset() const { return saved_ ? saved_->preset() : std::nullopt; }
  [[nodiscard]] bool hasReasons() const { return saved_ && saved_->hasReasons(); }
  /// What a reader of the frames so far should know about how far to trust them.
  [[nodiscard]] std::vector<std::string> caveats() const;

 private:
  [[nodiscard]] bool holds(std::string_view column) const;
  void followLoggedTime(double before);
  void followSavedTime(double before);

  std::string name_;
  std::unique_ptr<SavedRun> saved_;
  std::shared_ptr<const FrameLog> log_;
  std::unique_ptr<FrameLogReader> logged_;
  Columns columns_;
  /// The time column counts from the start, as a run's does, so it is truer than a dt that --precision has rounded.
  bool trustsTime_ = false;
  bool speedFromVelocity_ = false;
  bool speedFromPath_ = false;
  bool sumsPath_ = false;
  bool sumsHeight_ = false;
  std::array<double, 3> position_{};
  std::string otherState_;
  Frame frame_;
};

}  // namespace locosim
