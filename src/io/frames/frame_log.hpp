// A game's log: a row for each frame, holding its inputs and perhaps its results. It is streamed.
#pragma once

#include <string>
#include <vector>

#include "io/frames/frame_rows.hpp"
#include "io/frames/log_survey.hpp"
#include "sim/measure/metrics.hpp"
#include "sim/play/run.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim {

/// One pass over a log. Rows with a dt of 0 are skipped, and frames are numbered from 1 without them.
class FrameLogReader final : public FrameStream {
 public:
  /// Throws Error if the table has neither dt nor time, and its options give no rate.
  FrameLogReader(const FrameFile& file, RowCells cells);

  const Frame* next() override;

  /// Of the frame last returned.
  [[nodiscard]] std::uint64_t line() const { return rows_.table().line(); }
  [[nodiscard]] const FrameRows& rows() const { return rows_; }
  [[nodiscard]] std::uint64_t pausedRows() const { return pausedRows_; }

 private:
  float nextDt();
  bool readRow();

  FrameRows rows_;
  bool hasDt_, hasTime_, hasClock_;
  std::optional<double> rowsPerSecond_;
  Frame frame_;
  double elapsed_ = 0;
  std::optional<double> lastTime_;
  float firstGap_ = 0;  ///< Without a dt column, the first frame is taken to be as long as the second.
  std::uint64_t pausedRows_ = 0;
};

/// A log that has been checked from end to end. It is also a trace, which plays its own frames unless given another
/// rate. Any number of threads may read it at once.
class FrameLog final : public Timeline {
 public:
  /// `notes` hears of ignored columns, and of rows that are paused, short or cut. Throws Error, naming the line.
  static std::shared_ptr<FrameLog> open(const FrameFile& file, const Notes& notes,
                                        RowCells cells = RowCells::inputsAndResults);

  /// The inputs of a table that has neither time nor dt: each row is a frame, at the rate that it must be played with.
  static std::shared_ptr<const FrameLog> openUntimed(const FrameFile& file, const Notes& notes);

  /// Whether it has this column, such as "vel_x" or "grounded", under that name or by a mapping.
  [[nodiscard]] bool has(std::string_view column) const;
  /// Whether it logs motion along x, and shows none along z. Such a log may lack move_y, vel_z and pos_z, which are 0.
  [[nodiscard]] bool isSideOn() const { return findings_.isSideOn; }
  [[nodiscard]] const LogFindings& findings() const { return findings_; }
  /// Throws Error, naming the header and the remedy, unless it has the column or may lack it.
  void require(std::string_view column) const;
  /// Throws Error likewise unless it has a stick or a button.
  void requireInputs() const;
  [[nodiscard]] std::unique_ptr<FrameLogReader> read() const;

  /// The file's name, for messages.
  [[nodiscard]] const std::string& name() const { return file_.source.name(); }
  [[nodiscard]] const FrameFile& file() const { return file_; }
  [[nodiscard]] std::uint64_t frameCount() const { return frameCount_; }
  [[nodiscard]] std::uint64_t pausedRows() const { return pausedRows_; }
  /// Its rate if that is steady, or else the whole rate nearest to its mean.
  [[nodiscard]] double typicalFps() const;

  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 private:
  FrameLog(const FrameFile& file, const Notes& notes, RowCells cells);
  void requirePlausibleRate() const;
  [[nodiscard]] std::unique_ptr<MomentStream> moments() const override;

  FrameFile file_;
  RowCells cells_;
  bool needsRate_ = false;
  LogFindings findings_;
  Columns columns_;
  std::uint64_t frameCount_ = 0;
  std::uint64_t pausedRows_ = 0;
};

// The last stage of reading frames: what a log lacks of speed and position, worked out from what it has.

struct Completion {
  /// Positions count from where the first frame began, and a row that only marks that has no length.
  bool fromStart = false;
  /// A time column that counts from the start, as a run's does, takes the place of a dt that may have been rounded.
  bool prefersTime = false;
  /// A frame that moves faster is a teleport: it is given no length, and the path goes on from where it was.
  std::optional<double> maxSpeed = {};
};

/// One pass over a log, which must outlive it. Throws Error, from next() too, and with `fromStart` if the log's columns
/// contradict each other.
class CompletedLog final : public FrameStream {
 public:
  CompletedLog(const FrameLog& log, Completion how);

  const Frame* next() override;

  /// Those read and those worked out.
  [[nodiscard]] const Columns& columns() const { return columns_; }
  [[nodiscard]] bool isSideOn() const { return log_.isSideOn(); }
  /// What a reader should know about how far to trust them.
  [[nodiscard]] std::vector<std::string> caveats() const;
  /// Of the frames so far: the lines at which the position leaps, as in a respawn, or passes `maxSpeed`.
  struct Teleports {
    std::uint64_t count = 0;
    std::uint64_t firstLine = 0;
    double slowest = 0;  ///< In m/s.
  };
  [[nodiscard]] const Teleports& teleports() const { return teleports_; }

 private:
  /// One coordinate of the motion.
  struct Axis {
    bool hasPosition;
    bool hasVelocity;
    double origin = 0;
    double last = 0;
    Pace pace = {};
  };

  void complete(Axis& axis, float& position, float& velocity, bool resting) const;
  void followTime(double before);
  void begin();
  void watchForTeleport(const Frame& before);

  const FrameLog& log_;
  std::unique_ptr<FrameLogReader> reader_;
  Completion how_;
  Axis x_, y_, z_;
  bool hasSpeed_, hasTurningSpeed_, hasGrounded_;
  bool isRun_ = false;  ///< It was saved by `run`, so it began at the origin.
  Columns columns_;
  Frame frame_;
  Teleports teleports_;
  Teleports beforeSuspect_;  ///< To go back to, if the leap of the last frame turns out to be a speed that is kept.
  double lastPace_ = 0;
};

/// What a log must have to give this column, such as "pos_x or vel_x".
std::string_view sourcesOf(const Column& column);

}  // namespace locosim
