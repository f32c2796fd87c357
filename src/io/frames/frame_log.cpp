#include "io/frames/frame_log.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// Times in whole milliseconds, between which frames of one length seem to differ.
class RoughTimes {
 public:
  void take(float dt) {
    wholeMilliseconds_ = wholeMilliseconds_ && std::abs(dt * 1000 - std::round(dt * 1000)) < 0.01F;
    shortest_ = std::min(shortest_, dt);
    longest_ = std::max(longest_, dt);
  }

  void tell(const FrameLog& log, const Notes& notes) const {
    const bool fromPositions = !log.has("vel_x") && !log.has("vel_z") && (log.has("pos_x") || log.has("pos_z"));
    if (fromPositions && wholeMilliseconds_ && std::lround((longest_ - shortest_) * 1000) == 1) {
      notes(fmt::format(
          "{}: times in whole milliseconds are too rough to give speeds from positions; if the game ran at a steady "
          "rate, add --map time= --map dt= --fps {}",
          log.name(), log.typicalFps()));
    }
  }

 private:
  bool wholeMilliseconds_ = true;
  float shortest_ = std::numeric_limits<float>::infinity();
  float longest_ = 0;
};

float gapBetween(double earlier, double later, const Rows& table) {
  constexpr double kLongestFrame = 1000;
  if (later - earlier > kLongestFrame) {
    table.refuse(fmt::format("time leaps from {} to {}, too far for one frame; give it in seconds", earlier, later));
  }
  return static_cast<float>(later - earlier);
}

float firstGapIn(const FrameFile& file) {
  FrameRows rows(file, RowCells::inputs);
  rows.table().dropsCutRow = true;
  if (!rows.next()) return 0;
  for (const double first = rows.time(); rows.next();) {
    if (rows.time() > first) return gapBetween(first, rows.time(), rows.table());
  }
  return 0;
}

/// As in a run that was saved with --precision 1.
bool dtIsRoundedAway(const FrameFile& file) {
  if (!file.json) return false;
  FrameRows rows(file, RowCells::inputs);
  return rows.has("time") && rows.next() && rows.dt() == 0;
}

/// The rate, to two decimals, whose frames have exactly this dt.
std::optional<double> rateOf(float dt) {
  const double rate = std::round(100 / static_cast<double>(dt)) / 100;
  return kFpsBounds.contain(rate) && static_cast<float>(1 / rate) == dt ? std::optional(rate) : std::nullopt;
}

void noteFlaws(const Rows::Flaws& flaws, const std::string& name, const Notes& notes) {
  if (flaws.shortRows > 0) {
    notes(fmt::format("{}:{}: the row has fewer cells than the header{}; the missing ones count as empty", name,
                      flaws.firstShortLine,
                      flaws.shortRows > 1 ? fmt::format(", as have {} more", flaws.shortRows - 1) : ""));
  }
  if (flaws.cutLine > 0)
    notes(fmt::format("{}:{}: the last row was cut short, as by a crash, and is dropped", name, flaws.cutLine));
}

class LoggedInputs final : public InputStream {
 public:
  explicit LoggedInputs(const FrameFile& file) : frames_(file, RowCells::inputs) {}

  bool next(Input& input) override {
    const Frame* frame = frames_.next();
    if (frame != nullptr) input = frame->input;
    return frame != nullptr;
  }

 private:
  FrameLogReader frames_;
};

class LoggedMoments final : public MomentStream {
 public:
  LoggedMoments(const FrameFile& file, std::optional<double> fps) : inputs_(file), fps_(fps) {}

  bool next(Moment& moment) override {
    if (ended_) return false;
    // At a steady rate, summing the rounded dt would drift off the frames.
    moment.time = fps_ ? static_cast<double>(count_++) / *fps_ : elapsed_;
    ended_ = !inputs_.next(moment.input);
    elapsed_ += moment.input.dt;
    return true;
  }

 private:
  LoggedInputs inputs_;
  std::optional<double> fps_;
  std::uint64_t count_ = 0;
  double elapsed_ = 0;
  bool ended_ = false;
};

}  // namespace

FrameLogReader::FrameLogReader(const FrameFile& file, RowCells cells)
    : rows_(file, cells),
      hasDt_(rows_.has("dt") && !dtIsRoundedAway(file)),
      hasTime_(rows_.has("time")),
      hasClock_(rows_.has("clock")) {
  rows_.table().dropsCutRow = true;
  if (!hasDt_ && !hasTime_) rowsPerSecond_ = file.options.fps;
  if (!hasDt_ && !hasTime_ && !rowsPerSecond_)
    rows_.refuseLacking("a dt or a time column", "time", "; if each row is a frame, give their rate with --fps");
  if (!hasDt_ && hasTime_) firstGap_ = firstGapIn(file);
}

float FrameLogReader::nextDt() {
  if (hasDt_) return rows_.dt();
  if (rowsPerSecond_) return static_cast<float>(1 / *rowsPerSecond_);
  const std::optional<double> before = std::exchange(lastTime_, rows_.time());
  return before ? gapBetween(*before, rows_.time(), rows_.table()) : firstGap_;
}

bool FrameLogReader::readRow() {
  for (;; ++pausedRows_) {
    if (!rows_.next()) return false;
    frame_.input.dt = nextDt();
    if (frame_.input.dt > 0) break;
  }
  if (frame_.number == kMaxFrames) rows_.table().refuse("the log passes the limit of 100 million frames; split it");
  rows_.read(frame_);
  return true;
}

