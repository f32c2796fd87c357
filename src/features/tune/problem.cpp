#include "features/tune/problem.hpp"

#include <algorithm>

#include "base/parallel.hpp"

namespace locosim::tuning {
namespace {

/// The multiples of the last digit's unit on either side of a value. Both are the value if it has no further digit.
std::array<float, 2> neighboursOf(float value, double digits) {
  const double size = std::abs(value);
  if (size < 1e-9) return {0, 0};
  // The unit is `step / perOne`, in whole numbers, so that tenths stay tenths.
  double step = 1;
  double perOne = 1;
  double lead = 1;
  for (int digit = 1; digit < static_cast<int>(digits); ++digit) lead *= 10;
  while (size * perOne < lead) perOne *= 10;
  while (size >= step * lead * 10) step *= 10;
  if (digits != std::floor(digits)) step /= 2;
  const double units = value * perOne / step;
  if (static_cast<float>(std::round(units) * step / perOne) == value) return {value, value};
  return {static_cast<float>(std::floor(units) * step / perOne), static_cast<float>(std::ceil(units) * step / perOne)};
}

/// What the controller's amounts are like, for one that is 0 both now and by default and so has no size of its own.
float typicalSizeIn(const Stats& stats) {
  std::vector<float> sizes{1};
  for (const StatId stat : stats.ids()) {
    if (isAmount(stat) && stat->defaultValue != 0) sizes.push_back(std::abs(stat->defaultValue));
  }
  std::ranges::sort(sizes);
  return sizes[sizes.size() / 2];
}

/// Those named, or else the amounts among the rules or among the other stats.
std::vector<FreeStat> freeIn(const TuneRequest& request, bool rules) {
  std::vector<FreeStat> free = request.free;
  for (const StatId stat : request.base.ids()) {
    if (request.free.empty() && isAmount(stat) && request.offers(stat) && stat->is(trait::rule) == rules)
      free.push_back({stat});
  }
  for (const std::vector<StatId>* fixed : {&request.kept, &request.notInAsset})
    std::erase_if(free, [&](const FreeStat& one) { return std::ranges::count(*fixed, one.stat) > 0; });
  return free;
}

Metrics reportedMetrics(const TuneRequest& request) {
  Metrics metrics = metricsOf(request.targets);
  for (const Metrics& more : {wholeFeel(), request.trace != nullptr ? traceMetrics() : Metrics()})
    metrics.insert(metrics.end(), more.begin(), more.end());
  std::sort(metrics.begin(), metrics.end());
  metrics.erase(std::unique(metrics.begin(), metrics.end()), metrics.end());
  return metrics;
}

/// A search plays its few manoeuvres hundreds of times.
constexpr double kKeptForSearch = 2;

std::size_t budgetFor(const TuneRequest& request) {
  constexpr double kSecondsInStage = 2;      // what a person waits without wondering
  constexpr double kFramesPerTarget = 100;   // a usual manoeuvre, with its run-up
  constexpr double kFramesToTopSpeed = 300;  // until it is known to be steady, where no stat states it
  constexpr double kLeast = 200;             // a few generations for each restart of the evolution
  constexpr double kMost = 100'000;          // by when every restart has converged
  const double wait = request.base.description().topSpeed ? 0 : kFramesToTopSpeed;
  const double frames = (wait + kFramesPerTarget * static_cast<double>(request.targets.size())) *
                        static_cast<double>(request.rates.size());
  return static_cast<std::size_t>(
      request.base.description().cost.batchedPlaysIn(kSecondsInStage, frames, kLeast, kMost));
}

}  // namespace

Parameter::Parameter(const FreeStat& free, const Stats& base) : stat_(free.stat), stepwise_(!isAmount(stat_)) {
  constexpr float kReach = 100;
  const float unit = !stepwise_ && base[stat_] == 0 && stat_->defaultValue == 0 ? typicalSizeIn(base) : 1;
  auto [lowest, highest] = searchRange(stat_, base, kReach * unit);
  // Above 0 it would catch a character at rest, which then meets many a target by never moving.
  if (stat_->is(trait::threshold) && base[stat_] < 0) highest = 0;
  low_ = free.low.value_or(std::min(lowest, free.high.value_or(highest)));
  high_ = free.high.value_or(std::max(highest, low_));
  home_ = std::clamp(base[stat_], low_, high_);
  const double size = std::abs(nonZeroValue(stat_, home_)) * (home_ == 0 ? unit : 1);
  const bool takesEitherSign = stat_->bounds.low < 0 && stat_->bounds.high > 0;
  scale_.nearZero = takesEitherSign ? size : size / 20;
  homePosition_ = positionOf(home_);
}

double Parameter::positionOf(float value) const { return stepwise_ ? value * kProbeStep : scale_.positionOf(value); }

float Parameter::valueAt(double position) const {
  constexpr double kFarthest = 100;
  if (position == homePosition_) return home_;
  position = std::clamp(position, -kFarthest, kFarthest);
  const double value = stepwise_ ? position / kProbeStep : scale_.valueAt(position);
  return static_cast<float>(std::clamp<double>(isContinuous(stat_) ? value : std::round(value), low_, high_)) + 0.0F;
}

double Parameter::costOf(float value) const {
  constexpr double kPerHalfDigit = 0.025;
  if (value == home_) return 0;
  double cost = std::abs(positionOf(value) - homePosition_);
  // What is next to nothing may as well be 0.
  if (!stepwise_ && value != 0 && std::abs(value) < scale_.nearZero / 2) cost += 0.5;
  for (const double digits : {2.0, 2.5, 3.0, 3.5, 4.0}) {
    if (neighboursOf(value, digits)[0] == value) return cost;
    cost += kPerHalfDigit;
  }
  return cost + 4 * kPerHalfDigit;
}

std::vector<float> Parameter::roundingsOf(float value, double digits) const {
  if (stepwise_) return {value};
  const std::array<float, 2> near = neighboursOf(value, digits);
  if (near[0] == near[1]) return {std::clamp(value, low_, high_)};
  return {std::clamp(near[0], low_, high_) + 0.0F, std::clamp(near[1], low_, high_) + 0.0F};
}

SpanMeter::SpanMeter(const TuneRequest& request, Metrics metrics, double keptSeconds)
    : metrics_(std::move(metrics)),
      presetsPerTask_(presetsAtOnce(request.base)),
      // A batch of manoeuvres takes less time than starting a thread.
      threads_(request.trace != nullptr || request.base.controller().lanes() || presetsPerTask_ < kWidestBatch
                   ? request.threads
                   : 1) {
  for (const std::optional<double> fps : request.rates) {
    const Survey survey{.metrics = metrics_, .trace = request.trace, .fps = fps, .keptSeconds = keptSeconds};
    evaluators_.emplace_back(survey, request.base);
    meanFrameSeconds_ += 1 / survey.feelFps(request.base) / static_cast<double>(request.rates.size());
  }
}

std::vector<RateSpan> SpanMeter::read(std::span<const Stats> presets, const Metrics& some,
                                      bool passesOverFailures) const {
  std::vector<RateSpan> readings(presets.size() * some.size());
  runInOrder((presets.size() + presetsPerTask_ - 1) / presetsPerTask_, threads_, [&](std::uint64_t batch) {
    const std::size_t first = batch * presetsPerTask_;
    const std::span<const Stats> share = presets.subspan(first, std::min(presetsPerTask_, presets.size() - first));
    std::vector<std::vector<double>> byRate;
    for (const Evaluator& evaluator : evaluators_)
      byRate.push_back(evaluator.evaluate(share, some, passesOverFailures));
    std::vector<double> acrossRates(byRate.size());
    for (std::size_t i = 0; i < share.size() * some.size(); ++i) {
      for (std::size_t rate = 0; rate < byRate.size(); ++rate) acrossRates[rate] = byRate[rate][i];
      readings[first * some.size() + i] = RateSpan::of(acrossRates);
    }
    return Finish{};
  });
  return readings;
}

Untuned::Untuned(const TuneRequest& request)
    : meter(request, reportedMetrics(request)), readings(meter.of(request.base)) {}

Problem::Problem(const TuneRequest& request)
    : base_(request.base), meter_(request, metricsOf(request.targets), kKeptForSearch), budget_(budgetFor(request)) {
  for (const Target& target : request.targets) gauges_.emplace_back(target, meter_.meanFrameSeconds());
  std::vector<bool> wanted(gauges_.size(), true);
  const auto takeThoseThatAct = [&](const std::vector<FreeStat>& free) {
    const Influence influence = influenceOf(free);
    for (std::size_t i = 0; i < free.size(); ++i) {
      bool acts = !request.free.empty();
      for (std::size_t target = 0; target < wanted.size(); ++target)
        acts = acts || (wanted[target] && influence[i][target]);
      if (!acts) continue;
      parameters_.emplace_back(free[i], base_);
      influence_.push_back(influence[i]);
    }
  };
  takeThoseThatAct(freeIn(request, false));
  // To ask for a metric that only a rule decides, such as jump_buffer, is to ask for a change of that rule.
  const Metrics usual = defaultMetrics();
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const Target& target = request.targets[i];
    wanted[i] = target.role == Role::asked && std::ranges::count(usual, target.metric) == 0 && !anyMoves(influence_, i);
  }
  if (request.free.empty() && std::ranges::count(wanted, true) > 0) takeThoseThatAct(freeIn(request, true));
}

