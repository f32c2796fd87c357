// Seeded courses, and play for a side-on character.
#pragma once

#include "base/random.hpp"
#include "model/course.hpp"
#include "sim/trace/trace.hpp"

namespace locosim::test {

/// Slopes on both sides of 45 degrees, steps, walls, gaps and ceilings, none lower than `headroom`.
inline Start randomCourse(Random& random, double headroom) {
  std::vector<Piece> pieces{Piece::floorOf(2)};
  while (pieces.size() < 14) {
    if (random.chance(0.15)) pieces.push_back(Piece::gapOf(random.between(0.5, 3)));
    const bool rises = random.chance(0.35);
    if (rises) pieces.push_back(Piece::riseOf(random.chance(0.8) ? random.between(-2, 2) : random.between(-6, 6)));
    Piece floor = Piece::floorOf(random.between(1, 5));
    if (random.chance(0.5)) floor.slope = random.chance(0.85) ? random.between(-42, 42) : random.between(-70, 70);
    if (random.chance(0.25)) floor.ceiling = headroom + random.between(0.1, 2.5);
    pieces.push_back(floor);
  }
  return startOn(std::move(pieces));
}

/// Mostly to the right, with jumps and dashes.
inline std::vector<Step> randomSidePlay(Random& random, int frames) {
  std::vector<Step> steps;
  while (frames > 0) {
    const int length = std::min(frames, 2 + static_cast<int>(random.below(24)));
    const double stick = random.chance(0.7) ? 1 : random.chance(0.5) ? 0 : -1;
    const Buttons jump = random.chance(0.4) ? button::jump : 0;
    steps.push_back(Step::hold(length / 60.0, stick, 0, jump | (random.chance(0.1) ? button::dash : 0)));
    frames -= length;
  }
  return steps;
}

}  // namespace locosim::test
