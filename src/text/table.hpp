// Reports for people: tables for a terminal, and the words for the metrics in them.
#pragma once

#include <string>
#include <vector>

#include "io/units.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

enum class Tone { plain, heading, quiet, good, bad, changed };

/// Colours text for a terminal, or leaves it alone. Colour never carries meaning by itself.
struct Paint {
  bool enabled = false;
  [[nodiscard]] std::string operator()(Tone tone, const std::string& text) const;
};

struct TextCell {
  // NOLINTBEGIN(google-explicit-constructor): a row is written as a list of texts
  TextCell(std::string words = {}, Tone how = Tone::plain) : text(std::move(words)), tone(how) {}
  TextCell(std::string_view words) : text(words) {}
  TextCell(const char* words) : text(words) {}
  // NOLINTEND(google-explicit-constructor)

  std::string text;
  Tone tone = Tone::plain;
};

class TextTable {
 public:
  /// `alignment` has an l or an r for each column; columns beyond its end take its last letter.
  TextTable(std::vector<TextCell> headings, std::string alignment);

  /// Control characters in a cell are made harmless.
  void add(std::vector<TextCell> row);
  [[nodiscard]] bool empty() const { return rows_.size() == 1; }
  [[nodiscard]] std::string render(Paint paint, std::string_view indent = "") const;

 private:
  std::vector<std::vector<TextCell>> rows_;
  std::string alignment_;
};

/// Breaks text at spaces into lines of at most `width` characters, each after `indent` and ending in a line end.
std::string wrapped(std::string_view text, std::string_view indent = "", std::size_t width = 100);

/// Such as "0.5933 m", "3.5 tiles" or "never".
std::string metricWords(const Metric& metric, double value, const Units& units = {});
/// The same with any pixels beside it, as in "3.5 tiles (56 px)".
std::string metricWordsInFull(const Metric& metric, double value, const Units& units);
/// Such as "6.125 m" with any pixels beside it, or "less than 0.001 m" for a length that is too small to matter but is
/// not 0.
std::string lengthWordsInFull(double length, const Units& units);
/// Such as "+12.5%". Where a percentage means nothing, which is from zero, below zero or past a hundredfold, it is a
/// difference such as "-3.2 m". Empty if nothing changed, and "changed" to or from never.
std::string changeWords(double before, double after, std::string_view unit = {});
/// The same in the metric's unit, and always a difference for a position.
std::string changeWords(const Metric& metric, double before, double after, const Units& units = {});

}  // namespace locosim
