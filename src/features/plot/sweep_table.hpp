// The CSV that a sweep wrote, read back. It does not say which controller was swept.
#pragma once

#include <memory>

#include "features/plot/sweep_outline.hpp"
#include "io/files/source.hpp"

namespace locosim::plotting {

struct SeenStat;

struct SweepTable {
  Source source;
  Units units;  ///< Of the preset that it was opened with.
  /// What `variables` point to. Empty if they are all that preset's.
  std::vector<std::shared_ptr<SeenStat>> seen;
  std::vector<Variable> variables = {};
  Metrics metrics = {};
  std::vector<std::size_t> columns = {};  ///< Of the variables and then the metrics.

  [[nodiscard]] const std::string& name() const { return source.name(); }
  [[nodiscard]] bool knowsItsStats() const { return seen.empty(); }
};

/// Nothing unless its header names a stat and a metric, and no time. Stats are those of `stats` if that fits the
/// table, and are otherwise known only by their columns. Other columns are passed over. Throws Error.
std::optional<SweepTable> openSweep(const Source& source, const Stats& stats);

/// Of the rows that meet all the conditions of --where. The table must outlive it. Throws Error, also if none does.
SweepOutline outlineOfTable(const SweepTable& table, const std::vector<std::string>& conditions,
                            const Metrics& metrics);

}  // namespace locosim::plotting
