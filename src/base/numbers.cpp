#include "base/numbers.hpp"

#include <fast_float/fast_float.h>
#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/words.hpp"

namespace locosim {
namespace {

template <class Write>
std::string written(Write write) {
  std::array<char, kMaxNumberLength> buffer{};
  return {buffer.data(), write(buffer.data())};
}

/// The text must hold a decimal point.
char* dropTrailingZeros(char* end) {
  while (end[-1] == '0') --end;
  return end[-1] == '.' ? end - 1 : end;
}

template <class Number>
std::optional<Number> parseBare(std::string_view text) {
  Number value = 0;
  const auto [end, problem] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

template <class Number>
std::optional<Number> parseTyped(std::string_view text) {
  if (const std::optional<Number> clean = parseBare<Number>(text)) return clean;
  constexpr std::string_view kTypesetMinus = "\xE2\x88\x92";
  text = trimmed(text);
  if (text.starts_with(kTypesetMinus)) return parseBare<Number>("-" + std::string(text.substr(kTypesetMinus.size())));
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  return parseBare<Number>(text);
}

}  // namespace

char* writeFloat(char* out, float value) {
  if (value != 0) return fmt::format_to(out, FMT_COMPILE("{}"), value);
  *out = '0';
  return out + 1;
}

char* writeFixed(char* out, double value, int decimals) {
  char* end = fmt::format_to(out, FMT_COMPILE("{:.{}f}"), value, decimals);
  const bool negativeZero = *out == '-' && std::all_of(out + 1, end, [](char c) { return c == '0' || c == '.'; });
  return negativeZero ? std::copy(out + 1, end, out) : end;
}

char* writeWhole(char* out, unsigned long long value) { return fmt::format_to(out, FMT_COMPILE("{}"), value); }

char* writeSeconds(char* out, double seconds) {
  constexpr unsigned long long kMillion = 1'000'000;
  if (!(seconds >= 0 && seconds < 1e12)) return dropTrailingZeros(writeFixed(out, seconds, 6));
  const auto micros = static_cast<unsigned long long>(std::nearbyint(seconds * 1e6));
  char* point = writeWhole(out, micros / kMillion);
  // The added million pads the fraction with zeros; the point then takes the place of its 1.
  char* end = writeWhole(point, micros % kMillion + kMillion);
  *point = '.';
  return dropTrailingZeros(end);
}

std::string floatText(float value) {
  return written([&](char* out) { return writeFloat(out, value); });
}

std::string doubleText(double value) { return value == 0 ? "0" : fmt::format(FMT_COMPILE("{}"), value); }

std::string fixedText(double value, int decimals) {
  if (!(std::abs(value) < 1e39)) return doubleText(value);
  return written([&](char* out) { return writeFixed(out, value, std::clamp(decimals, 0, kMaxDecimals)); });
}

std::string secondsText(double seconds) {
  if (!(std::abs(seconds) < 1e39)) return doubleText(seconds);
  return written([&](char* out) { return writeSeconds(out, seconds); });
}

std::string roundedText(double value, int digits) {
  int decimals = digits - 1;
  for (double size = std::abs(value); size >= 10 && decimals > 0; size /= 10) --decimals;
  for (double size = std::abs(value); size < 1 && decimals < kMaxDecimals; size *= 10) ++decimals;
  std::string text = fixedText(value, decimals);
  if (decimals > 0 && std::isfinite(value)) text.assign(text.data(), dropTrailingZeros(text.data() + text.size()));
  return text;
}

double asWritten(float value) { return parseBare<double>(floatText(value)).value_or(value); }

std::optional<double> parseNumber(std::string_view text) { return parseTyped<double>(text); }

std::optional<float> parseFloat(std::string_view text) { return parseTyped<float>(text); }

std::optional<bool> parseFlag(std::string_view text) {
  if (text == "0" || text == "1") return text == "1";
  const std::string word = lowercase(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  const std::optional<double> number = parseNumber(word);
  return number == 0.0 || number == 1.0 ? std::optional(number == 1.0) : std::nullopt;
}

}  // namespace locosim
