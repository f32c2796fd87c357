// tune beside NLopt's derivative-free methods, on the same round trips and one thread. NLopt gets the same choice of
// stats, scales and loss, and the scalar engine, which is the faster for one preset at a time. It stops at its first
// answer, and does not go on to look for fewer stats or round numbers.
#include <nlopt.h>

#include "bench/timing.hpp"
#include "features/tune/problem.hpp"
#include "features/tune/tune.hpp"
#include "support/round_trips.hpp"

namespace locosim::bench {
namespace {

using namespace tuning;

constexpr int kProblems = 100;
constexpr int kMostEvaluations = 10'000;

struct Objective {
  const Problem& problem;
  Evaluator evaluator;
  Stats stats = {};
  bool met = false;
  int evaluations = 0;
};

double misfitAt(unsigned count, const double* position, double* /*gradient*/, void* context) {
  Objective& objective = *static_cast<Objective*>(context);
  if (objective.met) return 0;
  ++objective.evaluations;
  const std::vector<Parameter>& parameters = objective.problem.parameters();
  for (unsigned i = 0; i < count; ++i) objective.stats[parameters[i].stat()] = parameters[i].valueAt(position[i]);
  const std::vector<double> values = objective.evaluator.evaluate({&objective.stats, 1});
  double loss = 0;
  objective.met = true;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const RateSpan reading{values[i], values[i], values[i]};
    loss += objective.problem.gauges()[i].lossOf(reading);
    objective.met = objective.met && objective.problem.gauges()[i].isMet(reading);
  }
  return objective.met ? 0 : loss;
}

/// Within a factor of 4.5 of the defaults, which is far narrower than tune's own search. A method that gives up early
/// starts again from a random point.
Stats solveWith(nlopt_algorithm method, const TuneRequest& request) {
  const Problem problem(request);
  Survey survey{.metrics = {}, .instructionSet = InstructionSet::scalar};
  for (const Target& target : request.targets) survey.metrics.push_back(target.metric);
  Objective objective{problem, Evaluator(survey, request.base)};
  std::vector<double> position;
  std::vector<double> low;
  std::vector<double> high;
  for (const Parameter& parameter : problem.parameters()) {
    position.push_back(parameter.positionOf(parameter.home()));
    low.push_back(position.back() - 1.5);
    high.push_back(position.back() + 1.5);
  }
  nlopt_srand(request.seed);
  Random random(request.seed);
  nlopt_opt optimiser = nlopt_create(method, static_cast<unsigned>(position.size()));
  nlopt_set_min_objective(optimiser, misfitAt, &objective);
  nlopt_set_lower_bounds(optimiser, low.data());
  nlopt_set_upper_bounds(optimiser, high.data());
  nlopt_set_initial_step1(optimiser, 0.3);
  nlopt_set_stopval(optimiser, 1e-12);
  nlopt_set_xtol_abs1(optimiser, 1e-3);
  while (!objective.met && objective.evaluations < kMostEvaluations) {
    nlopt_set_maxeval(optimiser, kMostEvaluations - objective.evaluations++);
    double loss = 0;
    nlopt_optimize(optimiser, position.data(), &loss);
    for (std::size_t i = 0; i < position.size(); ++i) position[i] = random.between(low[i] + 0.8, high[i] - 0.8);
  }
  nlopt_destroy(optimiser);
  return objective.stats;
}

template <class Solve>
void race(std::string_view name, int rounds, Solve solve) {
  std::vector<TuneRequest> requests;
  for (int seed = 1; seed <= kProblems; ++seed) requests.push_back(test::roundTrip(static_cast<std::uint64_t>(seed)));
  std::vector<Stats> answers(requests.size());
  std::vector<double> seconds;
  for (int round = 0; round < rounds; ++round)
    seconds.push_back(secondsFor([&] { std::transform(requests.begin(), requests.end(), answers.begin(), solve); }));
  int met = 0;
  double changed = 0;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    met += test::meetsTargets(requests[i], answers[i]) ? 1 : 0;
    for (const StatId stat : Stats().ids()) changed += answers[i][stat] != stat->defaultValue ? 1 : 0;
  }
  report("{:<26}{:>4} of {} met {:>8.2f} ms each {:>5.1f} stats changed", name, met, kProblems,
         1000 * median(seconds) / kProblems, changed / kProblems);
}

void compare(const Places& /*places*/) {
  race("tune, first answer", 5, [](const TuneRequest& request) {
    const Problem problem(request);
    Random random(request.seed);
    return problem.statsAt(findFeasible(problem, random).setting);
  });
  race("tune, fewest and rounded", 5, [](const TuneRequest& request) { return tune(request).stats; });
  for (const nlopt_algorithm method : {NLOPT_LN_BOBYQA, NLOPT_LN_NELDERMEAD, NLOPT_LN_SBPLX, NLOPT_LN_COBYLA,
                                       NLOPT_GN_CRS2_LM, NLOPT_GN_DIRECT_L, NLOPT_GN_ISRES, NLOPT_GN_ESCH}) {
    const bool isLocal = std::string_view(nlopt_algorithm_to_string(method)).starts_with("LN");
    race(fmt::format("NLopt {}", nlopt_algorithm_to_string(method)), isLocal ? 5 : 1,
         [&](const TuneRequest& request) { return solveWith(method, request); });
  }
}

}  // namespace
}  // namespace locosim::bench

int main(int count, char** words) { return locosim::bench::runBenchmark(count, words, locosim::bench::compare); }
