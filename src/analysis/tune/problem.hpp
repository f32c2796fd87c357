// The targets, the stats that may change to meet them, and the one place where candidates are tried.
#pragma once

#include <deque>

#include "analysis/tune/knob.hpp"
#include "analysis/tune/target.hpp"
#include "sim/evaluator.hpp"

namespace locosim {

struct TuneRequest {
  Stats base;
  std::vector<Target> targets;
  std::vector<FreeStat> free = {};  ///< If empty: every amount that moves a target, but for rules and those kept.
  std::vector<StatId> kept = {};
  const InputSource* trace = nullptr;
  std::vector<std::optional<double>> rates = {std::nullopt};
  std::uint64_t seed = 1;
  unsigned threads = 1;
};

/// Some metrics at every rate of a request.
class SpanMeter {
 public:
  SpanMeter(const TuneRequest& request, const Metrics& metrics);

  /// Those of the first preset, then of the second, and so on.
  [[nodiscard]] std::vector<RateSpan> of(std::span<const Stats> presets) const;
  [[nodiscard]] double meanFrameSeconds() const { return meanFrameSeconds_; }

 private:
  std::deque<Evaluator> evaluators_;
  std::size_t metricCount_;
  unsigned threads_;
  double meanFrameSeconds_ = 0;
};

/// A value for each knob.
using Setting = std::vector<float>;

struct Attempt {
  Setting setting;
  std::vector<RateSpan> readings;  ///< One for each target.
  double misfit = 0;
  bool meetsAll = true;

  [[nodiscard]] bool isNearerThan(const Attempt& other) const {
    return meetsAll != other.meetsAll ? meetsAll : misfit < other.misfit;
  }
};

class Problem {
 public:
  /// Throws Error if a target needs a trace and there is none.
  explicit Problem(const TuneRequest& request);

  [[nodiscard]] const std::vector<Gauge>& gauges() const { return gauges_; }
  [[nodiscard]] const std::vector<Knob>& knobs() const { return knobs_; }
  [[nodiscard]] bool moves(std::size_t knob, std::size_t target) const { return moves_[knob][target]; }
  /// For each of these stats and each target, whether the one moves the other.
  [[nodiscard]] std::vector<std::vector<bool>> influenceOf(const std::vector<FreeStat>& stats) const;

  /// Widens each target that this attempt misses, just enough for it to meet them all.
  void settleFor(const Attempt& nearest);

  [[nodiscard]] Setting home() const;
  [[nodiscard]] Stats statsAt(const Setting& setting) const;
  /// The knobs that are away from home.
  [[nodiscard]] std::vector<std::size_t> changedIn(const Setting& setting) const;

  [[nodiscard]] std::vector<Attempt> attempt(std::vector<Setting> settings) const;
  [[nodiscard]] Attempt attempt(const Setting& setting) const { return attempt(std::vector<Setting>{setting}).front(); }

 private:
  Stats base_;
  SpanMeter readings_;
  std::vector<Gauge> gauges_;
  std::vector<Knob> knobs_;
  std::vector<std::vector<bool>> moves_;
};

}  // namespace locosim
