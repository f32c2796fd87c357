#include "features/calibrate/verify.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/calibrate/objective.hpp"
#include "sim/trace/trace.hpp"

namespace locosim::calibration {
namespace {

constexpr float kFacingTolerance = 0.1F;  // degrees

void addOutcome(Agreement& agreement, const GameLog& log, std::size_t row, const Attempt& attempt) {
  const Prediction& made = attempt.made;
  if (made.failure) fail("frame {} (line {} of the log): {}", row + 1, log.rows[row].line, *made.failure);
  if (made.residual.excused) ++agreement.excused;
  if (made.residual.excused && !made.groundUntold) ++agreement.turnedLaunches;
  const bool matches = made.matches(agreement.tolerance);
  ++(matches && made.groundUntold ? agreement.groundUntold : agreement.compared);
  if (matches && made.groundUntold) return;
  const ComparedRow outcome{row,
                            matches,
                            made.error,
                            made.residual.travel,
                            made.body.velocity,
                            made.body.verticalVelocity,
                            made.stateBefore,
                            made.body.state,
                            attempt.before.grounded,
                            made.body.grounded};
  agreement.outcomes.push_back(outcome);
  agreement.worstError = std::max(agreement.worstError, made.error);
  if (matches) {
    ++agreement.matched;
    if (attempt.doubt == Doubt::speed || attempt.doubt == Doubt::timer) ++agreement.knifeEdges;
    if (attempt.doubt == Doubt::timer) ++agreement.timerEdges;
    if (log.has.facing && std::fabs(made.residual.facing) > kFacingTolerance * kFacingMissPerDegree)
      ++agreement.facingMisses;
    return;
  }
  std::vector<Stretch>& stretches = agreement.stretches;
  if (stretches.empty() || stretches.back().lastRow + 1 != row) stretches.push_back({row, row, outcome});
  stretches.back().lastRow = row;
  if (made.error > stretches.back().worst.error) stretches.back().worst = outcome;
}

/// A logged facing would hide a wrong turning rate, so it is not taken as given where that is all that differs. One
/// frame of another facing is no such rate: the game may have turned the character outright.
Leeway leewayFor(const Stats& stats, const GameLog& log, float tolerance) {
  constexpr float kDrift = 0.02F * kFacingMissPerDegree;
  Leeway leeway{tolerance};
  if (!log.has.facing) return leeway;
  bool drifted = false;
  bool drifts = false;
  predictLog({stats, log, leeway}, [&](std::size_t, const Attempt& attempt) {
    const bool now = std::fabs(attempt.made.residual.facing) > kDrift;
    drifts = attempt.made.matches(tolerance) && (drifts || (drifted && now));
    drifted = now;
    return attempt.made.matches(tolerance);
  });
  leeway.ownFacing = drifts;
  return leeway;
}

/// With the fewest decimals that need no more excuses.
float roundestOf(const Objective& objective, StatId stat) {
  const double value = objective.stats()[stat];
  for (const double parts : {1e2, 1e3}) {
    for (const double steps : {std::floor(value * parts), std::ceil(value * parts)}) {
      const auto rounded = static_cast<float>(steps / parts);
      if (objective.change(stat, rounded, 1) <= 1) return rounded;
    }
  }
  return objective.stats()[stat];
}

/// The rows that do not match, up to `enough` of them. With stats that cannot start, that is how many there are.
std::vector<std::size_t> mismatchesOf(const Stats& stats, const GameLog& log, float tolerance, std::size_t enough) {
  if (!canStart(stats, log)) return std::vector<std::size_t>(enough);
  std::vector<std::size_t> rows;
  predictLog({stats, log, leewayFor(stats, log, tolerance)}, [&](std::size_t row, const Attempt& attempt) {
    if (!attempt.made.matches(tolerance)) rows.push_back(row);
    if (attempt.made.failure) rows.resize(enough);
    return rows.size() < enough;
  });
  return rows;
}

/// Movement is along the floor, unless the log has none of that; then a jump counts.
void countFrames(Agreement& agreement, const GameLog& log) {
  const float still = std::max(0.01F, 2 * std::min(agreement.tolerance, 0.05F));
  const auto travels = [&](std::size_t row) {
    const LogRow& from = log.rows[row - 1];
    const LogRow& to = log.rows[row];
    return std::max({length(from.velocity), length(to.velocity), length(to.position - from.position) / to.input.dt}) >
           still;
  };
  bool lateral = false;
  for (std::size_t row = 1; row < log.rows.size(); ++row) lateral = lateral || travels(row);
  auto compared = agreement.outcomes.begin();
  for (std::size_t row = 1; row < log.rows.size(); ++row) {
    const LogRow& logged = log.rows[row];
    if (logged.use == RowUse::excluded) ++agreement.excluded;
    if (logged.use == RowUse::unmodelled) ++agreement.unmodelled;
    const bool counts = compared != agreement.outcomes.end() && compared->row == row;
    if (counts) ++compared;
    if (lateral ? travels(row) : log.riseIn(row) > still) ++(counts ? agreement.moving : agreement.movingLeftOut);
  }
}

std::vector<StatId> untestedRules(const Stats& stats, const GameLog& log, float tolerance) {
  std::vector<StatId> untested = choicesOf(stats);
  std::erase_if(untested, [&](StatId rule) {
    const auto matchesToo = [&](float value) {
      return mismatchesOf(withStat(stats, rule, value), log, tolerance, 1).empty();
    };
    return std::ranges::none_of(otherValuesOf(rule, stats[rule]), matchesToo);
  });
  return untested;
}

/// At a steady rate, a round duration ends on a frame's very edge, and the game's sums may fall on the other side each
/// time. That is forgiven here, but the preset then plays that move a frame longer or shorter than the game.
std::vector<std::pair<StatId, float>> timersOffByAFrame(Stats stats, const GameLog& log, const Agreement& agreement) {
  constexpr std::size_t kHabit = 2;  // occasions
  constexpr double kMillisecond = 0.001;
  constexpr float kLongestTimer = 10;
  const Leeway leeway{.tolerance = agreement.tolerance, .ownFacing = agreement.ownFacing};
  std::size_t edges = agreement.timerEdges;
  std::vector<std::pair<StatId, float>> timers;
  for (const StatId stat : stats.ids()) {
    if (edges < kHabit) break;
    const bool mayBeTimer = stat->traits == 0 ? isContinuous(stat) : stat->is(trait::timer);
    if (!mayBeTimer || stats[stat] <= kMillisecond || stats[stat] > kLongestTimer) continue;
    for (const double change : {-kMillisecond, kMillisecond}) {
      const Stats other = withStat(stats, stat, static_cast<float>(asWritten(stats[stat]) + change));
      if (!stat->bounds.contain(other[stat]) || !mismatchesOf(other, log, leeway.tolerance, 1).empty()) continue;
      const std::size_t left = agreementOf(other, log, leeway).timerEdges;
      if (left + kHabit > edges) continue;
      timers.emplace_back(stat, other[stat]);
      stats = other;
      edges = left;
      break;
    }
  }
  return timers;
}

}  // namespace

FrameToExplain loggedFrame(const Stats& stats, const GameLog& log, float tolerance, const FrameChoice& choice) {
  std::size_t wanted = 0;
  while (wanted < log.rows.size() && !choice.isReachedBy(wanted + 1, log.rows[wanted].input)) ++wanted;
  if (wanted == log.rows.size()) fail("the log ends with frame {}; choose one up to there", log.rows.size());
  if (wanted == 0) fail("frame 1 of a log only sets the start; choose a later one");
  const LogRow& logged = log.rows[wanted];
  if (logged.use != RowUse::compared) {
    fail("frame {} is not predicted: it is excluded, or in a state that the controller lacks; choose another",
         wanted + 1);
  }
  FrameToExplain frame{wanted + 1, logged.input, {}, LoggedFrame{logged.line}};
  predictLog({stats, log, leewayFor(stats, log, tolerance)}, [&](std::size_t row, const Attempt& attempt) {
    frame.before = attempt.before;
    frame.input.floor = attempt.made.floor;
    frame.input.clock = attempt.made.clock;
    frame.game->matches = attempt.made.matches(tolerance);
    return row < wanted;
  });
  auto& values = frame.game->values;
  values = {{"vel_x", logged.velocity.x}, {"vel_z", logged.velocity.z}, {"speed", length(logged.velocity)}};
  if (log.has.verticalVelocity) values.emplace_back("vel_y", logged.verticalVelocity);
  // The character begins where the log has it, but for its height, which counts from the floor.
  if (log.has.x) values.emplace_back("pos_x", logged.position.x);
  if (log.has.z) values.emplace_back("pos_z", logged.position.z);
  if (log.has.height) values.emplace_back("pos_y", frame.before.height + (logged.height - log.rows[wanted - 1].height));
  if (log.has.facing) values.emplace_back("facing", logged.facing);
  if (log.has.grounded) values.emplace_back("grounded", logged.grounded ? 1 : 0);
  if (log.has.state) frame.game->state = logged.state;
  return frame;
}

Agreement agreementOf(const Stats& stats, const GameLog& log, Leeway leeway) {
  Agreement agreement;
  agreement.tolerance = leeway.tolerance;
  agreement.speedUnit = log.speedUnit;
  agreement.ownFacing = leeway.ownFacing;
  predictLog({stats, log, leeway}, [&](std::size_t row, const Attempt& attempt) {
    addOutcome(agreement, log, row, attempt);
    return true;
  });
  countFrames(agreement, log);
  return agreement;
}

Agreement verdictOf(const Stats& stats, const GameLog& log, float tolerance) {
  const Leeway leeway = leewayFor(stats, log, tolerance);
  Agreement agreement = agreementOf(stats, log, leeway);
  if (!agreement.passes() || agreement.excused == 0 || tolerance == 0) return agreement;
  Objective objective(log, stats, leeway, Purpose::judging);
  const std::optional<StatId> stat = changeStatToNeedFewerExcuses(objective, stats.ids());
  const std::size_t left = objective.baseline().excused().size();
  if (!stat || left >= agreement.excused) return agreement;
  // On a level that has other ledges, one more is as likely as a wrong timer, and gives the very same frames.
  agreement.rivalIsOnlyPossible = left > 0 && left + 1 == agreement.excused && (*stat)->is(trait::timer);
  agreement.rival = {*stat, roundestOf(objective, *stat)};
  return agreement;
}

double Agreement::rmsError(bool ofMatches) const {
  double squares = 0;
  for (const ComparedRow& frame : outcomes) {
    if (frame.matches || !ofMatches) squares += static_cast<double>(frame.error) * frame.error;
  }
  return std::sqrt(squares / static_cast<double>(std::max<std::size_t>(ofMatches ? matched : compared, 1)));
}

RuleAdvice adviseOnRules(const Stats& stats, const GameLog& log, const Agreement& agreement) {
  std::size_t fewest = agreement.compared - agreement.matched;
  if (fewest == 0)
    return {stats, agreement.matched, untestedRules(stats, log, agreement.tolerance),
            timersOffByAFrame(stats, log, agreement)};
  Stats best = stats;
  // Among many mismatches, chance alone can mend a few, so a change must mend a share of them.
  const auto offer = [&](StatId stat, float value, std::size_t mendsOneIn) {
    const Stats other = withStat(best, stat, value);
    if (fewest == 0 || other == best || (log.rawStick && !canReadRawStick(other))) return;
    const std::size_t enough = fewest - fewest / mendsOneIn;
    const std::vector<std::size_t> rows = mismatchesOf(other, log, agreement.tolerance, enough);
    // Each frame starts from the log, so a rule that merely keeps a speed can match all of a stretch but its cause.
    const auto isMended = [&](const Stretch& stretch) { return !std::ranges::binary_search(rows, stretch.firstRow); };
    if (rows.size() >= enough || std::none_of(agreement.stretches.begin(), agreement.stretches.end(), isMended)) return;
    fewest = rows.size();
    best = other;
  };
  for (const StatId rule : choicesOf(stats)) {
    for (const float value : otherValuesOf(rule, stats[rule])) offer(rule, value, 200);
  }
  for (const StatId stat : stats.ids()) {
    for (const float value : stat->usualValues) offer(stat, value, 4);
  }
  for (const StatId stat : stats.ids()) {
    if (stat->kind == StatKind::flag) offer(stat, 1 - best[stat], 4);
  }
  return {best, agreement.compared - fewest, {}};
}

std::vector<StatId> choicesOf(const Stats& stats) {
  std::vector<StatId> choices = stats.ids();
  std::erase_if(choices, [](StatId stat) { return stat->kind != StatKind::choice; });
  return choices;
}

}  // namespace locosim::calibration
