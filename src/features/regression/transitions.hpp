// Pairs the transitions of two runs, so that one that comes a frame late is one event and not a column of changed rows.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "locosim/frame.hpp"

namespace locosim::regression {

/// A transition that moved, or that only one run has.
struct TransitionChange {
  State from;
  State to;
  std::optional<std::uint64_t> expectedFrame;
  std::optional<std::uint64_t> actualFrame;
};

struct TransitionChanges {
  static constexpr std::size_t kMostListed = 100;
  std::vector<TransitionChange> earliest;
  std::uint64_t count = 0;
};

/// A transition pairs with the next of its kind in the other run, unless a later one of its own is nearer to that.
class TransitionMatcher {
 public:
  /// Two transitions more frames apart than this are not the same one. It also bounds memory.
  static constexpr std::uint64_t kReach = 240;

  /// The next frame of each run; null where one lacks it.
  void add(const Frame* expected, const Frame* actual);
  TransitionChanges finish();

 private:
  struct Event {
    std::uint64_t row;  ///< Counts calls of add(), since the frame numbers in a file need not rise.
    std::uint64_t frame;
    State from;
    State to;
  };
  using Events = std::deque<Event>;

  void settleEarliest();

  Events expected_;
  Events actual_;
  std::uint64_t row_ = 0;
  TransitionChanges changes_;
};

}  // namespace locosim::regression
