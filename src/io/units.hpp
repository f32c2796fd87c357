// Lengths as a preset has them: in metres, or in tiles of so many pixels.
#pragma once

#include <string>
#include <string_view>

#include "base/intervals.hpp"
#include "model/stats.hpp"

namespace locosim {

/// What a report needs to know of a preset's lengths. The default is metres.
struct Units {
  bool inTiles = false;
  double pixels = 0;  ///< In a tile, or in the metre of a 2D game without tiles. 0 if the game has no pixels.

  static Units of(const Stats& stats);
  bool operator==(const Units&) const = default;

  /// A unit of the tables of metrics and columns, with "tiles" in the place of "m".
  [[nodiscard]] std::string_view name(std::string_view unit) const;
  /// Such as "56 px" or "128 px/s"; empty if there are no pixels, or the unit has no length in it.
  [[nodiscard]] std::string inPixels(double value, std::string_view unit) const;
  /// A number that may end in "px", as a value in `unit`. Throws Error, naming `name`.
  [[nodiscard]] double read(std::string_view name, std::string_view text, std::string_view unit,
                            const Bounds& bounds = kAnyNumber) const;
};

}  // namespace locosim
