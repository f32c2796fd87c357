// The page about one run or several.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/pages.hpp"
#include "io/json/writer.hpp"
#include "io/stat_values.hpp"
#include "picture/markup.hpp"
#include "picture/svg.hpp"

namespace locosim::plotting {
namespace {

std::string stateCell(State state) {
  return fmt::format(R"(<td><svg width="10" height="10"><path class="{}" d="M0 0h10v10H0z"/></svg>{}</td>)",
                     stateStyle(state), escaped(nameOf(state)));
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
    lists += fmt::format("<div><h3>{} <span class=\"aside\">{}</span></h3>\n{}</div>\n", runLabel(runs, i),
                         isWhole ? count : fmt::format("the first {} of {}", outline.transitions.size(), count),
                         transitionTable(runs[i]));
  }
  const bool lacksReasons =
      std::any_of(runs.begin(), runs.end(), [](const PlottedRun& run) { return run.has("state") && !run.hasReasons; });
  return section("transitions", "Transitions",
                 fmt::format("Each change of state, and why.{}",
                             lacksReasons ? " A CSV file holds no reasons; a run saved as JSON does." : ""),
                 lists.empty() ? lists : fmt::format("<div class=\"cards\">\n{}</div>\n", lists));
}

bool hasRawStick(const PlottedRun& run) { return run.outline.frames.front().input.rawStick; }

/// The stats that decide where the character heads, if the controller says which.
std::vector<std::string> stickStatsOf(const Stats& stats, bool rawStick) {
  std::vector<std::string> words;
  for (const StatId stat : stats.ids()) {
    if (stat->is(trait::readsStick) && (rawStick || stat->above.empty()))
      words.push_back(fmt::format("{} {}", stat->name, statText(stat, stats[stat])));
  }
  if (rawStick) words.emplace_back("raw stick");
  return words;
}

bool readStickAlike(const PlottedRun& a, const PlottedRun& b) {
  if (!a.stats || !b.stats || &a.stats->controller() != &b.stats->controller()) return false;
  return stickStatsOf(*a.stats, hasRawStick(a)) == stickStatsOf(*b.stats, hasRawStick(b)) &&
         (a.stats->description().followsIntent || a.stats == b.stats);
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
    maps += fmt::format("<div><h3>{}</h3>\n<p class=\"aside\">{}</p>\n{}</div>\n", join(labels, " "),
                        escaped(join(stickStatsOf(stats, hasRawStick(*run)))), stickMap(stats, hasRawStick(*run)));
  }
  return section(
      "stick", "The stick",
      "For each position of the stick, how far the character heads from where it points. The labels give both "
      "angles at full tilt on the diagonals, as two keys held together would.",
      maps.empty() ? maps : fmt::format("<div class=\"cards\">\n{}</div>\n{}", maps, stickMapKey()));
}

// What cursor.js needs: the frames as the CSV has them, and where the figure put its axes.

constexpr auto kReadout =
    std::to_array<std::string_view>({"frame", "time", "state", "speed", "forward_speed", "turning_speed", "pos_x",
                                     "pos_y", "pos_z", "facing", "move_x", "move_y", "buttons"});

std::string readoutOf(const Column& column, const Frame& frame) {
  const double value = column.get(frame);
  if (column.kind == ColumnKind::seconds) return secondsText(value);
  std::string text = columnText(column.kind, value);
  // A state may be any word, which must neither part the cells nor end the script element.
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == ',' || c == ';' || c == '<'; }, '_');
  return text;
}

/// Cells between commas and frames between semicolons, which is much shorter than nested arrays.
std::string framesText(const PlottedRun& run, const Columns& columns) {
  std::vector<std::string> frames;
  for (const Frame& frame : run.outline.frames) {
    std::vector<std::string> cells;
    for (const Column* column : columns) cells.push_back(run.has(column->name) ? readoutOf(*column, frame) : "");
    frames.push_back(join(cells, ","));
  }
  return join(frames, ";");
}

void writeScale(JsonWriter& json, const AxisScale& scale) {
  json.beginArray().number(scale.values.low).number(scale.values.high).number(scale.from).number(scale.to).end();
}

std::string dataJson(const PlottedRuns& runs, const Columns& columns, const RunFigure& figure) {
  JsonWriter json;
  json.beginObject(Layout::oneLine).key("columns").texts(namesIn(columns));
  json.key("top").number(figure.panels.box.top).key("bottom").number(figure.panels.box.bottom);
  writeScale(json.key("time"), figure.panels.time);
  json.key("panels").beginObject();
  for (const TimePanels::Panel& panel : figure.panels.quantities) writeScale(json.key(panel.column), panel.scale);
  json.end();
  if (figure.map) {
    writeScale(json.key("x"), figure.map->x);
    writeScale(json.key("z"), figure.map->z);
  }
  json.key("runs").beginArray();
  for (const PlottedRun& run : runs) {
    json.beginObject().key("end").number(run.outline.time.to);
    json.key("whole").flag(run.outline.frames.size() == run.outline.frameCount);
    json.key("frames").text(framesText(run, columns)).end();
  }
  return json.end().end().result();
}

}  // namespace

std::string runLabel(const PlottedRuns& runs, std::size_t index) {
  constexpr double kWidestName = 280;
  return fmt::format(R"(<span class="run" title="{0}"><svg width="26" height="8" aria-hidden="true">)"
                     R"(<path class="{1} sample" d="M2 4h22"/></svg>{2}</span>)",
                     escaped(runs[index].name), lineStyle(index, drawnDashed(runs)),
                     escaped(fitted(runs[index].name, kPlainType, kWidestName)));
}

std::string runPage(const PlottedRuns& runs, const Standalone& standalone) {
  return page(standalone, join(std::array{figureWithCursor(runs), statsSection(runs), metricSections(runs),
                                          transitionsSection(runs), stickSection(runs)},
                               ""));
}

std::string figureWithCursor(const PlottedRuns& runs) {
  Columns columns;
  std::string headings = columnHeading("run");
  for (const std::string_view name : kReadout) {
    if (std::none_of(runs.begin(), runs.end(), [&](const PlottedRun& run) { return run.has(name); })) continue;
    const Column* column = columns.emplace_back(findColumn(name));
    headings += columnHeading(fmt::format("{} <span class=\"aside\">{}</span>", name, column->unit));
  }
  std::string rows;
  bool thinned = false;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    rows += row(rowHeading(runLabel(runs, i)));
    thinned = thinned || runs[i].outline.frames.size() < runs[i].outline.frameCount;
  }
  const RunFigure figure = runFigure(runs, std::nullopt);
  return filled(asset("features/plot/cursor.html"),
                {{"figure", figure.svg},
                 {"readout", table("The frame at the cursor", headings, rows)},
                 {"thinned", thinned ? " In a run this long, it stops at the fastest frame of each stretch." : ""},
                 {"data", dataJson(runs, columns, figure)},
                 {"script", std::string(asset("features/plot/cursor.js"))}});
}

}  // namespace locosim::plotting
