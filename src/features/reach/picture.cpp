// The side view, alone or on a page with the tables.
#include <algorithm>
#include <cmath>
#include <map>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/reach/sheet.hpp"
#include "model/course.hpp"

namespace locosim::reaching {
namespace {

constexpr double kTallest = 520;
constexpr double kLabelRoom = 50;
/// Below the lowest line, for the length of the gap.
constexpr double kFootRoom = 26;
/// The figure is drawn at each of these widths, and reach.css shows one, so that its type is never scaled down.
constexpr std::array<std::pair<std::string_view, double>, 3> kPageWidths{
    {{"wide", kFigureWidth}, {"medium", 640}, {"narrow", 320}}};

/// The distance and the height that these chains get to.
Point extentOf(const Sheet& sheet, const std::vector<Chain>& chains) {
  Point extent{std::max(1.0, sheet.question().gap.value_or(0) * 1.15), 1};
  for (const Jumper& jumper : sheet.jumpers) {
    for (const ChainReach& reach : jumper.chains) {
      if (reach.envelope.empty() || std::ranges::count(chains, reach.chain) == 0) continue;
      extent = {std::max<double>(extent.x, reach.envelope.back().distance),
                std::max<double>(extent.y, reach.highest())};
    }
  }
  return extent;
}

/// Each jumper's widest and highest, and the simplest that clears each gap. The shortest take any room that is left.
std::vector<Chain> chainsDrawn(const Sheet& sheet) {
  std::vector<Chain> all = sheet.chains();
  if (all.size() <= kMostSeries) return all;
  std::vector<Chain> kept{all.front()};
  if (all.back().empty()) kept.emplace_back();
  for (const Jumper& jumper : sheet.jumpers) {
    addOnce(kept, jumper.furthestAt(sheet.plainestRise(), true).chain);
    addOnce(kept, jumper.highest(true).chain);
    for (std::size_t rise = 0; rise < sheet.question().ledgeCount(); ++rise) {
      if (const ChainReach* needed = jumper.simplestAcross(rise)) addOnce(kept, needed->chain);
    }
  }
  const std::size_t room = sheet.jumpers.size() > 1 ? kMostSeries - 2 : kMostSeries;
  for (auto chain = all.begin(); kept.size() < room; ++chain) addOnce(kept, *chain);
  std::erase_if(all, [&](const Chain& chain) { return std::ranges::count(kept, chain) == 0; });
  return all;
}

/// The chains of each view. There are more if the colours run out, or if free play would dwarf the rest.
std::vector<std::vector<Chain>> chainsByView(const Sheet& sheet) {
  constexpr double kDwarfs = 2;
  std::vector<std::vector<Chain>> views(1);
  for (const Chain& chain : chainsDrawn(sheet)) {
    const Point others = extentOf(sheet, views.back());
    const Point own = extentOf(sheet, {chain});
    const bool dwarfs = chain.empty() && std::max(own.x, own.y) > kDwarfs * std::max(others.x, others.y);
    if (views.back().size() == kMostSeries || (dwarfs && !views.back().empty())) views.emplace_back();
    views.back().push_back(chain);
  }
  return views;
}

/// None unless free play is among the chains.
std::vector<const Climb*> climbsAmong(const Jumper& jumper, const std::vector<Chain>& chains) {
  return chains.back().empty() ? jumper.climbs() : std::vector<const Climb*>();
}

/// A metre is as long across as it is up.
struct SideView {
  Box panel;
  AxisScale across;
  AxisScale up;

