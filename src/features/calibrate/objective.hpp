// How badly stats explain a log, and the best stats so far.
#pragma once

#include <algorithm>
#include <span>

#include "features/calibrate/baseline.hpp"

namespace locosim::calibration {

enum class Purpose {
  searching,  ///< A large miss still shows which way is nearer.
  judging,    ///< A lateral velocity that is not explained counts the same, however near either part of it is.
};

/// The loss is in bits. Each part of each frame's miss costs log2(1 + (miss / noise)^2), so one frame explained is
/// worth more than many brought a little nearer, and a few frames that nothing explains do not pull.
class Objective {
 public:
  /// The log must outlive it.
  Objective(const GameLog& log, const Stats& stats, Leeway leeway, Purpose purpose, unsigned threads = 1);

  [[nodiscard]] const GameLog& log() const { return *log_; }
  [[nodiscard]] float tolerance() const { return leeway_.tolerance; }
  /// The size of a miss that costs one bit. A tolerance that was raised for noise is several times the usual miss.
  [[nodiscard]] float noise() const { return std::max(std::min(tolerance(), kDefaultLogTolerance), tolerance() / 3); }
  [[nodiscard]] const Stats& stats() const { return stats_; }
  [[nodiscard]] double loss() const { return loss_; }
  /// A sample from each kind of frame, so that a rare move is not crowded out.
  [[nodiscard]] const std::vector<Mismatch>& mismatches() const { return mismatches_; }

  [[nodiscard]] const Baseline& baseline() const { return *baseline_; }

  [[nodiscard]] bool allows(const Stats& stats) const;
  /// The loss of other stats less that of the present ones. It is infinite for stats that are not allowed, and for
  /// those given up on as sure or very likely to lose more than `slack`.
  [[nodiscard]] double change(const Stats& other, double slack = 0) const;
  [[nodiscard]] double change(StatId stat, float value, double slack = 0) const;
  /// The same for each value, on several threads.
  [[nodiscard]] std::vector<double> changes(StatId stat, std::span<const float> values) const;
  /// The first frame that matches now, and would not.
  [[nodiscard]] std::optional<Mismatch> firstSpoiledBy(const Stats& other) const;
  /// By row, and 0 for those that are not compared.
  [[nodiscard]] std::vector<Residual> residualsOf(const Stats& other) const;

  void adopt(const Stats& stats);
  /// Here and in change(), the value of a whole number is rounded.
  void adopt(StatId stat, float value);
  /// Looks again for how the log begins, which shows only once the stats are nearly right.
  void refreshInitialStates();
  /// An amount of about 0 explains any frame on which little happens, whatever the cause. While most stats are wrong,
  /// that leads to a dead end, so a search begins without such values.
  void shunZeros(bool shun) { shunsZeros_ = shun && leeway_.hasty; }

 private:
  [[nodiscard]] double lossOf(const Residual& miss) const;
  [[nodiscard]] std::vector<InitialState> initialStatesFor(const Stats& other) const;

  const GameLog* log_;
  Leeway leeway_;
  Purpose purpose_;
  unsigned threads_;
  bool shunsZeros_ = false;
  Stats stats_;
  std::vector<InitialState> initialStates_;
  std::shared_ptr<const Baseline> baseline_;
  double loss_ = 0;
  std::vector<double> lossUpTo_;  ///< By row.
  std::vector<Mismatch> mismatches_;
};

inline Stats withStat(Stats stats, StatId stat, float value) {
  stats[stat] = value;
  return stats;
}

/// The size against which changes to a stat are measured; never zero.
inline float scaleOf(StatId stat, float value) { return std::fabs(nonZeroValue(stat, value)); }

/// A whole number that is small enough to try one by one. A larger one, such as a speed, is searched as an amount is.
inline bool isCount(StatId stat, float value) { return stat->kind == StatKind::whole && scaleOf(stat, value) <= 8; }
inline bool isScaled(StatId stat, float value) { return isNumeric(stat) && !isCount(stat, value); }

/// A stat that only some editions have can mimic one that all have, as a least top speed does the top speed. An amount
/// that belongs to one move cannot, since it acts only under the rules that have it.
inline bool canMimic(StatId stat) {
  return stat->is(trait::optional) && (stat->is(trait::steers) || !isContinuous(stat));
}

/// The lowest and the highest value worth trying.
inline std::array<float, 2> extremesOf(StatId stat, const Stats& stats) { return searchRange(stat, stats, 30); }

// The search for the stats that explain a log. search.cpp gives its method.

/// Solves each unexplained frame for the stat by itself, and returns the values on which most frames agree. This finds
/// a value however far off the present one is, and collisions agree on nothing. There are none unless `quorum` frames
/// agree on one.
std::vector<float> candidatesFor(const Objective& objective, StatId stat, std::size_t quorum = 1);

/// Values of the stat with which this one frame matches. If all beyond some edge do, as for a limit or a timer, there
/// are `points` more, spread beyond it.
std::vector<float> valuesThatMend(const Stats& stats, const GameLog& log, const Mismatch& mismatch, StatId stat,
                                  float tolerance, int points);

/// Changes the first stat that has a better value for some excused frame (see Residual::excused), and returns it. An
/// excuse can hide a wrong stat, as a landing that does not show hides the timer that it starts.
std::optional<StatId> changeStatToNeedFewerExcuses(Objective& objective, const std::vector<StatId>& free);

/// Lowers the loss as far as changing one stat at a time can. Stats that the log does not show may be left anywhere.
void descend(Objective& objective, const std::vector<StatId>& free);
/// The same, and then leaves each local minimum that it can.
void searchStats(Objective& objective, const std::vector<StatId>& free);

// Robust least squares, for stats that are nearly right.

/// Moves these stats together, by Gauss-Newton steps, for as long as the loss falls.
void polish(Objective& objective, const std::vector<StatId>& free);

/// A stat moved, and the others moved to make up for it as well as they can.
struct TradeOff {
  StatId stat;
  StatId partner;              ///< The one that moves most.
  std::array<Stats, 2> moved;  ///< Down and up.
};

/// For each stat that has a slope, and that others can stand in for at all, moved by this share.
std::vector<TradeOff> tradeOffsOf(const Objective& objective, const std::vector<StatId>& free, float share);

}  // namespace locosim::calibration
