// The search that assumes nothing of a character: a seeded evolutionary search over free plays, after MAP-Elites.
//
// It begins with the chains' best timings and a round of plain openings, and then varies good plays at random. Each
// goal keeps its best play in each niche of peak height and peak speed. So a move of a new kind, such as a backflip
// that as yet goes the wrong way, is not crowded out by the polished plays of an old one.
#include <algorithm>
#include <bit>

#include "sim/reach/envelope.hpp"
#include "sim/reach/search.hpp"
#include "sim/reach/variation.hpp"

namespace locosim {
namespace {

constexpr std::uint64_t kFreeSeed = 1;
/// What a user will wait, and the frames at the default rate that the search needs, and beyond which it gains little.
constexpr double kFreeSeconds = 0.6;
constexpr double kLeastFreeFrames = 1e5;
constexpr double kMostFreeFrames = 5e6;
constexpr double kOpeningShare = 0.4;
constexpr std::size_t kMostNiches = 24;
/// Metres that each step of a play's complexity must gain. Idle gestures would pile up, and draw the changes to them.
constexpr float kComplexityCost = 1e-3F;
/// Metres.
constexpr float kRounding = 1e-4F;
/// Seconds after a button goes down or up within which it may still turn a fall around.
constexpr double kLongestWindUp = 0.5;
/// Frames between the characters that are kept of a plain run-up.
constexpr int kRunUpStride = 16;
/// Of a chain's figure. A free play that gains no more is not worth a row.
constexpr float kLeastFreeGain = 0.01F;

/// Four steps to a doubling, by the float's exponent and first two bits.
std::uint32_t sizeClassOf(float value) { return std::bit_cast<std::uint32_t>(std::max(value, 0.0F) + 0.5F) >> 21U; }

struct Attempt {
  Flight flight;
  PlayedOut played;
  std::pair<std::uint32_t, std::uint32_t> niche;
  /// Metres by which the run-up had been beyond where the floor then ended. No real floor allows that.
  float overrun = 0;
};

/// Plays free plays.
class FreeRunway {
 public:
  explicit FreeRunway(const ReachQuestion& question) : question_(question), runway_(question.runwayFor({})) {}

  /// A fall is given up at `lowest`; or, while a button may still stop it, `depth` below that.
  Attempt fly(FreePlay freePlay, float lowest, float depth) {
    Attempt attempt;
    const auto play = attempt.flight.play = std::make_shared<const FreePlay>(std::move(freePlay));
    const int patience = runway_.framesIn(kPatience);
    const int quiet = play->lastButtonChange(patience) + runway_.framesIn(kLongestWindUp);
    Sampler sampler(std::make_unique<FreePlaySteps>(*play, question_.fps, patience), question_.fps);
    Input input;
    const std::unique_ptr<Character> character = runUp(*play, sampler, input);
    int frame = static_cast<int>(character->frame().number) - play->runUp;
    float edge = character->frame().posZ;
    float furthestOnFloor = edge;
    Place peak;  // of a frame's travel, and of the height
    for (Frame before = character->frame(); sampler.next(input);) {
      const Frame& now = stepInSearch(*character, input);
      ++frame;
      ++spent_;
      peak = {std::max(peak.distance, now.posZ - before.posZ), std::max(peak.height, now.posY)};
      if ((now.grounded && !before.grounded) || (before.velY > 0 && now.velY <= 0))
        attempt.played.events.push_back(frame);
      if (frame <= 0) furthestOnFloor = std::max(furthestOnFloor, edge = now.posZ);
      if (frame >= 0) runway_.extend(attempt.flight, now, furthestOnFloor);
      const bool falls = now.velY <= std::min(0.0F, before.velY);
      if (frame > 0 && ((now.posY < lowest && falls && frame > quiet) || (now.posY < lowest - depth && falls))) break;
      before = now;
    }
    attempt.played.play = play;
    attempt.played.lastFrame = attempt.flight.lastFrame = frame;
    attempt.niche = {sizeClassOf(peak.distance * static_cast<float>(question_.fps)), sizeClassOf(peak.height)};
    attempt.overrun = furthestOnFloor - edge;
    ++plays_;
    return attempt;
  }

  [[nodiscard]] const Runway& chains() const { return runway_; }
  /// As Runway::spent.
  [[nodiscard]] double spent() const { return spent_; }
  [[nodiscard]] std::size_t plays() const { return plays_; }

 private:
  /// Most plays begin with a plain run, so characters are kept along it, and `sampler` is moved on as far as one.
  std::unique_ptr<Character> runUp(const FreePlay& play, Sampler& sampler, Input& input) {
    const Cost& cost = question_.stats.description().cost;
    FreePlaySteps steps(play, question_.fps, 0);
    const Step& first = *steps.next();
    const bool isPlain =
        first.moveX.from == 0 && first.moveY.from == 1 && !first.cameraYaw && first.held <= button::run;
    spent_ += cost.start;
    if (!isPlain || cost.replaysForks) return beginAhead(question_.stats, question_.fps);
    std::vector<std::unique_ptr<Character>>& kept = plainRuns_.at(first.held);
    if (kept.empty()) kept.push_back(beginAhead(question_.stats, question_.fps));
    const auto strides = static_cast<std::size_t>((runway_.framesIn(first.seconds) - 1) / kRunUpStride);
    for (std::size_t stride = 1; stride <= strides; ++stride) {
      const bool isNew = stride == kept.size();
      if (isNew) kept.push_back(kept.back()->fork());
      for (int i = 0; i < kRunUpStride && sampler.next(input); ++i) {
        if (isNew) stepInSearch(*kept.back(), input);
      }
      ++spent_;  // sampling a stride takes about as long as playing a frame
    }
    return kept[strides]->fork();
  }

