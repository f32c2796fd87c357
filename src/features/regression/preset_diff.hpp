// What a change to a preset did: the stats, fields and rules that differ, and the feel metrics that moved.
#pragma once

#include "features/regression/diff.hpp"
#include "io/preset_file.hpp"
#include "text/table.hpp"

namespace locosim::regression {

/// Before and after. They differ only where each preset runs at a fixed tick of its own.
using RatePair = std::array<double, 2>;

struct MetricMove {
  const Metric* metric;
  RatePair fps;
  double before;
  double after;
};

struct PresetDiff {
  std::array<std::string, 2> controllers;  ///< Their names.
  std::array<Units, 2> units;
  std::vector<Change> stats = {};     ///< They pair by name, so that two versions of a script compare too.
  std::vector<Change> settings = {};  ///< fixedFps and tileSize.
  std::vector<Change> fields = {};    ///< Those of an asset that are no stats.
  bool rulesDiffer = false;
  std::optional<std::array<std::size_t, 2>> firstLines = {};  ///< Where two scripts part.
  std::vector<MetricMove> moves = {};
  std::size_t metricCount = 0;
  std::vector<RatePair> rates = {};

  [[nodiscard]] bool same() const {
    return stats.empty() && settings.empty() && fields.empty() && !rulesDiffer && moves.empty();
  }
};

/// An empty rate means each preset's own.
PresetDiff diffPresets(const LoadedPreset& before, const LoadedPreset& after, const Metrics& metrics,
                       const std::vector<std::optional<double>>& rates);

/// The line of each Lua script at which their code first differs, if it does. Comments, layout and the declarations of
/// stats, fixed_fps and tile_size do not count.
std::optional<std::array<std::size_t, 2>> firstDifferenceInCode(std::string_view before, std::string_view after);

std::string presetDiffText(const PresetDiff& diff, Paint paint);
std::string presetDiffMarkdown(const PresetDiff& diff);
std::string presetDiffJson(const PresetDiff& diff);

}  // namespace locosim::regression
