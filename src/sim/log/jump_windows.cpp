// Coyote time and the jump buffer in a log.
#include <algorithm>
#include <limits>

#include "sim/log/motion.hpp"

namespace locosim {
namespace {

/// What the presses so far say of the length of a window.
class Bracket {
 public:
  void take(double seconds, bool worked) {
    if (worked) longestWorking_ = std::max(longestWorking_, seconds);
    if (!worked) shortestFailing_ = std::min(shortestFailing_, seconds);
  }

  [[nodiscard]] std::optional<double> window(const LogMotion& log) const {
    constexpr double kWidestGap = 2.5;  // frames, which leaves the value at most one short
    const double gap = shortestFailing_ - longestWorking_;
    if (gap <= 0 || gap * log.fps() > kWidestGap) return std::nullopt;
    return log.wholeFrames(longestWorking_);
  }

 private:
  double longestWorking_ = 0;
  double shortestFailing_ = std::numeric_limits<double>::infinity();
};

bool holdsJump(const LogMotion& log, std::size_t i) { return (log[i].held & button::jump) != 0; }
bool pressesJump(const LogMotion& log, std::size_t i) { return holdsJump(log, i) && !holdsJump(log, i - 1); }
bool standsIn(const LogMotion& log, std::size_t i) { return log[i].grounded && log[i].hasFloor; }
bool risesIn(const LogMotion& log, std::size_t i) {
  return !standsIn(log, i) && log[i].height > log[i - 1].height + kContactNoise;
}

/// The seconds from a press on the ground to the rise, at their longest. Nothing if the log has no such jump, since a
/// press that fails then tells nothing.
std::optional<double> longestWindUp(const LogMotion& log) {
  std::optional<double> longest;
  for (std::size_t i = 1; i < log.size(); ++i) {
    if (!pressesJump(log, i) || !standsIn(log, i - 1) || !log[i].hasFloor) continue;
    std::size_t off = i;
    while (off < log.size() && standsIn(log, off) && !log[off].special && log.seconds(i, off) < 1) ++off;
    for (std::size_t rise = off; rise < log.size() && rise <= off + kLagFrames; ++rise) {
      if (!risesIn(log, rise)) continue;
      longest = std::max(longest.value_or(0), log[rise].time - log[i].time);
      break;
    }
  }
  return longest;
}

/// Whether the character rises within `seconds` from frame `first`; nothing if anything else may have decided that.
std::optional<bool> risesSoon(const LogMotion& log, std::size_t first, double seconds, bool mayStand) {
  for (std::size_t i = first; i < log.size(); ++i) {
    if (log[i].special || (i > first && pressesJump(log, i)) || (standsIn(log, i) && !mayStand)) break;
    if (risesIn(log, i)) return true;
    if (i >= first + kLagFrames && log[i].time - log[first].time > seconds) return false;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> coyoteTimeIn(const LogMotion& log) {
  constexpr double kCalm = 0.25;  // seconds without jump before the ledge, so that no earlier press is still acting
  const std::optional<double> windUp = longestWindUp(log);
  Bracket bracket;
  for (std::size_t off = 1; windUp && off < log.size(); ++off) {
    if (!standsIn(log, off - 1) || standsIn(log, off)) continue;
    std::size_t press = log.before(off, kCalm + *windUp) + 1;
    while (press < log.size() && !holdsJump(log, press) && !log[press].special && !risesIn(log, press) &&
           (press < off || !standsIn(log, press)))
      ++press;
    if (press <= off || press == log.size() || !holdsJump(log, press)) continue;
    if (const std::optional<bool> worked = risesSoon(log, press, *windUp, false))
      bracket.take(log.seconds(off, press - 1), *worked);
  }
  return bracket.window(log);
}

std::optional<double> jumpBufferIn(const LogMotion& log) {
  constexpr double kLandingLag = 0.1;  // seconds
  const std::optional<double> windUp = longestWindUp(log);
  Bracket bracket;
  for (std::size_t press = 1; windUp && press < log.size(); ++press) {
    if (!pressesJump(log, press) || standsIn(log, press - 1)) continue;
    std::size_t landing = press;
    while (landing < log.size() && !standsIn(log, landing) && !risesIn(log, landing) && !log[landing].special &&
           (landing == press || !pressesJump(log, landing)))
      ++landing;
    if (landing + 1 >= log.size() || !standsIn(log, landing) || (landing > press && pressesJump(log, landing)))
      continue;
    // One that feels the floor before it moves jumps in the frame of its landing, which is then not one of waiting.
    const bool isPrompt = log[landing].height > log[landing - 1].height + kContactNoise;
    const std::optional<bool> worked = isPrompt ? true : risesSoon(log, landing, kLandingLag + *windUp, true);
    // Some games jump for as long as the button is held, with no memory of the press.
    if (worked && !(*worked && holdsJump(log, landing + 1)))
      bracket.take(log.seconds(press, isPrompt ? landing - 1 : landing), *worked);
  }
  return bracket.window(log);
}

}  // namespace locosim
