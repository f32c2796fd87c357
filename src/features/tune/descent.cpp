// The local search: damped Gauss-Newton, on slopes from central differences.
//
// Stats and metrics are taken as positions on ratio scales, where most metrics are nearly straight lines. Each round
// reads the slopes by probing either side of a centre, and takes the shortest step that would close the gaps to the
// targets if the lines were straight. A metric that is counted in frames is a staircase, so the probes are wide enough
// to span several stairs, and the last few stairs are found by trying at random.
#include <algorithm>
#include <numeric>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// Slopes are not trusted further than this, which is a factor of e.
constexpr double kLongestStep = 1;
/// A round is idle if it leaves more than this share of the loss.
constexpr double kRealGain = 0.8;
/// One bad step is allowed for.
constexpr int kMostIdleRounds = 2;
/// A loss below this is within about three tolerances of the targets, where the stairs matter more than the slope.
constexpr double kCloseLoss = 12;
/// Random tries near the end of a step, for each parameter. They stray by half a tolerance to five.
constexpr std::size_t kShakesPerParameter = 4;
constexpr double kLeastShake = 0.005;
constexpr double kMostShake = 0.05;
/// Once one descent has met the targets, its rivals get this many full rounds in all, for each of its parameters.
constexpr std::size_t kRoundsForRivals = 8;
/// Positions to try for a stat that is 0: from a fifth of its usual size to twenty times it.
constexpr std::array kLeapsFromZero{1.5, 3.0, 4.5, 6.0};

/// For each target, its change of position per step of each parameter.
using Jacobian = std::vector<std::vector<double>>;

double dotOf(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The damped least-norm step, J' (J J' + D)^-1 gaps, over the targets that have a gap. The damping D is the square of
/// each target's slack, so that where targets pull apart the tighter one gives less.
std::vector<double> shortestStep(const Problem& problem, const Jacobian& slopes,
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
    const double slack = problem.gauges()[a].slack();
    for (const std::size_t b : rows) products.push_back(dotOf(slopes[a], slopes[b]) + (a == b ? slack * slack : 0));
  }
  const std::vector<double> pulls = solveSymmetric(products, wanted);
  std::vector<double> step(slopes.front().size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < step.size(); ++i) step[i] += pulls[row] * slopes[rows[row]][i];
  }
  return step;
}

