#include "features/sweep/rows.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/random.hpp"

namespace locosim::sweeping {
namespace {

std::uint32_t primeAfter(std::uint32_t number) {
  for (;;) {
    ++number;
    std::uint32_t divisor = 2;
    while (number % divisor != 0) ++divisor;
    if (divisor == number) return number;
  }
}

std::vector<double> shuffledDigits(std::uint32_t base, double placeValue, Random& random) {
  std::vector<double> digits(base);
  for (std::uint32_t digit = 0; digit < base; ++digit) {
    digits[digit] = digit * placeValue;
    std::swap(digits[digit], digits[random.below(digit + 1)]);
  }
  return digits;
}

/// `fraction` is in [0, 1).
double sampleOf(const Axis& axis, double fraction) {
  if (axis.size > 0)
    return axis.at(std::min(axis.size - 1, static_cast<std::uint64_t>(fraction * static_cast<double>(axis.size))));
  const std::optional<StatId> stat = axis.variable.stat;
  if (!stat || (*stat)->kind != StatKind::whole) return axis.low + (axis.high - axis.low) * fraction;
  return std::min(axis.high, std::floor(axis.low + (axis.high - axis.low + 1) * fraction));
}

class SampledRows final : public SweepRows {
 public:
  SampledRows(std::vector<Axis> axes, std::uint64_t count, std::uint64_t seed) {
    setAxes(std::move(axes));
    size_ = count;
    Random random(seed);
    std::uint32_t base = 1;
    while (dimensions_.size() < variables_.size()) {
      base = primeAfter(base);
      Dimension& dimension = dimensions_.emplace_back(Dimension{base, {}});
      for (std::uint64_t reach = 1; reach < kMaxSweepRows; reach *= base) {
        dimension.digitValues.push_back(shuffledDigits(base, 1 / static_cast<double>(reach * base), random));
      }
    }
  }

  void read(std::uint64_t first, std::span<double> values) const override {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t column = i % dimensions_.size();
      const Dimension& dimension = dimensions_[column];
      auto rest = static_cast<std::uint32_t>(first + i / dimensions_.size());
      double fraction = 0;
      for (const std::vector<double>& place : dimension.digitValues) {
        fraction += place[rest % dimension.base];
        rest /= dimension.base;
      }
      values[i] = sampleOf(axes()[column], fraction);
    }
  }

 private:
  struct Dimension {
    std::uint32_t base;
    /// For each place after the point, what each digit there adds.
    std::vector<std::vector<double>> digitValues;
  };
  std::vector<Dimension> dimensions_;
};

}  // namespace

Axis Axis::stepped(Variable variable, std::int64_t first, std::int64_t step, std::uint64_t count, double scale) {
  Axis axis{variable, 0, 0, count, {}, first, step, scale};
  axis.low = axis.at(0);
  axis.high = axis.at(count - 1);
  return axis;
}

double Axis::at(std::uint64_t index) const {
  return listed.empty() ? static_cast<double>(first + static_cast<std::int64_t>(index) * step) / scale : listed[index];
}

void SweepRows::setAxes(std::vector<Axis> axes) {
  axes_ = std::move(axes);
  for (const Axis& axis : axes_) {
    if (std::ranges::count(variables_, axis.variable) > 0) {
      fail("{} is varied twice; put all its values in one --vary", axis.variable.name());
    }
    variables_.push_back(axis.variable);
  }
}

GridRows::GridRows(std::vector<Axis> axes) {
  setAxes(std::move(axes));
  double rows = 1;
  for (const Axis& axis : this->axes()) {
    if (axis.size == 0) {
      fail("--vary {}={}:{} has no step; write from:to:step, or add --samples N", axis.variable.name(), axis.low,
           axis.high);
    }
    rows *= static_cast<double>(axis.size);
  }
  if (rows > static_cast<double>(kMaxSweepRows)) {
    fail("the grid has {} rows, more than the limit of {}; take larger steps, or use --samples N", rows, kMaxSweepRows);
  }
  size_ = static_cast<std::uint64_t>(rows);
}

void GridRows::read(std::uint64_t first, std::span<double> values) const {
  const std::size_t width = axes().size();
  for (std::size_t row = 0; row * width < values.size(); ++row) {
    std::uint64_t rest = first + row;
    for (std::size_t column = width; column-- > 0; rest /= axes()[column].size) {
      values[row * width + column] = axes()[column].at(rest % axes()[column].size);
    }
  }
}

std::unique_ptr<SweepRows> sampledRows(std::vector<Axis> axes, std::uint64_t count, std::uint64_t seed) {
  return std::make_unique<SampledRows>(std::move(axes), count, seed);
}

}  // namespace locosim::sweeping
