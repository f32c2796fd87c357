// A run at the edge of a floor, and the flights that presses of buttons make of it.
#pragma once

#include <array>
#include <memory>
#include <optional>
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

  /// Until the frame before the button's next press. The other buttons are tapped.
  [[nodiscard]] bool staysHeld() const { return (button & (button::jump | button::glide)) != 0; }
  bool operator==(const Press&) const = default;
};

/// It may hold only the first presses of a chain, since the others can come when all is over.
struct Timing {
  std::array<Press, kLongestChain> presses{};
  std::size_t count = 0;

  void add(Press press) { presses.at(count++) = press; }
  [[nodiscard]] const Press* begin() const { return presses.data(); }
  [[nodiscard]] const Press* end() const { return presses.data() + count; }
  [[nodiscard]] const Press& front() const { return presses.front(); }
  [[nodiscard]] const Press& back() const { return presses.at(count - 1); }
  [[nodiscard]] Buttons heldOn(int frame) const;
};

inline Timing onePress(int frame, Buttons button) { return {{Press{frame, button}}, 1}; }

/// Where the character is at the end of a frame, in metres from the edge. A body with a width leaves the floor by its
/// back and gains the ledge by its front, so the distance is that of its front, and is the real gap between two edges.
struct Place {
  float distance = 0;
  float height = 0;
};

struct FreePlay;

/// What came of a timing, or else of a free play.
struct Flight {
  Timing timing;
  std::shared_ptr<const FreePlay> play;
  std::vector<Place> path;  ///< By frame, from the edge on.
  std::size_t shared = 0;   ///< So many of those places were taken over from the flight before.
  int lastFrame = 0;
  int lastOnFloor = 0;    ///< The last frame up to the edge that ended on the floor.
  bool slidesUp = false;  ///< The body has a size, so it may meet the ledge's face too low, and rise along it.

  /// The first frame that ends at or past the gap, or else the size of the path.
  [[nodiscard]] std::size_t frameAcross(float gap) const;
  /// That on which it gets onto the ledge, if it does.
  [[nodiscard]] std::optional<std::size_t> frameOnto(const Place& ledge) const;
};

/// Metres by which the flight clears the ledge's corner. If it does not, minus those by which it comes nearest.
float clearanceOf(const Flight& flight, const Place& ledge);

[[noreturn]] void failInSearch(const StepFailure& problem, Buttons held, bool floor);

/// Steps a Player or a Character. The user did not choose the input, so a StepFailure says what it was.
template <class Played, class Given>
decltype(auto) stepInSearch(Played& character, const Given& input) try {
  return character.step(input);
} catch (const StepFailure& problem) {
  failInSearch(problem, input.held, input.floor);
}

/// Where a flight is given up: once it falls too low for the presses that are left to bring it back.
struct FlightLimit {
  float lowest = 0;         ///< The lowest height of interest, and at most 0.
  std::size_t presses = 0;  ///< Of the whole chain, of which a timing may hold only the first.
  int notBefore = 0;        ///< A frame.
};

class Runway {
 public:
  /// `buttons` are all that will be pressed. This and `fly` throw Error, for a character that fails, never moves or has
  /// a floor of its own.
  Runway(const Stats& stats, double fps, Buttons alwaysHeld, const Chain& buttons);

  /// The result is valid until the next.
  const Flight& fly(const Timing& timing, const FlightLimit& limit);
  /// Adds the next frame to a flight's path, given the edge's z.
  void extend(Flight& flight, const Frame& now, float edge) const;
  /// The next flight shares no places with those so far.
  void forgetFlights() { forks_.clear(); }
  /// Plays just as `fly` does, up to that frame, with forward as the way ahead.
  [[nodiscard]] StepTrace traceOf(const Timing& timing, int lastFrame) const;
  [[nodiscard]] StepTrace traceOf(const FreePlay& play, int lastFrame) const;

  [[nodiscard]] int framesIn(double seconds) const { return locosim::framesIn(seconds, fps_); }
  [[nodiscard]] float topSpeed() const { return topSpeed_; }
  /// From rest, or a guess where a stat states that speed.
  [[nodiscard]] int framesToTopSpeed() const;
  [[nodiscard]] int floorFramesFor(const Timing& timing) const;
  [[nodiscard]] int earliestPress() const;
  /// The frames of a plain jump, and at least half a second. A first press that is earlier is over before the edge.
  [[nodiscard]] int lead() const { return lead_; }
  /// The most height that one press gains.
  [[nodiscard]] float lift() const { return lift_; }

  /// Frames so far, with the starts and replays that the controller's Cost states.
  [[nodiscard]] double spent() const { return spent_; }

 private:
  /// The character at the end of a frame.
  struct Runner {
    Player player;
    int frame = 0;
    float edge = 0;  ///< Its z, from frame 0 on.
    int lastOnFloor = 0;
  };

  void measureLift(Buttons button);
  Runner runnerFor(const Timing& timing);
  void step(Runner& runner, const Timing& timing);

  Stats stats_;
  double fps_;
  Buttons alwaysHeld_;
  float topSpeed_;
  float runUp_;  ///< Seconds.
  float width_;
  float gradient_;  ///< Of the floor up to the edge.
  Start start_;
  int lead_;
  float lift_ = 0;
  int windUp_ = 0;       ///< The most frames from a press until it lifts.
  int longestGrounded_;  ///< Frames past the edge.
  bool startsAfresh_;    ///< Each flight has a short approach of its own, since sharing one costs as much, or tires.
  std::vector<Runner> approach_;  ///< On each frame from which a flight can part, up to the edge.
  std::vector<Runner> forks_;     ///< Of the last flight, from just before each press.
  Flight flight_;
  double spent_ = 0;
};

}  // namespace locosim