/// Ranges are an active set: one that is met joins in only if the step would leave it.
std::vector<double> stepFrom(const Problem& problem, const TriedSetting& from, const Jacobian& slopes) {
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

/// One descent in progress. Each turn proposes probes or a step, and learns how they read.
class GaussNewton {
 public:
  GaussNewton(const Problem& problem, Descent& descent)
      : problem_(problem), descent_(descent), centre_(descent.best.setting) {}

  /// None once it has met the targets or stopped gaining.
  std::vector<Setting> propose(Random& random) {
    if (descent_.best.meetsAll() || descent_.parameters.empty() || idleRounds_ >= kMostIdleRounds) return {};
    return probing_ ? probes() : steps(random);
  }

  void learn(std::span<const TriedSetting> results) {
    for (const TriedSetting& tried : results) {
      if (tried.isNearerThan(descent_.best)) descent_.best = tried;
    }
    if (probing_) learnSlopes(results);
    // A step is followed by probes, except near the end, where new slopes would say the same as the old.
    probing_ = !probing_ && !isClose();
    if (probing_) return;
    idleRounds_ = descent_.best.loss < kRealGain * lossBeforeRound_ ? 0 : idleRounds_ + 1;
    lossBeforeRound_ = descent_.best.loss;
  }

 private:
  [[nodiscard]] bool isClose() const { return descent_.best.loss < kCloseLoss; }

  /// Below and above the centre, for each parameter in turn; then any leaps.
  [[nodiscard]] std::vector<Setting> probes() const {
    std::vector<Setting> settings;
    for (const std::size_t parameter : descent_.parameters) {
      for (const double side : {-kProbeStep, kProbeStep})
        settings.emplace_back(centre_)[parameter] = problem_.parameters()[parameter].moved(centre_[parameter], side);
    }
    // Never has no slope, and a stat at zero may be what switches a move off.
    const auto readsNever = [](const RateSpan& reading) { return isNever(reading.mean); };
    if (!slopes_.empty() || std::ranges::none_of(descent_.best.readings, readsNever)) return settings;
    for (const std::size_t parameter : descent_.parameters) {
      if (centre_[parameter] != 0) continue;
      for (const double leap : kLeapsFromZero)
        settings.emplace_back(centre_)[parameter] = problem_.parameters()[parameter].moved(0, leap);
    }
    return settings;
  }

  /// The end of the step, which is the next centre; then any shakes.
  std::vector<Setting> steps(Random& random) {
    std::vector<double> step = stepFrom(problem_, descent_.best, slopes_);
    double excess = 1;
    for (const double part : step) excess = std::max(excess, std::abs(part) / kLongestStep);
    for (double& part : step) part /= excess;
    centre_ = bestMovedBy(step);
    std::vector<Setting> settings{centre_};
    const std::size_t shakes = isClose() ? std::min(kShakesPerParameter * step.size(), problem_.breadth()) : 0;
    for (std::size_t i = 0; i < shakes; ++i) {
      std::vector<double> shaken = step;
      const double reach = random.between(kLeastShake, kMostShake);
      for (double& part : shaken) part += random.between(-reach, reach);
      settings.push_back(bestMovedBy(shaken));
    }
    return settings;
  }

  [[nodiscard]] Setting bestMovedBy(const std::vector<double>& step) const {
    Setting setting = descent_.best.setting;
    for (std::size_t i = 0; i < step.size(); ++i) {
      const std::size_t parameter = descent_.parameters[i];
      if (step[i] != 0) setting[parameter] = problem_.parameters()[parameter].moved(setting[parameter], step[i]);
    }
    return setting;
  }

  void learnSlopes(std::span<const TriedSetting> probed) {
    slopes_.assign(problem_.gauges().size(), std::vector<double>(descent_.parameters.size()));
    for (std::size_t i = 0; i < descent_.parameters.size(); ++i) {
      const TriedSetting& below = probed[2 * i];
      const TriedSetting& above = probed[2 * i + 1];
      const std::size_t index = descent_.parameters[i];
      const Parameter& parameter = problem_.parameters()[index];
      const double run = parameter.positionOf(above.setting[index]) - parameter.positionOf(below.setting[index]);
      for (std::size_t target = 0; run > 0 && target < slopes_.size(); ++target) {
        const RateSpan& low = below.readings[target];
        const RateSpan& high = above.readings[target];
        if (isNever(low.mean) || isNever(high.mean) || low.mean == high.mean) continue;
        const Gauge& gauge = problem_.gauges()[target];
        slopes_[target][i] = (gauge.positionOf(high) - gauge.positionOf(low)) / run;
      }
    }
  }

  const Problem& problem_;
  Descent& descent_;
  Setting centre_;
  Jacobian slopes_;
  bool probing_ = true;
  double lossBeforeRound_ = std::numeric_limits<double>::infinity();
  int idleRounds_ = 0;
};

}  // namespace

void descend(const Problem& problem, std::span<Descent> descents, Random& random) {
  std::vector<GaussNewton> solvers;
  for (Descent& descent : descents) solvers.emplace_back(problem, descent);
  for (std::size_t spent = 0;;) {
    const auto isEnough = [&](const Descent& descent) {
      return descent.best.meetsAll() && spent >= kRoundsForRivals * problem.breadth() * descent.parameters.size();
    };
    if (std::ranges::any_of(descents, isEnough)) return;
    std::vector<Setting> settings;
    std::vector<std::size_t> counts;  // from each solver that was asked
    for (std::size_t running = 0; counts.size() < solvers.size() && running < problem.breadth();) {
      std::vector<Setting> proposed = solvers[counts.size()].propose(random);
      counts.push_back(proposed.size());
      if (!proposed.empty()) ++running;
      std::ranges::move(proposed, std::back_inserter(settings));
    }
    spent += settings.size();
    if (settings.empty()) return;
    const std::vector<TriedSetting> results = problem.tryOut(std::move(settings));
    std::span<const TriedSetting> rest = results;
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] > 0) solvers[i].learn(rest.first(counts[i]));
      rest = rest.subspan(counts[i]);
    }
  }
}

}  // namespace locosim::tuning
