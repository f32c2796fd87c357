#include "model/course.hpp"

#include <algorithm>

#include "base/maths.hpp"

namespace locosim {
namespace {

constexpr double kEndless = std::numeric_limits<double>::infinity();

}  // namespace

Solid planeAt(double degrees) {
  const SinCos angle = sinCosDegrees(degrees);
  return {-kEndless, kEndless, 0, angle.sin / angle.cos};
}

Course::Course(std::vector<Piece> pieces) : pieces_(std::move(pieces)), solids_{{-kEndless, 0, 0}} {
  double along = 0;
  double height = 0;
  for (const Piece& piece : pieces_) {
    if (piece.kind == Piece::Kind::rise) {
      height += piece.size;
      continue;
    }
    const double gradient = planeAt(piece.slope).gradient;
    const Solid ground{along, along + piece.size, height - gradient * along, gradient};
    if (piece.kind == Piece::Kind::floor) solids_.push_back(ground);
    if (piece.ceiling) solids_.push_back({ground.from, ground.to, ground.intercept + *piece.ceiling, gradient, true});
    along = ground.to;
    height = ground.heightAt(along);
  }
  solids_.push_back({along, kEndless, height});
}

std::optional<double> Course::groundBetween(double from, double to) const {
  std::optional<double> highest;
  for (const Solid& solid : solids_) {
    if (solid.hangs || solid.to < from || solid.from > to) continue;
    const double top = std::max(solid.heightAt(std::max(from, solid.from)), solid.heightAt(std::min(to, solid.to)));
    highest = std::max(highest.value_or(top), top);
  }
  return highest;
}

}  // namespace locosim
