#include "report/plot/top_speeds.hpp"

#include <bit>

#include "base/compose.hpp"
#include "base/numbers.hpp"

namespace locosim {

std::vector<TopSpeed> topSpeedsOf(const PlottedRuns& runs) {
  constexpr float kFarAbove = 100;
  float peak = 0;
  for (const PlottedRun& run : runs) peak = std::max(peak, run.outline.tally.peakSpeed);
  std::vector<TopSpeed> tops;
  const auto add = [&](const TopSpeed& top) {
    if (peak > 0 && top.value > kFarAbove * peak) return;
    const auto same =
        std::find_if(tops.begin(), tops.end(), [&](const TopSpeed& old) { return old.value == top.value; });
    if (same == tops.end()) {
      tops.push_back(top);
    } else {
      *same = {top.value, same->running && top.running, same->run == top.run ? top.run : std::nullopt};
    }
  };
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::optional<Stats>& stats = runs[i].stats;
    if (!stats) continue;
    const std::optional<std::size_t> owner = runs.size() > 1 ? std::optional(i) : std::nullopt;
    add({(*stats)["topSpeed"], false, owner});
    const Spans& runHeld = runs[i].outline.buttons[static_cast<std::size_t>(std::countr_zero(button::run))];
    if (!runHeld.all().empty()) add({(*stats)["runningTopSpeed"], true, owner});
  }
  std::sort(tops.begin(), tops.end(), [](const TopSpeed& a, const TopSpeed& b) { return a.value > b.value; });
  return tops;
}

void drawTopSpeeds(Svg& svg, const std::vector<TopSpeed>& tops, const Box& panel, const AxisScale& speed) {
  constexpr double kLineHeight = 11.5;
  double labelY = panel.top - 2 * kLineHeight;
  for (std::size_t i = 0; i < tops.size(); ++i) {
    const TopSpeed& top = tops[i];
    const double y = speed.at(top.value);
    const double lowest = panel.bottom + 6 - kLineHeight * static_cast<double>(tops.size() - 1 - i);
    labelY = std::max(std::min(y, lowest), labelY + kLineHeight);
    const Shape line = Shape().moveTo({panel.left, y}).lineTo({panel.right, y}).lineTo({panel.right + 9, labelY});
    svg.path(line, top.run ? compose("limit s{}", *top.run) : "limit");
    svg.text({panel.right + 12, labelY + 4}, "small",
             top.running ? "run " + roundedText(top.value) : "walk " + roundedText(top.value),
             top.running ? "runningTopSpeed" : "topSpeed");
  }
}

}  // namespace locosim
