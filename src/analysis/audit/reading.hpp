// What an audit assumes, and what each of its probes gives back.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "sim/metrics.hpp"

namespace locosim {

struct ProbeSettings {
  double fps = kDefaultFps;
  std::uint64_t seed = 1;
  std::uint64_t budget = 2000;  ///< Input patterns that the search for a speed exploit plays.
  Buttons unsearched = 0;       ///< Buttons which that search leaves alone.
  double overshoot = 0.35;      ///< How far a released stick springs past centre.
  double noise = 0.02;          ///< How far each axis of a held stick wanders either way.
};

struct Figure {
  std::string_view name;
  double value;  ///< May be kNever.
  std::string_view unit;
};

/// How one metric depends on the length of frames, in percent.
struct RateEffect {
  const Metric* metric;
  double spread;  ///< Across steady rates.
  double uneven;  ///< This and the next are changes from a steady 60 fps.
  double hitch;
};

struct Reading {
  double size = 0;  ///< Larger is worse.
  Script trace;     ///< The worst case.
  std::vector<Figure> figures;
  std::vector<std::string_view> cases;  ///< Which of the probe's situations showed the fault, the worst first.
  std::vector<RateEffect> rateEffects;  ///< From the frame-rate probe alone, the worst first.

  /// kNever if there is none.
  [[nodiscard]] double figure(std::string_view name) const {
    for (const Figure& known : figures) {
      if (known.name == name) return known.value;
    }
    return kNever;
  }
};

}  // namespace locosim
