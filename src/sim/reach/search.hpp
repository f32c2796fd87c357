// The search for a chain's best timings. search.cpp gives the method.
#pragma once

#include <functional>
#include <limits>
#include <set>

#include "sim/reach/logbook.hpp"

namespace locosim {

/// In frames, as Runway::spent counts them.
struct Budget {
  double whole = 0;   ///< Every timing is tried if that takes no more.
  double inPart = 0;  ///< Or else the search stops at about this.
};

Budget budgetFor(const ReachQuestion& question, ReachEffort effort);

/// How good a flight is for one purpose, in metres. More is better.
using Goal = std::function<float(const Flight&)>;

/// To go far at each rise, and to go high.
std::vector<Goal> goalsAt(const std::vector<double>& rises);

enum class Coverage { part, whole };

class TimingSearch {
 public:
  /// All timings begin with the presses of `fixed`. The search ends early once the first goal scores `enough`.
  TimingSearch(Logbook& log, const std::vector<Goal>& goals, const Timing& fixed = {},
               float enough = std::numeric_limits<float>::infinity());

  /// A seed is a timing to begin from, which may lack its last presses.
  Coverage run(const std::vector<Timing>& seeds, const Budget& budget);
  /// The best timing for each goal, without repeats.
  [[nodiscard]] std::vector<Timing> leaders() const;

 private:
  struct Leader {
    Goal goal;
    float score = std::numeric_limits<float>::lowest();
    Timing timing = {};
  };

  [[nodiscard]] bool mayGoOn(double until) const;
  [[nodiscard]] int soonestAfter(const Timing& timing, Buttons button) const;
  [[nodiscard]] Timing inOrder(const Timing& timing) const;
  bool tryTiming(const Timing& timing);
  void complete(const Timing& seed, double frames);
  [[nodiscard]] int strideWithin(double frames, double framesPerFlight) const;
  void tryGrid(const Timing& begun, int stride, double until);
  void tryEveryTiming(const Timing& begun);
  void forEachNextPress(const Timing& begun, int stride, double until, const std::function<void(const Timing&)>& visit);
  bool poll(const Leader& leader, int step, double until);
  bool pollAll(const std::vector<int>& steps, double until);
  void climb(double until);

  Logbook& log_;
  Runway& runway_;
  Timing fixed_;
  float enough_;
  std::vector<Leader> leaders_;
  std::set<std::vector<int>> tried_;  ///< The frames of each timing.
  int longestFlight_ = 0;             ///< Its last frame.
};

/// The best timings of ever more of the chain, up to all but its last press.
std::vector<Timing> seedsPressByPress(Runway& runway, const ReachQuestion& question, const Chain& chain);

}  // namespace locosim
