#include "sim/reach/logbook.hpp"

#include <algorithm>
#include <limits>

namespace locosim {
namespace {

/// Beside the rises.
constexpr int kEnvelopeLevels = 160;
/// A flight that is cut off is still going somewhere if its last seconds took it further, or higher than ever.
constexpr double kLastSeconds = 2;

/// As ChainReach::staysUp, for one flight.
std::optional<float> heightKeptBy(const Flight& flight, double fps) {
  if (flight.lastFrame < framesIn(kPatience, fps)) return std::nullopt;
  const auto late = flight.path.end() - framesIn(kLastSeconds, fps);
  if (std::ranges::max_element(flight.path, {}, &Place::height) > late) return std::numeric_limits<float>::infinity();
  if (flight.path.back().distance > late->distance) return flight.path.back().height;
  return std::nullopt;
}

}  // namespace

ReachPoint pointOf(const Flight& flight, std::size_t frame) {
  const Place& place = flight.path[frame];
  ReachPoint point{place.distance, place.height, static_cast<int>(frame), flight.timing, flight.play};
  while (point.timing.count > 1 && point.timing.back().frame > point.frame + 1) --point.timing.count;
  return point;
}

Envelope::Envelope(const ReachQuestion& question, float top) : fps_(question.fps) {
  for (const double rise : question.rises) levels_.push_back(static_cast<float>(rise));
  const float bottom = std::min(std::ranges::min(levels_), 0.0F);
  const float span = top - bottom;
  for (int i = 0; i < kEnvelopeLevels; ++i) levels_.push_back(bottom + span * static_cast<float>(i) / kEnvelopeLevels);
  std::ranges::sort(levels_);
  furthest_.resize(levels_.size());
}

template <class MakePoint>
void Envelope::take(const Place& place, MakePoint point) {
  if (place.height < lowest() || place.distance < 0) return;
  while (level_ + 1 < levels_.size() && place.height >= levels_[level_ + 1]) ++level_;
  while (place.height < levels_[level_]) --level_;
  if (!furthest_[level_] || place.distance > furthest_[level_]->distance) furthest_[level_] = point();
  if (!highest_ || place.height > highest_->height) highest_ = point();
}

void Envelope::take(const Flight& flight) {
  for (std::size_t frame = flight.shared; frame < flight.path.size(); ++frame)
    take(flight.path[frame], [&] { return pointOf(flight, frame); });
  if (const std::optional<float> kept = heightKeptBy(flight, fps_); kept >= lowest())
    staysUp_ = std::max(staysUp_, kept);
}

void Envelope::take(const ChainReach& reach) {
  for (const ReachPoint& point : reach.envelope) take({point.distance, point.height}, [&] { return point; });
  staysUp_ = std::max(staysUp_, reach.staysUp);
}

ChainReach Envelope::reachOf(const Chain& chain) const {
  ChainReach reach{.chain = chain, .staysUp = staysUp_};
  if (highest_) reach.envelope.push_back(*highest_);
  for (auto level = furthest_.rbegin(); level != furthest_.rend(); ++level) {
    if (*level && (*level)->distance > reach.envelope.back().distance) reach.envelope.push_back(**level);
  }
  return reach;
}

Logbook::Logbook(Runway& course, const ReachQuestion& asked, Chain presses)
    : runway(course),
      question(asked),
      chain(std::move(presses)),
      envelope_(asked, runway.lift() * static_cast<float>(chain.size())) {
  runway.forgetFlights();
}

const Flight& Logbook::fly(const Timing& timing) {
  const Flight& flight = runway.fly(timing, {envelope_.lowest(), chain.size()});
  ++flights_;
  envelope_.take(flight);
  const int firstPress = timing.front().frame;
  for (std::size_t rise = 0; timing.count > 0 && rise < question.ledgeCount(); ++rise) {
    const std::optional<std::size_t> across = flight.frameOnto(question.ledge(rise));
    if (!across || firstPress > static_cast<int>(*across)) continue;
    Crossings& known = crossings(rise, firstPress);
    if (!known.any) known.any = pointOf(flight, *across);
    if (!known.aloft && firstPress < 0 && flight.lastOnFloor <= firstPress) known.aloft = pointOf(flight, *across);
  }
  return flight;
}

ChainReach Logbook::reach() const {
  ChainReach reach = envelope_.reachOf(chain);
  reach.plays = flights_;
  return reach;
}

}  // namespace locosim
