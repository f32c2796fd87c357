// From the values of a heat map to its colours.
#pragma once

#include <string_view>
#include <vector>

namespace locosim::plotting {

/// Linear, unless that would give most of the cells nearly one colour. Then it is logarithmic, or if that is no
/// better it goes by rank.
class ColourScale {
 public:
  /// The share of the key that a label takes.
  static constexpr double kLabelRoom = 0.07;

  explicit ColourScale(std::vector<double> values);

  /// From 0 for the lowest value to 1 for the highest.
  [[nodiscard]] double fractionOf(double value) const;
  /// Empty for a linear one.
  [[nodiscard]] std::string_view kind() const { return kind_; }
  [[nodiscard]] double low() const { return knots_.front().value; }
  [[nodiscard]] double high() const { return knots_.back().value; }
  /// Rising: round values between the ends, spread over the colours. 1 is among them if it lies there.
  [[nodiscard]] std::vector<double> levels(bool whole) const;

 private:
  struct Knot {
    double value;
    double fraction;
  };

  [[nodiscard]] bool crowds(const std::vector<double>& sorted, double share) const;

  std::vector<Knot> knots_;  ///< Rising. Just one if all are alike.
  std::string_view kind_;
};

}  // namespace locosim::plotting
