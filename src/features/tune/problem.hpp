// Targets, the stats that may change to meet them, and the searches.
#pragma once

#include <algorithm>
#include <bitset>

#include "base/maths.hpp"
#include "base/random.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/measure/leeway.hpp"

namespace locosim::tuning {

/// A scale on which equal steps are equal ratios, except near zero, which it crosses evenly. Most metrics are close to
/// a product of powers of the stats, and so close to a straight line when both are on such a scale.
struct RatioScale {
  double nearZero = 1;

  [[nodiscard]] double positionOf(double value) const {
    return std::copysign(naturalLog(1 + std::abs(value) / nearZero), value);
  }
  [[nodiscard]] double valueAt(double position) const {
    return std::copysign(nearZero * (exponential(std::abs(position)) - 1), position);
  }
};

/// How far a single value may be missed, as a share of it.
inline constexpr double kRelativeTolerance = 0.01;

/// Why a target is there.
enum class Role {
  asked,
  held,      ///< It is to stay as it is, so a time gets no frame of slack.
  borrowed,  ///< From another preset or a log. One that is out of reach is given up, so that the rest can be met.
  wished,    ///< Borrowed without being named, so the nearest result is worth saving.
};

struct Target {
  const Metric* metric;
  Range range;
  bool singleValue = false;  ///< The mean across rates should be near `range.low`. Otherwise every rate is in range.
  Role role = Role::asked;
  std::optional<double> tolerance = {};  ///< Of a single value, in place of the usual one.
  bool mayFallShort = true;              ///< Or else a single value is met only from above.

  /// By more than the rounding in a sum of floats.
  [[nodiscard]] bool isAbove(double value) const { return value < range.low && movedNoticeably(range.low, value); }
  [[nodiscard]] bool mayBeGivenUp() const { return role == Role::borrowed || role == Role::wished; }
};

Metrics metricsOf(const std::vector<Target>& targets);

/// The top speeds and the feel metrics, with those that do most to make a feel first.
Metrics wholeFeel();

/// A metric across the frame rates. All three are never if it is never at any rate.
struct RateSpan {
  double lowest;
  double mean;
  double highest;

  static RateSpan of(std::span<const double> values);
};

/// A target on a RatioScale of its own.
class Gauge {
 public:
  /// `frameSeconds` is the mean length of a frame across the rates.
  Gauge(const Target& target, double frameSeconds);

  /// The changes of position that would bring a reading onto the target. Where none can, `least` exceeds `most`.
  struct Gap {
    double least;
    double most;
  };

  /// Widens the target just enough to take in a reading that misses it.
  void settleFor(const RateSpan& reading);

  [[nodiscard]] bool isMet(const RateSpan& reading) const;
  /// `reading` must not be never.
  [[nodiscard]] Gap gapOf(const RateSpan& reading) const;
  [[nodiscard]] double positionOf(const RateSpan& reading) const { return scale_.positionOf(reading.mean); }
  /// The gap that counts as a miss of 1.
  [[nodiscard]] double slack() const { return slack_; }
  /// 0 on the target, the square of the gap in slacks near it, and huge for never.
  [[nodiscard]] double lossOf(const RateSpan& reading) const;
  /// How far the reading is from a single value, as a ratio; 0 for a range.
  [[nodiscard]] double offsetOf(const RateSpan& reading) const;

 private:
  [[nodiscard]] double endPositionOf(double end) const;

  Target target_;
  double tolerance_ = 0;  ///< Of a single value, in the metric's unit.
  RatioScale scale_;
  double slack_;
  double valuePosition_ = 0;  ///< Of a single value.
  bool acceptsNever_ = false;
  Gap aim_{};  ///< Positions a little inside a range, so that a search does not come to rest just outside it.
};

// The stats that may change to meet the targets, and the one place where candidates are tried.

struct FreeStat {
  StatId stat;
  std::optional<float> low = {};
  std::optional<float> high = {};
};

class Parameter {
 public:
  /// An end that `free` leaves open is that of searchRange, with a reach of 100.
  Parameter(const FreeStat& free, const Stats& base);

  [[nodiscard]] StatId stat() const { return stat_; }
  /// The value in the preset, or the nearest that is allowed.
  [[nodiscard]] float home() const { return home_; }

  /// A step of 0.1 is about 10% of an amount.
  [[nodiscard]] double positionOf(float value) const;
  /// Always an allowed value.
  [[nodiscard]] float valueAt(double position) const;
  [[nodiscard]] float moved(float value, double step) const { return valueAt(positionOf(value) + step); }
  /// The size of the change from home, with a little extra for each digit that a designer would rather not type.
  [[nodiscard]] double costOf(float value) const;
  /// The allowed values just below and above with at most this many significant digits. 2.5 digits end in 0 or 5.
  [[nodiscard]] std::vector<float> roundingsOf(float value, double digits) const;

 private:
  StatId stat_;
  bool stepwise_;
  float low_;
  float high_;
  float home_;
  RatioScale scale_;
  double homePosition_;
};

/// The step at which a search reads a slope: wide enough to span a few stairs of a metric that is counted in frames.
inline constexpr double kProbeStep = 0.15;

struct TuneRequest {
  Stats base;
  std::vector<Target> targets;
  std::vector<FreeStat> free = {};  ///< If empty: every amount that moves a target, but for rules and those kept.
  std::vector<StatId> kept = {};
  std::vector<StatId> notInAsset = {};  ///< The asset to be patched has no field for these, so they are never free.
  const InputSource* trace = nullptr;
  std::vector<std::optional<double>> rates = {std::nullopt};
  std::uint64_t seed = 1;
  unsigned threads = 1;
  std::bitset<kMostStats> stated = {};  ///< By the preset, or by its asset.

