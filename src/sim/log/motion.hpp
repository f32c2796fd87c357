// A log's frames as the search for manoeuvres needs them: what the hands did, and whether anything else interfered.
#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "sim/play/run.hpp"

namespace locosim {

/// In m/s. An eased speed never reaches 0.
inline constexpr float kRestSpeed = 0.01F;
/// Metres by which a physics engine lets a character sink or hover.
inline constexpr float kContactNoise = 0.004F;
/// The sine and the cosine of 1.5 degrees, within which two directions are one.
inline constexpr float kSameWaySine = 0.026F;
inline constexpr float kSameWayCosine = 0.99966F;
/// Frames by which an engine may be late to act on an input or a contact.
inline constexpr std::size_t kLagFrames = 2;

struct MotionFrame {
  enum class Stick : std::uint8_t { neutral, full, other };

  double time = 0;  ///< At its end.
  Vec<float> wish;  ///< Where stick and camera point together; zero unless the stick is full.
  Vec<float> velocity;
  Vec<float> position;
  float height = 0;
  Buttons held = 0;
  Stick stick = Stick::other;  ///< Full is all the way along an axis, since some controllers treat diagonals otherwise.
  bool grounded = true;
  bool hasFloor = true;
  bool braking = false;
  bool special = false;    ///< A move other than run and jump, a lock or a break in the log may still act.
  bool disturbed = false;  ///< By that, or by a surface, a ledge, a slope, a wall or a teleport.

  [[nodiscard]] float speed() const { return length(velocity); }
  [[nodiscard]] bool running() const { return (held & button::run) != 0; }
  [[nodiscard]] bool pushes() const { return stick == Stick::full; }
  [[nodiscard]] bool isNeutral() const { return stick == Stick::neutral; }
  [[nodiscard]] bool isPlain() const { return grounded && !disturbed; }
  [[nodiscard]] bool sameWay(const MotionFrame& other) const {
    return stick == other.stick && (!pushes() || dot(wish, other.wish) > kSameWayCosine);
  }
};

/// Frame 0 only tells how things stood before frame 1.
class LogMotion {
 public:
  LogMotion(FrameStream& frames, bool hasHeight, bool hasGrounded, bool isSideOn);

  [[nodiscard]] std::size_t size() const { return frames_.size(); }
  const MotionFrame& operator[](std::size_t i) const { return frames_[i]; }
  [[nodiscard]] double dt(std::size_t i) const { return frames_[i].time - frames_[i - 1].time; }
  /// The latest frame that ends at least that long before frame `i` does, or else 0.
  [[nodiscard]] std::size_t before(std::size_t i, double seconds) const;
  /// Of these frames and those between, to the microsecond as a simulated time is.
  [[nodiscard]] double seconds(std::size_t first, std::size_t last) const;

  /// kLagFrames, and a tick more in a game that moves at another rate than it logs.
  [[nodiscard]] std::size_t lagFrames() const;
  [[nodiscard]] double fps() const { return fps_; }
  /// The nearest time that is whole frames at the log's usual rate.
  [[nodiscard]] double wholeFrames(double seconds) const;

  /// By frame: how much of a manoeuvre is left, such as the speed in a stop.
  using Shortfall = std::function<double(std::size_t)>;
  /// The time until `shortfall` reaches 0, as it does in frame `last`. If these frames are uneven, it is the whole
  /// frames that the same motion would take at the log's usual rate.
  [[nodiscard]] double steadySeconds(std::size_t first, std::size_t last, const Shortfall& shortfall) const;

  /// Whether there is a frame `i`, with the hands as they are in `first`.
  [[nodiscard]] bool continues(std::size_t first, std::size_t i) const;
  /// The next frame that does not continue it.
  [[nodiscard]] std::size_t endOfHold(std::size_t first) const;
  /// Whether each velocity from `first` on is within this fraction of the last.
  [[nodiscard]] bool isSteady(std::size_t first, std::size_t last, double fraction) const;

  struct Course {
    Vec<float> direction;
    bool isExact;  ///< It is the stick's, which the velocity only approaches.
  };
  /// Where the character was going as this frame began. It must have been moving.
  [[nodiscard]] Course courseBefore(std::size_t first) const;
  /// Along that course.
  [[nodiscard]] double travel(std::size_t first, std::size_t last) const;

  struct Flight {
    std::size_t takeOff;  ///< After any wind-up or charge.
    std::size_t apex;
    std::size_t released;  ///< The first frame without jump, or the one after the last that was followed.
    double height;
    std::optional<std::size_t> landing = {};  ///< Only if that is as high as the take-off.
  };
  /// Of a jump that is pressed in this frame, if it passes its apex with no other change.
  [[nodiscard]] std::optional<Flight> flightFrom(std::size_t pressed) const;
  // Of one that lands:
  [[nodiscard]] double steadySeconds(const Flight& flight) const;
  /// Whether jump was held to the end, or letting go on the way down made no difference.
  [[nodiscard]] bool fallsAsIfHeld(const Flight& flight) const;

 private:
  void findRate();
  void inferGround(bool hasHeight);
  void findTicks();
  void markCollisions();
  [[nodiscard]] bool strays(std::size_t i) const;
  [[nodiscard]] bool reboundsIn(std::size_t i, float ground) const;
  [[nodiscard]] double neededOf(std::size_t i, const Shortfall& shortfall) const;

  std::deque<MotionFrame> frames_;
  bool hasOwnTick_ = false;       ///< Its frames hold now more and now fewer of the game's steps.
  bool feelsGroundLate_ = false;  ///< A landing counts only in the frame after it.
  double fps_ = kDefaultFps;      ///< The usual rate: the whole one nearest to the mean, hitches aside.
};

// A press shows only that a window is at least, or less than, so long. So each of these gives seconds only if a press
// that worked and one that did not lie within two frames, and no others disagree.
std::optional<double> coyoteTimeIn(const LogMotion& log);
std::optional<double> jumpBufferIn(const LogMotion& log);

}  // namespace locosim
