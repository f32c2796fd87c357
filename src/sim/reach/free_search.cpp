// The search that assumes nothing of a character: a seeded evolutionary search over free plays, after MAP-Elites.
//
// It begins with the chains' best timings and a round of plain openings, and then varies good plays at random. Each
// goal keeps its best play in each niche of peak height and peak speed. So a move of a new kind, such as a backflip
// that as yet goes the wrong way, is not crowded out by the polished plays of an old one.
//
// A trick may also need steps that gain nothing by themselves. So, after Go-Explore, whenever a play is the first to be
// in some state at some height, each button is tried from there.
#include <algorithm>

#include "sim/reach/search.hpp"
#include "sim/reach/variation.hpp"

namespace locosim {
namespace {

constexpr std::uint64_t kFreeSeed = 1;
/// What a user will wait, and the frames at the default rate that the search needs, and beyond which it gains little.
constexpr double kFreeSeconds = 0.6;
constexpr double kLeastFreeFrames = 9e4;
constexpr double kMostFreeFrames = 5e6;
/// Where one trick comes near a ledge, another may clear it, and a wrong no lets a gate hold. So a character that has
/// tricks, and misses by less than this share of the way, is given so many times the effort.
constexpr float kNearMiss = 0.2F;
constexpr double kEffortOnNearMiss = 12;
/// Above this rate, the budget grows no more.
constexpr double kFinestRate = 240;
/// Of the budget, at the most.
constexpr double kOpeningShare = 0.4;
constexpr double kSequelShare = 0.15;
/// A flight that lasts until it is cut off has little left to show, so varying it uses up its goal's turn so much
/// faster.
constexpr double kCutOffCharge = 8;
constexpr std::size_t kMostNiches = 24;
/// Metres that each step of a play's complexity must gain. Idle gestures would pile up, and draw the changes to them.
constexpr float kComplexityCost = 1e-3F;
/// Metres.
constexpr float kRounding = 1e-4F;
/// Of a chain's figure. A free play that gains no more is not worth a row.
constexpr float kLeastFreeGain = 0.01F;

using Niche = std::pair<std::uint32_t, std::uint32_t>;

Niche nicheOf(const Attempt& attempt) { return {sizeClassOf(attempt.peakSpeed), sizeClassOf(attempt.peakHeight)}; }

/// The best plays for one goal, the best first, and no two of one niche.
class Elites {
 public:
  Elites(Goal goal, double share) : goal_(std::move(goal)), share_(share) {}

  void offer(const Attempt& attempt) {
    const float score = goal_(attempt.flight) - kComplexityCost * static_cast<float>(attempt.played.play->complexity());
    if (elites_.size() == kMostNiches && score <= elites_.back().score) return;
    if (const auto rival = std::ranges::find(elites_, nicheOf(attempt), &Elite::niche); rival != elites_.end()) {
      if (score < rival->score) return;
      elites_.erase(rival);
    }
    const auto isBetter = [&](const Elite& elite) { return elite.score > score; };
    elites_.insert(std::ranges::partition_point(elites_, isBetter), {score, nicheOf(attempt), attempt.played});
    if (elites_.size() > kMostNiches) elites_.pop_back();
  }

  /// The best about half the time.
  [[nodiscard]] const PlayedOut& pick(Random& random) const {
    const double draw = random.unit();
    return elites_[static_cast<std::size_t>(draw * draw * draw * draw * static_cast<double>(elites_.size()))].played;
  }

  /// Goals take turns by the frames that they have used, so that long glides do not starve the rest.
  void charge(double frames) { used_ += frames / share_; }
  [[nodiscard]] double used() const { return used_; }

 private:
  struct Elite {
    float score;
    Niche niche;
    PlayedOut played;
  };

  Goal goal_;
  double share_;
  double used_ = 0;
  std::vector<Elite> elites_;
};

/// In frames. A play has more of them at a higher rate, and the search needs as many plays.
double freeBudgetFor(const ReachQuestion& question, double effort) {
  const double frames = effort * std::min(kFreeSeconds / question.stats.description().cost.frame, kMostFreeFrames);
  return std::max(frames, kLeastFreeFrames) * std::min(question.fps, kFinestRate) / kDefaultFps;
}

float highestOf(std::span<const ChainReach> chains) {
  float highest = 1;
  for (const ChainReach& reach : chains) highest = std::max(highest, reach.highest());
  return highest;
}

class FreeSearch {
 public:
  FreeSearch(const ReachQuestion& question, std::span<const ChainReach> chains)
      : question_(question),
        chains_(chains),
        envelope_(question, 2 * highestOf(chains)),
        runway_(question, envelope_.lowest(), highestOf(chains)),
        variation_(question, runway_.chains().framesToTopSpeed(), random_),
        crossings_(question.ledgeCount()) {
    const double each = 1.0 / static_cast<double>(question.rises.size());
    const std::vector<Goal> goals = goalsAt(question.rises);
    for (const Goal& goal : goals) goals_.emplace_back(goal, &goal == &goals.back() ? 0.5 : each);
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise)
      goals_.emplace_back([ledge = question.ledge(rise)](const Flight& flight) { return clearanceOf(flight, ledge); },
                          2 * each);
  }