  /// Whether the stat may be turned or suggested without being named.
  [[nodiscard]] bool offers(StatId stat) const {
    return !isOfTheWorld(stat) && (stated[stat.index()] || gameHas(base, stat));
  }
  [[nodiscard]] bool aimsAt(const Metric* metric) const {
    return std::ranges::count(targets, metric, &Target::metric) > 0;
  }
};

/// Some metrics at every rate of a request.
class SpanMeter {
 public:
  SpanMeter(const TuneRequest& request, Metrics metrics, double keptSeconds = kKeptForFewUses);

  /// Throws StepFailure.
  [[nodiscard]] std::vector<RateSpan> of(const Stats& preset) const { return read({&preset, 1}, metrics_, false); }
  /// Some of its metrics, for the first candidate, then the second, and so on. One that fails reads as never.
  [[nodiscard]] std::vector<RateSpan> ofCandidates(std::span<const Stats> presets, const Metrics& some) const {
    return read(presets, some, true);
  }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  [[nodiscard]] double meanFrameSeconds() const { return meanFrameSeconds_; }

 private:
  [[nodiscard]] std::vector<RateSpan> read(std::span<const Stats> presets, const Metrics& some,
                                           bool passesOverFailures) const;

  Metrics metrics_;
  std::deque<Evaluator> evaluators_;
  std::size_t presetsPerTask_;
  unsigned threads_;
  double meanFrameSeconds_ = 0;
};

/// The targets, the whole feel and any trace's metrics, in the order of the table, and how they read before tuning.
struct Untuned {
  /// Throws Error if a target needs a trace and there is none, or if the preset cannot be played.
  explicit Untuned(const TuneRequest& request);

  SpanMeter meter;
  std::vector<RateSpan> readings;
};

/// A value for each parameter.
using Setting = std::vector<float>;

/// A setting that was played, and how near it came.
struct TriedSetting {
  Setting setting;
  std::vector<RateSpan> readings;        ///< One for each target.
  std::vector<std::size_t> missed = {};  ///< Targets.
  double loss = 0;

  [[nodiscard]] bool meetsAll() const { return missed.empty(); }
  [[nodiscard]] bool isNearerThan(const TriedSetting& other) const {
    return meetsAll() != other.meetsAll() ? meetsAll() : loss < other.loss;
  }
};

/// For each stat and each target, whether the one moves the other.
using Influence = std::vector<std::vector<bool>>;

inline bool anyMoves(const Influence& influence, std::size_t target) {
  return std::ranges::any_of(influence, [&](const std::vector<bool>& moves) { return moves[target]; });
}

class Problem {
 public:
  explicit Problem(const TuneRequest& request);

  [[nodiscard]] const std::vector<Gauge>& gauges() const { return gauges_; }
  [[nodiscard]] const std::vector<Parameter>& parameters() const { return parameters_; }
  /// Of the parameters.
  [[nodiscard]] const Influence& influence() const { return influence_; }
  [[nodiscard]] Influence influenceOf(const std::vector<FreeStat>& stats) const;

  /// Widens each target that this setting misses, just enough for it to meet them all.
  void settleFor(const TriedSetting& nearest);

  /// How many settings one stage of a search may try. It follows from the Cost that the controller states.
  [[nodiscard]] std::size_t budget() const { return budget_; }
  /// How many may be tried on the off chance in one round, of which a stage has up to about a hundred.
  [[nodiscard]] std::size_t breadth() const { return budget_ / 100; }

  [[nodiscard]] Setting home() const;
  [[nodiscard]] Stats statsAt(const Setting& setting) const;
  [[nodiscard]] Setting settingOf(const Stats& stats) const;
  /// The parameters that are away from home.
  [[nodiscard]] std::vector<std::size_t> changedIn(const Setting& setting) const;

  [[nodiscard]] std::vector<TriedSetting> tryOut(std::vector<Setting> settings) const;
  [[nodiscard]] TriedSetting tryOut(const Setting& setting) const {
    return tryOut(std::vector<Setting>{setting}).front();
  }

 private:
  Stats base_;
  SpanMeter meter_;
  std::size_t budget_;
  std::vector<Gauge> gauges_;
  std::vector<Parameter> parameters_;
  Influence influence_;
};

// The searches: for any setting that meets the targets, and then for the gentlest.

/// A local search by damped Gauss-Newton.
struct Descent {
  std::vector<std::size_t> parameters;  ///< Those that it may turn.
  TriedSetting best;                    ///< Where it starts, and then the nearest that it has found.
};

/// Runs each until it meets the targets or stops gaining. As many as the budget allows advance together, the first
/// first, and share batches. On a small budget, the rest are given up soon after one has met the targets.
void descend(const Problem& problem, std::span<Descent> descents, Random& random);

/// One descent from the preset, which turns every parameter.
TriedSetting descendWithAll(const Problem& problem, Random& random);

/// Any setting that meets the targets, or else the nearest found. A descent comes first; where that fails, as on a
/// plateau or a cliff, differential evolution searches the whole space.
TriedSetting findFeasible(const Problem& problem, Random& random);

/// Of the answers that can be found, the one that disturbs the rest of the feel least, by a small change to few stats
/// in round numbers; or else the nearest result. `known` meets the targets. Every rounded setting is tried before it is
/// taken.
Stats gentlestAnswer(const TuneRequest& request, const Untuned& untuned, const std::optional<Stats>& known,
                     Random& random);

}  // namespace locosim::tuning
