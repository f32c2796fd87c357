#include "io/saved_run.hpp"

#include <algorithm>
#include <utility>

#include "base/compose.hpp"
#include "io/file_kind.hpp"
#include "io/files/text_reader.hpp"

namespace locosim {
namespace {

bool isAmong(const Columns& columns, std::string_view name) {
  return std::find(columns.begin(), columns.end(), findColumn(name)) != columns.end();
}

struct MetricSource {
  std::string_view metric;
  std::string_view column;
  bool needsDt = false;
};

constexpr auto kMetricSources = std::to_array<MetricSource>({
    {"peak_speed", "speed"},
    {"final_speed", "speed"},
    {"mean_speed", "speed", true},
    {"distance", "speed", true},
    {"peak_turning_speed", "turning_speed"},
    {"peak_height", "pos_y"},
    {"air_time", "grounded", true},
    {"final_x", "pos_x"},
    {"final_z", "pos_z"},
    {"brake_count", "transition"},
    {"transition_count", "transition"},
});

}  // namespace

SavedRun::SavedRun(const Source& source) {
  const FileKind kind = requireKind(source, {FileKind::json, FileKind::text}, "a saved run");
  if (peekText(source).empty()) fail("{}:1: the file is empty; `locosim run -o FILE` saves a run", source.name());
  rows_ = kind == FileKind::json ? openJsonRows(source, heading_) : openCsvRows(source, heading_);
  cells_.resize(columns().size());
  for (std::size_t i = 0; i < columns().size(); ++i) {
    if (columns()[i]->kind == ColumnKind::transition) transitionCell_ = i;
  }
  hasState_ = has("state");
  upcoming_ = rows_->nextTransition();
}

bool SavedRun::has(std::string_view column) const { return isAmong(columns(), column); }

const Frame* SavedRun::next() {
  if (!rows_->next(cells_)) {
    while (upcoming_) upcoming_ = rows_->nextTransition();  // for its errors
    return nullptr;
  }
  ++frame_.number;
  frame_.previousState = frame_.state;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (i != transitionCell_) columns()[i]->set(frame_, cells_[i]);
  }
  // Nothing but a transition says what state came before the first row.
  if (!std::exchange(started_, true)) frame_.previousState = frame_.state;
  if (transitionCell_) columns()[*transitionCell_]->set(frame_, cells_[*transitionCell_]);
  followTransitions();
  return &frame_;
}

void SavedRun::followTransitions() {
  listed_.reset();
  for (; upcoming_ && upcoming_->frame <= frame_.number; upcoming_ = rows_->nextTransition()) {
    if (upcoming_->frame == frame_.number) listed_ = upcoming_;
  }
  if (!listed_) return;
  frame_.reason = listed_->reason;
  if (transitionCell_) return;
  frame_.previousState = listed_->from;
  if (!hasState_) frame_.state = listed_->to;
}

Metrics metricsKnownFrom(const Columns& columns) {
  Metrics metrics;
  for (const MetricSource& source : kMetricSources) {
    if (isAmong(columns, source.column) && (!source.needsDt || isAmong(columns, "dt"))) {
      metrics.push_back(&metricNamed(source.metric));
    }
  }
  return metrics;
}

}  // namespace locosim
