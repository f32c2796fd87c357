#include "analysis/tune/descent.hpp"

#include <algorithm>

#include "analysis/linear_system.hpp"

namespace locosim {
namespace {

/// For each target, its change of position per step of each knob.
using KnobSlopes = std::vector<std::vector<double>>;

double dotOf(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

/// The shortest step that, were the metrics straight lines, would close the gaps that are given.
std::vector<double> shortestStep(const Problem& problem, const KnobSlopes& slopes,
                                 const std::vector<std::optional<double>>& gaps) {
  std::vector<std::size_t> rows;
  std::vector<double> wanted;
  for (std::size_t target = 0; target < gaps.size(); ++target) {
    if (!gaps[target]) continue;
    rows.push_back(target);
    wanted.push_back(*gaps[target]);
  }
  std::vector<double> products;
  for (const std::size_t a : rows) {
    const double slack = problem.gauges()[a].slack();  // where targets pull apart, the tighter one gives less
    for (const std::size_t b : rows) products.push_back(dotOf(slopes[a], slopes[b]) + (a == b ? slack * slack : 0));
  }
  const std::vector<double> pulls = solveSymmetric(products, wanted);
  std::vector<double> step(slopes.front().size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < step.size(); ++i) step[i] += pulls[row] * slopes[rows[row]][i];
  }
  return step;
}

/// A range that is met joins in only if the step would leave it.
std::vector<double> stepFrom(const Problem& problem, const Attempt& from, const KnobSlopes& slopes) {
  std::vector<std::optional<double>> gaps(slopes.size());
  std::vector<double> step(slopes.front().size());
  for (bool joined = true; joined;) {
    joined = false;
    for (std::size_t target = 0; target < gaps.size(); ++target) {
      if (gaps[target] || isNever(from.readings[target].mean)) continue;
      const Gauge::Gap gap = problem.gauges()[target].gapOf(from.readings[target]);
      const double change = dotOf(slopes[target], step);
      if (gap.least < change && change < gap.most) continue;
      gaps[target] = gap.least >= gap.most ? (gap.least + gap.most) / 2 : std::clamp(change, gap.least, gap.most);
      joined = true;
    }
    if (joined) step = shortestStep(problem, slopes, gaps);
  }
  return step;
}

/// One descent in progress. Each round it proposes some settings, and learns from their attempts.
class Walker {
 public:
  Walker(const Problem& problem, Descent& descent) : problem_(problem), descent_(descent) {}

  [[nodiscard]] bool finished() const {
    constexpr int kMostIdleRounds = 2;
    const bool mayStillWin = isClose() && idleRounds_ < 2 * kMostIdleRounds;
    return descent_.best.meetsAll || descent_.knobs.empty() || (idleRounds_ >= kMostIdleRounds && !mayStillWin);
  }

  /// Returns how many it added.
  std::size_t propose(std::vector<Setting>& settings, Random& random) const {
    const std::size_t before = settings.size();
    const Setting& from = descent_.best.setting;
    const std::vector<double> step =
        slopes_.empty() ? std::vector<double>(descent_.knobs.size()) : stepFrom(problem_, descent_.best, slopes_);
    double longest = 1;
    for (const double part : step) longest = std::max(longest, std::abs(part));
    const Setting centre = along(from, step, (idleRounds_ > 0 ? 0.5 : 1) / longest);
    for (const std::size_t knob : descent_.knobs) {
      for (const double side : {-kProbeStep, kProbeStep}) {
        settings.emplace_back(centre)[knob] = problem_.knobs()[knob].moved(centre[knob], side);
      }
    }
    if (!slopes_.empty()) settings.push_back(centre);
    // Near the end the stairs matter more than the slope, and only trying finds the right one.
    for (std::size_t i = 0; isClose() && i < 4 * descent_.knobs.size(); ++i) {
      std::vector<double> shake = step;
      const double reach = random.between(0.005, 0.05);
      for (double& part : shake) part = part / longest + random.between(-reach, reach);
      settings.push_back(along(from, shake, 1));
    }
    return settings.size() - before;
  }

  void learn(std::span<const Attempt> attempts) {
    constexpr double kRealGain = 0.8;
    const bool knewSlopes = !slopes_.empty();
    slopes_.assign(problem_.gauges().size(), std::vector<double>(descent_.knobs.size()));
    for (std::size_t i = 0; i < descent_.knobs.size(); ++i) learnSlope(i, attempts[2 * i], attempts[2 * i + 1]);
    const double before = descent_.best.misfit;
    for (const Attempt& attempt : attempts) {
      if (attempt.isNearerThan(descent_.best)) descent_.best = attempt;
    }
    idleRounds_ = descent_.best.misfit < kRealGain * before || !knewSlopes ? 0 : idleRounds_ + 1;
  }

 private:
  [[nodiscard]] bool isClose() const {
    constexpr double kFewSlacks = 12;
    return descent_.best.misfit < kFewSlacks;
  }

  [[nodiscard]] Setting along(Setting setting, const std::vector<double>& step, double share) const {
    for (std::size_t i = 0; i < step.size(); ++i) {
      const std::size_t knob = descent_.knobs[i];
      if (step[i] != 0) setting[knob] = problem_.knobs()[knob].moved(setting[knob], share * step[i]);
    }
    return setting;
  }

  void learnSlope(std::size_t index, const Attempt& below, const Attempt& above) {
    const std::size_t knob = descent_.knobs[index];
    const double run =
        problem_.knobs()[knob].positionOf(above.setting[knob]) - problem_.knobs()[knob].positionOf(below.setting[knob]);
    for (std::size_t target = 0; run > 0 && target < slopes_.size(); ++target) {
      const RateSpan& low = below.readings[target];
      const RateSpan& high = above.readings[target];
      if (isNever(low.mean) || isNever(high.mean) || low.mean == high.mean) continue;
      const Gauge& gauge = problem_.gauges()[target];
      slopes_[target][index] = (gauge.positionOf(high) - gauge.positionOf(low)) / run;
    }
  }

  const Problem& problem_;
  Descent& descent_;
  KnobSlopes slopes_;
  int idleRounds_ = 0;
};

}  // namespace

void descend(const Problem& problem, std::span<Descent> descents, Random& random) {
  std::vector<Walker> walkers;
  for (Descent& descent : descents) walkers.emplace_back(problem, descent);
  for (;;) {
    std::vector<Setting> settings;
    std::vector<std::size_t> counts;
    for (const Walker& walker : walkers) counts.push_back(walker.finished() ? 0 : walker.propose(settings, random));
    if (settings.empty()) return;
    const std::vector<Attempt> attempts = problem.attempt(std::move(settings));
    std::span<const Attempt> rest = attempts;
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      if (counts[i] > 0) walkers[i].learn(rest.first(counts[i]));
      rest = rest.subspan(counts[i]);
    }
  }
}

}  // namespace locosim
