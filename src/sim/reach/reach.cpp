#include "sim/reach/reach.hpp"

#include <algorithm>
#include <map>

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/reach/search.hpp"

namespace locosim {
namespace {

struct ReachBudget {
  std::size_t width;  ///< Flights that are kept after each press, where not all can be.
  double steps;       ///< Within which every timing is tried.
};

/// In the order of ReachEffort.
constexpr std::array<ReachBudget, 2> kReachBudgets{{{96, 1.5e6}, {512, 12e6}}};
/// Seconds between the first presses from which a search in part looks for a window.
constexpr double kWindowStride = 0.1;

/// Grows each stretch of first presses that clear outward, since a timing mostly suits its neighbour too.
class WindowSearch {
 public:
  /// With `inEarnest`, a first press that is wasted does not count.
  WindowSearch(TimingSearch& search, const ChainReach& reach, std::size_t width, bool inEarnest)
      : search_(search), reach_(reach), width_(width), inEarnest_(inEarnest) {}

  Window find(const ReachPoint& furthest) {
    search_.refuseFloorAfter(0);
    Runway& runway = search_.runway();
    earliest_ = runway.earliestPress();
    latest_ = search_.finish(runway.runTo(-1), reach_.chain.size());
    search_.takeCrossing();
    if (furthest.timing.count > 0) grow(furthest.timing.presses[0].frame, furthest.timing);
    const int stride = runway.framesIn(kWindowStride);
    for (int frame = earliest_; frame <= latest_; ++frame) {
      if (frame % stride == 0 || triesAll(frame)) grow(frame, {});
    }
    std::erase_if(crossings_, [](const auto& tried) { return !tried.second; });
    if (crossings_.empty()) return {};
    const int first = crossings_.begin()->first;
    return {static_cast<int>(crossings_.size()), first, crossings_.rbegin()->first, first == earliest_,
            *std::next(crossings_.begin(), static_cast<std::ptrdiff_t>(crossings_.size() / 2))->second};
  }

 private:
  [[nodiscard]] bool triesAll(int frame) const {
    return reach_.searchedWhole && (frame >= -search_.lead() || reach_.chain.size() == 1);
  }

  void grow(int seed, const Timing& hint) {
    if (crossings_.contains(seed) || !clears(seed, hint)) return;
    for (const int way : {-1, 1}) {
      for (int frame = seed + way; frame >= earliest_ && frame <= latest_ && !crossings_.contains(frame);
           frame += way) {
        if (!clears(frame, crossings_[frame - way]->timing)) break;
      }
    }
  }

  /// With this press alone, the character is on the floor at the edge, and then falls as if there had been none.
  bool wastesFirstPress(Flight flight) try {
    constexpr float kSlack = 0.01F;  // metres
    Runway& runway = search_.runway();
    const int last = std::max(flight.frame, 0) + runway.framesIn(0.5);
    while (flight.frame < last) {
      runway.step(flight);
      if (flight.frame == 0 && !flight.player.now().grounded) return false;
    }
    const Flight plain = runway.runTo(last);
    return flight.player.now().posY <= plain.player.now().posY + kSlack &&
           flight.distance() <= plain.distance() + kSlack;
  } catch (const StepFailure&) {
    return false;  // the search meets it again, and reports it
  }

  bool clears(int frame, const Timing& hint) {
    Flight flight = search_.runway().runTo(frame - 1);
    flight.timing.add({frame, reach_.chain.front()});
    std::optional<ReachPoint>& crossing = crossings_[frame];
    // A jump that would land before the edge is of use only if another move keeps it up.
    const bool mustStayUp = inEarnest_ && wastesFirstPress(flight);
    if (mustStayUp && frame >= 0) return false;
    search_.refuseFloorAfter(mustStayUp ? frame : 0);
    // The later presses move with the first, or else stay where they were.
    for (const int shift : {frame - hint.presses[0].frame, 0}) {
      if (crossing || hint.count < 2 || hint.presses[1].frame + shift < frame + 2) continue;
      Flight hinted = flight;
      for (const Press& press : std::span(hint).subspan(1)) hinted.timing.add({press.frame + shift, press.button});
      search_.finish(hinted, hint.count - 2);
      crossing = search_.takeCrossing();
    }
    if (crossing) return true;
    const auto rest = std::span(reach_.chain).subspan(1);
    if (triesAll(frame)) {
      search_.tryAll(flight, rest);
    } else {
      search_.tryBest(flight, rest, width_);
    }
    crossing = search_.takeCrossing();
    return crossing.has_value();
  }