Influence Problem::influenceOf(const std::vector<FreeStat>& stats) const {
  // One stat at zero can hide another, so each is also tried with the zeros at their defaults.
  std::vector<Stats> anchors{base_, base_};
  for (const FreeStat& free : stats) {
    if (base_[free.stat] == 0) anchors[1][free.stat] = free.stat->defaultValue;
  }
  if (anchors[1] == base_) anchors.pop_back();

  // Twice the value, and under a third of it. The way down is the longer, since a cap acts only once it is low enough.
  constexpr std::array kWideSteps{0.7, -1.2};
  Influence influence(stats.size(), std::vector<bool>(gauges_.size()));
  for (const Stats& anchor : anchors) {
    const std::vector<RateSpan> before = meter_.ofCandidates({&anchor, 1}, meter_.metrics());
    for (const double step : kWideSteps) {
      std::vector<std::size_t> open;  // the stats that are not yet known to move every target
      std::vector<Stats> presets;
      for (std::size_t i = 0; i < stats.size(); ++i) {
        if (std::ranges::count(influence[i], false) == 0) continue;
        const Parameter parameter(stats[i], anchor);
        open.push_back(i);
        presets.emplace_back(anchor)[parameter.stat()] = parameter.moved(parameter.home(), step);
      }
      const std::vector<RateSpan> after = meter_.ofCandidates(presets, meter_.metrics());
      for (std::size_t i = 0; i < after.size(); ++i) {
        const std::size_t target = i % gauges_.size();
        if (movedNoticeably(before[target].mean, after[i].mean)) influence[open[i / gauges_.size()]][target] = true;
      }
    }
  }
  return influence;
}

