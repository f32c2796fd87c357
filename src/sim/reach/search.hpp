// Plays the timings of a chain from copies of the character, so that the frames before a press are shared.
#pragma once

#include <span>
#include <utility>

#include "sim/reach/reach.hpp"

namespace locosim {

/// Each flight that it takes or gives has come to the frame before its last press, if it has one.
class TimingSearch {
 public:
  /// `buttons` are all that will be pressed, in chains of up to `presses`.
  TimingSearch(const ReachQuestion& question, const Chain& buttons, std::size_t presses);

  [[nodiscard]] std::size_t failures() const { return failures_; }
  [[nodiscard]] Runway& runway() { return runway_; }
  /// The frames of a plain jump, and at least half a second. A first press that is earlier is over before the edge.
  [[nodiscard]] int lead() const { return lead_; }
  /// Where the first press has yet to come.
  [[nodiscard]] Flight start() { return runway_.runTo(std::max(-lead_, runway_.earliestPress()) - 2); }

  /// Plays every timing of `rest`.
  void tryAll(const Flight& flight, std::span<const Buttons> rest);
  /// Keeps only about `width` flights after each press. Returns an estimate of the steps that tryAll would take.
  double tryBest(const Flight& flight, std::span<const Buttons> rest, std::size_t width);
  /// The most promising ways to add a press, which `later` more may follow.
  std::vector<Flight> extend(const std::vector<Flight>& flights, Buttons button, std::size_t later, std::size_t width,
                             bool keepsIdlePresses);
  /// Plays on with no more presses. Returns the last frame.
  int finish(Flight flight, std::size_t later = 0);

  /// What has been played since the last call.
  ChainReach takeReach(const Chain& chain);
  /// From now on flights end at the gap, and all searching ends once one clears it.
  void aimAt(double gap, double rise);
  /// From now on a flight ends if it is on the floor after this frame. With 0, the edge, none does.
  void refuseFloorAfter(int frame) { lastOnFloor_ = frame; }
  /// The crossing that ended the search, if any. The search can then go on.
  std::optional<ReachPoint> takeCrossing() { return std::exchange(crossing_, std::nullopt); }

 private:
  struct Fork;

  void measureLift(Buttons button);
  /// False if the flight is over.
  bool advance(Flight& flight, std::size_t later);
  void record(const Flight& flight);
  template <class Visit>
  void forEachPress(Flight line, Buttons button, std::size_t later, Visit visit);
  std::vector<Fork> forksOf(const std::vector<Flight>& flights, Buttons button, std::size_t later, bool keepsIdle);

  Runway runway_;
  int lead_;
  int lastFrame_;
  float lift_ = 0;  ///< The most that one press gains, which says how far a flight can fall and yet recover.
  float lowest_ = 0;
  int lastOnFloor_ = 0;
  std::vector<float> levels_;                        ///< Heights, rising. They include the rises.
  std::vector<std::optional<ReachPoint>> furthest_;  ///< From each level up to the next.
  std::size_t level_ = 0;                            ///< Of the last frame, which the next is near.
  std::optional<ReachPoint> highest_;
  std::optional<float> gap_;
  std::optional<ReachPoint> crossing_;
  double steps_ = 0;
  double presses_ = 0;
  bool staysUp_ = false;
  std::size_t failures_ = 0;
  std::string failure_;
};

}  // namespace locosim
