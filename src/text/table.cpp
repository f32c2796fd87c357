#include "text/table.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

/// What is below a millionth is a float's rounding.
std::string quantityWords(double value, std::string_view unit) {
  if (std::abs(value) < 0.001) value = std::nearbyint(value * 1e6) / 1e6;
  const std::string number = roundedText(value);
  return fmt::format("{}{}{}", number, unit.empty() ? "" : " ", number == "1" && unit == "tiles" ? "tile" : unit);
}

std::string differenceWords(double difference, std::string_view unit) {
  return (difference > 0 ? "+" : "") + quantityWords(difference, unit);
}

std::string pixelsBeside(double value, std::string_view unit, const Units& units) {
  const std::string pixels = units.inPixels(value, unit);
  return pixels.empty() ? "" : " (" + pixels + ")";
}

}  // namespace

std::string Paint::operator()(Tone tone, const std::string& text) const {
  constexpr std::array<std::string_view, 6> kCodes{"", "1", "2", "32", "31", "33"};
  if (!enabled || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\x1B[{}m{}\x1B[0m", kCodes.at(static_cast<std::size_t>(tone)), text);
}

TextTable::TextTable(std::vector<TextCell> headings, std::string alignment) : alignment_(std::move(alignment)) {
  for (TextCell& heading : headings) heading.tone = Tone::heading;
  add(std::move(headings));
}

void TextTable::add(std::vector<TextCell> row) {
  for (TextCell& cell : row) cell.text = printable(cell.text);
  rows_.push_back(std::move(row));
}

std::string TextTable::render(Paint paint, std::string_view indent) const {
  std::vector<std::size_t> widths;
  for (const std::vector<TextCell>& row : rows_) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], characterCount(row[i].text));
  }
  std::string text;
  for (const std::vector<TextCell>& row : rows_) {
    std::string line(indent);
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (widths[i] == 0) continue;
      const std::string padding(widths[i] - characterCount(row[i].text), ' ');
      const bool right = alignment_[std::min(i, alignment_.size() - 1)] == 'r';
      line.append(right ? padding : "")
          .append(paint(row[i].tone, row[i].text))
          .append(right ? "" : padding)
          .append("  ");
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + '\n';
  }
  return text;
}

std::string wrapped(std::string_view text, std::string_view indent, std::size_t width) {
  std::string lines;
  std::string line;
  for (const std::string& word : split(text, ' ')) {
    if (!line.empty() && indent.size() + characterCount(line) + 1 + characterCount(word) > width) {
      lines.append(indent).append(line).append("\n");
      line.clear();
    }
    line += (line.empty() ? "" : " ") + word;
  }
  return lines.append(indent).append(line).append("\n");
}

std::string metricWords(const Metric& metric, double value, const Units& units) {
  if (isNever(value)) return doesNotApply(value) ? "does not apply" : isUnlimited(value) ? "unlimited" : "never";
  return quantityWords(value, units.name(metric.unit));
}

std::string metricWordsInFull(const Metric& metric, double value, const Units& units) {
  return metricWords(metric, value, units) + pixelsBeside(value, metric.unit, units);
}

std::string lengthWordsInFull(double length, const Units& units) {
  constexpr double kLeast = 0.001;
  const bool isTiny = length > 0 && length < kLeast;
  return (isTiny ? "less than " : "") + quantityWords(isTiny ? kLeast : length, units.name("m")) +
         pixelsBeside(length, "m", units);
}

std::string changeWords(double before, double after, std::string_view unit) {
  constexpr double kMostTimes = 100;
  if (!movedNoticeably(before, after)) return {};
  if (isNever(before) || isNever(after)) return "changed";
  if (before <= 0 || after < 0 || after > kMostTimes * before) return differenceWords(after - before, unit);
  const double share = (after - before) / before;
  return (after > before ? "+" : "") +
         (std::abs(share) < 0.001 ? roundedText(100 * share, 1) : fixedText(100 * share, 1)) + '%';
}

std::string changeWords(const Metric& metric, double before, double after, const Units& units) {
  // A place is measured from wherever the run began, so one is no multiple of another.
  const bool isPlace = metric.columns == "pos_x" || metric.columns == "pos_z";
  return isPlace && movedNoticeably(before, after) && !isNever(after - before)
             ? differenceWords(after - before, units.name(metric.unit))
             : changeWords(before, after, units.name(metric.unit));
}

}  // namespace locosim