void Problem::settleFor(const TriedSetting& nearest) {
  for (const std::size_t target : nearest.missed) gauges_[target].settleFor(nearest.readings[target]);
}

Setting Problem::home() const {
  Setting setting;
  for (const Parameter& parameter : parameters_) setting.push_back(parameter.home());
  return setting;
}

Stats Problem::statsAt(const Setting& setting) const {
  Stats stats = base_;
  for (std::size_t i = 0; i < parameters_.size(); ++i) stats[parameters_[i].stat()] = setting[i];
  return stats;
}

Setting Problem::settingOf(const Stats& stats) const {
  Setting setting;
  for (const Parameter& parameter : parameters_) setting.push_back(stats[parameter.stat()]);
  return setting;
}

std::vector<std::size_t> Problem::changedIn(const Setting& setting) const {
  std::vector<std::size_t> changed;
  for (std::size_t i = 0; i < parameters_.size(); ++i) {
    if (setting[i] != parameters_[i].home()) changed.push_back(i);
  }
  return changed;
}

std::vector<TriedSetting> Problem::tryOut(std::vector<Setting> settings) const {
  std::vector<Stats> presets;
  presets.reserve(settings.size());
  for (const Setting& setting : settings) presets.push_back(statsAt(setting));
  const std::vector<RateSpan> readings = meter_.ofCandidates(presets, meter_.metrics());
  std::vector<TriedSetting> allTried;
  allTried.reserve(settings.size());
  for (Setting& setting : settings) {
    const std::span own(readings.data() + allTried.size() * gauges_.size(), gauges_.size());
    TriedSetting& tried = allTried.emplace_back(TriedSetting{std::move(setting), {own.begin(), own.end()}});
    for (std::size_t target = 0; target < gauges_.size(); ++target) {
      const bool met = gauges_[target].isMet(own[target]);
      // A miss costs something however narrow, so that the nearest result meets what it can.
      tried.loss += gauges_[target].lossOf(own[target]) + (met ? 0 : 1);
      if (!met) tried.missed.push_back(target);
    }
  }
  return allTried;
}

}  // namespace locosim::tuning
