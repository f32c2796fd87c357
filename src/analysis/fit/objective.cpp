#include "analysis/fit/objective.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace locosim {
namespace {

constexpr std::size_t kPuzzlesOfAKind = 48;
/// Stats that have fallen this many bits behind, and a share of the whole loss, seldom catch up.
constexpr double kHopeless = 600;
constexpr double kHopelessShare = 0.02;
/// No miss costs more than one of this many m/s when searching, or this many times the noise when judging.
constexpr float kSearchingCap = 64;
constexpr float kJudgingCap = 16;

/// Exact at powers of two and straight between them. Unlike the C library's, it is the same on every machine.
double roughLog2(double value) {
  const auto above = std::bit_cast<std::int64_t>(value) - std::bit_cast<std::int64_t>(1.0);
  return static_cast<double>(above) * 0x1p-52;
}

/// An even sample of each kind of frame.
class PuzzleBox {
 public:
  void offer(std::size_t row, const Character<float>& before, const Prediction& prediction, Buttons held) {
    const Character<float>& after = prediction.body;
    Kind& kind = kinds_[{before.in.of(0), after.in.of(0), after.steered, (held & button::run) != 0}];
    if (++kind.seen <= kPuzzlesOfAKind) return kind.kept.push_back({row, before});
    if (const std::uint64_t slot = random_.below(kind.seen); slot < kPuzzlesOfAKind) kind.kept[slot] = {row, before};
  }

  [[nodiscard]] std::vector<Puzzle> contents() const {
    std::vector<Puzzle> all;
    for (const auto& [key, kind] : kinds_) all.insert(all.end(), kind.kept.begin(), kind.kept.end());
    return all;
  }

 private:
  struct Kind {
    std::uint64_t seen = 0;
    std::vector<Puzzle> kept;
  };
  std::map<std::tuple<State, State, bool, bool>, Kind> kinds_;
  Random random_{1};
};

}  // namespace

Objective::Objective(const GameLog& log, const Stats& stats, Leeway leeway, Purpose purpose, unsigned threads)
    : log_(&log), leeway_(leeway), purpose_(purpose), threads_(threads), stats_(stats), lossUpTo_(log.rows.size()) {
  refreshFootings();
}

double Objective::lossOf(const Prediction& prediction) const {
  const float cap = purpose_ == Purpose::judging ? kJudgingCap * noise() : std::max(kSearchingCap, tolerance());
  const auto cost = [&](float miss) {
    const double size = std::min(std::fabs(miss), cap) / noise();
    return roughLog2(1 + size * size);
  };
  const Miss& miss = prediction.miss;
  const double others = cost(miss.facing) + cost(miss.state);
  if (purpose_ == Purpose::judging && std::max(std::fabs(miss.along), std::fabs(miss.across)) > cap) {
    // One such frame is not evidence, even if its vertical velocity is explained.
    constexpr double kTrust = 0.4;
    return 2 * cost(cap) + (1 - kTrust) * cost(cap) + kTrust * cost(miss.vertical) + others;
  }
  return cost(miss.along) + cost(miss.across) + cost(miss.vertical) + others;
}

/// A log that begins in a timed move shows how much of it was left, not how long it is.
std::vector<Footing> Objective::footingsFor(const Stats& other) const {
  const auto longer = [&](StatId duration) { return other[duration] - stats_[duration]; };
  std::vector<Footing> footings = footings_;
  for (Footing& footing : footings) {
    Character<float>& body = footing.body;
    body.age += body.in[State::dash] ? longer("dashDuration") : longer("spinDuration");
    body.stompAirTimer += longer("stompAirTime");
    body.stompGroundTimer += body.grounded ? longer("stompGroundTime") : 0;
    body.lastDashAt -= longer("groundDashCoolDown");
    body.leftGroundAt -= longer("coyoteJumpThreshold");
  }
  return footings;
}

bool Objective::allows(const Stats& stats) const {
  const auto inRange = [&](StatId stat) {
    const double lowest = stat->kind == StatKind::signedAmount ? -kMaxMagnitude : 0;
    return stats[stat] >= lowest && stats[stat] <= kMaxMagnitude;
  };
  return std::all_of(kAllStats.begin(), kAllStats.end(), inRange) && stats["deadZone"] < 1 &&
         (!log_->rawStick || stats["deadZoneMax"] > stats["deadZone"]);
}

double Objective::change(const Stats& other, double slack) const {
  constexpr double kLost = std::numeric_limits<double>::infinity();
  if (!allows(other)) return kLost;
  const double hopeless = slack + kHopeless + kHopelessShare * loss_;
  double loss = 0;
  followLog(other, *log_, leeway_, footingsFor(other),
            [&](std::size_t row, const Prediction& prediction, const Follower&) {
              loss += lossOf(prediction);
              if (loss > loss_ + slack || loss > lossUpTo_[row] + hopeless) loss = kLost;
              return loss != kLost;
            });
  return loss - loss_;
}

double Objective::change(StatId stat, float value, double slack) const {
  Stats other = stats_;
  other[stat] = value;
  return value == stats_[stat] ? 0 : change(other, slack);
}

std::vector<double> Objective::changes(StatId stat, std::span<const float> values) const {
  constexpr std::size_t kFramesWorthAThread = 10000;
  const std::size_t useful = std::min(values.size(), values.size() * log_->rows.size() / kFramesWorthAThread);
  std::vector<double> all(values.size());
  runInOrder(values.size(), static_cast<unsigned>(std::clamp<std::size_t>(useful, 1, threads_)),
             [&](std::uint64_t i) -> Finish {
               all[i] = change(stat, values[i]);
               return [] {};
             });
  return all;
}

std::vector<Miss> Objective::missesOf(const Stats& other) const {
  std::vector<Miss> misses;
  misses.reserve(log_->rows.size());
  followLog(other, *log_, leeway_, footings_, [&](std::size_t, const Prediction& prediction, const Follower&) {
    misses.push_back(prediction.miss);
    return true;
  });
  return misses;
}

void Objective::adopt(const Stats& stats) {
  footings_ = footingsFor(stats);
  stats_ = stats;
  loss_ = 0;
  PuzzleBox box;
  followLog(stats_, *log_, leeway_, footings_, [&](std::size_t row, const Prediction& made, const Follower& follower) {
    lossUpTo_[row] = loss_ += lossOf(made);
    if (!made.matches(tolerance()) || std::fabs(made.miss.facing) > tolerance()) {
      box.offer(row, follower.earlier(), made, log_->rows[row].input.held);
    }
    return true;
  });
  puzzles_ = box.contents();
}

void Objective::adopt(StatId stat, float value) {
  Stats other = stats_;
  other[stat] = value;
  adopt(other);
}

void Objective::refreshFootings() {
  footings_ = findFootings(stats_, *log_, leeway_);
  adopt(stats_);
}

void Objective::assumeStartIn(State state) {
  if (footings_.empty() || footings_.front().row != 1) {
    footings_.insert(footings_.begin(), {1, Follower(stats_, *log_, leeway_).body()});
  }
  footings_.front().body.in.put(true, state);
  adopt(stats_);
}

std::array<float, 2> extremesOf(StatId stat, float value) {
  constexpr float kReach = 30;
  if (stat->kind == StatKind::fraction) return {0, std::max(value, 0.6F)};
  const float far =
      std::min(kReach * std::max(std::fabs(value), std::fabs(stat->defaultValue)), static_cast<float>(kMaxMagnitude));
  return {stat->kind == StatKind::signedAmount ? -far : 0, far};
}

}  // namespace locosim