  [[nodiscard]] Point at(double distance, double height) const { return {across.at(distance), up.at(height)}; }
};

SideView viewOf(const Sheet& sheet, const std::vector<Chain>& chains, const Box& room) {
  const Point extent = extentOf(sheet, chains);
  Interval across{0, extent.x};
  Interval up{0, extent.y};
  for (const double rise : sheet.question().rises) up.include(rise);
  for (const Jumper& jumper : sheet.jumpers) {
    for (const Climb* climb : climbsAmong(jumper, chains)) {
      for (const Place& place : climb->path) up.include(place.height);
    }
  }
  const double margin = std::max(across.size(), up.size()) / 25;
  across = {-1.5 * margin, across.high + margin};
  up = {up.low - margin, up.high + margin};
  const double scale = std::min(room.width() / across.size(), kTallest / up.size());
  across.high = across.low + room.width() / scale;
  up.low = std::min(up.low, up.low + margin - kFootRoom / scale);
  const Box panel{room.left, room.top, room.right, room.top + up.size() * scale};
  const auto stepFor = [&](double spacing) {
    return std::max(roundStep(spacing / scale), sheet.units().inTiles ? 1.0 : 0.0);
  };
  // A low view would have no height labelled.
  const double stepUp = stepFor(up.high < stepFor(30) ? 14 : 30);
  return {panel, {across, panel.left, panel.right, stepFor(30)}, {up, panel.bottom, panel.top, stepUp}};
}

/// One for each tile, where they are large enough to tell apart.
AxisTicks gridLinesOf(const AxisScale& axis, const Units& units) {
  constexpr double kSmallestTile = 4;
  if (!units.inTiles || std::abs(axis.at(1) - axis.at(0)) < kSmallestTile) return axis.ticks();
  AxisTicks lines;
  for (auto tile = static_cast<int>(std::ceil(axis.values.low)); tile <= axis.values.high; ++tile)
    lines.push_back({axis.at(tile), std::to_string(tile)});
  return lines;
}

void drawGround(Svg& svg, const SideView& view, const ReachQuestion& question, const Units& units) {
  const Box& panel = view.panel;
  const Point edge = view.at(0, 0);
  const double rampStart = edge.y + (edge.x - panel.left) * planeAt(question.stats.slope()).gradient;
  Shape floor;
  floor.moveTo({panel.left, std::clamp(rampStart, panel.top, panel.bottom)}).lineTo(edge);
  svg.path(floor.lineTo({edge.x, panel.bottom}).lineTo({panel.left, panel.bottom}), "never-band");
  for (const double rise : question.gap ? question.rises : std::vector<double>()) {
    const Point ledge = view.at(*question.gap, rise);
    svg.rectangle({ledge.x, ledge.y, panel.right, panel.bottom}, "never-band",
                  fmt::format("The ledge: {} out, at {}", lengthWordsInFull(*question.gap, units),
                              lengthWordsInFull(rise, units)));
  }
}

/// Colour tells the chains apart, and dashes the jumpers.
std::string styleOf(std::size_t colour, std::size_t jumper) {
  return fmt::format("line s{} d{}", colour, jumper % kMostSeries);
}

/// From the edge, at the height of `top`. `Places` are those of a climb, or the points of an envelope.
template <class Places>
Shape lineThrough(const SideView& view, float top, const Places& places) {
  Shape shape;
  shape.moveTo(view.at(0, top));
  for (const auto& place : places) shape.lineTo(view.at(place.distance, place.height));
  return shape;
}

void drawChains(Svg& svg, const SideView& view, const Sheet& sheet, const std::vector<Chain>& chains) {
  for (std::size_t colour = chains.size(); colour-- > 0;) {
    for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
      const ChainReach* reach = sheet.jumpers[i].find(chains[colour]);
      if (reach == nullptr || reach->envelope.empty() || reach->envelope.front().climb) continue;
      svg.path(lineThrough(view, reach->highest(), reach->envelope), styleOf(colour, i));
    }
  }
  for (std::size_t i = 0; i < sheet.jumpers.size(); ++i) {
    for (const Climb* climb : climbsAmong(sheet.jumpers[i], chains))
      svg.path(lineThrough(view, 0, climb->path), styleOf(chains.size() - 1, i));
  }
}

/// Returns the y below it.
double drawSideView(Svg& svg, const Sheet& sheet, const std::vector<Chain>& chains, const Box& room, bool onPage) {
  const double left = room.left;
  const double right = room.right;
  std::vector<LegendEntry> legend;
  for (const Chain& chain : chains) legend.push_back({chainText(chain), dotStyle(legend.size()), onPage});
  double top = drawSwatches(svg, legend, left, right, room.top);
  for (std::size_t i = 0; sheet.jumpers.size() > 1 && i < sheet.jumpers.size(); ++i, top += 17) {
    svg.line({left, top + 8}, {left + 30, top + 8}, fmt::format("line sample stick-x d{}", i % kMostSeries));
    svg.text({left + 38, top + 12}, "small", fitted(sheet.jumpers[i].label, kSmallType, right - left - 38));
  }
  const SideView view = viewOf(sheet, chains, {left + kLabelRoom, top + 10, right, 0});
  const Units units = sheet.units();
  drawGround(svg, view, sheet.question(), units);
  drawGrid(svg, view.panel, gridLinesOf(view.across, units), gridLinesOf(view.up, units));
  drawChains(svg, view, sheet, chains);
  if (const std::optional<double> gap = sheet.question().gap) {
    for (const double rise : sheet.question().rises) svg.circle(view.at(*gap, rise), 4, "start");
    const double y = view.panel.bottom - 4;
    svg.line({view.across.at(0), y}, {view.across.at(*gap), y}, "start");
    svg.text({view.across.at(*gap / 2), y - 5}, "plain middle", lengthWordsInFull(*gap, units));
  }
  labelLeft(svg, view.panel, view.up.ticks());
  nameLeft(svg, view.panel, view.up.ticks(), fmt::format("rise ({})", units.name("m")));
  return labelBelow(svg, view.panel, view.across.ticks(), fmt::format("distance past the edge ({})", units.name("m")));
}

std::string howToRead(const Sheet& sheet) {
  const std::size_t drawn = chainsDrawn(sheet).size();
  const std::size_t all = sheet.chains().size();
  std::string words =
      "Each line is the furthest that a chain gets at each height, over its timings. A ledge whose corner is under "
      "the line is within reach.";
  if (sheet.hasClimbs()) words += " A line that climbs the face is the path of one play.";
  if (drawn < all) {
    words += fmt::format(
        " {} of the {} chains are drawn, with each character's widest and highest; name others with --moves.", drawn,
        all);
  }
  return chainsByView(sheet).size() > 1 ? words + " Each view has its own key and its own scale." : words;
}

std::string howToReadTables(const Sheet& sheet) {
  std::vector<std::string> words{"A chain such as jump,dash is those buttons, pressed in that order."};
  if (sheet.question().gap) {
    words.emplace_back(
        "The window is how long the player has for the first press, in frames and in seconds. “First press” says when "
        "that is, in frames from the last one over the floor: +7 to +9 is 7 to 9 frames after it, and a minus is "
        "before it.");
  }
  if (sheet.comparesPresets()) {
    words.push_back(
        fmt::format("A signed figure in brackets is the change from {}.", printable(sheet.jumpers.front().preset)));
  }
  for (const std::string& caveat : caveatsOf(sheet, true)) words.push_back(caveat);
  return join(words, " ");
}

constexpr std::string_view kViewLabel = "The reach of each chain of moves, from the side and to scale";

std::string toneClass(Tone tone) {
  constexpr std::array<const char*, 6> kClasses{"", "", "aside", "yes", "no", "differs"};  // in the order of Tone
  return kClasses.at(static_cast<std::size_t>(tone));
}

std::string tableOf(const Grid& grid) {
  const auto align = [&](std::size_t column) {
    return std::string(grid.alignment[std::min(column, grid.alignment.size() - 1)] == 'r' ? "number" : "");
  };
  std::string headings;
  for (std::size_t i = 0; i < grid.headings.size(); ++i)
    headings += columnHeading(escaped(grid.headings[i].text), align(i));
  std::string rows;
  for (const std::vector<TextCell>& cells : grid.rows) {
    std::string markup = rowHeading(join(split(escaped(cells[0].text), ','), ",<wbr>"));
    for (std::size_t i = 1; i < cells.size(); ++i)
      markup += cell(cells[i].text, trimmed(align(i) + ' ' + toneClass(cells[i].tone)));
    rows += row(markup);
  }
  return table(grid.title, headings, rows);
}

/// Between presets, the chains whose figures are all alike fold away.
std::string foldedTableOf(const Grid& grid, const Sheet& sheet) {
  if (sheet.question().gap || !sheet.comparesPresets()) return tableOf(grid);
  const auto chainOf = [](const std::vector<TextCell>& cells) { return split(cells[0].text, ' ').front(); };
  std::map<std::string, std::size_t> plainRows;
  for (const std::vector<TextCell>& cells : grid.rows) {
    if (std::ranges::none_of(cells, [](const TextCell& one) { return one.tone == Tone::changed; }))
      ++plainRows[chainOf(cells)];
  }
  Grid changed{grid.title, grid.alignment, grid.headings};
  Grid same = changed;
  for (const std::vector<TextCell>& cells : grid.rows)
    (plainRows[chainOf(cells)] == sheet.jumpers.size() ? same : changed).rows.push_back(cells);
  if (same.rows.empty() || changed.rows.empty()) return tableOf(grid);
  return tableOf(changed) +
         folded(counted(same.rows.size() / sheet.jumpers.size(), "chain") + " that did not change", tableOf(same));
}

}  // namespace

