// Left and right behaving differently.
#include <algorithm>

#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"
#include "analysis/stick_response.hpp"

namespace locosim {
namespace {

/// Stick positions from the centre to the rim.
constexpr int kGrid = 100;
/// Each axis with two keys held.
constexpr double kKeyDiagonal = 0.7071;

double headingFor(const Stats& stats, double x, double y) {
  const Intent<float> intent = intentOf(stats, x, y);
  return intent.steering ? headingOf(intent.direction.x, intent.direction.z) : kNever;
}

/// 0 where the stick moves nothing.
double gapBetween(double a, double b) { return isNever(a) || isNever(b) ? 0 : degreesBetween(a, b); }

double skewAt(const Stats& stats, double x, double y) {
  return gapBetween(headingFor(stats, x, y), -headingFor(stats, -x, y));
}

double errorAt(const Stats& stats, double x, double y) { return std::fabs(headingErrorAt(stats, x, y).value_or(0)); }

double worstErrorAtFullTilt(const Stats& stats) {
  double worst = 0;
  for (int tenths = 0; tenths < 3600; ++tenths) {
    const SinCos stick = sinCosDegrees(tenths / 10.0);
    worst = std::max(worst, errorAt(stats, stick.sin, stick.cos));
  }
  return worst;
}

void addMirroredPushes(std::vector<Step>& steps, double x, double y) {
  for (const double side : {x, -x}) {
    steps.push_back(Step::hold(0.5, side, y));
    steps.push_back(Step::hold(1, 0, 0));
  }
}

}  // namespace

Reading probeStickSkew(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  Vec<double> worst{kKeyDiagonal, kKeyDiagonal};
  const double errorAtFullTilt = worstErrorAtFullTilt(stats);
  double worstError = errorAtFullTilt;
  for (int column = 1; column <= kGrid; ++column) {
    for (int row = -kGrid; row <= kGrid; ++row) {
      if (column * column + row * row > kGrid * kGrid) continue;
      const double x = static_cast<double>(column) / kGrid;
      const double y = static_cast<double>(row) / kGrid;
      worstError = std::max({worstError, errorAt(stats, x, y), errorAt(stats, -x, y)});
      if (const double skew = skewAt(stats, x, y); skew > reading.size) {
        reading.size = skew;
        worst = {x, y};
      }
    }
  }
  reading.trace = scriptAt(0, settings, {});
  addMirroredPushes(reading.trace.steps, worst.x, worst.z);
  addMirroredPushes(reading.trace.steps, kKeyDiagonal, kKeyDiagonal);
  const bool raw = readsRawStick(stats);
  reading.figures = {{"stick_x", worst.x, ""},
                     {"stick_y", worst.z, ""},
                     {"keyboard_skew", skewAt(stats, kKeyDiagonal, kKeyDiagonal), "deg"},
                     {"worst_angle_error", worstError, "deg"},
                     {"worst_angle_error_at_full_tilt", errorAtFullTilt, "deg"},
                     {"raw_dead_zone", raw ? leastTiltThatMoves(stats, 0) : kNever, ""},
                     {"raw_dead_zone_on_diagonal", raw ? leastTiltThatMoves(stats, 45) : kNever, ""}};
  return reading;
}

}  // namespace locosim
