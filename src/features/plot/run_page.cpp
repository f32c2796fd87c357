// The page about one run or several.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/pages.hpp"

namespace locosim::plotting {
namespace {

std::string stateCell(const PlottedRun& run, State state) {
  return fmt::format(R"(<td><svg width="10" height="10"><path class="{}" d="M0 0h10v10H0z"/></svg>{}</td>)",
                     run.styleOf(state), escaped(nameOf(state)));
}

std::string transitionTable(const PlottedRun& run) {
  std::string headings =
      columnHeading("time (s)") + columnHeading("frame", "number") + columnHeading("from") + columnHeading("to");
  if (run.hasReasons) headings += columnHeading("reason");
  std::string rows;
  for (const Frame& frame : run.outline.transitions) {
    std::string cells = cell(secondsText(frame.input.endTime), "moment") +
                        cell(std::to_string(frame.number), "number") + stateCell(run, frame.previousState) +
                        stateCell(run, frame.state);
    if (run.hasReasons) {
      const ReasonInfo& reason = kReasonTable.at(static_cast<std::size_t>(frame.reason));
      cells += fmt::format(R"(<td title="{}">{}</td>)", escaped(reason.meaning), reason.name);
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
    lists += fmt::format("<div data-run=\"{}\"><h3>{} <span class=\"aside\">{}</span></h3>\n{}</div>\n", i,
                         runLabel(runs, i),
                         isWhole ? count : fmt::format("the first {} of {}", outline.transitions.size(), count),
                         transitionTable(runs[i]));
  }
  const bool lacksReasons =
      std::ranges::any_of(runs, [](const PlottedRun& run) { return run.has("state") && !run.hasReasons; });
  return section("transitions", "Transitions",
                 fmt::format("Each change of state, and why.{}",
                             lacksReasons ? " A CSV file holds no reasons; a run saved as JSON does." : ""),
                 lists.empty() ? lists : fmt::format("<div class=\"cards\">\n{}</div>\n", lists));
}

constexpr auto kReadout =
    std::to_array<std::string_view>({"frame", "time", "state", "reason", "speed", "forward_speed", "turning_speed",
                                     "pos_x", "pos_y", "pos_z", "facing", "move_x", "move_y", "buttons"});

/// The script fills in its cells.
std::string readoutTable(const PlottedRuns& runs) {
  std::string headings = columnHeading("run");
  std::vector<std::string_view> listed;
  const auto add = [&](std::string_view name, std::string_view key, std::string_view unit) {
    listed.push_back(name);
    headings += fmt::format(R"(<th scope="col" data-column="{}">{} <span class="aside">{}</span></th>)", escaped(key),
                            escaped(fitted(name, kSmallType, 200)), unitIn(runs, unit));
  };
  for (const std::string_view name : kReadout) {
    const Column* column = name == "reason" ? nullptr : findColumn(name);
    const auto hasIt = [&](const PlottedRun& run) { return column != nullptr ? run.has(name) : run.hasReasons; };
    if (std::ranges::any_of(runs, hasIt)) add(name, name, column != nullptr ? column->unit : "");
  }
  for (const PlottedRun& run : runs) {
    for (const Field& field : run.fields) {
      if (std::ranges::count(listed, field.name) == 0 && run.has(field.key()))
        add(field.name, field.key(), field.unit());
    }
  }
  std::string rows;
  for (std::size_t i = 0; i < runs.size(); ++i) rows += row(rowHeading(runLabel(runs, i)));
  return table("The frame at the cursor", headings, rows);
}

/// The script draws them, and says in each heading whether it is to scale.
std::string viewsMarkup(const PlottedRuns& runs, const std::vector<PathView>& views) {
  const std::string unit = tileWords(runs).empty() ? unitIn(runs, "m") : tileWords(runs);
  std::string markup;
  for (const PathView& view : views) {
    const std::string_view axes = view.kind == PathView::Kind::above ? "x is right and z forward" : view.across.name;
    std::string sizes;
    for (const std::size_t run : view.kind == PathView::Kind::jump ? view.runs : std::vector<std::size_t>())
      sizes +=
          fmt::format("<p class=\"size\" data-run=\"{}\">{} {}</p>\n", run, runLabel(runs, run), jumpWords(runs[run]));
    markup += filled(asset("features/plot/view.html"),
                     {{"id", view.id}, {"title", view.title}, {"unit", unit}, {"axes", axes}, {"sizes", sizes}});
  }
  return markup;
}

std::string plotsSection(const PlottedRuns& runs) {
  const RunFigure figure = runFigure(runs, std::nullopt);
  return filled(asset("features/plot/run.html"),
                {{"figure", figure.svg},
                 {"legend", legendButtons(namesIn(runs))},
                 {"views", viewsMarkup(runs, figure.views)},
                 {"readout", readoutTable(runs)},
                 {"scripts", scripts(runData(runs, figure), {"features/plot/plot.js", "features/plot/runs.js",
                                                             "features/plot/time_panels.js", "features/plot/path.js",
                                                             "features/plot/readout.js", "features/plot/cursor.js"})}});
}

}  // namespace

std::string seriesLabel(std::string_view name, std::size_t index) {
  constexpr double kWidestName = 280;
  return fmt::format(R"(<span class="run" title="{0}"><svg width="26" height="8" aria-hidden="true">)"
                     R"(<path class="{1} sample" d="M2 4h22"/></svg>{2}</span>)",
                     escaped(name), lineStyle(index, true), escaped(fitted(name, kPlainType, kWidestName)));
}

std::string legendButtons(const std::vector<std::string_view>& names) {
  if (names.size() < 2) return {};
  std::string buttons;
  for (std::size_t i = 0; i < names.size(); ++i)
    buttons += fmt::format(R"(<button aria-pressed="false">{}</button>)", seriesLabel(names[i], i));
  return fmt::format(R"(<div id="legend">{}<span class="aside live">Pick one to see it alone.</span></div>)", buttons);
}

std::string runPage(const PlottedRuns& runs, const Standalone& standalone) {
  const std::string plots = plotsSection(runs);
  const std::string numbers = numbersSection(runs);
  return page(standalone,
              (runs.size() > 1 ? numbers + plots : plots + numbers) + transitionsSection(runs) + stickSection(runs));
}

}  // namespace locosim::plotting
