// Tells a run that locosim wrote, however damaged, from a file that was named as a golden by mistake.
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/regression/suite_run.hpp"
#include "io/files/text.hpp"

namespace locosim::regression {
namespace {

/// Its first whole lines, without the markers of a merge conflict.
std::vector<std::string> openingLines(const Source& source) {
  std::vector<std::string> lines = split(peekText(source), '\n');
  if (lines.size() > 2) lines.pop_back();
  std::erase_if(lines, [](const std::string& line) {
    return line.empty() || line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>");
  });
  return lines;
}

bool isJsonRun(std::string text) {
  constexpr std::string_view kOpening = R"({"version":1,"preset":{)";
  constexpr std::string_view kFirstKey = R"("frames":[{")";
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t'; });
  if (!text.starts_with(kOpening)) return kOpening.starts_with(text);
  const std::size_t frames = text.find(kFirstKey);
  if (frames == std::string::npos) return true;
  const std::size_t key = frames + kFirstKey.size();
  const std::size_t end = text.find('"', key);
  return end == std::string::npos || findColumn(text.substr(key, end - key)) != nullptr;
}

/// A timeline begins at time 0 and a game's frames are uneven, where a run of steps is neither.
bool hasRowsOfRun(const std::vector<std::string>& lines, const SuiteCase& test) {
  const std::vector<std::string> header = split(lines.front(), ',');
  const auto cells = [&](std::string_view name) {
    const auto column = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
    std::vector<double> values;
    for (const std::string& line : std::span(lines).subspan(1)) {
      const std::vector<std::string> row = split(line, ',');
      if (row.size() != header.size() || column == header.size()) continue;
      if (const std::optional<double> value = parseNumber(row[column])) values.push_back(*value);
    }
    return values;
  };
  const std::vector<double> frames = cells("frame");
  const std::vector<double> times = cells("time");
  if (!frames.empty() && frames.front() != 1) return false;
  if (test.style.decimals.value_or(kMaxDecimals) < 4) return true;
  if (!times.empty() && times.front() <= 0) return false;
  if (!test.trace->facts().fps) return true;
  for (std::size_t i = 1; i < std::min<std::size_t>(times.size(), 8); ++i) {
    if (std::abs(times[i] - times[i - 1] - times.front()) > 2e-4) return false;
  }
  const std::vector<double> steps = cells("dt");
  return std::ranges::adjacent_find(steps, std::not_equal_to()) == steps.end();
}

}  // namespace

bool isOwnRun(const Source& source, const SuiteCase& test, const std::optional<RunDiff>& diff) {
  const std::vector<std::string> lines = openingLines(source);
  if (lines.empty()) return true;
  const std::string& first = lines.front();
  if (first.starts_with('{')) return isJsonRun(join(lines, ""));
  const std::string header = join(namesIn(test.style.columns), ",");
  const std::string usual = join(namesIn(defaultColumns()), ",");
  if (first == usual || first == join(namesIn(columnsNamed({"all"})), ",")) return true;
  if (lines.size() == 1 && header.starts_with(first)) return true;
  if (first == header) return hasRowsOfRun(lines, test);
  // With other columns, it could be anyone's table, unless it holds just what this run does.
  return diff && !diff->first && !diff->compared.empty() && diff->missingColumns.empty() &&
         diff->unknownColumns.empty();
}

}  // namespace locosim::regression