  const ReachQuestion& question_;
  Runway runway_;
  std::array<std::vector<std::unique_ptr<Character>>, 2> plainRuns_;  ///< Without run held, and with.
  double spent_ = 0;
  std::size_t plays_ = 0;
};

/// The best plays for one goal, the best first, and no two of one niche.
class Elites {
 public:
  Elites(Goal goal, double share) : goal_(std::move(goal)), share_(share) {}

  void offer(const Attempt& attempt) {
    const float score = goal_(attempt.flight) - kComplexityCost * static_cast<float>(attempt.played.play->complexity());
    if (elites_.size() == kMostNiches && score <= elites_.back().score) return;
    if (const auto rival = std::ranges::find(elites_, attempt.niche, &Elite::niche); rival != elites_.end()) {
      if (score < rival->score) return;
      elites_.erase(rival);
    }
    const auto isBetter = [&](const Elite& elite) { return elite.score > score; };
    elites_.insert(std::ranges::partition_point(elites_, isBetter), {score, attempt.niche, attempt.played});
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
    decltype(Attempt::niche) niche;
    PlayedOut played;
  };

  Goal goal_;
  double share_;
  double used_ = 0;
  std::vector<Elite> elites_;
};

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
        runway_(question),
        depth_(highestOf(chains)),
        envelope_(question, 2 * depth_),
        variation_(question, runway_.chains().framesToTopSpeed(), random_),
        crossings_(question.gap ? question.rises.size() : 0) {
    const double each = 1.0 / static_cast<double>(question.rises.size());
    const std::vector<Goal> goals = goalsAt(question.rises);
    for (const Goal& goal : goals) goals_.emplace_back(goal, &goal == &goals.back() ? 0.5 : each);
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise)
      goals_.emplace_back([ledge = question.ledge(rise)](const Flight& flight) { return clearanceOf(flight, ledge); },
                          2 * each);
  }

  ChainReach run(FreeAim aim) {
    const Cost& cost = question_.stats.description().cost;
    const double budget =
        std::clamp(kFreeSeconds / cost.frame, kLeastFreeFrames, kMostFreeFrames) * question_.fps / kDefaultFps;
    const auto mayGoOn = [&](double until) {
      const auto isCrossed = [](const Crossing& crossing) { return crossing.clearance >= 0; };
      return runway_.spent() < until && (aim == FreeAim::best || !std::ranges::all_of(crossings_, isCrossed));
    };
    for (const FreePlay& play : firstPlays()) {
      if (mayGoOn(budget * kOpeningShare)) tryPlay(play);
    }
    while (mayGoOn(budget)) {
      Elites& goal = *std::ranges::min_element(goals_, {}, &Elites::used);
      const PlayedOut& parent = goal.pick(random_);
      const PlayedOut& other = goals_[random_.below(goals_.size())].pick(random_);
      const double before = runway_.spent();
      tryPlay(variation_.vary(parent, *other.play));
      goal.charge(runway_.spent() - before);
    }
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
    float clearance = -1;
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

  /// A play that has turned back on the floor has its edge put where it first comes past that point again.
  Attempt tryPlay(const FreePlay& play) {
    Attempt attempt = runway_.fly(play, envelope_.lowest(), depth_);
    if (attempt.overrun > 0) {
      const std::size_t frame = attempt.flight.frameAcross(attempt.flight.path.front().distance + attempt.overrun);
      if (frame < attempt.flight.path.size())
        attempt = runway_.fly(play.withEdgeLater(static_cast<int>(frame)), envelope_.lowest(), depth_);
    }
    for (Elites& goal : goals_) goal.offer(attempt);
    if (attempt.overrun > 0) return attempt;
    envelope_.take(attempt.flight);
    for (std::size_t rise = 0; rise < crossings_.size(); ++rise) {
      const float clearance = clearanceOf(attempt.flight, question_.ledge(rise));
      if (clearance > crossings_[rise].clearance) crossings_[rise] = {clearance, *attempt.played.play};
    }
    return attempt;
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
      const Attempt attempt = runway_.fly(play, envelope_.lowest(), depth_);
      const std::vector<Place>& path = attempt.flight.path;
      const auto place = std::ranges::find_if(path, isAsGood);
      if (attempt.overrun > 0 || place == path.end()) return false;
      point = pointOf(attempt.flight, static_cast<std::size_t>(place - path.begin()));
      return true;
    });
  }

  std::optional<ReachPoint> crossingBy(const FreePlay& play, std::size_t rise) {
    const Attempt attempt = runway_.fly(play, envelope_.lowest(), depth_);
    if (attempt.overrun > 0 || clearanceOf(attempt.flight, question_.ledge(rise)) < 0) return std::nullopt;
    envelope_.take(attempt.flight);
    return pointOf(attempt.flight, attempt.flight.frameAcross(question_.ledge(rise).distance));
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
  FreeRunway runway_;
  float depth_;
  Envelope envelope_;
  Random random_{kFreeSeed};
  Variation variation_;
  std::vector<Elites> goals_;
  std::vector<Crossing> crossings_;  ///< With a gap, one for each rise.
};

}  // namespace

ChainReach freeReachOf(const ReachQuestion& question, std::span<const ChainReach> chains, FreeAim aim) {
  return FreeSearch(question, chains).run(aim);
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
    if (question.gap && free.windows[i].frames > 0) {
      if (free.windows[i].crossing.play) return true;
    } else if (own != nullptr ? std::ranges::all_of(chains, isFurther) : std::ranges::all_of(chains, isHigher)) {
      return true;
    }
  }
  return !question.gap && std::ranges::all_of(chains, isHigher);
}

}  // namespace locosim
