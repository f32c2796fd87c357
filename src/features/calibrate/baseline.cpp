#include "features/calibrate/baseline.hpp"

#include <algorithm>
#include <bit>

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

Baseline::Baseline(const Stats& stats, const GameLog& log, Leeway leeway,
                   const std::vector<InitialState>& initialStates, const Baseline* former,
                   const std::function<void(std::size_t, const Prediction&, const Body&)>& observe)
    : stats_(stats),
      log_(&log),
      memory_(stats.description().memory),
      rows_(1),
      precedents_(1),
      pasts_(1),
      answers_((2 * stats.ids().size() / kAnswersInAWord + 1) * log.rows.size()) {
  rows_.reserve(log.rows.size());
  pasts_.reserve(log.rows.size());
  auto initial = initialStates.begin();
  for (Predictor predictor(stats_, log, leeway); !predictor.done();) {
    const std::size_t row = predictor.row();
    if (initial != initialStates.end() && initial->row == row) predictor.body() = (initial++)->body;
    const Predictor::Streak streak = predictor.streak();
    const Body plain = predictor.body();
    const Prediction& made = predictor.advance();
    if (predictor.guessed()) unguessed_.emplace(row, plain);
    if (made.residual.excused) excused_.push_back({row, plain});
    rows_.push_back({predictor.earlier(), made.residual, made.matches(leeway.tolerance),
                     fingerprintOf(predictor.earlier()), fingerprintOf(made.body), row, streak});
    precedents_.push_back({made.error, predictor.guessed()});
    const std::span<const Predictor::Past> revised = predictor.revised();
    const std::size_t first = row + 1 - revised.size();
    pasts_.resize(first);
    pasts_.insert(pasts_.end(), revised.begin(), revised.end());
    for (std::size_t at = first; at <= row; ++at) rows_[at].entry = rows_[first].entry;
    if (log.rows[row].use == RowUse::compared) observe(row, made, predictor.earlier());
  }

  // A switch can bring a stat into play without itself changing a frame.
  if (former == nullptr || !std::ranges::all_of(statsThatDiffer(stats, former->stats_), isContinuous)) return;
  for (std::size_t row = 1; row < rows_.size(); ++row) {
    if (rows_[row].began != former->rows_[row].began || rows_[row].ended != former->rows_[row].ended ||
        precedents_[row].guessed)
      continue;
    for (std::size_t at = row; at < answers_.size(); at += rows_.size())
      answers_[at].store(former->answers_[at].load(std::memory_order_relaxed), std::memory_order_relaxed);
  }
}

/// Of all but the position, which no log is held to.
std::uint64_t Baseline::fingerprintOf(const Body& body, bool withTimers) const {
  std::uint64_t sum = static_cast<std::uint64_t>(body.state) * 4 + (body.grounded ? 2 : 0) + (body.hadFloor ? 1 : 0);
  const auto add = [&](float value) { sum = (std::rotl(sum, 23) ^ std::bit_cast<std::uint32_t>(value)) * 0x9E3779B1U; };
  for (const float value : {body.velocity.x, body.velocity.z, body.verticalVelocity, body.height, body.facing})
    add(value);
  for (std::size_t slot = 0; slot < memory_.size(); ++slot) {
    using enum MemoryKind;
    const MemoryKind kind = memory_[slot].kind;
    if (withTimers || (kind != timer && kind != moment && kind != deadline)) add(body.memory[slot]);
  }
  return sum;
}

bool Baseline::bears(const Stats& extreme, std::size_t question, std::size_t row) const {
  std::atomic<std::uint64_t>& word = answers_[question / kAnswersInAWord * rows_.size() + row];
  const std::size_t shift = 2 * (question % kAnswersInAWord);
  std::uint64_t answer = word.load(std::memory_order_relaxed) >> shift & 3U;
  if (answer == 0) {
    const auto endOf = [&](const Stats& stats, const Body& before) {
      return fingerprintOf(predict(stats, before, *log_, row).body);
    };
    // Another value may make the guess needless.
    const bool differs =
        endOf(extreme, rows_[row].earlier) != rows_[row].ended ||
        (precedents_[row].guessed && endOf(extreme, unguessed_.at(row)) != endOf(stats_, unguessed_.at(row)));
    answer = differs ? 3 : 1;
    word.fetch_or(answer << shift, std::memory_order_relaxed);
  }
  return answer == 3;
}

void Baseline::replay(const Stats& other, Leeway leeway, const std::vector<InitialState>& initialStates,
                      const std::function<bool(std::size_t, const Prediction&, const Body&)>& observe) const {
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
    return log_->resumesAt(row) || (!rows_[row].matches && leeway.precedents.empty()) || bears(extreme, *question, row);
  };

  auto initial = initialStates.begin();
  double unsettledAt = 0;
  for (Predictor predictor(other, *log_, leeway); !predictor.done();) {
    std::size_t row = predictor.row();
    if (question) {
      const Body& ours = predictor.body();
      const Body& theirs = pasts_[row].before;
      const double now = log_->rows[row].input.endTime;
      const bool same = fingerprintOf(ours) == fingerprintOf(theirs);
      if (same || fingerprintOf(ours, false) != fingerprintOf(theirs, false)) unsettledAt = now;
      if ((same || now > unsettledAt + kSpent) && rows_[row].entry == row &&
          predictor.facingDoubt() == pasts_[row].facingDoubt) {
        std::size_t next = row;
        while (next < rows_.size() && !mustPlay(next)) ++next;
        if (next == rows_.size()) return;
        if (rows_[next].entry > row) {
          row = rows_[next].entry;
          predictor.skipTo(std::span(pasts_).first(row + 1), rows_[row].streak);
          unsettledAt = log_->rows[row].input.endTime;
        }
      }
    }
    if (initial != initialStates.end() && initial->row == row) predictor.body() = (initial++)->body;
    const Prediction& made = predictor.advance();
    if (log_->rows[row].use == RowUse::compared && !observe(row, made, predictor.earlier())) return;
  }
}

}  // namespace locosim::calibration
