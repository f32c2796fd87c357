// The presets of a sweep, each of which can be worked out from its row number alone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "io/files/source.hpp"
#include "io/stat_values.hpp"
#include "model/stats.hpp"

namespace locosim::sweeping {

/// The values that one variable takes: a list, a range with a step, or any value between two ends.
class Axis {
 public:
  static Axis listed(Variable variable, std::vector<double> values);
  /// Value i is (first + i * step) / scale, in whole numbers, so that tenths stay tenths.
  static Axis stepped(Variable variable, std::int64_t first, std::int64_t step, std::uint64_t count, double scale);
  static Axis continuous(Variable variable, double low, double high);

  [[nodiscard]] Variable variable() const { return variable_; }
  /// 0 if continuous.
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] double at(std::uint64_t index) const;
  /// `fraction` is in [0, 1).
  [[nodiscard]] double sample(double fraction) const;
  [[nodiscard]] double low() const { return low_; }
  [[nodiscard]] double high() const { return high_; }

 private:
  Variable variable_;
  std::uint64_t size_ = 0;
  double low_ = 0;
  double high_ = 0;
  std::vector<double> values_;
  std::int64_t first_ = 0;
  std::int64_t step_ = 0;
  double scale_ = 1;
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
class SampledRows final : public SweepRows {
 public:
  SampledRows(std::vector<Axis> axes, std::uint64_t count, std::uint64_t seed);
  void read(std::uint64_t first, std::span<double> values) const override;

 private:
  struct Dimension {
    std::uint32_t base;
    /// For each place after the point, what each digit there adds.
    std::vector<std::vector<double>> digitValues;
  };
  std::vector<Dimension> dimensions_;
};

// What a sweep varies: --vary, or a table of rows.

/// NAME=a,b,c, NAME=from:to:step or NAME=low:high. Throws Error.
Axis parseAxis(const Stats& base, std::string_view text);

/// A column for each variable and a row for each preset; an empty cell keeps the value in `base`. All rows are checked
/// now, and kept on disk. Throws Error.
std::unique_ptr<SweepRows> readSweepTable(const Source& source, const Stats& base);

}  // namespace locosim::sweeping
