// Finds the chains that a preset can really do, by a beam search over sequences of buttons. Each chain that helps is
// lengthened by each button, and a short search for its timings begins from the best of the shorter one.
#include <algorithm>

#include "sim/reach/search.hpp"

namespace locosim {
namespace {

/// Up to this length every chain is tried. Beyond it they multiply, so only the leaders at each rise go on.
constexpr std::size_t kLongestPlain = 3;
constexpr int kLeadersFollowed = 3;
constexpr std::size_t kLongestFound = 7;
/// Less than this share of a figure may be only the luck of the frames.
constexpr float kLeastGain = 0.04F;
/// Fluttering the glide button gains a little each time, without end. It counts as a move only if it gains this.
constexpr float kLeastFlutterGain = 0.15F;
/// A chain that reaches this many times as far as a gap needs no more moves.
constexpr double kAmple = 1.25;

using Rivals = std::vector<const ChainReach*>;

/// A jump is taken for granted.
bool needsNoMoreThan(Chain chain, Chain other) {
  if (std::ranges::count(other, button::jump) == 0) other.push_back(button::jump);
  std::ranges::sort(chain);
  std::ranges::sort(other);
  return std::ranges::includes(other, chain);
}

bool isOneMove(const Chain& chain) { return chain == Chain(chain.size(), chain.front()); }

ReachQuestion scoutingFor(ReachQuestion question) {
  question.fps = question.stats.usualFps();
  // A press can help only by way of the next, as when it gains distance too low down for the rise that was asked.
  question.rises.insert(question.rises.end(), {-3, 0});
  return question;
}

class ChainScout {
 public:
  explicit ChainScout(const ReachQuestion& question)
      : asked_(question),
        scouting_(scoutingFor(question)),
        buttons_(buttonsToTry(question.stats, button::jump)),
        runway_(scouting_.runwayFor(buttons_)) {}

  FoundChains find() {
    Logbook fall(runway_, scouting_, {});
    fall.fly({});
    std::vector<Scouted> level{{fall.reach(), {Timing()}}};
    for (std::size_t length = 1; length <= kLongestFound; ++length) {
      level = lengthened(length > kLongestPlain ? leadersOf(level) : level);
    }
    dropThoseThatAddNothing();
    FoundChains result{{{button::jump}}, seeds_};
    for (const ChainReach& reach : found_) {
      if (reach.chain != result.chains.front()) result.chains.push_back(reach.chain);
    }
    return result;
  }

 private:
  struct Scouted {
    ChainReach reach;
    std::vector<Timing> leaders;
  };

  bool goesBeyond(const ChainReach& reach, const Rivals& rivals, const ReachQuestion& question,
                  float gain = kLeastGain) {
    const float frameTravel = runway_.topSpeed() / static_cast<float>(scouting_.fps);
    const auto isFurther = [&](double rise) {
      const std::optional<float> own = reach.distanceAt(rise);
      const auto beats = [&](const ChainReach* rival) {
        const std::optional<float> other = rival->distanceAt(rise);
        if (!other || (question.gap && *other < *question.gap && *own >= *question.gap)) return true;
        return *own > *other * (1 + gain) + frameTravel;
      };
      return own && std::ranges::all_of(rivals, beats);
    };
    const auto isHigher = [&](const ChainReach* rival) {
      return reach.highest() > rival->highest() * (1 + gain) + 0.01F;
    };
    return std::ranges::any_of(question.rises, isFurther) || std::ranges::all_of(rivals, isHigher);
  }

  template <class Counts>
  Rivals rivalsWhere(Counts counts) const {
    Rivals rivals;
    for (const ChainReach& other : found_) {
      if (counts(other.chain)) rivals.push_back(&other);
    }
    return rivals;
  }

