// Where the stick does nothing, and where the character heads another way than it points.
#include <algorithm>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"
#include "features/plot/pages.hpp"
#include "sim/play/run.hpp"

namespace locosim::plotting {
namespace {

constexpr std::size_t kSide = 128;
constexpr Box kDisc{46, 30, 46 + 2 * kSide, 30 + 2 * kSide};
/// Degrees of error that part the colours error0 to error8.
constexpr std::array<double, 8> kBorders{-20, -10, -5, -1, 1, 5, 10, 20};
constexpr std::size_t kDead = kBorders.size() + 1;

double middleOf(std::size_t cell) { return (2 * static_cast<double>(cell) + 1) / kSide - 1; }

/// A script is played to find each heading, so every fourth cell is tried, and those between only where they differ.
std::array<std::size_t, kSide> coloursOfRow(const Stats& stats, std::size_t row, bool rawStick) {
  const std::size_t stride = stats.description().followsIntent ? 1 : 4;
  const auto colourAt = [&](std::size_t column) {
    const std::optional<double> error = headingErrorAt(stats, middleOf(column), -middleOf(row), rawStick);
    if (!error) return kDead;
    return static_cast<std::size_t>(std::upper_bound(kBorders.begin(), kBorders.end(), *error) - kBorders.begin());
  };
  std::array<std::size_t, kSide> colours{colourAt(0)};
  for (std::size_t from = 0, to = 0; from + 1 < kSide; from = to) {
    to = std::min(from + stride, kSide - 1);
    colours.at(to) = colourAt(to);
    for (std::size_t i = from + 1; i < to; ++i)
      colours.at(i) = colours.at(from) == colours.at(to) ? colours.at(to) : colourAt(i);
  }
  return colours;
}

void drawErrors(Svg& svg, const Stats& stats, bool rawStick) {
  std::array<Shape, kDead + 1> shapes;
  for (std::size_t row = 0; row < kSide; ++row) {
    const std::array<std::size_t, kSide> colours = coloursOfRow(stats, row, rawStick);
    const double top = kDisc.top + 2 * static_cast<double>(row);
    for (std::size_t first = 0, end = 0; first < kSide; first = end) {
      const std::size_t colour = colours.at(first);
      while (end < kSide && colours.at(end) == colour) ++end;
      shapes.at(colour).box(
          {kDisc.left + 2 * static_cast<double>(first), top, kDisc.left + 2 * static_cast<double>(end), top + 2});
    }
  }
  svg.markup(R"(<g class="disc">)");
  for (std::size_t colour = 0; colour < kDead; ++colour) svg.path(shapes[colour], fmt::format("tile error{}", colour));
  svg.path(shapes[kDead], "tile dead");
  svg.markup("</g>");
}

std::string degreesText(double degrees) {
  const std::string size = fixedText(std::abs(degrees), 0);
  return (degrees < 0 && size != "0" ? "−" : "") + size + "°";
}

/// At each diagonal, as two keys give it: the stick's angle and the character's.
void labelDiagonals(Svg& svg, const Stats& stats, bool rawStick) {
  const Point centre = kDisc.middle();
  for (const double angle : {-135.0, -45.0, 45.0, 135.0}) {
    const SinCos to = sinCosDegrees(angle);
    const std::optional<double> error = headingErrorAt(stats, to.sin, to.cos, rawStick);
    const auto out = [&](double distance) { return Point{centre.x + distance * to.sin, centre.y - distance * to.cos}; };
    svg.line(out(kSide), out(kSide + 7), "start");
    const Point at = out(kSide + 22);
    svg.text({at.x + (angle < 0 ? 26 : -26), at.y + 4 - 14 * to.cos}, angle < 0 ? "small end" : "small",
             fmt::format("{} → {}", degreesText(angle), error ? degreesText(angle + *error) : "none"));
  }
}

std::string stickMap(const Stats& stats, bool rawStick) {
  Svg svg;
  const Point centre = kDisc.middle();
  drawErrors(svg, stats, rawStick);
  svg.circle(centre, kSide, "axis");
  labelDiagonals(svg, stats, rawStick);
  svg.text({centre.x, kDisc.top - 8}, "small middle", "up");
  svg.text({centre.x, kDisc.bottom + 16}, "small middle", "down");
  svg.text({kDisc.left - 8, centre.y + 4}, "small end", "left");
  svg.text({kDisc.right + 8, centre.y + 4}, "small", "right");
  return svg.element(kDisc.right + kDisc.left, kDisc.bottom + 26, "The stick's dead zone and angle error");
}

std::string stickMapKey() {
  constexpr double kPatch = 30;
  Svg svg;
  double left = 2;
  svg.text({left, 12}, "small", "degrees anticlockwise");
  for (std::size_t colour = 0; colour < kDead; ++colour, left += kPatch) {
    svg.rectangle({left, 18, left + kPatch, 30}, fmt::format("tile error{}", colour));
    if (colour > 0) svg.text({left, 44}, "small middle", roundedText(std::abs(kBorders[colour - 1])));
  }
  svg.text({left, 12}, "small end", "clockwise");
  svg.rectangle({left + 22, 18, left + 22 + kPatch, 30}, "dead");
  svg.text({left + 22 + kPatch / 2, 44}, "small middle", "dead zone");
  return svg.element(left + 72, 50, "Key to the colours of the stick maps");
}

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
  return stickStatsOf(*a.stats, a.outline.rawStick) == stickStatsOf(*b.stats, b.outline.rawStick) &&
         (a.stats->description().followsIntent || a.stats == b.stats);
}

}  // namespace

std::string stickSection(const PlottedRuns& runs) {
  std::string maps;
  for (auto run = runs.begin(); run != runs.end(); ++run) {
    const auto isAlike = [&](const PlottedRun& other) { return readStickAlike(*run, other); };
    if (!run->stats || run->sideOn || std::any_of(runs.begin(), run, isAlike)) continue;
    std::vector<std::string> labels;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (isAlike(runs[i])) labels.push_back(runLabel(runs, i));
    }
    const Stats& stats = *run->stats;
    maps +=
        fmt::format("<div><h3>{}</h3>\n<p class=\"aside\">{}</p>\n{}</div>\n", join(labels, " "),
                    escaped(join(stickStatsOf(stats, run->outline.rawStick))), stickMap(stats, run->outline.rawStick));
  }
  return section(
      "stick", "The stick",
      "For each position of the stick, how far the character heads from where it points. The labels give both "
      "angles at full tilt on the diagonals, as two keys held together would.",
      maps.empty() ? maps : fmt::format("<div class=\"cards\">\n{}</div>\n{}", maps, stickMapKey()));
}

}  // namespace locosim::plotting
