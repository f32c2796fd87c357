// A run at the edge of a floor, and the flights that presses of buttons make of it.
#pragma once

#include <array>
#include <vector>

#include "sim/play/player.hpp"
#include "sim/trace/trace.hpp"

namespace locosim {

/// Buttons that are pressed in order, each on a frame of its own.
using Chain = std::vector<Buttons>;
inline constexpr std::size_t kLongestChain = 10;

/// Frames count from the edge: 0 is the last over the floor.
struct Press {
  int frame = 0;
  Buttons button = 0;
};

/// It may hold only the first presses of a chain, since the others can come when all is over.
struct Timing {
  std::array<Press, kLongestChain> presses{};
  std::size_t count = 0;

  void add(Press press) { presses.at(count++) = press; }
  [[nodiscard]] const Press* begin() const { return presses.data(); }
  [[nodiscard]] const Press* end() const { return presses.data() + count; }
  /// Jump and glide stay held until the frame before their next press, and the others are tapped.
  [[nodiscard]] Buttons heldOn(int frame) const;
};

/// The character at the end of a frame.
struct Flight {
  Player player;
  Timing timing;
  int frame = 0;
  float edge = 0;  ///< Its z, from frame 0 on.

  [[nodiscard]] float distance() const { return player.now().posZ - edge; }
};

class Runway {
 public:
  /// Seconds at top speed before the edge, within which the first press may come.
  static constexpr double kApproach = 3;

  /// Throws StepFailure if the character cannot even run to the edge.
  Runway(const Stats& stats, double fps, bool running);

  /// The nearest whole number, and at least 1.
  [[nodiscard]] int framesIn(double seconds) const;
  /// With nothing pressed so far. `frame` is not before the approach.
  [[nodiscard]] Flight runTo(int frame);
  /// Throws StepFailure.
  void step(Flight& flight);
  /// Plays just as `step` does, up to that frame.
  [[nodiscard]] StepTrace traceOf(const Timing& timing, int lastFrame) const;

  [[nodiscard]] const Stats& stats() const { return stats_; }
  [[nodiscard]] float topSpeed() const { return topSpeed_; }
  [[nodiscard]] int earliestPress() const { return 2 + approach_.frame; }

 private:
  Stats stats_;
  double fps_;
  Buttons run_;
  float topSpeed_;
  float runUp_;  ///< Seconds.
  Start start_;
  int floorFrames_;
  Flight approach_;
};

}  // namespace locosim
