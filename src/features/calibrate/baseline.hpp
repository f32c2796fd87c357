// A play of the log, kept so that another value of one stat is played only where it can make a difference.
#pragma once

#include <atomic>
#include <functional>

#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {

/// A stat *bears* on a frame if its extreme value changes what the frame does to the character. Most bear on few.
/// Any number of threads may replay at once.
class Baseline {
 public:
  struct Row {
    Body earlier;  ///< As the frame began, in the attempt that was kept.
    Residual residual;
    bool matches;
    std::uint64_t began;  ///< With the next, fingerprints of the character.
    std::uint64_t ended;
    std::size_t entry;  ///< The latest row from which a replay can reach this one, with its retries and bounds.
    bool retried;
  };

  /// `observe` sees each compared row. What `former` knew of the frames that have not changed is kept.
  Baseline(const Premises& premises, const std::vector<InitialState>& initialStates, const Baseline* former,
           const std::function<void(std::size_t, const Attempt&)>& observe);

  [[nodiscard]] const Row& operator[](std::size_t row) const { return rows_[row]; }
  /// The frames that match only with an excuse, as they began without it.
  [[nodiscard]] const std::vector<Mismatch>& excused() const { return excused_; }

  /// As predictLog, but it may pass over rows for which `other` would predict the same. With `everyMiss`, it passes
  /// over none that missed.
  void replay(const Stats& other, const std::vector<InitialState>& initialStates, bool everyMiss,
              const std::function<bool(std::size_t, const Attempt&)>& observe) const;

 private:
  [[nodiscard]] std::uint64_t fingerprintOf(const Body& body, bool withTimers = true) const {
    return wholeOf(body, stats_, log_, withTimers);
  }
  /// `extreme` differs in one stat, and `question` is twice its index, plus 1 if it is higher.
  [[nodiscard]] bool bears(const Stats& extreme, std::size_t question, std::size_t row) const;

  Stats stats_;
  const GameLog& log_;
  Leeway leeway_;
  std::vector<Row> rows_;
  std::vector<Mismatch> excused_;
  std::vector<Belief> beliefs_;  ///< By row.
  /// Two bits for each question and row, filled in as they are asked: that it is answered, and the answer.
  mutable std::vector<std::atomic<std::uint64_t>> answers_;
};

}  // namespace locosim::calibration
