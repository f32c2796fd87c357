// The presets of a sweep, each of which can be worked out from its row number alone.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/files/source.hpp"
#include "io/stat_values.hpp"

namespace locosim::sweeping {

/// The values that one variable takes: a list, a range with a step, or any value between two ends.
struct Axis {
  Variable variable;
  double low;
  double high;
  std::uint64_t size = 0;  ///< 0 if it takes any value.
  std::vector<double> listed = {};
  // Or else value i is (first + i * step) / scale, in whole numbers, so that tenths stay tenths.
  std::int64_t first = 0;
  std::int64_t step = 0;
  double scale = 1;

  static Axis stepped(Variable variable, std::int64_t first, std::int64_t step, std::uint64_t count, double scale);
  [[nodiscard]] double at(std::uint64_t index) const;
};

class SweepRows {
 public:
  virtual ~SweepRows() = default;
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Fills `values` with the variables of row `first`, then of the next, and so on. Safe on several threads.
  virtual void read(std::uint64_t first, std::span<double> values) const = 0;
  /// Where any value of one variable can meet any of another, the axes that they come from.
  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }

 protected:
  void setAxes(std::vector<Axis> axes);

  std::vector<Variable> variables_;
  std::uint64_t size_ = 0;

 private:
  std::vector<Axis> axes_;
};

/// Every combination; the last axis changes fastest. Throws Error on too many rows or a continuous axis.
class GridRows final : public SweepRows {
 public:
  explicit GridRows(std::vector<Axis> axes);
  void read(std::uint64_t first, std::span<double> values) const override;
};

/// A Halton sequence with its digits scrambled by the seed. It covers the space more evenly than chance would, and a
/// longer sweep begins with the rows of a shorter one.
std::unique_ptr<SweepRows> sampledRows(std::vector<Axis> axes, std::uint64_t count, std::uint64_t seed);

// What a sweep varies: --vary, or a table of rows.

/// NAME=a,b,c, NAME=from:to:step or NAME=low:high. Throws Error.
Axis parseAxis(const Stats& base, std::string_view text);

/// A column for each variable and a row for each preset; an empty cell keeps the value in `base`. All rows are checked
/// now, and kept on disk. Throws Error.
std::unique_ptr<SweepRows> readSweepTable(const Source& source, const Stats& base);

}  // namespace locosim::sweeping
