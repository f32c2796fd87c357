// Numbers to text and back, the same in every locale.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace locosim {

inline constexpr int kMaxDecimals = 17;
/// Room for the largest float with kMaxDecimals.
inline constexpr std::size_t kMaxNumberLength = 64;

// Each writes at most kMaxNumberLength characters and returns the end. None writes a negative zero.

/// The shortest text that reads back as the same float.
char* writeFloat(char* out, float value);
/// `value` must be within the range of a float.
char* writeFixed(char* out, double value, int decimals);
char* writeWhole(char* out, unsigned long long value);
/// To the microsecond, without trailing zeros.
char* writeSeconds(char* out, double seconds);

std::string floatText(float value);
std::string doubleText(double value);
std::string fixedText(double value, int decimals);
std::string secondsText(double seconds);
/// For people: about this many significant digits, with no exponent and no trailing zeros.
std::string roundedText(double value, int digits = 4);

/// The number that floatText writes: 0.1 for 0.1F, which widens to 0.10000000149011612.
double asWritten(float value);

/// A finite decimal number, perhaps padded or with a leading plus.
std::optional<double> parseNumber(std::string_view text);
/// The same, rounded once: by way of a double, a few numbers would come out as the neighbouring float.
std::optional<float> parseFloat(std::string_view text);
/// true, yes, on or 1, and their opposites, in any case.
std::optional<bool> parseFlag(std::string_view text);

}  // namespace locosim
