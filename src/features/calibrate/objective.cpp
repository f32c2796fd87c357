#include "features/calibrate/objective.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/intervals.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace locosim::calibration {
namespace {

constexpr std::size_t kMismatchesOfAKind = 48;
/// Stats that have fallen this many bits behind, and a share of the whole loss, seldom catch up.
constexpr double kHopeless = 600;
constexpr double kHopelessOnceFitted = 100;
constexpr double kHopelessShare = 0.02;
/// No miss costs more than one of this many m/s when searching, or this many times the noise when judging.
constexpr float kSearchingCap = 64;
constexpr float kJudgingCap = 16;
/// One excuse is too little to count as evidence against the stat that needs it, and two are enough.
constexpr double kExcuseBits = 3;

/// Exact at powers of two and straight between them. Unlike the C library's, it is the same on every machine.
double roughLog2(double value) {
  const auto above = std::bit_cast<std::int64_t>(value) - std::bit_cast<std::int64_t>(1.0);
  return static_cast<double>(above) * 0x1p-52;
}

/// An even sample of each kind of frame.
class MismatchSample {
 public:
  void offer(std::size_t row, const Attempt& attempt, Buttons held) {
    const Body& before = attempt.before;
    Kind& kind = kinds_[{before.state, attempt.made.body.state, attempt.made.steered, (held & button::run) != 0}];
    if (++kind.seen <= kMismatchesOfAKind) return kind.kept.push_back({row, before});
    if (const std::uint64_t slot = random_.below(kind.seen); slot < kMismatchesOfAKind) kind.kept[slot] = {row, before};
  }

  [[nodiscard]] std::vector<Mismatch> contents() const {
    std::vector<Mismatch> all;
    for (const auto& [key, kind] : kinds_) all.insert(all.end(), kind.kept.begin(), kind.kept.end());
    return all;
  }

 private:
  struct Kind {
    std::uint64_t seen = 0;
    std::vector<Mismatch> kept;
  };
  std::map<std::tuple<State, State, bool, bool>, Kind> kinds_;
  Random random_{1};
};

}  // namespace

Objective::Objective(const GameLog& log, const Stats& stats, Leeway leeway, Purpose purpose, unsigned threads)
    : log_(&log), leeway_(leeway), purpose_(purpose), threads_(threads), stats_(stats), lossUpTo_(log.rows.size()) {
  refreshInitialStates();
}

double Objective::lossOf(const Residual& miss) const {
  const float cap = purpose_ == Purpose::judging ? kJudgingCap * noise() : std::max(kSearchingCap, tolerance());
  const auto cost = [&](float by) {
    const double size = std::min(std::fabs(by), cap) / noise();
    return roughLog2(1 + size * size);
  };
  const double others = cost(miss.facing) + cost(miss.state) + cost(miss.travel) + (miss.excused ? kExcuseBits : 0);
  if (purpose_ == Purpose::judging && std::max(std::fabs(miss.along), std::fabs(miss.across)) > cap) {
    // One such frame is not evidence, even if its vertical velocity is explained.
    constexpr double kTrust = 0.4;
    return 2 * cost(cap) + (1 - kTrust) * cost(cap) + kTrust * cost(miss.vertical) + others;
  }
  return cost(miss.along) + cost(miss.across) + cost(miss.vertical) + others;
}

/// A log that begins in a timed move shows how much of it was left, not how long it is.
std::vector<InitialState> Objective::initialStatesFor(const Stats& other) const {
  const Description& description = stats_.description();
  std::vector<InitialState> initialStates = initialStates_;
  for (InitialState& initial : initialStates) {
    const Body found = initial.body;
    for (const Unknown& unknown : description.unknowns) {
      const float value = found.memory[unknown.slot];
      const bool notBegun = unknown.given && unknown.state && value == 0;
      if (!unknown.limit || unknown.state.value_or(initial.body.state) != initial.body.state || notBegun) continue;
      const float longer = other[*unknown.limit] - stats_[*unknown.limit];
      const MemoryKind kind = description.memory[unknown.slot].kind;
      if (kind == MemoryKind::timer) initial.body.memory[unknown.slot] = value + longer;
      if (kind == MemoryKind::moment) initial.body.memory[unknown.slot] = value - longer;
    }
  }
  return initialStates;
}

