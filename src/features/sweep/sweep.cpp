#include "features/sweep/sweep.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "base/format.hpp"

namespace locosim::sweeping {
namespace {

/// Sets the stats that a row varies, and returns its frame rate.
std::optional<double> applyRow(const SweepPlan& plan, const double* row, Stats& stats) {
  std::optional<double> fps = plan.survey.fps;
  for (const Variable& variable : plan.rows->variables()) {
    if (variable.stat) {
      stats[*variable.stat] = static_cast<float>(*row++);
    } else {
      fps = *row++;
    }
  }
  return fps;
}

/// An Evaluator for each frame rate in use.
class EvaluatorCache {
 public:
  explicit EvaluatorCache(const SweepPlan& plan) : plan_(plan) {}

  std::shared_ptr<const Evaluator> at(std::optional<double> fps, const Stats& typical) {
    constexpr std::size_t kMostKept = 8;
    const std::lock_guard lock(mutex_);
    if (!kept_.contains(fps)) {
      if (kept_.size() == kMostKept) kept_.erase(kept_.begin());
      Survey survey = plan_.survey;
      survey.fps = fps;
      kept_.emplace(fps, std::make_shared<Evaluator>(survey, typical));
    }
    return kept_.at(fps);
  }

 private:
  const SweepPlan& plan_;
  std::mutex mutex_;
  std::map<std::optional<double>, std::shared_ptr<const Evaluator>> kept_;
};

SweepBlock evaluateBlock(const SweepPlan& plan, EvaluatorCache& evaluators, std::uint64_t first, std::size_t count) {
  const std::size_t variableCount = plan.rows->variables().size();
  const std::size_t metricCount = plan.survey.metrics.size();
  std::vector<double> variables(count * variableCount);
  plan.rows->read(first, variables);

  // Lanes share dt, so the rows are batched by rate.
  struct Group {
    std::vector<std::size_t> rows;
    std::vector<Stats> presets;
  };
  std::map<std::optional<double>, Group> groups;
  Stats stats = plan.base;
  for (std::size_t row = 0; row < count; ++row) {
    Group& group = groups[applyRow(plan, variables.data() + row * variableCount, stats)];
    if (row == 0) group.presets.reserve(count);
    group.rows.push_back(row);
    group.presets.push_back(stats);
  }

  SweepBlock block{first, variableCount + metricCount, std::vector<double>(count * (variableCount + metricCount))};
  for (const auto& [fps, group] : groups) {
    std::vector<double> metrics;
    try {
      metrics = evaluators.at(fps, group.presets.front())->evaluate(group.presets);
    } catch (const StepFailure& failure) {
      const double* value = variables.data() +
                            group.rows[static_cast<std::size_t>(failure.preset - group.presets.data())] * variableCount;
      std::vector<std::string> row;
      for (const Variable& variable : plan.rows->variables())
        row.push_back(fmt::format("{}={}", variable.name(), variableText(variable, *value++)));
      fail("{}, in the row with {}", failure.what(), join(row));
    }
    for (std::size_t i = 0; i < group.rows.size(); ++i) {
      double* row = block.values.data() + group.rows[i] * block.width;
      row = std::copy_n(variables.data() + group.rows[i] * variableCount, variableCount, row);
      std::copy_n(metrics.data() + i * metricCount, metricCount, row);
    }
  }
  return block;
}

/// Enough to fill the lanes at each rate, and few enough that every thread gets many blocks.
std::uint64_t blockSizeFor(const SweepPlan& plan, std::uint64_t rows) {
  constexpr std::uint64_t kBlocksPerThread = 32;
  constexpr std::uint64_t kMostBatches = kLargestCohort / kWidestBatch;
  constexpr std::uint64_t kMostRates = 8;
  std::uint64_t rates = 1;
  for (const Axis& axis : plan.rows->axes()) {
    if (!axis.variable.stat) rates = std::min(axis.size, kMostRates);
  }
  const std::uint64_t smallest = kWidestBatch * rates;
  // A script on lanes gains more by a large batch than by an even share of the work.
  const std::optional<LanesReport> lanes = plan.base.controller().lanes();
  const std::uint64_t blocks = plan.threads * (lanes && lanes->runsOnLanes ? 1 : kBlocksPerThread);
  return smallest * std::clamp<std::uint64_t>(rows / (smallest * blocks), 1, kMostBatches);
}

}  // namespace

void requirePlayable(const SweepPlan& plan) {
  const InputSource* trace = plan.survey.trace;
  const bool raw = trace != nullptr && trace->facts().rawStick;
  const Start start = trace != nullptr ? trace->facts().start : Start{};
  std::optional<double> fastest;
  Stats stats = plan.base;
  std::vector<double> row(plan.rows->variables().size());
  const auto examineRow = [&] {
    fastest = std::max(fastest, applyRow(plan, row.data(), stats));
    if (raw) requireRawStickRange(stats);
    onGroundOf(start, stats);
  };
  if (const std::vector<Axis>& axes = plan.rows->axes(); !axes.empty()) {
    // The hardest corner: the widest dead zone, the least room above it, the steepest slope, and the most frames.
    std::ranges::transform(axes, row.begin(), [](const Axis& axis) {
      if (axis.variable.stat == slopeStat()) return std::max(-axis.low, axis.high);
      return axis.variable.stat && !(*axis.variable.stat)->above.empty() ? axis.low : axis.high;
    });
    examineRow();
  } else {
    for (std::uint64_t index = 0; index < plan.rows->size(); ++index) {
      plan.rows->read(index, row);
      examineRow();
    }
  }
  EvaluatorCache(plan).at(fastest, stats);
}

void sweep(const SweepPlan& plan, const std::function<Finish(const SweepBlock&)>& digest) {
  const std::uint64_t rows = plan.rowCount();
  const std::uint64_t blockSize = blockSizeFor(plan, rows);
  EvaluatorCache evaluators(plan);
  runInOrder((rows + blockSize - 1) / blockSize, plan.threads, [&](std::uint64_t index) {
    const std::uint64_t done = index * blockSize;
    return digest(evaluateBlock(plan, evaluators, plan.firstRow() + done, std::min(blockSize, rows - done)));
  });
}

}  // namespace locosim::sweeping
