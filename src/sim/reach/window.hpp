// Finds the frames on which a first press can come and still clear the gap, by region growing: a timing that clears
// mostly suits the next frame too, so each stretch of such frames is grown outward until a search finds no timing.
#pragma once

#include "sim/reach/search.hpp"

namespace locosim {

/// Which first presses count. One that is wasted, such as a jump that lands before the edge, is not useful.
enum class FirstPress { any, useful };

class WindowSearch {
 public:
  /// `rise` is an index into the question's. The others come from the search for the chain's reach.
  WindowSearch(Logbook& log, std::size_t rise, std::vector<Timing> leaders, Coverage coverage, const Budget& budget);

  /// Whether the earliest frame of the approach will do for any first press.
  bool isOpen();
  Window find(FirstPress counted);

 private:
  bool isWasted(int frame);
  std::optional<ReachPoint> crossingFrom(int frame, FirstPress counted, const std::vector<Timing>& hints, double share);

  Logbook& log_;
  std::size_t rise_;
  Place ledge_;
  std::vector<Timing> leaders_;
  Coverage coverage_;
  Budget budget_;
  bool withinReach_;
  Flight fall_;  ///< With no press.
  std::optional<bool> open_;
};

}  // namespace locosim
