#include "io/trace_file.hpp"

#include "base/format.hpp"
#include "io/files/paths.hpp"
#include "io/files/text.hpp"
#include "io/frames/frame_log.hpp"
#include "io/frames/json_rows.hpp"
#include "io/recording/recording.hpp"
#include "io/trace_json.hpp"

namespace locosim {
namespace {

class RowMoments final : public MomentStream {
 public:
  explicit RowMoments(const FrameFile& file) : rows_(file, RowCells::inputs) {}

  bool next(Moment& moment) override {
    if (!rows_.next()) return false;
    rows_.read(row_);
    moment = {rows_.time(), row_.input};
    return true;
  }

  [[nodiscard]] const FrameRows& rows() const { return rows_; }

 private:
  FrameRows rows_;
  Frame row_;
};

class TableTimeline final : public Timeline {
 public:
  TableTimeline(Summary summary, FrameFile file) : Timeline(std::move(summary)), file_(std::move(file)) {}

 private:
  [[nodiscard]] std::unique_ptr<MomentStream> moments() const override { return std::make_unique<RowMoments>(file_); }

  FrameFile file_;
};

/// Any text reads as a table of one column, and --map is no help with a script or a TAS file.
void requireTable(const Located& file, const TableOptions& options) {
  const std::string extension = extensionOf(file.path);
  if (!options.mappings.empty() || extension == "csv" || extension == "tsv") return;
  const bool mayBeTable = extension.empty() || extension == "txt" || extension == "log";
  const FrameFile table = FrameFile::open(file.source, options, "a trace");
  const FrameRows rows(table, RowCells::inputs);
  if (rows.has("dt") || rows.has("time") || (mayBeTable && rows.table().header().size() > 1)) return;
  try {
    rows.requireInputs();
  } catch (const Error&) {
    fail(
        "{}: this is no table of inputs, nor any other kind of trace. A trace is a built-in such as zigzag, a JSON "
        "file of steps, a CSV or TSV table with a header such as time,move_x,jump, or a Unity .inputtrace",
        file.source.name());
  }
}

}  // namespace

std::shared_ptr<const Timeline> readTableTrace(const FrameFile& file, const Notes& notes) {
  RowMoments moments(file);
  const FrameRows& rows = moments.rows();
  rows.requireInputs();
  if (!rows.has("dt") && !rows.has("time")) return FrameLog::openUntimed(file, notes);
  if (rows.has("dt")) return FrameLog::open(file, notes, RowCells::inputs);

  rows.noteIgnored(notes);
  Timeline::Summary summary{file.source.name()};
  std::optional<double> start;
  for (Moment moment; moments.next(moment);) {
    start = start.value_or(moment.time);
    summary.seconds = moment.time - *start;
    summary.take(moment.input);
  }
  if (!start || summary.seconds <= kSampleSlack) {
    rows.table().refuse("the timeline has no length; its last row ends it, so add a row with a later time");
  }
  if (*start != 0)
    notes(fmt::format("{}: the timeline begins at its first row, so time {} becomes 0", file.source.name(), *start));
  return std::make_shared<TableTimeline>(std::move(summary), file);
}

LoadedTrace loadTrace(const std::string& reference, const Lookup& lookup, const TraceOptions& options) {
  return readTrace(locate(Shelf::traces, reference, lookup), lookup.notes, options);
}

LoadedTrace readTrace(const Located& file, const Notes& notes, const TraceOptions& options) {
  const FileKind kind = requireKind(file.source, {FileKind::json, FileKind::text, FileKind::recording}, "a trace");
  // Broken JSON is better explained as JSON than as a table.
  const bool isTable = kind == FileKind::text && extensionOf(file.path) != "json";
  if (!isTable && !options.table.mappings.empty()) {
    fail("{}: --map names a table's columns, but this is no table; leave it out", file.source.name());
  }
  if (kind == FileKind::recording) return {file.label, "", readRecording(file.source, options.recording, notes)};
  if (options.recording.rebound || !options.recording.devices.empty()) {
    fail("{}: --bind and --device are for .inputtrace recordings, and this is not one; leave them out",
         file.source.name());
  }
  if (isTable) requireTable(file, options.table);
  if (isTable || isSavedRun(file.source)) {
    return {file.label, "", readTableTrace(FrameFile::open(file.source, options.table, "a trace"), notes)};
  }
  auto [rest, steps] = readPackedTrace(file.source);
  rest.rawStick = rest.rawStick || options.table.rawStick;
  LoadedTrace trace{rest.name.empty() ? file.label : rest.name, rest.description, nullptr};
  trace.inputs = std::make_shared<StepSource>(std::move(rest), std::move(steps), file.source.name());
  return trace;
}

}  // namespace locosim
