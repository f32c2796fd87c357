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

FrameLog::FrameLog(const FrameFile& file, const Notes& notes, RowCells cells)
    : Timeline({file.source.name()}), file_(file), cells_(cells) {
  FrameLogReader frames(file, cells);
  const FrameRows& rows = frames.rows();
  rows.noteIgnored(notes);
  columns_ = rows.columns();
  float shortest = std::numeric_limits<float>::infinity();
  float longest = 0;
  bool inWholeMilliseconds = true;
  LogSurvey survey(rows);
  while (const Frame* frame = frames.next()) {
    if (cells != RowCells::inputs) survey.take(*frame, rows.time());
    const float dt = frame->input.dt;
    shortest = std::min(shortest, dt);
    longest = std::max(longest, dt);
    inWholeMilliseconds = inWholeMilliseconds && std::abs(dt * 1000 - std::round(dt * 1000)) < 0.01F;
    ++frameCount_;
    summary_.take(frame->input);
    summary_.seconds += dt;
  }
  noteFlaws(rows.table().flaws, name(), notes);
  if (frameCount_ == 0) rows.table().refuse("the log has no frame; add rows in which time passes");
  requirePlausibleRate();
  summary_.facts.isLog = true;
  summary_.facts.fps = shortest == longest ? rateOf(longest) : std::nullopt;
  if (summary_.facts.fps) summary_.seconds = static_cast<double>(frameCount_) / *summary_.facts.fps;
  pausedRows_ = frames.pausedRows();
  findings_ = survey.findings();

  const auto note = [&](std::string_view remark) { notes(fmt::format("{}: {}", name(), remark)); };
  if (!has("dt") && has("time")) note("there is no dt column, so each frame lasts from the time above to its own");
  if (pausedRows_ > 0)
    note(fmt::format("skipped {} with a dt of 0, as a paused game writes", counted(pausedRows_, "row")));
  // Between times in whole milliseconds, frames of one length seem to differ.
  const bool fromPositions = !has("vel_x") && !has("vel_z") && (has("pos_x") || has("pos_z"));
  if (cells != RowCells::inputs && fromPositions && inWholeMilliseconds &&
      std::lround((longest - shortest) * 1000) == 1) {
    note(fmt::format(
        "times in whole milliseconds are too rough to give speeds from positions; if the game ran at a steady "
        "rate, add --map time= --map dt= --fps {}",
        typicalFps()));
  }
  if (!findings_.remark.empty()) note(findings_.remark);
}

void FrameLog::requirePlausibleRate() const {
  const double mean = summary_.seconds / static_cast<double>(frameCount_);
  if (mean <= 1 / kMinFps) return;
  const std::string ours = has("dt") ? "dt" : "time";
  const auto mapping = std::ranges::find(file_.options.mappings, ours, &ColumnMapping::ours);
  fail("{}: its frames last {} s on average, below the limit of 1 fps; if {} is in milliseconds, add --map {}", name(),
       roundedText(mean), ours,
       mapping == file_.options.mappings.end() ? ours + '=' + ours + "/1000"
                                               : inQuotes(ours + '=' + mapping->theirs + "/1000"));
}

std::shared_ptr<FrameLog> FrameLog::open(const FrameFile& file, const Notes& notes, RowCells cells) {
  return std::shared_ptr<FrameLog>(new FrameLog(file, notes, cells));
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
  FrameFile file = file_;
  if (needsRate_ && fps) file.options.fps = fps;
  return std::make_unique<LoggedInputs>(file);
}

std::unique_ptr<MomentStream> FrameLog::moments() const { return std::make_unique<LoggedMoments>(file_, facts().fps); }

}  // namespace locosim
