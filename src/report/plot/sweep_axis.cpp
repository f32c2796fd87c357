#include "report/plot/sweep_axis.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "io/stat_values.hpp"
#include "io/sweep_input.hpp"
#include "report/plot/chart.hpp"
#include "report/plot/lettering.hpp"

namespace locosim {
namespace {

bool isEvenlySpaced(const std::vector<double>& values, double step) {
  const auto uneven = [&](double a, double b) { return std::abs(b - a - step) > step / 100; };
  return std::adjacent_find(values.begin(), values.end(), uneven) == values.end();
}

}  // namespace

std::string variableLabel(Variable variable) {
  return withUnit(variable.name(), variable.stat ? (*variable.stat)->unit : "frames a second");
}

std::string valueLabel(Variable variable, double value) {
  return isCategory(variable) ? variableText(variable, value) : roundedText(value, 6);
}

AxisTicks cellTicks(const SweepAxis& axis, double from, double to) {
  constexpr std::size_t kFewValues = 9;
  const std::vector<double>& values = axis.values;
  const auto count = static_cast<double>(values.size());
  if (values.size() > kFewValues || axis.binned) {
    const double step = (values.back() - values.front()) / (count - 1);
    const Reach reach{values.front() - step / 2, values.back() + step / 2};
    if (isEvenlySpaced(values, step)) return AxisScale{reach.atLeast(0), from, to}.ticks();
  }
  const double pitch = (to - from) / count;
  const bool upright = to < from;
  AxisTicks all;
  double room = kSmallType + 4;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string label = valueLabel(axis.variable, values[i]);
    if (!upright && isCategory(axis.variable)) label = fitted(label, kSmallType, pitch - 8);
    if (!upright) room = std::max(room, textWidth(label, kSmallType) + 8);
    all.push_back({from + pitch * (static_cast<double>(i) + 0.5), label});
  }
  AxisTicks ticks;
  const auto every = static_cast<std::size_t>(std::ceil(room / std::abs(pitch) - 1e-9));
  for (std::size_t i = 0; i < all.size(); i += every) ticks.push_back(all[i]);
  return ticks;
}

}  // namespace locosim
