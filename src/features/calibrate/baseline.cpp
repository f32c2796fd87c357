#include "features/calibrate/baseline.hpp"

#include <algorithm>

#include "features/calibrate/objective.hpp"

namespace locosim::calibration {
namespace {

constexpr std::size_t kAnswersInAWord = 32;
/// Seconds after which timers that have made no other difference are taken to be spent.
constexpr double kSpent = 1.5;

/// The one amount or switch in which they differ, if that is all.
std::optional<StatId> soleDifference(const Stats& a, const Stats& b) {
  const std::vector<StatId> differing = statsThatDiffer(a, b);
  if (differing.size() != 1 || differing[0]->kind == StatKind::choice || differing[0].index() >= a.ids().size())
    return std::nullopt;
  return differing[0];
}

}  // namespace

Baseline::Baseline(const Premises& premises, const std::vector<InitialState>& initialStates, const Baseline* former,
                   const std::function<void(std::size_t, const Attempt&)>& observe)
    : stats_(premises.stats),
      log_(premises.log),
      leeway_(premises.leeway),
      rows_(1),
      beliefs_(1),
      answers_((2 * stats_.ids().size() / kAnswersInAWord + 1) * log_.rows.size()) {
  rows_.reserve(log_.rows.size());
  beliefs_.reserve(log_.rows.size());
  auto initial = initialStates.begin();
  for (Predictor predictor(premises); !predictor.done();) {
    const std::size_t row = predictor.row();
    if (initial != initialStates.end() && initial->row == row) predictor.belief().body = (initial++)->body;
    beliefs_.push_back(predictor.belief());
    const bool wasSettled = predictor.isSettled();
    const Prediction& made = predictor.advance();
    const Body& earlier = predictor.last().before;
    beliefs_[row].error = made.error;
    if (made.residual.excused) excused_.push_back({row, beliefs_[row].body});
    rows_.push_back({earlier, made.residual, made.matches(leeway_.tolerance), fingerprintOf(earlier),
                     fingerprintOf(made.body), row, predictor.retried() > 0 || made.groundUntold});
    const std::size_t first = row + 1 - std::max<std::size_t>(predictor.retried(), wasSettled ? 1 : 2);
    for (std::size_t at = first; at <= row; ++at) rows_[at].entry = rows_[first].entry;
    if (log_.rows[row].use == RowUse::compared) observe(row, predictor.last());
  }

  // A switch can bring a stat into play without itself changing a frame.
  if (former == nullptr || !std::ranges::all_of(statsThatDiffer(stats_, former->stats_), isContinuous)) return;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (rows_[row].began != former->rows_[row].began || rows_[row].ended != former->rows_[row].ended ||
        rows_[row].retried)
      continue;
    for (std::size_t at = row; at < answers_.size(); at += rows_.size())
      answers_[at].store(former->answers_[at].load(std::memory_order_relaxed), std::memory_order_relaxed);
  }
}

bool Baseline::bears(const Stats& extreme, std::size_t question, std::size_t row) const {
  std::atomic<std::uint64_t>& word = answers_[question / kAnswersInAWord * rows_.size() + row];
  const std::size_t shift = 2 * (question % kAnswersInAWord);
  std::uint64_t answer = word.load(std::memory_order_relaxed) >> shift & 3U;
  if (answer == 0) {
    const auto endOf = [&](const Stats& stats, const Body& before) {
      return fingerprintOf(predict(stats, before, log_, row).body);
    };
    // Another value may make the retry needless.
    const bool differs =
        endOf(extreme, rows_[row].earlier) != rows_[row].ended ||
        (rows_[row].retried && endOf(extreme, beliefs_[row].body) != endOf(stats_, beliefs_[row].body));
    answer = differs ? 3 : 1;
    word.fetch_or(answer << shift, std::memory_order_relaxed);
  }
  return answer == 3;
}

void Baseline::replay(const Stats& other, const std::vector<InitialState>& initialStates, bool everyMiss,
                      const std::function<bool(std::size_t, const Attempt&)>& observe) const {
  Stats extreme = stats_;
  std::optional<std::size_t> question;
  if (const std::optional<StatId> stat = soleDifference(stats_, other)) {
    const std::size_t way = other[*stat] > stats_[*stat] ? 1 : 0;
    const std::array<float, 2> extremes = extremesOf(*stat, stats_);
    extreme[*stat] = extremes[way];
    // What is unset stands for some value in between.
    if (other[*stat] >= extremes[0] && other[*stat] <= extremes[1] && !isUnset(*stat, stats_[*stat]))
      question = 2 * stat->index() + way;
  }
  const auto mustPlay = [&](std::size_t row) {
    return log_.resumesAt(row) || (!rows_[row].matches && everyMiss) || bears(extreme, *question, row);
  };

  auto initial = initialStates.begin();
  double unsettledAt = 0;
  for (Predictor predictor({other, log_, leeway_}); !predictor.done();) {
    std::size_t row = predictor.row();
    if (question && predictor.isSettled()) {
      const Body& ours = predictor.belief().body;
      const Body& theirs = beliefs_[row].body;
      const double now = log_.rows[row].input.endTime;
      const bool same = fingerprintOf(ours) == fingerprintOf(theirs);
      if (same || fingerprintOf(ours, false) != fingerprintOf(theirs, false)) unsettledAt = now;
      if ((same || now > unsettledAt + kSpent) && rows_[row].entry == row &&
          predictor.belief().facingDoubt == beliefs_[row].facingDoubt) {
        std::size_t next = row;
        while (next < rows_.size() && !mustPlay(next)) ++next;
        if (next == rows_.size()) return;
        if (rows_[next].entry > row) {
          row = rows_[next].entry;
          predictor.skipTo(std::span(beliefs_).first(row + 1));
          unsettledAt = log_.rows[row].input.endTime;
        }
      }
    }
    if (initial != initialStates.end() && initial->row == row) predictor.belief().body = (initial++)->body;
    predictor.advance();
    if (log_.rows[row].use == RowUse::compared && !observe(row, predictor.last())) return;
  }
}

}  // namespace locosim::calibration
