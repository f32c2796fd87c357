#include "analysis/tune/fewest.hpp"

#include <algorithm>

#include "analysis/tune/descent.hpp"

namespace locosim {
namespace {

/// How many sets of stats of one size are grown to the next.
constexpr std::size_t kBeamWidth = 6;

std::vector<Attempt> successesAmong(const std::vector<Descent>& descents) {
  std::vector<Attempt> successes;
  for (const Descent& descent : descents) {
    if (descent.best.meetsAll) successes.push_back(descent.best);
  }
  return successes;
}

bool movesUnmetTarget(const Problem& problem, std::size_t knob, const Attempt& attempt) {
  for (std::size_t target = 0; target < attempt.readings.size(); ++target) {
    if (problem.moves(knob, target) && !problem.gauges()[target].isMet(attempt.readings[target])) return true;
  }
  return false;
}

/// Each parent with one more knob that could help it.
std::vector<Descent> grown(const Problem& problem, const std::vector<Descent>& parents) {
  std::vector<Descent> children;
  for (const Descent& parent : parents) {
    for (std::size_t knob = 0; knob < problem.knobs().size(); ++knob) {
      std::vector<std::size_t> knobs = parent.knobs;
      const auto place = std::lower_bound(knobs.begin(), knobs.end(), knob);
      if ((place != knobs.end() && *place == knob) || !movesUnmetTarget(problem, knob, parent.best)) continue;
      knobs.insert(place, knob);
      const auto isSameSet = [&](const Descent& other) { return other.knobs == knobs; };
      if (std::none_of(children.begin(), children.end(), isSameSet)) children.push_back({knobs, parent.best});
    }
  }
  return children;
}

/// Tries one stat, then two, and so on up to `most`.
std::vector<Attempt> buildUp(const Problem& problem, std::size_t most, Random& random) {
  std::vector<Descent> beam{{{}, problem.attempt(problem.home())}};
  for (std::size_t size = 1; size <= most && successesAmong(beam).empty(); ++size) {
    std::stable_sort(beam.begin(), beam.end(),
                     [](const Descent& a, const Descent& b) { return a.best.isNearerThan(b.best); });
    beam.resize(std::min(beam.size(), kBeamWidth));
    beam = grown(problem, beam);
    descend(problem, beam, random);
  }
  return successesAmong(beam);
}

/// Puts each changed stat back in turn, and lets the others make up for it.
std::vector<Attempt> withOneFewer(const Problem& problem, const Attempt& from, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(from.setting);
  std::vector<Setting> starts;
  for (const std::size_t knob : changed) starts.emplace_back(from.setting)[knob] = problem.knobs()[knob].home();
  std::vector<Descent> descents;
  for (Attempt& start : problem.attempt(starts))
    descents.push_back({problem.changedIn(start.setting), std::move(start)});
  descend(problem, descents, random);
  return successesAmong(descents);
}

}  // namespace

std::vector<Attempt> withFewestChanges(const Problem& problem, const Attempt& known, Random& random) {
  const std::size_t most = std::min(problem.changedIn(known.setting).size(), problem.gauges().size() + 1);
  std::vector<Attempt> answers = buildUp(problem, most, random);
  if (answers.empty()) answers = {known};
  for (;;) {
    std::vector<Attempt> fewer = withOneFewer(problem, answers.front(), random);
    if (fewer.empty()) return answers;
    answers = std::move(fewer);
  }
}

}  // namespace locosim
