#include "sim/reach/reach.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/reach/free_play.hpp"
#include "sim/reach/search.hpp"

namespace locosim {
namespace {

/// A budget is for a chain of this many presses. The ways to move the presses grow with the square of their number.
constexpr double kUsualPresses = 3;

Timing fromUsualRate(Timing timing, const ReachQuestion& question) {
  for (Press& press : timing.presses)
    press.frame = static_cast<int>(std::floor(press.frame * question.fps / question.stats.usualFps()));
  return timing;
}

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
  if (chain.empty()) return "free play";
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

std::vector<Buttons> buttonsToTry(const Stats& stats, Buttons first) {
  // Only the controller can rule a button out: a probe would miss one that acts just after another, or off a ledge.
  const Buttons read = stats.controller().buttonsRead(stats).value_or(stats.description().buttons);
  std::vector<Buttons> buttons;
  for (Buttons button = first; button <= button::stomp; button <<= 1U) {
    if ((read & button) != 0) buttons.push_back(button);
  }
  return buttons;
}

const ReachPoint* ChainReach::at(double rise) const {
  for (const Window& window : windows) {
    if (window.crossing.climb && window.crossing.height == static_cast<float>(rise)) return &window.crossing;
  }
  const auto isHighEnough = [&](const ReachPoint& point) { return point.height >= static_cast<float>(rise); };
  const auto found = std::find_if(envelope.rbegin(), envelope.rend(), isHighEnough);
  return found == envelope.rend() ? nullptr : &*found;
}

std::optional<float> ChainReach::distanceAt(double rise) const {
  const ReachPoint* point = at(rise);
  return point != nullptr ? std::optional(point->distance) : std::nullopt;
}

std::string movesWords(const ChainReach& reach, const ReachPoint* point) {
  if (point == nullptr || !point->play) return chainText(reach.chain);
  if (point->climb && point->climb->wallJumps == 0) return "free play (over the corner of the ledge)";
  if (point->climb) return fmt::format("free play ({} on the far face)", counted(point->climb->wallJumps, "wall jump"));
  return fmt::format("{} ({})", chainText(reach.chain), playWords(*point->play));
}

ChainReach reachOf(const ReachQuestion& question, const Chain& chain, ReachEffort effort, std::vector<Timing> seeds) {
  Runway runway = question.runwayFor(chain);
  for (Timing& seed : seeds) seed = fromUsualRate(seed, question);
  if (seeds.empty()) seeds = seedsPressByPress(runway, question, chain);
  const Budget budget = budgetFor(question, effort);
  Logbook log(runway, question, chain);
  const double length = static_cast<double>(chain.size()) / kUsualPresses;
  const BestTimings best = searchTimings(log, seeds, {budget.whole, budget.inPart * length * length});
  std::vector<Window> windows = windowsOf(log, best, effort);
  ChainReach reach = log.reach();
  reach.windows = std::move(windows);
  reach.searchedWhole = best.coverage == Coverage::whole;
  return reach;
}

}  // namespace locosim
