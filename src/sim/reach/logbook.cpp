#include "sim/reach/logbook.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// Levels of the envelope beside the rises, which give a picture its curve.
constexpr int kEnvelopeLevels = 160;

/// With only the presses that bear on it: the first, and those for which a button has been pressed or let go by then.
ReachPoint pointOf(const Flight& flight, std::size_t frame) {
  ReachPoint point{flight.path[frame].distance, flight.path[frame].height, static_cast<int>(frame), flight.timing};
  while (point.timing.count > 1 && point.timing.back().frame > point.frame + 1) --point.timing.count;
  return point;
}

}  // namespace

Logbook::Logbook(Runway& course, const ReachQuestion& asked, Chain presses)
    : runway(course), question(asked), chain(std::move(presses)) {
  runway.forgetFlights();
  for (const double rise : question.rises) levels_.push_back(static_cast<float>(rise));
  const float bottom = std::min(std::ranges::min(levels_), 0.0F);
  const float span = runway.lift() * static_cast<float>(chain.size()) - bottom;
  for (int i = 0; i < kEnvelopeLevels; ++i) levels_.push_back(bottom + span * static_cast<float>(i) / kEnvelopeLevels);
  std::ranges::sort(levels_);
  furthest_.resize(levels_.size());
}

const Flight& Logbook::fly(const Timing& timing) {
  const Flight& flight = runway.fly(timing, {levels_.front(), chain.size()});
  ++flights_;
  std::size_t level = 0;  // of the last frame, which the next is near
  for (std::size_t frame = flight.shared; frame < flight.path.size(); ++frame) {
    const auto [distance, height] = flight.path[frame];
    if (height < levels_.front() || distance < 0) continue;
    while (level + 1 < levels_.size() && height >= levels_[level + 1]) ++level;
    while (height < levels_[level]) --level;
    if (!furthest_[level] || distance > furthest_[level]->distance) furthest_[level] = pointOf(flight, frame);
    if (!highest_ || height > highest_->height) highest_ = pointOf(flight, frame);
  }
  if (flight.lastFrame >= runway.framesIn(kPatience) && flight.path.back().height >= levels_.front()) staysUp_ = true;
  if (question.gap && timing.count > 0) noteCrossing(flight);
  return flight;
}

void Logbook::noteCrossing(const Flight& flight) {
  const std::size_t across = flight.frameAcross(static_cast<float>(*question.gap));
  const int firstPress = flight.timing.front().frame;
  if (across == flight.path.size() || firstPress > static_cast<int>(across)) return;
  for (std::size_t rise = 0; rise < question.rises.size(); ++rise) {
    if (flight.path[across].height < static_cast<float>(question.rises[rise])) continue;
    Crossings& known = crossings(rise, firstPress);
    if (!known.any) known.any = pointOf(flight, across);
    if (!known.aloft && firstPress < 0 && flight.lastOnFloor <= firstPress) known.aloft = pointOf(flight, across);
  }
}

ChainReach Logbook::reach() const {
  ChainReach reach{.chain = chain, .staysUp = staysUp_, .failure = runway.failure()};
  if (highest_) reach.envelope.push_back(*highest_);
  for (auto level = furthest_.rbegin(); level != furthest_.rend(); ++level) {
    if (*level && (*level)->distance > reach.envelope.back().distance) reach.envelope.push_back(**level);
  }
  return reach;
}

}  // namespace locosim
