// How much room text takes. The reader's font is unknown, so widths are those of a wide one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace locosim {

// Pixels, as in figure.css.
inline constexpr double kSmallType = 11;
inline constexpr double kPlainType = 13;
inline constexpr double kTitleType = 20;
/// Bold type is as wide as plain type this much larger.
inline constexpr double kBoldness = 1.15;

double textWidth(std::string_view text, double size);
/// Printable, and if too wide then without its middle, since names that are alike mostly differ at one end.
std::string fitted(std::string_view text, double size, double width);
/// Broken at spaces. The last of `mostLines` is cut short if need be.
std::vector<std::string> fittedLines(std::string_view text, double size, double width, std::size_t mostLines);

}  // namespace locosim
