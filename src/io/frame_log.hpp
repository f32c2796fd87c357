// A game's log: a table with a row for each frame, holding its inputs and perhaps its results. It is streamed.
#pragma once

#include "io/table/frame_rows.hpp"
#include "sim/run.hpp"
#include "sim/timeline.hpp"

namespace locosim {

/// One pass over a log. Rows with a dt of 0 are skipped, and frames are numbered from 1 without them. A result that has
/// no column keeps its default, except that `speed` follows from the velocity and `previousState` from the row above.
class FrameLogReader final : public FrameStream {
 public:
  /// Throws Error if the table has neither dt nor time.
  FrameLogReader(const Source& source, const TableOptions& options, RowCells cells);

  const Frame* next() override;

  // Of the frame last returned:
  [[nodiscard]] std::uint64_t line() const { return rows_.table().line(); }
  /// The logged state, if the model has no such state (such as "WallDrag"); the frame then keeps the state before.
  [[nodiscard]] const std::string& otherState() const { return rows_.otherState(); }
  /// Whether the state differs from the one before, be they the model's or not.
  [[nodiscard]] bool changedState() const { return changedState_; }

  [[nodiscard]] const FrameRows& rows() const { return rows_; }
  [[nodiscard]] std::uint64_t pausedRows() const { return pausedRows_; }

 private:
  float nextDt();

  FrameRows rows_;
  bool hasDt_, hasTime_, hasClock_, hasSpeed_, hasTransition_;
  Frame frame_;
  double elapsed_ = 0;
  std::optional<double> lastTime_;
  float firstGap_ = 0;  ///< Without a dt column, the first frame is taken to be as long as the second.
  bool changedState_ = false;
  std::uint64_t pausedRows_ = 0;
};

/// A log that has been checked from end to end. It is also a trace, which plays its own frames unless given another
/// rate. Any number of threads may read it at once.
class FrameLog final : public Timeline {
 public:
  /// `notes` hears of ignored columns and paused rows. Throws Error, naming the line.
  static std::shared_ptr<const FrameLog> open(const Source& source, const TableOptions& options, const Notes& notes,
                                              RowCells cells = RowCells::inputsAndResults);

  /// Whether it has this column, such as "vel_x", "grounded" or "jump", under that name or by a mapping.
  [[nodiscard]] bool has(std::string_view column) const;
  /// Throws Error, naming the header and the remedy, unless it has the column.
  void require(std::string_view column) const;
  /// Throws Error likewise unless it has a stick or a button.
  void requireInputs() const;
  [[nodiscard]] std::unique_ptr<FrameLogReader> read() const;

  /// The file's name, for messages.
  [[nodiscard]] const std::string& name() const { return source_.name(); }
  [[nodiscard]] std::uint64_t frameCount() const { return frameCount_; }
  [[nodiscard]] std::uint64_t pausedRows() const { return pausedRows_; }
  /// Its rate if that is steady, or else the whole rate nearest to its mean.
  [[nodiscard]] double typicalFps() const;

  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 private:
  FrameLog(Outline outline, Source source, TableOptions options, RowCells cells);
  [[nodiscard]] std::unique_ptr<MomentStream> moments() const override;

  Source source_;
  TableOptions options_;
  RowCells cells_;
  std::vector<std::string_view> columns_;
  std::uint64_t frameCount_ = 0;
  std::uint64_t pausedRows_ = 0;
};

}  // namespace locosim
