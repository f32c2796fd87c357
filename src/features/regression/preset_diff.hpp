// What a change to a preset did: the stats that differ, and the feel metrics that moved.
#pragma once

#include "io/json/writer.hpp"
#include "io/preset_file.hpp"
#include "text/table.hpp"

namespace locosim::regression {

/// Stats pair by name, so that two versions of a script compare too. A side that lacks the stat has nothing.
struct StatDifference {
  struct Side {
    StatId stat;
    float value;
  };
  std::optional<Side> before;
  std::optional<Side> after;
};

struct MetricMove {
  const Metric* metric;
  double fps;
  double before;
  double after;
};

struct PresetDiff {
  std::array<std::string, 2> controllers;  ///< Their names.
  std::vector<StatDifference> stats;
  std::vector<MetricMove> moves;
  std::size_t metricCount = 0;
  std::vector<double> rates;

  [[nodiscard]] bool same() const { return stats.empty() && moves.empty(); }
};

PresetDiff diffPresets(const Stats& before, const Stats& after, const Metrics& metrics,
                       const std::vector<double>& rates);

std::string presetDiffText(const PresetDiff& diff, Paint paint);
std::string presetDiffMarkdown(const PresetDiff& diff);
std::string presetDiffJson(const PresetDiff& diff);

}  // namespace locosim::regression