  ChainReach run(FreeAim aim) {
    const double budget = freeBudgetFor(question_, 1);
    for (const FreePlay& play : firstPlays()) {
      if (mayGoOn(budget * kOpeningShare, aim)) tryPlay(play);
    }
    evolve(budget, aim);
    if (tricksComeNear()) evolve(freeBudgetFor(question_, kEffortOnNearMiss), FreeAim::anyCrossing);
    std::vector<Window> windows;
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise) windows.push_back(windowAt(rise));
    for (const ChainReach& reach : chains_) envelope_.take(reach);
    ChainReach reach = envelope_.reachOf({});
    reach.windows = std::move(windows);
    for (ReachPoint& point : reach.envelope) {
      const auto isFigure = [&](double rise) { return reach.at(rise) == &point; };
      if (point.play && (isFigure(reach.highest()) || std::ranges::any_of(question_.rises, isFigure))) simplify(point);
    }
    reach.plays = runway_.plays();
    return reach;
  }

 private:
  /// The play that comes nearest to a ledge, or clears it by the most.
  struct Crossing {
    float clearance = std::numeric_limits<float>::lowest();
    FreePlay play = {};
  };

  [[nodiscard]] std::vector<FreePlay> firstPlays() const {
    std::vector<FreePlay> plays;
    const auto add = [&](const ReachPoint* point) {
      if (point == nullptr) return;
      const FreePlay play = freePlayOf(point->timing, runway_.chains().floorFramesFor(point->timing), question_.gait());
      if (std::ranges::count(plays, play) == 0) plays.push_back(play);
    };
    for (const ChainReach& reach : chains_) {
      add(reach.at(reach.highest()));
      add(reach.at(std::ranges::min(question_.rises)));
    }
    std::ranges::move(variation_.openings(), std::back_inserter(plays));
    return plays;
  }

  [[nodiscard]] bool mayGoOn(double budget, FreeAim aim) const {
    const auto isCrossed = [](const Crossing& crossing) { return crossing.clearance >= 0; };
    return runway_.spent() < budget && (aim == FreeAim::best || !std::ranges::all_of(crossings_, isCrossed));
  }

  void evolve(double budget, FreeAim aim) {
    while (mayGoOn(budget, aim)) {
      const double before = runway_.spent();
      if (!sequels_.empty() && onSequels_ < before * kSequelShare) {
        const FreePlay sequel = std::move(sequels_.back());
        sequels_.pop_back();
        tryPlay(sequel, true);
        onSequels_ += runway_.spent() - before;
        continue;
      }
      Elites& goal = *std::ranges::min_element(goals_, {}, &Elites::used);
      const PlayedOut& parent = goal.pick(random_);
      const PlayedOut& other = goals_[random_.below(goals_.size())].pick(random_);
      const bool forHeight = &goal == &goals_[question_.rises.size()];
      const bool isCutOff = parent.lastFrame >= runway_.chains().framesIn(kPatience);
      tryPlay(variation_.vary(parent, *other.play), forHeight);
      goal.charge((runway_.spent() - before) * (isCutOff && !forHeight ? kCutOffCharge : 1));
    }
  }

