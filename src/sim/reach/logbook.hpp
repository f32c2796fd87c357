// What the flights of one chain have shown. Every figure comes from here, and so from a timing that was played.
#pragma once

#include "sim/reach/envelope.hpp"

namespace locosim {

class Logbook {
 public:
  /// The flights that cleared the gap with their first press on one frame.
  struct Crossings {
    std::optional<ReachPoint> any;
    std::optional<ReachPoint> aloft;  ///< Off the floor from that press on.
  };

  Logbook(Runway& course, const ReachQuestion& asked, Chain presses);

  /// Plays the timing, and notes what came of it.
  const Flight& fly(const Timing& timing);

  [[nodiscard]] std::size_t flights() const { return flights_; }
  /// With no windows.
  [[nodiscard]] ChainReach reach() const;
  /// `rise` is an index into the question's.
  Crossings& crossings(std::size_t rise, int firstPress) { return crossings_[{rise, firstPress}]; }

  Runway& runway;
  const ReachQuestion& question;
  const Chain chain;

 private:
  void noteCrossing(const Flight& flight);

  Envelope envelope_;
  std::map<std::pair<std::size_t, int>, Crossings> crossings_;
  std::size_t flights_ = 0;
};

}  // namespace locosim
