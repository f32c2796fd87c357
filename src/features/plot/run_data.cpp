// What the script of a run's page draws from. runs.js reads it.
#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/pages.hpp"
#include "io/json/writer.hpp"

namespace locosim::plotting {
namespace {

void writeIndices(JsonWriter& json, const std::vector<std::size_t>& indices) {
  json.beginArray();
  for (const std::size_t index : indices) json.count(index);
  json.end();
}

void writePanel(JsonWriter& json, const TimePanels::Panel& panel) {
  json.beginObject().key("title").text(panel.title).key("unit").text(printable(panel.unit));
  if (const std::optional<AxisScale>& scale = panel.scale) {
    json.key("scale").beginArray().number(scale->values.low).number(scale->values.high);
    json.number(scale->from - scale->to).number(0.0).end().key("ticks").beginArray();
    for (const AxisTick& tick : scale->ticks()) json.beginArray().number(tick.at - scale->to).text(tick.label).end();
    json.end();
  }
  json.key("lines").beginArray();
  for (const TimePanels::Line& line : panel.lines) {
    json.beginObject().key("run").count(line.run).key("column").text(line.key);
    json.key("style").text(line.style).key("label").text(line.label).end();
  }
  json.end().key("tops").beginArray();
  for (const TopSpeed& top : panel.tops) {
    json.beginObject().key("value").number(top.value).key("label").text(top.label());
    writeIndices(json.key("runs"), top.runs);
    json.end();
  }
  json.end().key("tinted").flag(panel.tinted);
  if (!panel.inputsOf.empty()) writeIndices(json.key("inputsOf"), panel.inputsOf);
  if (panel.buttonsOf) json.key("buttonsOf").count(*panel.buttonsOf);
  json.end();
}

template <class Point>
void writeSeries(JsonWriter& json, const std::vector<Point>& points,
                 std::initializer_list<std::pair<std::string_view, float Point::*>> columns) {
  PackedNumbers times;
  for (const Point& point : points) times.addSeconds(point.time);
  json.beginObject().key("time").text(times.text()).key("floats").beginObject();
  for (const auto& [name, member] : columns) {
    PackedNumbers values;
    for (const Point& point : points) values.addFloat(point.*member);
    json.key(name).text(values.text());
  }
  json.end().end();
}

void writePath(JsonWriter& json, const std::vector<Footprint>& path) {
  writeSeries(json, path,
              {{"pos_x", &Footprint::x},
               {"pos_y", &Footprint::y},
               {"pos_z", &Footprint::z},
               {"travelled", &Footprint::travelled}});
}

void writeView(JsonWriter& json, const PathView& view) {
  json.beginObject().key("id").text(view.id).key("across").text(view.across.column).key("up").text(view.up.column);
  json.key("headroom").number(view.headroom).key("showsGround").flag(view.showsGround());
  writeIndices(json.key("runs"), view.runs);
  json.end();
}

void writeSpans(JsonWriter& json, const Spans& spans) {
  PackedNumbers ends;
  for (const Span& span : spans.all()) {
    ends.addSeconds(span.from);
    ends.addSeconds(span.to);
  }
  json.text(ends.text());
}

/// For a run with too many frames to draw from: what the panels show of it.
void writeOutline(JsonWriter& json, const RunOutline& run, std::size_t index, const TimePanels& panels) {
  json.beginObject().key("stride").count(run.stride).key("lines").beginObject();
  for (const TimePanels::Panel& panel : panels.drawn) {
    for (const TimePanels::Line& line : panel.lines) {
      if (line.run == index) writeSeries(json.key(line.key), run.lines.at(line.key), {{line.key, &Sample::value}});
    }
  }
  writePath(json.end().key("path"), run.path);
  json.key("states").beginObject();
  for (const auto& [state, spans] : run.states) writeSpans(json.key(std::to_string(static_cast<int>(state))), spans);
  json.end().key("buttons").beginArray();
  for (const Spans& spans : run.buttons) writeSpans(json, spans);
  json.end().end();
}

void writeRun(JsonWriter& json, const PlottedRun& run, std::size_t index, const TimePanels& panels) {
  json.beginObject().key("name").text(printable(run.name)).key("columns").texts(namesIn(run.columns));
  json.key("from").raw(secondsText(run.outline.time.from)).key("to").raw(secondsText(run.outline.time.to));
  json.key("hasReasons").flag(run.hasReasons).key("caveats").texts(run.caveats).key("states").beginObject();
  for (const auto& [state, colour] : run.colours) {
    json.key(std::to_string(static_cast<int>(state))).beginObject();
    json.key("name").text(printable(nameOf(state))).key("colour").text(colour).end();
  }
  json.end().key("ground").beginArray();
  for (const Solid& solid : run.ground) {
    json.beginArray().number(std::max(solid.from, -kMaxMagnitude)).number(std::min(solid.to, kMaxMagnitude));
    json.number(solid.intercept).number(solid.gradient).flag(solid.hangs).end();
  }
  json.end().key("fields").beginArray();
  for (const Field& field : run.fields) json.text(field.key());
  run.outline.frames.write(json.end().key("frames"));
  writePath(json.key("jump"), run.outline.longestJump.path);
  if (!run.outline.whole) writeOutline(json.key("outline"), run.outline, index, panels);
  json.end();
}

}  // namespace

std::string runData(const PlottedRuns& runs, const RunFigure& figure) {
  const TimePanels& panels = figure.panels;
  JsonWriter json;
  json.beginObject(Layout::oneLine);
  json.key("from").number(panels.time.values.low).key("to").number(panels.time.values.high);
  json.key("buttons").texts(kButtonNames).key("reasons").beginArray();
  for (const ReasonInfo& reason : kReasonTable) json.texts(std::array{reason.name, reason.meaning});
  json.end().key("panels").beginArray();
  for (const TimePanels::Panel& panel : panels.drawn) writePanel(json, panel);
  json.end().key("inTiles").flag(!tileWords(runs).empty()).key("views").beginArray();
  for (const PathView& view : figure.views) writeView(json, view);
  json.end().key("runs").beginArray();
  for (std::size_t i = 0; i < runs.size(); ++i) writeRun(json, runs[i], i, panels);
  return json.end().end().result();
}

}  // namespace locosim::plotting
