#include "report/page/run_page.hpp"

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "io/stat_values.hpp"
#include "model/stick.hpp"
#include "report/page/html.hpp"
#include "report/plot/lettering.hpp"
#include "report/plot/stick_map.hpp"

namespace locosim {
namespace {

std::string stateCell(State state) {
  return compose(R"(<td><svg width="10" height="10"><path class="{}" d="M0 0h10v10H0z"/></svg>{}</td>)",
                 stateStyle(state), nameOf(state));
}

std::string transitionTable(const PlottedRun& run) {
  std::string headings =
      columnHeading("time (s)") + columnHeading("frame", "number") + columnHeading("from") + columnHeading("to");
  if (run.hasReasons) headings += columnHeading("reason");
  std::string rows;
  for (const Frame& frame : run.outline.transitions) {
    std::string cells = cell(secondsText(frame.input.endTime), "moment") +
                        cell(std::to_string(frame.number), "number") + stateCell(frame.previousState) +
                        stateCell(frame.state);
    if (run.hasReasons) {
      const ReasonInfo& reason = kReasonTable.at(static_cast<std::size_t>(frame.reason));
      cells += compose(R"(<td title="{}">{}</td>)", escaped(reason.meaning), reason.name);
    }
    rows += row(cells);
  }
  return table("Transitions", headings, rows);
}

std::string transitionsSection(const PlottedRuns& runs) {
  std::string lists;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].has("state")) continue;
    const RunOutline& outline = runs[i].outline;
    const std::string count = counted(outline.transitionCount, "transition");
    const bool isWhole = outline.transitions.size() == outline.transitionCount;
    lists += compose("<div><h3>{} <span class=\"aside\">{}</span></h3>\n{}</div>\n", runLabel(runs, i),
                     isWhole ? count : compose("the first {} of {}", outline.transitions.size(), count),
                     transitionTable(runs[i]));
  }
  const bool lacksReasons =
      std::any_of(runs.begin(), runs.end(), [](const PlottedRun& run) { return run.has("state") && !run.hasReasons; });
  return section("transitions", "Transitions",
                 compose("Each change of state, and why.{}",
                         lacksReasons ? " A CSV file holds no reasons; a run saved as JSON does." : ""),
                 lists.empty() ? lists : compose("<div class=\"cards\">\n{}</div>\n", lists));
}

bool hasRawStick(const PlottedRun& run) { return run.outline.frames.front().input.rawStick; }

bool readStickAlike(const PlottedRun& a, const PlottedRun& b) {
  const auto agree = [&](StatId rule) { return (*a.stats)[rule] == (*b.stats)[rule]; };
  return a.stats && b.stats && hasRawStick(a) == hasRawStick(b) &&
         std::all_of(kStickRules.begin(), kStickRules.end(), agree);
}

std::string stickSection(const PlottedRuns& runs) {
  std::string maps;
  for (auto run = runs.begin(); run != runs.end(); ++run) {
    const auto isAlike = [&](const PlottedRun& other) { return readStickAlike(*run, other); };
    if (!run->stats || std::any_of(runs.begin(), run, isAlike)) continue;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (isAlike(runs[i])) labels.push_back(runLabel(runs, i));
    }
    const Stats& stats = *run->stats;
    maps += compose("<div><h3>{}</h3>\n<p class=\"aside\">deadZone {}, deadZoneRemap {}{}</p>\n{}</div>\n",
                    join(labels, " "), statText("deadZone", stats["deadZone"]),
                    statText("deadZoneRemap", stats["deadZoneRemap"]), hasRawStick(*run) ? ", raw stick" : "",
                    stickMap(stats, hasRawStick(*run)));
  }
  return section(
      "stick", "The stick",
      "For each position of the stick, how far the character heads from where it points. The labels give both "
      "angles at full tilt on the diagonals, as two keys held together would.",
      maps.empty() ? maps : compose("<div class=\"cards\">\n{}</div>\n{}", maps, stickMapKey()));
}

}  // namespace

std::string runLabel(const PlottedRuns& runs, std::size_t index) {
  constexpr double kWidestName = 280;
  return compose(R"(<span class="run" title="{0}"><svg width="26" height="8" aria-hidden="true">)"
                 R"(<path class="{1} sample" d="M2 4h22"/></svg>{2}</span>)",
                 escaped(runs[index].name), lineStyle(index, drawnDashed(runs)),
                 escaped(fitted(runs[index].name, kPlainType, kWidestName)));
}

std::string runPage(const PlottedRuns& runs, const Standalone& standalone) {
  return page(standalone, join(std::array{figureWithCursor(runs), statsSection(runs), metricSections(runs),
                                          transitionsSection(runs), stickSection(runs)},
                               ""));
}

}  // namespace locosim
