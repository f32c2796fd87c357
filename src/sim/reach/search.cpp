// Finds when to press a chain's buttons: a coarse-to-fine grid search, with a pattern search (after Hooke and Jeeves)
// where the finest grid costs too much.
//
// The character runs off an edge on frame 0, and a rise is a height above that edge. A timing is one frame number for
// each press. It is judged only by its finished flight, since an engine cannot look one frame ahead for less. There are
// several goals, such as distance at each rise. Every flight is scored for all of them, and the best timing so far for
// a goal is its leader. Budgets count frames played. The search has three stages:
//
//   1. Play the seeds, which are good timings of this chain or of a shorter one.
//   2. Play a grid of timings, as fine as a share of the budget allows. Its cost tells what every timing would cost.
//   3. If the budget covers that, play every timing. If not, move the leaders' presses by ever smaller steps.
#include "sim/reach/search.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <set>

namespace locosim {
namespace {

/// What a user will wait for one chain, and the frames beyond which a fast controller gains too little by more.
struct Allowance {
  double seconds;
  Budget most;
};

/// In the order of ReachEffort. A report scouts some fifty chains, and then searches about ten. A scout never plays
/// every timing.
constexpr std::array<Allowance, 3> kAllowances{{{0.22, {.whole = 0, .inPart = 2.4e4}},
                                                {1.8, {.whole = 2.5e6, .inPart = 1.2e5}},
                                                {8, {.whole = 16e6, .inPart = 6e5}}}};

/// Of the budget. Seeds and grid only have to find the right hill, so half is left for climbing it.
constexpr double kSeedShare = 0.25;
constexpr double kGridShare = 0.25;
/// Seconds. Most moves are over within this, so a coarser grid or a longer step would pass them by.
constexpr double kCoarsest = 0.27;
/// Seconds between the frames that are tried for a seed's missing press, at the finest. Climbing does the rest.
constexpr double kSeedSpacing = 0.1;
/// Metres. A smaller gain is rounding, and following it would only part leaders that could share their flights.
constexpr float kLeastStepGain = 1e-4F;
/// Metres, taken off the score of a flight that never comes up to a rise, so that any flight that does is better.
constexpr float kMissedRise = 1000;
constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// Height is of use only past the edge, so any way behind it is taken off.
float heightOf(const Flight& flight) {
  float best = -kMissedRise;
  for (const Place& place : flight.path) best = std::max(best, place.height + std::min(0.0F, place.distance));
  return best;
}

/// Where the path last sinks through the rise. Reach itself counts whole frames, so it is a staircase with no slope to
/// climb; this goes on between the frames.
float distanceAtRise(const Flight& flight, float rise) {
  const auto last =
      std::find_if(flight.path.rbegin(), flight.path.rend(), [&](const Place& place) { return place.height >= rise; });
  if (last == flight.path.rend()) return heightOf(flight) - kMissedRise;
  if (last == flight.path.rbegin()) return last->distance;
  const Place& below = *std::prev(last);
  const float beyond = (below.distance - last->distance) * (last->height - rise) / (last->height - below.height);
  return last->distance + beyond;
}

/// A stretch of a timing's presses that moves as one.
struct Block {
  std::size_t first;
  std::size_t end;
};

/// Each press with all that follow it, which changes one gap between presses; and then each press alone.
std::vector<Block> blocksBetween(std::size_t first, std::size_t end) {
  std::vector<Block> blocks;
  for (std::size_t i = end; i-- > first;) blocks.push_back({i, end});
  for (std::size_t i = first; i + 1 < end; ++i) blocks.push_back({i, i + 1});
  return blocks;
}

class TimingSearch {
 public:
  /// All timings begin with the presses of `fixed`. The search ends early once the first goal scores `enough`.
  TimingSearch(Logbook& log, const std::vector<Goal>& goals, const Timing& fixed, float enough)
      : log_(log), runway_(log.runway), fixed_(fixed), enough_(enough) {
    for (const Goal& goal : goals) leaders_.push_back({goal});
  }

  Coverage run(const std::vector<Timing>& seeds, const Budget& budget) {
    const double atStart = runway_.spent();
    const std::size_t flightsAtStart = log_.flights();
    for (const Timing& seed : seeds) complete(seed, budget.inPart * kSeedShare / static_cast<double>(seeds.size()));
    const auto free = static_cast<int>(log_.chain.size() - fixed_.count);
    if (free == 0 || leaders_.front().score >= enough_) return Coverage::part;

    const double beforeGrid = runway_.spent();
    const double until = atStart + budget.inPart;
    const double framesPerFlight = (beforeGrid - atStart) / static_cast<double>(log_.flights() - flightsAtStart);
    const int affordable = strideWithin(budget.inPart * kGridShare, framesPerFlight);
    // Good timings fly longest, so the seeds overstate what a grid costs, and the coarsest grid is begun anyway. It is
    // given up once it has used its share of the budget for every timing, which then cannot fit.
    const int stride = affordable > 0 ? affordable : runway_.framesIn(kCoarsest);
    double gridShareOfWhole = budget.whole;
    for (int press = 0; press < free; ++press) gridShareOfWhole /= stride;
    tryGrid(fixed_, stride, std::max(affordable > 0 ? until : 0, beforeGrid + gridShareOfWhole));
    if (mayGoOn(beforeGrid + gridShareOfWhole)) {
      if (stride > 1) tryEveryTiming(fixed_);
      // A first press before the grid's range makes a move that is over before the edge. The earliest stands for all.
      if (fixed_.count == 0) tryEveryTiming(onePress(runway_.earliestPress(), log_.chain.front()));
      return Coverage::whole;
    }
    climb(until);
    return Coverage::part;
  }