  TimingSearch& search_;
  const ChainReach& reach_;
  std::size_t width_;
  bool inEarnest_;
  int earliest_ = 0;
  int latest_ = 0;
  std::map<int, std::optional<ReachPoint>> crossings_;  ///< By each first press that was tried.
};

}  // namespace

Chain chainNamed(std::string_view text) {
  const auto moves = std::span(kButtonNames).subspan(1);
  Chain chain;
  for (const std::string& name : split(text, ',')) {
    if (sameName(name, "run")) fail("run is held all the way, so it is no move; leave it out");
    const std::optional<std::size_t> index = findName(moves, name);
    if (!index) throw Error(unknownName("move", name, moves));
    chain.push_back(button::jump << *index);
  }
  if (chain.size() > kLongestChain) fail("a chain has at most {} moves, but this has {}", kLongestChain, chain.size());
  return chain;
}

std::string chainText(const Chain& chain) {
  std::vector<std::string> names;
  for (const Buttons button : chain) names.push_back(buttonsText(button));
  return join(names, ",");
}

std::string pressWords(int frame) {
  if (frame == 0) return "at the edge";
  return fmt::format("{} {} the edge", counted(std::abs(frame), "frame"), frame < 0 ? "before" : "after");
}

std::string timingWords(const Timing& timing) {
  if (timing.count == 0) return "no press";
  std::string words = buttonsText(timing.presses[0].button) + ' ' + pressWords(timing.presses[0].frame);
  for (std::size_t i = 1; i < timing.count; ++i) {
    const Press& press = timing.presses.at(i);
    words += fmt::format(", {} {} later", buttonsText(press.button),
                         counted(press.frame - timing.presses.at(i - 1).frame, "frame"));
  }
  return words;
}

const ReachPoint* ChainReach::at(double rise) const {
  const auto isHighEnough = [&](const ReachPoint& point) { return point.height >= static_cast<float>(rise); };
  const auto found = std::find_if(envelope.rbegin(), envelope.rend(), isHighEnough);
  return found == envelope.rend() ? nullptr : &*found;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the chain is long
ChainReach reachOf(const ReachQuestion& question, const Chain& chain, ReachEffort effort) {
  const ReachBudget& budget = kReachBudgets.at(static_cast<std::size_t>(effort));
  TimingSearch search(question, chain, chain.size());
  const Flight start = search.start();
  const bool affordable = search.tryBest(start, chain, budget.width) <= budget.steps;
  if (affordable) search.tryAll(start, chain);
  // A first move that only hinders is best spent long before the edge.
  Flight spent = search.runway().runTo(search.runway().earliestPress() - 1);
  spent.timing.add({spent.frame + 1, chain.front()});
  if (const auto rest = std::span(chain).subspan(1); affordable) {
    search.tryAll(spent, rest);
  } else {
    search.tryBest(spent, rest, budget.width / 4);
  }
  ChainReach reach = search.takeReach(chain);
  reach.searchedWhole = affordable;
  if (!question.gap) return reach;
  std::optional<ChainReach> rest;
  for (std::size_t i = 0; i < question.rises.size(); ++i) {
    const ReachPoint* furthest = reach.at(question.rises[i]);
    Window& window = reach.windows.emplace_back();
    if (furthest == nullptr || furthest->distance < static_cast<float>(*question.gap)) continue;
    search.aimAt(*question.gap, question.rises[i]);
    const std::size_t width = std::min<std::size_t>(budget.width, 128);
    window = WindowSearch(search, reach, width, false).find(*furthest);
    if (!window.open || chain.size() == 1) continue;
    // The rest of the chain clears by itself, and wasting a press on the way to the edge makes that no easier.
    if (!rest) rest = reachOf(question, Chain(chain.begin() + 1, chain.end()), effort);
    const Window& without = rest->windows[i];
    if (without.open || without.frames == 0) continue;
    window = WindowSearch(search, reach, width, true).find(*furthest);
    if (window.frames >= without.frames) continue;
    window = without;
    ++window.unused;
  }
  return reach;
}

}  // namespace locosim
