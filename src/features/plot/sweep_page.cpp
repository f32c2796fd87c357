// The page about a sweep: what changed, its panels, and its values if they are few.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/pages.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

constexpr std::uint64_t kMostRows = 1000;

/// Its title has every digit, for the pointer and for the filter.
std::string valueCell(std::string_view element, const std::string& text, const std::string& exactText) {
  return fmt::format(R"(<{0}{1}{2}>{3}</{0}>)", element, element == "th" ? R"( scope="row" class="stat")" : "",
                     exactText.empty() ? "" : fmt::format(R"( title="{}")", escaped(exactText)), escaped(text));
}

std::string valuesTable(const SweepOutline& sweep) {
  if (sweep.rowCount > kMostRows || std::ranges::any_of(sweep.axes, &SweepAxis::binned)) {
    return fmt::format(
        "<p>Its {} are not listed, since {}. The CSV has them all, and --where plots a part of them.</p>\n",
        counted(sweep.rowCount, "row"),
        sweep.rowCount > kMostRows ? fmt::format("a page holds {} at most", kMostRows)
                                   : "the plots gather them into bins");
  }
  const auto statCell = [](const SweepAxis& axis, std::size_t index) {
    return valueCell("th", valueLabel(axis.variable, axis.values[index]),
                     variableText(axis.variable, axis.values[index]));
  };
  std::string headings;
  for (const SweepAxis& axis : sweep.axes) headings += columnHeading(escaped(variableLabel(axis.variable)), "stat");
  for (const Metric& metric : sweep.metrics) headings += columnHeading(escaped(metric.name));
  const SweepAxis& across = sweep.axes.front();
  const SweepAxis& up = sweep.axes.back();
  std::string rows;
  for (std::size_t x = 0; x < across.values.size(); ++x) {
    for (std::size_t index = x; index < sweep.cells[0].size(); index += across.values.size()) {
      if (!sweep.cells[0][index].hasRows()) continue;
      std::string cells = statCell(across, x);
      if (sweep.isMap()) cells += statCell(up, index / across.values.size());
      for (std::size_t i = 0; i < sweep.metrics.size(); ++i) {
        const SweepCell& value = sweep.cells[i][index];
        cells += valueCell("td", metricWords(sweep.metrics[i], value.mean(), sweep.units),
                           value.count > 0 ? doubleText(value.mean()) : "");
      }
      rows += row(cells);
    }
  }
  return fmt::format(R"(<div class="sortable">{}</div>)", table("Values", headings, rows));
}

/// Such as "gravity 30, fps 60".
std::string placeOfCell(const SweepOutline& sweep, std::size_t cell) {
  std::vector<std::string> parts;
  for (const SweepAxis& axis : sweep.axes) {
    parts.push_back(fmt::format("{} {}{}", axis.variable.name(), axis.binned ? "near " : "",
                                valueLabel(axis.variable, axis.values[cell % axis.values.size()])));
    cell /= axis.values.size();
  }
  return join(parts);
}

/// Its lowest and its highest value, and where they are.
std::string rangeRow(const PlottedSweeps& sweeps, std::size_t metric) {
  const Metric& info = sweeps[0].metrics[metric];
  const Units& units = sweeps[0].units;
  const Interval range = intervalOf(sweeps, metric);
  const auto placeOf = [&](double Interval::*end) {
    for (const SweepOutline& sweep : sweeps) {
      const std::vector<SweepCell>& cells = sweep.cells[metric];
      const auto index = static_cast<std::size_t>(std::ranges::find(cells, range.*end, end) - cells.begin());
      if (index < cells.size()) return placeOfCell(sweep, index) + (sweeps.size() > 1 ? " in " + sweep.name : "");
    }
    return std::string();
  };
  const std::string change = range.empty() ? "" : changeWords(info, range.low, range.high, units);
  const auto cellAt = [&](double Interval::*end, const std::string& mark) {
    return fmt::format(R"(<td>{}{} <span class="aside place">{}</span></td>)",
                       range.empty() ? "never, or does not apply" : metricWordsInFull(info, range.*end, units), mark,
                       change.empty() ? "" : "at " + escaped(placeOf(end)));
  };
  return row(rowHeading(escaped(info.name)) + cellAt(&Interval::low, "") + cellAt(&Interval::high, changeMark(change)) +
                 cell(info.meaning, "meaning"),
             change.empty() ? "" : "changed");
}