  [[nodiscard]] std::vector<Timing> leaders() const {
    std::vector<Timing> timings;
    for (const Leader& leader : leaders_) {
      const auto isSame = [&](const Timing& timing) { return std::ranges::equal(timing, leader.timing); };
      if (std::ranges::none_of(timings, isSame)) timings.push_back(leader.timing);
    }
    return timings;
  }

 private:
  struct Leader {
    Goal goal;
    float score = std::numeric_limits<float>::lowest();
    Timing timing = {};
  };

  /// `until` is a value of Runway::spent, here and below.
  [[nodiscard]] bool mayGoOn(double until) const { return runway_.spent() < until && leaders_.front().score < enough_; }

  /// A button must be let go for a frame before it can be pressed again.
  [[nodiscard]] int soonestAfter(const Timing& timing, Buttons button) const {
    if (timing.count == 0) return runway_.earliestPress();
    return timing.back().frame + (timing.back().button == button ? 2 : 1);
  }

  /// A press that comes too soon is put off.
  [[nodiscard]] Timing inOrder(const Timing& timing) const {
    Timing ordered = fixed_;
    for (const Press& press : std::span(timing).subspan(std::min(fixed_.count, timing.count)))
      ordered.add({std::max(press.frame, soonestAfter(ordered, press.button)), press.button});
    return ordered;
  }

  /// Plays a timing of the whole chain, unless it has been played. Returns whether it took the lead for some goal.
  bool tryTiming(const Timing& timing) {
    std::vector<int> frames;
    for (const Press& press : timing) frames.push_back(press.frame);
    if (!tried_.insert(std::move(frames)).second) return false;
    const Flight& flight = log_.fly(timing);
    longestFlight_ = std::max(longestFlight_, flight.lastFrame);
    bool leads = false;
    for (Leader& leader : leaders_) {
      const float score = leader.goal(flight);
      if (score <= leader.score + kLeastStepGain && score < enough_) continue;
      leader.score = score;
      leader.timing = timing;
      leads = true;
    }
    return leads;
  }

  /// Plays a seed. If it lacks only the last press, that is tried at as many even steps through its flight as `frames`
  /// pay for. Any other missing press comes as soon as it can.
  void complete(const Timing& seed, double frames) {
    const Timing begun = inOrder(seed);
    if (leaders_.front().score >= enough_) return;
    if (begun.count == log_.chain.size()) {
      tryTiming(begun);
      return;
    }
    const double before = runway_.spent();
    const int last = log_.fly(begun).lastFrame;
    const Buttons button = log_.chain[begun.count];
    const int first = begun.count == 0 ? 0 : soonestAfter(begun, button);
    const double flights = std::max(2.0, frames / (runway_.spent() - before));
    const int stride = std::max(runway_.framesIn(kSeedSpacing), static_cast<int>((last - first) / flights) + 1);
    for (int frame = first; frame <= std::max(first, last); frame += stride) {
      Timing longer = begun;
      longer.add({frame, button});
      complete(longer, frames / flights);
      if (longer.count < log_.chain.size()) break;
    }
  }

  /// The finest stride of a grid that costs no more than `frames`; or 0 if it would be too coarse to be of use.
  [[nodiscard]] int strideWithin(double frames, double framesPerFlight) const {
    const double span = longestFlight_ - (fixed_.count > 0 ? fixed_.back().frame : -runway_.lead());
    for (int stride = 1; stride <= runway_.framesIn(kCoarsest); ++stride) {
      // n presses in order, among m frames, have about m^n / n! timings.
      double timings = 1;
      for (std::size_t n = 1; n <= log_.chain.size() - fixed_.count; ++n)
        timings *= span / stride / static_cast<double>(n);
      if (timings * framesPerFlight <= frames) return stride;
    }
    return 0;
  }

  /// Tries each further press in the middle of each stride, for as long as the flight so far lasts.
  void tryGrid(const Timing& begun, int stride, double until) {
    if (begun.count == log_.chain.size()) {
      tryTiming(begun);
      return;
    }
    forEachNextPress(begun, stride, until, [&](const Timing& longer) { tryGrid(longer, stride, until); });
  }

