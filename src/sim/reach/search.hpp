// The searches for a chain's best timings, and for its windows. search.cpp and window.cpp give the methods.
#pragma once

#include <functional>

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

struct BestTimings {
  Coverage coverage;
  std::vector<Timing> leaders;  ///< The best for each goal, without repeats.
};

/// For the goals at the question's rises. A seed is a timing to begin from, which may lack its last presses.
BestTimings searchTimings(Logbook& log, const std::vector<Timing>& seeds, const Budget& budget);
/// Among the timings with their first press on that frame, until one has a clearance of 0 or more.
void searchForCrossing(Logbook& log, int firstPress, const Goal& clearance, const std::vector<Timing>& seeds,
                       double frames);

/// The best timings of ever more of the chain, up to all but its last press.
std::vector<Timing> seedsPressByPress(Runway& runway, const ReachQuestion& question, const Chain& chain);

/// One for each ledge of the question, once the log's chain has been searched.
std::vector<Window> windowsOf(Logbook& log, const BestTimings& best, ReachEffort effort);

}  // namespace locosim
