// What flights have shown. Every figure comes from here, and so from a play that was made.
#pragma once

#include "sim/reach/reach.hpp"

namespace locosim {

/// With only the presses that bear on it: the first, and those for which a button has been pressed or let go by then.
ReachPoint pointOf(const Flight& flight, std::size_t frame);

/// The furthest that any flight has come at each height.
class Envelope {
 public:
  /// It is exact at each rise, and has a fine curve for pictures up to `top`.
  Envelope(const ReachQuestion& question, float top);

  void take(const Flight& flight);
  void take(const ChainReach& reach);

  /// The lowest height of interest, and at most 0.
  [[nodiscard]] float lowest() const { return levels_.front(); }
  /// With no windows.
  [[nodiscard]] ChainReach reachOf(const Chain& chain) const;

 private:
  template <class MakePoint>
  void take(const Place& place, MakePoint point);

  double fps_;
  std::vector<float> levels_;                        ///< Heights, rising. They include the rises.
  std::size_t level_ = 0;                            ///< Of the last place, which the next is near.
  std::vector<std::optional<ReachPoint>> furthest_;  ///< From each level up to the next.
  std::optional<ReachPoint> highest_;
  std::optional<float> staysUp_;
};

/// Of one chain.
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
  Envelope envelope_;
  std::map<std::pair<std::size_t, int>, Crossings> crossings_;
  std::size_t flights_ = 0;
};

}  // namespace locosim