const Frame* FrameLogReader::next() {
  try {
    if (!readRow()) return nullptr;
  } catch (const Error&) {
    if (!rows_.table().mayBeCut()) throw;
    rows_.table().flaws.cutLine = line();
    return nullptr;
  }
  Input& input = frame_.input;
  if (!hasClock_) input.clock = static_cast<float>(elapsed_);
  elapsed_ = rowsPerSecond_ ? static_cast<double>(frame_.number) / *rowsPerSecond_ : elapsed_ + input.dt;
  // A time column that means what ours does is free of the rounding in each dt. Others count from anywhere.
  const bool timeAgrees = hasTime_ && std::abs(rows_.time() - elapsed_) <= 1e-6 + elapsed_ * 0x1p-23;
  input.endTime = timeAgrees ? rows_.time() : elapsed_;
  return &frame_;
}

FrameLog::FrameLog(Summary summary, FrameFile file, RowCells cells)
    : Timeline(std::move(summary)), file_(std::move(file)), cells_(cells) {}

std::shared_ptr<FrameLog> FrameLog::open(const FrameFile& file, const Notes& notes, RowCells cells) {
  FrameLogReader frames(file, cells);
  frames.rows().noteIgnored(notes);
  Summary summary{file.source.name()};
  std::uint64_t count = 0;
  float firstDt = 0;
  bool steady = true;
  RoughTimes times;
  LogSurvey survey(frames.rows());
  while (const Frame* frame = frames.next()) {
    if (cells != RowCells::inputs) survey.take(*frame, frames.rows().time());
    times.take(frame->input.dt);
    if (++count == 1) firstDt = frame->input.dt;
    steady = steady && frame->input.dt == firstDt;
    summary.take(frame->input);
    summary.seconds += frame->input.dt;
  }
  const bool hasDt = frames.rows().has("dt");
  noteFlaws(frames.rows().table().flaws, file.source.name(), notes);
  if (count == 0) frames.rows().table().refuse("the log has no frame; add rows in which time passes");
  if (const double mean = summary.seconds / static_cast<double>(count); mean > 1 / kMinFps) {
    const std::string ours = hasDt ? "dt" : "time";
    const auto mapping = std::ranges::find(file.options.mappings, ours, &ColumnMapping::ours);
    fail("{0}: its frames last {1} s on average, below the limit of 1 fps; if {2} is in milliseconds, add --map {3}",
         file.source.name(), roundedText(mean), ours,
         mapping == file.options.mappings.end() ? ours + '=' + ours + "/1000"
                                                : inQuotes(ours + '=' + mapping->theirs + "/1000"));
  }
  summary.facts.fps = steady ? rateOf(firstDt) : std::nullopt;
  if (summary.facts.fps) summary.seconds = static_cast<double>(count) / *summary.facts.fps;
  if (!hasDt && frames.rows().has("time"))
    notes(fmt::format("{}: there is no dt column, so each frame lasts from the time above to its own",
                      file.source.name()));
  if (frames.pausedRows() > 0) {
    notes(fmt::format("{}: skipped {} with a dt of 0, as a paused game writes", file.source.name(),
                      counted(frames.pausedRows(), "row")));
  }

  summary.facts.isLog = true;
  std::shared_ptr<FrameLog> log(new FrameLog(std::move(summary), file, cells));
  log->frameCount_ = count;
  log->pausedRows_ = frames.pausedRows();
  log->columns_ = frames.rows().columns();
  log->findings_ = survey.findings();
  if (cells != RowCells::inputs) times.tell(*log, notes);
  if (!log->findings_.remark.empty()) notes(fmt::format("{}: {}", log->name(), log->findings_.remark));
  return log;
}

std::shared_ptr<const FrameLog> FrameLog::openUntimed(const FrameFile& file, const Notes& notes) {
  FrameFile atAnyRate = file;
  atAnyRate.options.fps = file.options.fps.value_or(kDefaultFps);
  const std::shared_ptr<FrameLog> log = open(atAnyRate, notes, RowCells::inputs);
  log->needsRate_ = true;
  log->summary_.facts.isLog = false;
  log->file_ = file;
  return log;
}

FrameFile FrameLog::fileAt(std::optional<double> fps) const {
  FrameFile file = file_;
  if (fps) file.options.fps = fps;
  return file;
}

bool FrameLog::has(std::string_view column) const { return std::ranges::count(columns_, findColumn(column)) > 0; }

void FrameLog::require(std::string_view column) const {
  if (isSideOn() && (column == "move_y" || column == "vel_z" || column == "pos_z")) return;
  if (!has(column)) FrameRows(file_, cells_).refuseLacking(fmt::format("a {} column", column), column);
}

void FrameLog::requireInputs() const { FrameRows(file_, cells_).requireInputs(); }

std::unique_ptr<FrameLogReader> FrameLog::read() const { return std::make_unique<FrameLogReader>(file_, cells_); }

double FrameLog::typicalFps() const {
  if (findings_.steadyDt > 0) return std::round(1 / findings_.steadyDt);
  return facts().fps.value_or(
      std::clamp(std::round(static_cast<double>(frameCount_) / summary().seconds), kMinFps, kMaxFps));
}

std::unique_ptr<InputStream> FrameLog::play(std::optional<double> fps) const {
  if (fps && fps != facts().fps && !needsRate_) return Timeline::play(fps);
  return std::make_unique<LoggedInputs>(needsRate_ ? fileAt(fps) : file_);
}

std::unique_ptr<MomentStream> FrameLog::moments() const { return std::make_unique<LoggedMoments>(file_, facts().fps); }

}  // namespace locosim
