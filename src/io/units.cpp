#include "io/units.hpp"

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "model/controller.hpp"

namespace locosim {
namespace {

bool hasLength(std::string_view unit) { return unit == "m" || unit == "m/s"; }

}  // namespace

Units Units::of(const Stats& stats) {
  if (stats.tileSize) return {true, *stats.tileSize};
  return {false, stats.description().pixelsInMetre};
}

std::string_view Units::name(std::string_view unit) const {
  if (!inTiles) return unit;
  return unit == "m" ? "tiles" : unit == "m/s" ? "tiles/s" : unit == "m/m" ? "tiles/tile" : unit;
}

std::string Units::inPixels(double value, std::string_view unit) const {
  if (pixels == 0 || !hasLength(unit) || !std::isfinite(value)) return {};
  return fmt::format("{} px{}", roundedText(value * pixels), unit.substr(1));
}

double Units::read(std::string_view name, std::string_view text, std::string_view unit, const Bounds& bounds) const {
  const std::string_view whole = trimmed(text);
  const std::size_t suffix = lowercase(std::string(whole)).rfind("px");
  const std::string_view rest = suffix == kNotFound ? "" : whole.substr(suffix + 2);
  if (suffix == kNotFound || !(rest.empty() || (rest == "/s" && unit == "m/s")))
    return numberWithin(name, text, bounds);
  if (!hasLength(unit)) fail("{} is no length or speed, so it cannot be in pixels; leave out \"px\"", name);
  if (pixels == 0) {
    fail(
        "{} is in pixels, but the preset does not say how many make a tile; set tile_size in the script, or "
        "\"tileSize\" in its preset",
        name);
  }
  return numberWithin(name, whole.substr(0, suffix), bounds) / pixels;
}

}  // namespace locosim
