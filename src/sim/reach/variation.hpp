// Makes up free plays: a first round that tries each button in each plain way, and random changes to a play.
#pragma once

#include "base/random.hpp"
#include "sim/reach/free_runway.hpp"

namespace locosim {

class Variation {
 public:
  /// `runUp` is the frames that bring the character to its top speed.
  Variation(const ReachQuestion& question, int runUp, Random& random);

  /// The likeliest first.
  [[nodiscard]] std::vector<FreePlay> openings() const;
  /// The play up to that frame, and then each button in turn, at the edge or past it.
  [[nodiscard]] std::vector<FreePlay> sequels(FreePlay play, int frame) const;
  /// With a change or a few, one of which may take a part of `other`.
  FreePlay vary(const PlayedOut& parent, const FreePlay& other);

 private:
  [[nodiscard]] int framesIn(double seconds) const { return locosim::framesIn(seconds, fps_); }
  [[nodiscard]] int longestRunUp() const;
  int between(int low, int high);
  int someFrames(double mostSeconds);
  int someShift();
  int someMoment();
  Buttons someButton();
  Gesture someGesture();
  void aim(Gesture& gesture);
  void repeat(Gesture& gesture);
  void changeGesture(std::size_t index);
  void changeWhole(const FreePlay& other);

  double fps_;
  int runUp_;
  Buttons gait_;
  std::vector<Buttons> buttons_;
  bool hasCamera_;
  Random& random_;
  const PlayedOut* parent_ = nullptr;
  FreePlay play_;  ///< The one that is being changed.
};

}  // namespace locosim