std::string sheetSvg(const Sheet& sheet, const Standalone& standalone) {
  Svg svg;
  double top = beginFigure(svg, standalone);
  for (const TextCell& answer : answersOf(sheet)) {
    for (const std::string& line : fittedLines(answer.text, kPlainType, kFigureWidth - 2 * kMargin, 3))
      svg.text({kMargin, top += 18}, "plain", line);
  }
  for (const std::vector<Chain>& chains : chainsByView(sheet))
    top = drawSideView(svg, sheet, chains, {kMargin, top + 14, kFigureWidth - kMargin, 0}, false);
  std::vector<std::string> notes = caveatsOf(sheet, false);
  notes.insert(notes.begin(), howToRead(sheet));
  return endFigure(svg, kFigureWidth, top, notes, kViewLabel, standalone);
}

std::string sheetPage(const Sheet& sheet, const Standalone& standalone) {
  std::string body = fmt::format("<style>\n{}</style>\n<section id=\"answer\">\n",
                                 styleSheet("features/reach/reach", standalone.theme));
  for (const TextCell& answer : answersOf(sheet))
    body += fmt::format("<p class=\"{}\">{}</p>\n", toneClass(answer.tone), escaped(answer.text));
  body += "</section>\n";
  std::string figures;
  for (const std::vector<Chain>& chains : chainsByView(sheet)) {
    figures += "<div class=\"chains\">\n";
    for (const auto& [name, width] : kPageWidths) {
      Svg svg;
      const double bottom = drawSideView(svg, sheet, chains, {4, 4, width - 8, 0}, true);
      figures += fmt::format("<div class=\"at-{}\">{}</div>\n", name, svg.element(width, bottom + 4, kViewLabel));
    }
    figures += "</div>\n";
  }
  figures += fmt::format("<script>\n{}</script>\n", asset("features/reach/reach.js"));
  body += section("side", "From the side", howToRead(sheet), figures);
  std::size_t number = 0;
  for (const Grid& grid : gridsOf(sheet)) {
    body += section(fmt::format("reach-{}{}", sheet.question().gap ? "gap" : "sheet", ++number), grid.title,
                    howToReadTables(sheet), foldedTableOf(grid, sheet));
  }
  return page(standalone, body);
}

}  // namespace locosim::reaching
