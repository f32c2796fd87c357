#include "sim/reach/window.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// Seconds between the first presses from which a stretch is looked for.
constexpr double kProbeSpacing = 0.1;
/// Of the chain's budget. A stretch has only two ends, and they decide the window. There are some forty probes.
constexpr double kEndShare = 0.5;
constexpr double kProbeShare = 0.02;
/// A press is wasted if, so many seconds on, it has gained no more than so many metres.
constexpr double kWastedAfter = 0.5;
constexpr float kWastedGain = 0.01F;
/// Metres. The score of a flight that cannot count.
constexpr float kNoClearance = -1000;

}  // namespace

WindowSearch::WindowSearch(Logbook& log, std::size_t rise, std::vector<Timing> leaders, Coverage coverage,
                           const Budget& budget)
    : log_(log),
      rise_(rise),
      ledge_(log.question.ledge(rise)),
      leaders_(std::move(leaders)),
      coverage_(coverage),
      budget_(budget) {
  const ChainReach reach = log.reach();
  const ReachPoint* furthest = reach.at(log.question.rises[rise]);
  withinReach_ = furthest != nullptr && furthest->distance >= ledge_.distance;
  if (withinReach_) leaders_.insert(leaders_.begin(), furthest->timing);
}

bool WindowSearch::isOpen() {
  if (!open_) open_ = withinReach_ && crossingFrom(log_.runway.earliestPress(), FirstPress::any, leaders_, kEndShare);
  return *open_;
}

Window WindowSearch::find(FirstPress counted) {
  if (!withinReach_) return {};
  const int earliest = log_.runway.earliestPress();
  const Flight& fall = log_.fly({});
  const int latest = std::min(fall.lastFrame, static_cast<int>(fall.frameAcross(ledge_.distance)));
  // A lone press has one timing for each frame, so there a probe is one flight.
  const bool isLone = log_.chain.size() == 1 && coverage_ == Coverage::whole;
  const int spacing = isLone ? 1 : log_.runway.framesIn(kProbeSpacing);

  std::map<int, ReachPoint> crossings;  // by first press
  const auto grow = [&](int seed, double share) {
    if (crossings.contains(seed)) return;
    const std::optional<ReachPoint> found = crossingFrom(seed, counted, {leaders_.front()}, share);
    if (!found) return;
    crossings[seed] = *found;
    for (const int way : {-1, 1}) {
      for (int frame = seed + way; frame >= earliest && frame <= latest && !crossings.contains(frame); frame += way) {
        const std::optional<ReachPoint> next =
            crossingFrom(frame, counted, {crossings[frame - way].timing, leaders_.front()}, kEndShare);
        if (!next) break;
        crossings[frame] = *next;
      }
    }
  };
  for (int frame = latest; frame >= earliest; --frame) {
    if (log_.crossings(rise_, frame).any || frame % spacing == 0) grow(frame, kProbeShare);
  }
  if (crossings.empty()) return {};
  const int first = crossings.begin()->first;
  return {static_cast<int>(crossings.size()), first, crossings.rbegin()->first, first == earliest,
          std::next(crossings.begin(), static_cast<std::ptrdiff_t>(crossings.size() / 2))->second};
}

/// With this press alone, the character is on the floor at the edge, and then falls as if there had been none.
bool WindowSearch::isWasted(int frame) {
  Runway& runway = log_.runway;
  const int last = std::max(frame - 1, 0) + runway.framesIn(kWastedAfter);
  if (fall_.lastFrame < last) fall_ = runway.fly({}, {.notBefore = last});
  const Flight& pressed = runway.fly({{{{frame, log_.chain.front()}}}, 1}, {.notBefore = last});
  runway.forgetFlights();  // the logbook has not seen them
  const auto at = static_cast<std::size_t>(last);
  if (pressed.lastOnFloor < 0 || at >= pressed.path.size() || at >= fall_.path.size()) return false;
  return pressed.path[at].height <= fall_.path[at].height + kWastedGain &&
         pressed.path[at].distance <= fall_.path[at].distance + kWastedGain;
}

/// Searches with the first press on that frame, unless the logbook already has the answer.
std::optional<ReachPoint> WindowSearch::crossingFrom(int frame, FirstPress counted, const std::vector<Timing>& hints,
                                                     double share) {
  const Logbook::Crossings& known = log_.crossings(rise_, frame);
  const bool allTried =
      coverage_ == Coverage::whole && (frame >= -log_.runway.lead() || frame == log_.runway.earliestPress());
  if (known.aloft || (allTried && !known.any)) return known.aloft;
  // A jump that would land before the edge is of use only if another move keeps it up.
  const bool mustStayUp = counted == FirstPress::useful && isWasted(frame);
  const std::optional<ReachPoint>& crossing = mustStayUp ? known.aloft : known.any;
  if (crossing || allTried || (mustStayUp && frame >= 0)) return crossing;

  // The later presses stay where they were, or else move with the first.
  std::vector<Timing> seeds;
  for (Timing hint : hints) {
    seeds.push_back(hint);
    const int shift = frame - hint.front().frame;
    for (Press& press : hint.presses) press.frame += shift;
    seeds.push_back(hint);
  }
  const Goal clearance = [&](const Flight& flight) {
    return mustStayUp && flight.lastOnFloor > frame ? kNoClearance : clearanceOf(flight, ledge_);
  };
  TimingSearch(log_, {clearance}, {{{{frame, log_.chain.front()}}}, 1}, 0)
      .run(seeds, {budget_.inPart * share, budget_.inPart * share});
  return crossing;
}

}  // namespace locosim
