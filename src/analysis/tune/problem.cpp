#include "analysis/tune/problem.hpp"

#include <algorithm>

#include "analysis/sensitivity.hpp"
#include "base/parallel.hpp"

namespace locosim {
namespace {

Metrics metricsOf(const std::vector<Target>& targets) {
  Metrics metrics;
  for (const Target& target : targets) metrics.push_back(target.metric);
  return metrics;
}

std::vector<FreeStat> freeByDefault(const std::vector<StatId>& kept) {
  std::vector<FreeStat> free;
  for (const StatId stat : kAllStats) {
    const bool isKept = std::find(kept.begin(), kept.end(), stat) != kept.end();
    if (isAmount(stat) && stat->group != StatGroup::rule && !isKept) free.push_back({stat});
  }
  return free;
}

}  // namespace

SpanMeter::SpanMeter(const TuneRequest& request, const Metrics& metrics)
    : metricCount_(metrics.size()),
      // A batch of manoeuvres takes less time than starting a thread.
      threads_(request.trace != nullptr ? request.threads : 1) {
  for (const std::optional<double> fps : request.rates) {
    const Survey survey{metrics, request.trace, fps};
    evaluators_.emplace_back(survey, request.base);
    meanFrameSeconds_ += 1 / survey.feelFps() / static_cast<double>(request.rates.size());
  }
}

std::vector<RateSpan> SpanMeter::of(std::span<const Stats> presets) const {
  std::vector<RateSpan> readings(presets.size() * metricCount_);
  runInOrder((presets.size() + kWidestBatch - 1) / kWidestBatch, threads_, [&](std::uint64_t batch) {
    const std::size_t first = batch * kWidestBatch;
    const std::span<const Stats> some = presets.subspan(first, std::min(kWidestBatch, presets.size() - first));
    std::vector<std::vector<double>> byRate;
    for (const Evaluator& evaluator : evaluators_) byRate.push_back(evaluator.evaluate(some));
    std::vector<double> acrossRates(byRate.size());
    for (std::size_t i = 0; i < some.size() * metricCount_; ++i) {
      for (std::size_t rate = 0; rate < byRate.size(); ++rate) acrossRates[rate] = byRate[rate][i];
      readings[first * metricCount_ + i] = RateSpan::of(acrossRates);
    }
    return Finish{};
  });
  return readings;
}

Problem::Problem(const TuneRequest& request) : base_(request.base), readings_(request, metricsOf(request.targets)) {
  for (const Target& target : request.targets) gauges_.emplace_back(target, readings_.meanFrameSeconds());
  const std::vector<FreeStat> free = request.free.empty() ? freeByDefault(request.kept) : request.free;
  const std::vector<std::vector<bool>> influence = influenceOf(free);
  for (std::size_t i = 0; i < free.size(); ++i) {
    if (request.free.empty() && std::count(influence[i].begin(), influence[i].end(), true) == 0) continue;
    knobs_.emplace_back(free[i], base_);
    moves_.push_back(influence[i]);
  }
}

std::vector<std::vector<bool>> Problem::influenceOf(const std::vector<FreeStat>& stats) const {
  // One stat at zero can hide another, so each is also tried with the zeros at their defaults.
  std::vector<Stats> anchors{base_, base_};
  for (const FreeStat& free : stats) {
    if (base_[free.stat] == 0) anchors[1][free.stat] = free.stat->defaultValue;
  }
  if (anchors[1] == base_) anchors.pop_back();

  constexpr double kWideStep = 1.2;
  std::vector<std::vector<bool>> influence(stats.size(), std::vector<bool>(gauges_.size()));
  for (const Stats& anchor : anchors) {
    std::vector<Stats> presets{anchor};
    for (const FreeStat& free : stats) {
      const Knob knob(free, anchor);
      for (const double step : {-kWideStep, kWideStep})
        presets.emplace_back(anchor)[free.stat] = knob.moved(knob.home(), step);
    }
    const std::vector<RateSpan> readings = readings_.of(presets);
    for (std::size_t i = gauges_.size(); i < readings.size(); ++i) {
      const std::size_t target = i % gauges_.size();
      if (movedNoticeably(readings[target].mean, readings[i].mean))
        influence[(i / gauges_.size() - 1) / 2][target] = true;
    }
  }
  return influence;
}

void Problem::settleFor(const Attempt& nearest) {
  for (std::size_t i = 0; i < gauges_.size(); ++i) {
    if (!gauges_[i].isMet(nearest.readings[i])) gauges_[i].settleFor(nearest.readings[i]);
  }
}

Setting Problem::home() const {
  Setting setting;
  for (const Knob& knob : knobs_) setting.push_back(knob.home());
  return setting;
}

Stats Problem::statsAt(const Setting& setting) const {
  Stats stats = base_;
  for (std::size_t i = 0; i < knobs_.size(); ++i) stats[knobs_[i].stat()] = setting[i];
  return stats;
}

std::vector<std::size_t> Problem::changedIn(const Setting& setting) const {
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < knobs_.size(); ++i) {
    if (setting[i] != knobs_[i].home()) changed.push_back(i);
  }
  return changed;
}

std::vector<Attempt> Problem::attempt(std::vector<Setting> settings) const {
  std::vector<Stats> presets;
  presets.reserve(settings.size());
  for (const Setting& setting : settings) presets.push_back(statsAt(setting));
  const std::vector<RateSpan> readings = readings_.of(presets);
  std::vector<Attempt> attempts(settings.size());
  const RateSpan* next = readings.data();
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    Attempt& attempt = attempts[i];
    attempt.setting = std::move(settings[i]);
    attempt.readings.assign(next, next + gauges_.size());
    for (const Gauge& gauge : gauges_) {
      const bool met = gauge.isMet(*next);
      // A miss costs something however narrow, so that the nearest result meets what it can.
      attempt.misfit += gauge.misfitOf(*next++) + (met ? 0 : 1);
      attempt.meetsAll = attempt.meetsAll && met;
    }
  }
  return attempts;
}

}  // namespace locosim