bool Objective::allows(const Stats& stats) const {
  const auto isLegal = [&](StatId stat) {
    if (stats[stat] == stats_[stat]) return true;
    if (shunsZeros_ && isContinuous(stat) && !stat->is(trait::rule) && stats[stat] >= 0 &&
        stats[stat] < stat->defaultValue / 20)
      return false;
    return (stat->whenSet > 0 && stats[stat] == kUnset) ||
           (stat->bounds.contain(stats[stat]) && stats[stat] <= stat->mostSearched);
  };
  if (!std::all_of(stats.ids().begin(), stats.ids().end(), isLegal)) return false;
  return (!log_->rawStick || canReadRawStick(stats)) && canStart(stats, *log_);
}

double Objective::change(const Stats& other, double slack) const {
  constexpr double kLost = std::numeric_limits<double>::infinity();
  if (!allows(other)) return kLost;
  const double hopeless =
      slack + (purpose_ == Purpose::judging ? kHopelessOnceFitted : kHopeless) + kHopelessShare * loss_;
  double lost = 0;
  const auto observe = [&](std::size_t row, const Attempt& attempt) {
    lost += lossOf(attempt.made.residual) - lossOf((*baseline_)[row].residual);
    if (lossUpTo_[row] + lost > loss_ + slack || lost > hopeless || attempt.made.failure) lost = kLost;
    return lost != kLost;
  };
  baseline_->replay(other, initialStatesFor(other), purpose_ == Purpose::judging, observe);
  return lost;
}

double Objective::change(StatId stat, float value, double slack) const {
  const Stats other = withStat(stats_, stat, isContinuous(stat) ? value : std::round(value));
  return other == stats_ ? 0 : change(other, slack);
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

std::optional<Mismatch> Objective::firstSpoiledBy(const Stats& other) const {
  std::optional<Mismatch> first;
  const auto observe = [&](std::size_t row, const Attempt& attempt) {
    if ((*baseline_)[row].matches && !attempt.made.matches(tolerance())) first = {row, attempt.before};
    return !first;
  };
  baseline_->replay(other, initialStatesFor(other), purpose_ == Purpose::judging, observe);
  return first;
}

std::vector<Residual> Objective::residualsOf(const Stats& other) const {
  std::vector<Residual> misses(log_->rows.size());
  for (std::size_t row = 1; row < misses.size(); ++row) {
    if (log_->rows[row].use == RowUse::compared) misses[row] = (*baseline_)[row].residual;
  }
  if (other == stats_) return misses;
  baseline_->replay(other, initialStates_, false, [&](std::size_t row, const Attempt& attempt) {
    misses[row] = attempt.made.residual;
    return true;
  });
  return misses;
}

void Objective::adopt(const Stats& stats) {
  initialStates_ = initialStatesFor(stats);
  stats_ = stats;
  loss_ = 0;
  MismatchSample box;
  const auto observe = [&](std::size_t row, const Attempt& attempt) {
    const Prediction& made = attempt.made;
    lossUpTo_[row] = loss_ += lossOf(made.residual);
    if (!made.matches(tolerance()) || std::fabs(made.residual.facing) > tolerance())
      box.offer(row, attempt, log_->rows[row].input.held);
  };
  baseline_ = std::make_shared<Baseline>(Premises{stats_, *log_, leeway_}, initialStates_, baseline_.get(), observe);
  mismatches_ = box.contents();
}

void Objective::adopt(StatId stat, float value) {
  const Stats other = withStat(stats_, stat, isContinuous(stat) ? value : std::round(value));
  if (other != stats_) adopt(other);
}

void Objective::refreshInitialStates() {
  initialStates_ = findInitialStates({stats_, *log_, leeway_});
  adopt(stats_);
}

}  // namespace locosim::calibration
