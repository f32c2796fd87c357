// Finds the chains that a preset can really do.
#include <algorithm>

#include "sim/reach/reach.hpp"
#include "sim/reach/search.hpp"

namespace locosim {
namespace {

/// Enough to tell whether a press helps.
constexpr std::size_t kScoutWidth = 16;
/// Up to this length every chain is tried. Beyond it they multiply, so only the leaders at each rise go on.
constexpr std::size_t kLongestPlain = 3;
constexpr std::size_t kLeadersFollowed = 3;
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
  if (std::count(other.begin(), other.end(), button::jump) == 0) other.push_back(button::jump);
  std::sort(chain.begin(), chain.end());
  std::sort(other.begin(), other.end());
  return std::includes(other.begin(), other.end(), chain.begin(), chain.end());
}

bool isOneMove(const Chain& chain) { return chain == Chain(chain.size(), chain.front()); }

Chain buttonsToTry(const Stats& stats) {
  // Only the controller can rule a button out: a probe would miss one that acts just after another, or off a ledge.
  const Buttons read = stats.controller().buttonsRead(stats).value_or(stats.description().buttons);
  Chain buttons;
  for (Buttons button = button::jump; button <= button::stomp; button <<= 1U) {
    if ((read & button) != 0) buttons.push_back(button);
  }
  return buttons;
}

ReachQuestion scoutingFor(ReachQuestion question) {
  question.fps = kDefaultFps;
  // A press can help only by way of the next, as when it gains distance too low down for the rise that was asked.
  question.rises.insert(question.rises.end(), {-3, 0});
  return question;
}

class ChainScout {
 public:
  explicit ChainScout(const ReachQuestion& question)
      : asked_(question),
        scouting_(scoutingFor(question)),
        buttons_(buttonsToTry(question.stats)),
        search_(scouting_, buttons_, kLongestPlain) {}

  FoundChains find() {
    search_.finish(search_.start());
    std::vector<Scouted> level{{search_.takeReach({}), {search_.start()}}};
    for (std::size_t length = 1; length <= kLongestFound; ++length) {
      level = lengthened(length > kLongestPlain ? leadersOf(level) : level);
    }
    FoundChains result{{{button::jump}}};
    for (const ChainReach& reach : found_) result.possible.push_back(reach.chain);
    // Of those that do no better than each other, the first stays.
    for (std::size_t i = found_.size(); i-- > 0;) {
      if (!isWorthShowing(found_[i])) found_.erase(found_.begin() + static_cast<std::ptrdiff_t>(i));
    }

    for (const ChainReach& reach : found_) {
      if (reach.chain != result.chains.front()) result.chains.push_back(reach.chain);
    }
    result.cutShort = result.chains.back().size() == kLongestFound;
    result.failure = search_.takeReach({}).failure;
    return result;
  }

 private:
  struct Scouted {
    ChainReach reach;
    std::vector<Flight> flights;
  };

  bool goesBeyond(const ChainReach& reach, const Rivals& rivals, const ReachQuestion& question,
                  float gain = kLeastGain) {
    const float frameTravel = search_.runway().topSpeed() / static_cast<float>(kDefaultFps);
    const auto beatsAll = [&](auto beats) { return std::all_of(rivals.begin(), rivals.end(), beats); };
    const auto isFurther = [&](double rise) {
      const ReachPoint* own = reach.at(rise);
      return own != nullptr && beatsAll([&](const ChainReach* rival) {
               const ReachPoint* other = rival->at(rise);
               if (other == nullptr) return true;
               if (question.gap && other->distance < *question.gap && own->distance >= *question.gap) return true;
               return own->distance > other->distance * (1 + gain) + frameTravel;
             });
    };
    const auto isHigher = [&](const ChainReach* rival) {
      return reach.highest() > rival->highest() * (1 + gain) + 0.01F;
    };
    return std::any_of(question.rises.begin(), question.rises.end(), isFurther) || beatsAll(isHigher);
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
      for (const Buttons button : Chain(buttons_)) {
        Chain chain = shorter.chain;
        const bool flutters = button == button::glide && std::count(chain.begin(), chain.end(), button) > 0;
        chain.push_back(button);
        const std::size_t failuresBefore = search_.failures();
        std::vector<Flight> flights = search_.extend(before, button, 0, kScoutWidth, false);
        // Failures can be slow, so a button that gives nothing else is not tried again.
        if (flights.empty() && search_.failures() > failuresBefore + kScoutWidth) std::erase(buttons_, button);
        for (const Flight& flight : flights) search_.finish(flight);
        const ChainReach reach = search_.takeReach(chain);
        Rivals rivals = rivalsWhere([&](const Chain& other) {
          return chain.size() > 2 && other.size() < chain.size() && needsNoMoreThan(other, chain);
        });
        rivals.push_back(&shorter);
        const bool helps = goesBeyond(reach, rivals, scouting_, flutters ? kLeastFlutterGain : kLeastGain);
        if (flights.empty() || !(helps || chain == Chain{button::jump})) continue;
        found_.push_back(reach);
        if (helps) next.push_back({reach, std::move(flights)});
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
        return figure(one.reach) > 0 &&
               static_cast<std::size_t>(std::count_if(level.begin(), level.end(), isAhead)) < kLeadersFollowed;
      };
      bool leads = isOneMove(one.reach.chain) || leadsBy([](const ChainReach& reach) { return reach.highest(); });
      for (const double rise : scouting_.rises) {
        leads = leads || leadsBy([&](const ChainReach& reach) {
                  return reach.at(rise) != nullptr ? reach.at(rise)->distance : 0;
                });
      }
      if (leads) leaders.push_back(one);
    }
    return leaders;
  }

  bool isWorthShowing(const ChainReach& reach) {
    const Chain& chain = reach.chain;
    if (chain == Chain{button::jump}) return true;
    const bool mustLead = chain.size() > kLongestPlain && !isOneMove(chain);
    const Rivals rivals =
        rivalsWhere([&](const Chain& other) { return other != chain && (mustLead || needsNoMoreThan(other, chain)); });
    const auto isAmple = [&](const ChainReach* rival) {
      return rival->chain.size() < chain.size() &&
             std::all_of(asked_.rises.begin(), asked_.rises.end(), [&](double rise) {
               return asked_.gap && rival->at(rise) != nullptr && rival->at(rise)->distance > *asked_.gap * kAmple;
             });
    };
    if (chain.size() > 2 && std::any_of(rivals.begin(), rivals.end(), isAmple)) return false;
    return goesBeyond(reach, rivals, asked_);
  }

  const ReachQuestion& asked_;
  ReachQuestion scouting_;
  Chain buttons_;
  TimingSearch search_;
  std::vector<ChainReach> found_;
};

}  // namespace

FoundChains chainsOf(const ReachQuestion& question) { return ChainScout(question).find(); }

}  // namespace locosim
