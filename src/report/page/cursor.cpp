// What cursor.js needs: the frames as the CSV has them, and where the figure put its axes.
#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/writer.hpp"
#include "report/page/html.hpp"
#include "report/page/run_page.hpp"

namespace locosim {
namespace {

constexpr auto kReadout =
    std::to_array<std::string_view>({"frame", "time", "state", "speed", "forward_speed", "turning_speed", "pos_x",
                                     "pos_y", "pos_z", "facing", "move_x", "move_y", "buttons"});

std::string readoutOf(const Column& column, const Frame& frame) {
  const double value = column.get(frame);
  return column.kind == ColumnKind::seconds ? secondsText(value) : columnText(column.kind, value);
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

/// It holds no text of the user's, so nothing in it can end the script element.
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

std::string figureWithCursor(const PlottedRuns& runs) {
  Columns columns;
  std::string headings = columnHeading("run");
  for (const std::string_view name : kReadout) {
    if (std::none_of(runs.begin(), runs.end(), [&](const PlottedRun& run) { return run.has(name); })) continue;
    const Column* column = columns.emplace_back(findColumn(name));
    headings += columnHeading(compose("{} <span class=\"aside\">{}</span>", name, column->unit));
  }
  std::string rows;
  bool thinned = false;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    rows += row(rowHeading(runLabel(runs, i)));
    thinned = thinned || runs[i].outline.frames.size() < runs[i].outline.frameCount;
  }
  const RunFigure figure = runFigure(runs, std::nullopt);
  return filled(asset("page/cursor.html"),
                {{"figure", figure.svg},
                 {"readout", table("The frame at the cursor", headings, rows)},
                 {"thinned", thinned ? " In a run this long, it stops at the fastest frame of each stretch." : ""},
                 {"data", dataJson(runs, columns, figure)},
                 {"script", std::string(asset("page/cursor.js"))}});
}

}  // namespace locosim
