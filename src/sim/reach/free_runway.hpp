// Plays free plays, as Runway plays the timings of chains.
#pragma once

#include <bit>
#include <set>

#include "sim/reach/free_play.hpp"
#include "sim/reach/reach.hpp"

namespace locosim {

/// Of a speed or a height from 0 up: four steps to a doubling, by the float's exponent and first two bits.
inline std::uint32_t sizeClassOf(float value) { return std::bit_cast<std::uint32_t>(value + 0.5F) >> 21U; }

/// A play, and what the changes to it may go by.
struct PlayedOut {
  std::shared_ptr<const FreePlay> play;
  int lastFrame = 0;
  std::vector<int> events = {};  ///< The frames on which it landed, or reached an apex.
};

struct Attempt {
  Flight flight;
  PlayedOut played;
  std::vector<int> discoveries;  ///< Frames on which it was the first play to be in some state at about that height.
  float peakSpeed = 0;           ///< Toward the ledge. This and the next count the run-up too.
  float peakHeight = 0;
  /// Metres by which the run-up had been beyond where the floor then ended. No real floor allows that, so the flight's
  /// distances count from the furthest point.
  float overrun = 0;
};

class FreeRunway {
 public:
  /// A fall is given up at `lowest`; or, while a button may still stop it, `depth` below that. The question must
  /// outlive this.
  FreeRunway(const ReachQuestion& question, float lowest, float depth)
      : question_(question), runway_(question.runwayFor({})), lowest_(lowest), depth_(depth) {}

  /// A flight that is only for its height ends some seconds after its peak. Throws Error, as Runway::fly does.
  Attempt fly(const FreePlay& play, bool forHeight = false);

  [[nodiscard]] const Runway& chains() const { return runway_; }
  /// As Runway::spent.
  [[nodiscard]] double spent() const { return spent_; }
  [[nodiscard]] std::size_t plays() const { return plays_; }

 private:
  std::unique_ptr<Character> skipPlainRun(const FreePlay& play, Sampler& sampler, Input& input);

  const ReachQuestion& question_;
  Runway runway_;
  float lowest_;
  float depth_;
  std::array<std::vector<std::unique_ptr<Character>>, 2> plainRuns_;  ///< Without run held, and with.
  std::set<std::pair<State, std::uint32_t>> discovered_;
  double spent_ = 0;
  std::size_t plays_ = 0;
};

}  // namespace locosim