  std::vector<Scouted> lengthened(const std::vector<Scouted>& level) {
    std::vector<Scouted> next;
    for (const auto& [shorter, before] : level) {
      if (shorter.staysUp && !shorter.chain.empty()) continue;
      if (shorter.chain.size() > 1 && isAmple(shorter)) continue;
      for (const Buttons button : buttons_) {
        Chain chain = shorter.chain;
        const bool flutters = button == button::glide && std::ranges::count(chain, button) > 0;
        chain.push_back(button);
        Logbook log(runway_, scouting_, chain);
        const std::vector<Timing> leaders =
            searchTimings(log, before, budgetFor(scouting_, ReachEffort::scouting)).leaders;
        const ChainReach reach = log.reach();
        Rivals rivals = rivalsWhere([&](const Chain& other) {
          return chain.size() > 2 && other.size() < chain.size() && needsNoMoreThan(other, chain);
        });
        rivals.push_back(&shorter);
        const bool helps = goesBeyond(reach, rivals, scouting_, flutters ? kLeastFlutterGain : kLeastGain);
        if (!helps && chain != Chain{button::jump}) continue;
        found_.push_back(reach);
        seeds_[chain] = leaders;
        if (helps) next.push_back({reach, leaders});
      }
    }
    return next;
  }

  /// A glide goes far but mostly ends a chain, so it would crowd out those that can go on.
  [[nodiscard]] std::vector<Scouted> leadersOf(std::vector<Scouted> level) const {
    std::erase_if(level, [](const Scouted& one) { return one.reach.chain.back() == button::glide; });
    std::vector<Scouted> leaders;
    for (const Scouted& one : level) {
      const auto leadsBy = [&](auto figure) {
        const auto isAhead = [&](const Scouted& other) { return figure(other.reach) > figure(one.reach); };
        return figure(one.reach) > 0 && std::ranges::count_if(level, isAhead) < kLeadersFollowed;
      };
      const auto leadsAt = [&](double rise) {
        return leadsBy([&](const ChainReach& reach) { return reach.distanceAt(rise).value_or(0); });
      };
      if (isOneMove(one.reach.chain) || leadsBy(std::mem_fn(&ChainReach::highest)) ||
          std::ranges::any_of(scouting_.rises, leadsAt))
        leaders.push_back(one);
    }
    return leaders;
  }

  [[nodiscard]] bool isAmple(const ChainReach& reach) const {
    const auto isAmpleAt = [&](double rise) { return reach.distanceAt(rise) > *asked_.gap * kAmple; };
    return asked_.gap && std::ranges::all_of(asked_.rises, isAmpleAt);
  }

  /// Of those that do hardly better than each other, the shortest stays, and then the one that goes furthest.
  void dropThoseThatAddNothing() {
    std::vector<std::tuple<std::size_t, float, Chain>> ranks;
    for (const ChainReach& reach : found_) {
      float total = reach.highest();
      for (const double rise : asked_.rises) total += reach.distanceAt(rise).value_or(0);
      ranks.emplace_back(reach.chain.size(), -total, reach.chain);
    }
    std::ranges::sort(ranks, std::greater<>());
    for (const auto& [length, total, chain] : ranks) {
      const auto reach = std::ranges::find(found_, chain, &ChainReach::chain);
      if (!isWorthShowing(*reach)) found_.erase(reach);
    }
  }

  bool isWorthShowing(const ChainReach& reach) {
    const Chain& chain = reach.chain;
    if (chain == Chain{button::jump}) return true;
    const bool mustLead = chain.size() > kLongestPlain && !isOneMove(chain);
    const Rivals rivals =
        rivalsWhere([&](const Chain& other) { return other != chain && (mustLead || needsNoMoreThan(other, chain)); });
    const auto suffices = [&](const ChainReach* rival) {
      return rival->chain.size() < chain.size() && isAmple(*rival);
    };
    if (chain.size() > 2 && std::ranges::any_of(rivals, suffices)) return false;
    return goesBeyond(reach, rivals, asked_);
  }

  const ReachQuestion& asked_;
  ReachQuestion scouting_;
  Chain buttons_;
  Runway runway_;
  std::map<Chain, std::vector<Timing>> seeds_;
  std::vector<ChainReach> found_;
};

}  // namespace

FoundChains chainsOf(const ReachQuestion& question) { return ChainScout(question).find(); }

}  // namespace locosim
