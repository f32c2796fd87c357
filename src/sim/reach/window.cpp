// Finds the frames on which a first press can come and still clear the gap, by region growing: a timing that clears
// mostly suits the next frame too, so each stretch of such frames is grown outward until a search finds no timing.
#include <algorithm>

#include "sim/reach/search.hpp"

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

/// Which first presses count. One that is wasted, such as a jump that lands before the edge, is not useful.
enum class FirstPress { any, useful };

class WindowSearch {
 public:
  /// `rise` is an index into the question's.
  WindowSearch(Logbook& log, std::size_t rise, const BestTimings& best, const Budget& budget)
      : log_(log), rise_(rise), ledge_(log.question.ledge(rise)), best_(best), budget_(budget) {
    const ChainReach reach = log.reach();
    const ReachPoint* furthest = reach.at(log.question.rises[rise]);
    withinReach_ = furthest != nullptr && furthest->distance >= ledge_.distance;
    if (withinReach_) best_.leaders.insert(best_.leaders.begin(), furthest->timing);
  }

  /// Whether the earliest frame of the approach will do for any first press.
  bool isOpen() {
    return withinReach_ && crossingFrom(log_.runway.earliestPress(), FirstPress::any, best_.leaders, kEndShare);
  }

  Window find(FirstPress counted) {
    if (!withinReach_) return {};
    const int earliest = log_.runway.earliestPress();
    const Flight& fall = log_.fly({});
    const int latest = std::min(fall.lastFrame, static_cast<int>(fall.frameAcross(ledge_.distance)));
    // A lone press has one timing for each frame, so there a probe is one flight.
    const bool isLone = log_.chain.size() == 1 && best_.coverage == Coverage::whole;
    const int spacing = isLone ? 1 : log_.runway.framesIn(kProbeSpacing);

    std::map<int, ReachPoint> crossings;  // by first press
    const auto grow = [&](int seed, double share) {
      if (crossings.contains(seed)) return;
      const std::optional<ReachPoint> found = crossingFrom(seed, counted, {best_.leaders.front()}, share);
      if (!found) return;
      crossings[seed] = *found;
      for (const int way : {-1, 1}) {
        for (int frame = seed + way; frame >= earliest && frame <= latest && !crossings.contains(frame); frame += way) {
          const std::optional<ReachPoint> next =
              crossingFrom(frame, counted, {crossings[frame - way].timing, best_.leaders.front()}, kEndShare);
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

 private:
  /// With this press alone, the character is on the floor at the edge, and then falls as if there had been none.
  bool isWasted(int frame) {
    Runway& runway = log_.runway;
    const int last = std::max(frame - 1, 0) + runway.framesIn(kWastedAfter);
    if (fall_.lastFrame < last) fall_ = runway.fly({}, {.notBefore = last});
    const Flight& pressed = runway.fly(onePress(frame, log_.chain.front()), {.notBefore = last});
    runway.forgetFlights();  // the logbook has not seen them
    const auto at = static_cast<std::size_t>(last);
    if (pressed.lastOnFloor < 0 || at >= pressed.path.size() || at >= fall_.path.size()) return false;
    return pressed.path[at].height <= fall_.path[at].height + kWastedGain &&
           pressed.path[at].distance <= fall_.path[at].distance + kWastedGain;
  }

  /// Searches with the first press on that frame, unless the logbook already has the answer.
  std::optional<ReachPoint> crossingFrom(int frame, FirstPress counted, const std::vector<Timing>& hints,
                                         double share) {
    const Logbook::Crossings& known = log_.crossings(rise_, frame);
    const bool allTried =
        best_.coverage == Coverage::whole && (frame >= -log_.runway.lead() || frame == log_.runway.earliestPress());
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
    searchForCrossing(log_, frame, clearance, seeds, budget_.inPart * share);
    return crossing;
  }

  Logbook& log_;
  std::size_t rise_;
  Place ledge_;
  BestTimings best_;
  Budget budget_;
  bool withinReach_;
  Flight fall_;  ///< With no press.
};

}  // namespace

std::vector<Window> windowsOf(Logbook& log, const BestTimings& best, ReachEffort effort) {
  std::vector<Window> windows;
  std::optional<ChainReach> rest;
  for (std::size_t rise = 0; rise < log.question.ledgeCount(); ++rise) {
    WindowSearch search(log, rise, best, budgetFor(log.question, effort));
    // If the rest of the chain clears by itself, wasting a press on the way to the edge makes that no easier.
    Window without;
    if (log.chain.size() > 1 && search.isOpen()) {
      if (!rest) rest = reachOf(log.question, Chain(log.chain.begin() + 1, log.chain.end()), effort);
      without = rest->windows[rise];
      ++without.unused;
    }
    const bool restClears = without.frames > 0 && !without.open;
    const Window own = search.find(restClears ? FirstPress::useful : FirstPress::any);
    windows.push_back(restClears && own.frames < without.frames ? without : own);
  }
  return windows;
}

}  // namespace locosim
