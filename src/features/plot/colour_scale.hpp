// From the values of a heat map to its colours.
#pragma once

#include <string_view>
#include <vector>

namespace locosim::plotting {

/// Linear, unless that would give most of the values nearly one colour. Then it is logarithmic, or if that is no
/// better it goes by rank.
class ColourScale {
 public:
  explicit ColourScale(std::vector<double> values);

  /// From 0 for the lowest value to 1 for the highest.
  [[nodiscard]] double fractionOf(double value) const;
  /// Empty for a linear one.
  [[nodiscard]] std::string_view kind() const { return kind_; }
  [[nodiscard]] double low() const { return knots_.front(); }
  [[nodiscard]] double high() const { return knots_.back(); }
  /// Round values between the ends, about evenly spread over the colours.
  [[nodiscard]] std::vector<double> levels(bool whole) const;

 private:
  [[nodiscard]] double valueAt(double fraction) const;
  [[nodiscard]] bool crowds(const std::vector<double>& sorted, double share) const;

  std::vector<double> knots_;  ///< Rising: the values at equal steps of colour. Just one if all are alike.
  std::string_view kind_;
};

}  // namespace locosim::plotting