std::string rangesSection(const PlottedSweeps& sweeps, const MetricChoice& choice) {
  constexpr std::size_t kMostAtOnce = 8;  // so that the plots begin on the first screen
  const auto tableOf = [&](std::span<const std::size_t> metrics) {
    std::string rows;
    for (const std::size_t metric : metrics) rows += rangeRow(sweeps, metric);
    return table("Ranges",
                 columnHeading("metric") + columnHeading("lowest") + columnHeading("highest") +
                     columnHeading("meaning", "meaning"),
                 rows);
  };
  const auto shareMoved = [&](std::size_t metric) {
    const Interval range = intervalOf(sweeps, metric);
    return range.size() > 0 ? range.size() / std::max({std::abs(range.low), std::abs(range.high), 0.1}) : 0;
  };
  std::vector<std::size_t> moved = choice.drawn;
  std::ranges::stable_sort(moved, std::greater(), shareMoved);
  const std::size_t shown = std::min(moved.size(), kMostAtOnce);
  return section("numbers", "What changed", "Over all the rows, the largest change first.",
                 tableOf(std::span(moved).first(shown)) +
                     folded(counted(moved.size() - shown, "smaller change"), tableOf(std::span(moved).subspan(shown))) +
                     folded(counted(choice.constant.size(), "metric") + " unchanged", tableOf(choice.constant)));
}

/// Each panel is a figure of its own, so that they flow to any width. One too wide for a phone is drawn for that too.
std::string panelsOf(const PlottedSweeps& sweeps, const std::vector<std::size_t>& metrics, JsonWriter& json) {
  constexpr Box kPhoneRoom{0, 0, 344, 290};
  const SweepOutline& first = sweeps[0];
  const Box usual = sweepPanelRoom(first, metrics.size());
  std::string markup;
  const auto draw = [&](std::size_t metric, const Box& room, std::string_view style) {
    Svg svg;
    const SweepPanel panel = drawSweepPanel(svg, sweeps, metric, room);
    markup += fmt::format(R"(<div class="{}">{}</div>)", style,
                          svg.element(room.right, room.bottom, first.metrics[metric].name));
    json.beginObject().key("metric").text(first.metrics[metric].name).key("box").beginArray();
    json.number(panel.box.left).number(panel.box.top).number(panel.box.right).number(panel.box.bottom).end();
    if (const std::optional<AxisScale>& x = panel.x)
      json.key("x").beginArray().number(x->values.low).number(x->values.high).number(x->from).number(x->to).end();
    json.end();
  };
  json.key("panels").beginArray();
  for (const std::size_t metric : metrics) {
    const bool fitsPhone = usual.width() <= kPhoneRoom.width();
    draw(metric, usual, fitsPhone ? "any" : usual.width() > kFigureWidth / 2 ? "full wide" : "wide");
    if (!fitsPhone) draw(metric, kPhoneRoom, usual.width() > kFigureWidth / 2 ? "full narrow" : "narrow");
  }
  json.end();
  return markup;
}

/// For sweep.js. In a metric's cells, NaN is never and infinity is no row.
void writeSweep(JsonWriter& json, const SweepOutline& sweep, const std::vector<std::size_t>& metrics) {
  json.beginObject().key("axes").beginArray();
  for (const SweepAxis& axis : sweep.axes) {
    json.beginObject().key("name").text(printable(axis.variable.name()));
    json.key("binned").flag(axis.binned).key("values").beginArray();
    for (const double value : axis.values)
      json.beginArray().number(value).text(printable(valueLabel(axis.variable, value))).end();
    json.end().end();
  }
  json.end().key("metrics").beginArray();
  for (const std::size_t metric : metrics) {
    PackedNumbers cells;
    for (const SweepCell& cell : sweep.cells[metric])
      cells.addFloat(static_cast<float>(cell.hasRows() ? cell.mean() : HUGE_VAL));
    json.beginObject().key("name").text(sweep.metrics[metric].name);
    json.key("unit").text(sweep.units.name(sweep.metrics[metric].unit)).key("cells").text(cells.text()).end();
  }
  json.end().end();
}

}  // namespace

std::string sweepPage(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone) {
  const MetricChoice choice = chooseMetrics(sweeps, skipsConstants);
  JsonWriter json;
  const std::string panels = panelsOf(sweeps, choice.drawn, json.beginObject(Layout::oneLine));
  std::string tables;
  json.key("sweeps").beginArray();
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    writeSweep(json, sweeps[i], choice.drawn);
    tables += section(fmt::format("values{}", i + 1), "Values", sweeps[i].name, valuesTable(sweeps[i]));
  }
  const std::string plots =
      filled(asset("features/plot/sweep.html"),
             {{"legend", legendButtons(namesIn(sweeps))},
              {"panels", panels},
              {"notes", escaped(join(choice.notes, " "))},
              {"scripts", scripts(json.end().end().result(), {"features/plot/plot.js", "features/plot/sweep.js"})}});
  return page(standalone, rangesSection(sweeps, choice) + plots + tables);
}

}  // namespace locosim::plotting