  [[nodiscard]] bool tricksComeNear() const {
    ChainReach found = envelope_.reachOf({});
    found.windows.resize(crossings_.size());
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise) {
      const Place ledge = question_.ledge(rise);
      const float miss = -crossings_[rise].clearance;
      if (miss > 0 && miss < kNearMiss * std::max(ledge.distance, ledge.height))
        return beatsChains(found, chains_, question_);
    }
    return false;
  }

  /// A play that has turned back on the floor has its edge put where it first comes past that point again.
  void tryPlay(const FreePlay& play, bool forHeight = false) {
    Attempt attempt = runway_.fly(play, forHeight);
    for (const int frame : attempt.discoveries)
      std::ranges::move(variation_.sequels(play, frame), std::back_inserter(sequels_));
    if (attempt.overrun > 0) {
      const std::size_t frame = attempt.flight.frameAcross(attempt.flight.path.front().distance + attempt.overrun);
      if (frame < attempt.flight.path.size())
        attempt = runway_.fly(play.withEdgeLater(static_cast<int>(frame)), forHeight);
    }
    for (Elites& goal : goals_) goal.offer(attempt);
    if (attempt.overrun > 0) return;
    envelope_.take(attempt.flight);
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise) {
      const float clearance = clearanceOf(attempt.flight, question_.ledge(rise));
      if (clearance > crossings_[rise].clearance) crossings_[rise] = {clearance, *attempt.played.play};
    }
  }

  /// Its figures stay, but for rounding, and so does its side of each rise.
  void simplify(ReachPoint& point) {
    const ReachPoint wanted = point;
    const auto isAsGood = [&](const Place& place) {
      const auto isBetween = [&](double rise) {
        return (place.height >= static_cast<float>(rise)) != (wanted.height >= static_cast<float>(rise));
      };
      return place.distance >= std::max(0.0F, wanted.distance - kRounding) &&
             place.height >= wanted.height - kRounding && std::ranges::none_of(question_.rises, isBetween);
    };
    simplified(*wanted.play, [&](const FreePlay& play) {
      const Attempt attempt = runway_.fly(play);
      const std::vector<Place>& path = attempt.flight.path;
      const auto place = std::ranges::find_if(path, isAsGood);
      if (attempt.overrun > 0 || place == path.end()) return false;
      point = pointOf(attempt.flight, static_cast<std::size_t>(place - path.begin()));
      return true;
    });
  }

  std::optional<ReachPoint> crossingBy(const FreePlay& play, std::size_t rise) {
    const Attempt attempt = runway_.fly(play);
    const std::optional<std::size_t> frame = attempt.flight.frameOnto(question_.ledge(rise));
    if (attempt.overrun > 0 || !frame) return std::nullopt;
    envelope_.take(attempt.flight);
    return pointOf(attempt.flight, *frame);
  }

  /// The frames by which the whole play may come early or late, once it has lost each gesture that it does not need. A
  /// chain is a play too, so one with a wider window takes its place.
  Window windowAt(std::size_t rise) {
    Window window;
    if (crossings_[rise].clearance >= 0) {
      const FreePlay play =
          simplified(crossings_[rise].play, [&](const FreePlay& one) { return crossingBy(one, rise).has_value(); });
      const auto slack = [&](int way) {
        int frames = 0;
        while (frames < runway_.chains().framesIn(1) && play.runUp + way * (frames + 1) > 0 &&
               crossingBy(play.withEdgeLater(way * (frames + 1)), rise))
          ++frames;
        return frames;
      };
      const int early = slack(1);
      const int late = slack(-1);
      window = {.frames = early + 1 + late, .crossing = crossingBy(play, rise).value()};
    }
    for (const ChainReach& reach : chains_) {
      if (reach.windows[rise].frames >= std::max(1, window.frames)) window = reach.windows[rise];
    }
    return window;
  }

  const ReachQuestion& question_;
  std::span<const ChainReach> chains_;
  Envelope envelope_;
  FreeRunway runway_;
  Random random_{kFreeSeed};
  Variation variation_;
  std::vector<Elites> goals_;        ///< Distance at each rise, height, and with a gap the clearance at each rise.
  std::vector<FreePlay> sequels_;    ///< Still to be played, from the last back.
  std::vector<Crossing> crossings_;  ///< One for each ledge.
  double onSequels_ = 0;             ///< Frames.
};

}  // namespace

ChainReach freeReachOf(const ReachQuestion& question, std::span<const ChainReach> chains, FreeAim aim) {
  // A climb settles a gap for much less than a search does.
  ChainReach climbs = climbsOf(question, chains);
  const auto isCleared = [](const Window& window) { return window.frames > 0; };
  if (question.gap && std::ranges::all_of(climbs.windows, isCleared)) return climbs;
  ChainReach free = FreeSearch(question, chains).run(aim);
  for (std::size_t rise = 0; rise < climbs.windows.size(); ++rise) {
    if (!free.clears(rise)) free.windows[rise] = climbs.windows[rise];
  }
  return free;
}

bool beatsChains(const ChainReach& free, std::span<const ChainReach> chains, const ReachQuestion& question) {
  const auto exceeds = [](float own, float other) {
    return own > other + std::abs(other) * kLeastFreeGain + kRounding;
  };
  const auto isHigher = [&](const ChainReach& chain) { return exceeds(free.highest(), chain.highest()); };
  for (std::size_t i = 0; i < question.rises.size(); ++i) {
    const ReachPoint* own = free.at(question.rises[i]);
    const auto isFurther = [&](const ChainReach& chain) {
      const ReachPoint* other = chain.at(question.rises[i]);
      return other == nullptr || exceeds(own->distance, other->distance);
    };
    if (question.gap && free.clears(i)) {
      if (free.windows[i].crossing.play) return true;
    } else if (own != nullptr ? std::ranges::all_of(chains, isFurther) : std::ranges::all_of(chains, isHigher)) {
      return true;
    }
  }
  return !question.gap && std::ranges::all_of(chains, isHigher);
}

}  // namespace locosim
