#include "io/table_trace.hpp"

#include "base/compose.hpp"
#include "io/frame_log.hpp"

namespace locosim {
namespace {

class RowMoments final : public MomentStream {
 public:
  RowMoments(const Source& source, const TableOptions& options) : rows_(source, options, RowCells::inputs) {}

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
  TableTimeline(Outline outline, Source source, TableOptions options)
      : Timeline(std::move(outline)), source_(std::move(source)), options_(std::move(options)) {}

 private:
  [[nodiscard]] std::unique_ptr<MomentStream> moments() const override {
    return std::make_unique<RowMoments>(source_, options_);
  }

  Source source_;
  TableOptions options_;
};

}  // namespace

std::shared_ptr<const Timeline> readTableTrace(const Source& source, const TableOptions& options, const Notes& notes) {
  RowMoments moments(source, options);
  const FrameRows& rows = moments.rows();
  if (!rows.has("dt") && !rows.has("time")) rows.refuseLacking("a dt or a time column", "time");
  rows.requireInputs();
  if (rows.has("dt")) return FrameLog::open(source, options, notes, RowCells::inputs);

  rows.noteIgnored(notes);
  Timeline::Outline outline{source.name()};
  std::optional<double> start;
  for (Moment moment; moments.next(moment);) {
    start = start.value_or(moment.time);
    outline.seconds = moment.time - *start;
    outline.take(moment.input);
  }
  if (!start || outline.seconds <= kSampleSlack) {
    rows.table().refuse("the timeline has no length; its last row ends it, so add a row with a later time");
  }
  if (*start != 0)
    notes(compose("{}: the timeline begins at its first row, so time {} becomes 0", source.name(), *start));
  return std::make_shared<TableTimeline>(std::move(outline), source, options);
}

}  // namespace locosim