  /// The logbook keeps the best, so these need no scores and no memory.
  void tryEveryTiming(const Timing& begun) {
    if (begun.count == log_.chain.size()) {
      log_.fly(begun);
      return;
    }
    forEachNextPress(begun, 1, kNoLimit, [&](const Timing& longer) { tryEveryTiming(longer); });
  }

  void forEachNextPress(const Timing& begun, int stride, double until,
                        const std::function<void(const Timing&)>& visit) {
    if (!mayGoOn(until)) return;
    const Buttons button = log_.chain[begun.count];
    const int soonest = soonestAfter(begun, button);
    const int first = begun.count == 0 ? std::max(soonest, -runway_.lead()) : soonest;
    const int last = log_.fly(begun).lastFrame;
    for (int frame = first + stride / 2; frame <= last && mayGoOn(until); frame += stride) {
      Timing longer = begun;
      longer.add({frame, button});
      visit(longer);
    }
  }

  /// Moves each block of the leader by `step` frames both ways, and on for as long as that gains. Returns whether any
  /// goal has a new leader.
  bool poll(const Leader& leader, int step, double until) {
    bool gained = false;
    for (const Block& block : blocksBetween(fixed_.count, log_.chain.size())) {
      for (const int shift : {step, -step}) {
        for (float before = std::numeric_limits<float>::lowest(); leader.score > before && mayGoOn(until);) {
          before = leader.score;
          Timing moved = leader.timing;
          for (std::size_t i = block.first; i < block.end; ++i) moved.presses.at(i).frame += shift;
          gained = tryTiming(inOrder(moved)) || gained;
        }
      }
    }
    return gained;
  }

  /// Each poll may use only an even share of what is left, so that a small budget still gets to the last.
  bool pollAll(const std::vector<int>& steps, double until) {
    bool gained = false;
    auto pollsLeft = static_cast<double>(steps.size() * leaders_.size());
    for (const int step : steps) {
      for (const Leader& leader : leaders_) {
        const double share = 1 / pollsLeft--;
        gained = poll(leader, step, runway_.spent() + share * (until - runway_.spent())) || gained;
      }
    }
    return gained;
  }

  /// Polls with steps that halve down to one frame. Whole frames leave ripples on a slope, which can trap those, so
  /// when they gain no more, every other size of step is tried.
  void climb(double until) {
    std::vector<int> halving;
    std::vector<int> others;
    for (int step = runway_.framesIn(kCoarsest); step > 0; --step)
      (std::has_single_bit(static_cast<unsigned>(step)) ? halving : others).push_back(step);
    while (pollAll(halving, until) || pollAll(others, until)) {
    }
  }

  Logbook& log_;
  Runway& runway_;
  Timing fixed_;
  float enough_;
  std::vector<Leader> leaders_;
  std::set<std::vector<int>> tried_;  ///< The frames of each timing.
  int longestFlight_ = 0;             ///< Its last frame.
};

}  // namespace

Budget budgetFor(const ReachQuestion& question, ReachEffort effort) {
  const auto& [seconds, most] = kAllowances.at(static_cast<std::size_t>(effort));
  const double frames = seconds / question.stats.description().cost.frame;
  // A flight has more frames at a higher rate, and a search in part needs as many flights.
  return {std::min(frames, most.whole), std::min(frames, most.inPart * std::max(1.0, question.fps / kDefaultFps))};
}

std::vector<Goal> goalsAt(const std::vector<double>& rises) {
  std::vector<Goal> goals;
  goals.reserve(rises.size() + 1);
  for (const double rise : rises)
    goals.emplace_back([=](const Flight& flight) { return distanceAtRise(flight, static_cast<float>(rise)); });
  goals.emplace_back(heightOf);
  return goals;
}

BestTimings searchTimings(Logbook& log, const std::vector<Timing>& seeds, const Budget& budget) {
  TimingSearch search(log, goalsAt(log.question.rises), {}, std::numeric_limits<float>::infinity());
  const Coverage coverage = search.run(seeds, budget);
  return {coverage, search.leaders()};
}

void searchForCrossing(Logbook& log, int firstPress, const Goal& clearance, const std::vector<Timing>& seeds,
                       double frames) {
  TimingSearch(log, {clearance}, onePress(firstPress, log.chain.front()), 0).run(seeds, {frames, frames});
}

std::vector<Timing> seedsPressByPress(Runway& runway, const ReachQuestion& question, const Chain& chain) {
  std::vector<Timing> seeds{Timing()};
  for (auto end = chain.begin() + 1; end < chain.end(); ++end) {
    Logbook log(runway, question, Chain(chain.begin(), end));
    seeds = searchTimings(log, seeds, budgetFor(question, ReachEffort::scouting)).leaders;
  }
  return seeds;
}

}  // namespace locosim
