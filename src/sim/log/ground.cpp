#include "sim/log/ground.hpp"

#include <algorithm>
#include <cmath>

namespace locosim {
namespace {

/// What an engine's contacts add to a height, in metres, and to a vertical velocity, in m/s.
constexpr float kHeightJitter = 0.002F;
constexpr float kVelocityJitter = 0.01F;

/// Frames through which the value stays the same.
struct Stay {
  std::size_t first;
  std::size_t end;
  double seconds;
};

std::vector<Stay> staysIn(std::span<const VerticalSample> samples, float jitter) {
  constexpr double kLeastStay = 0.08;  // seconds, and more than the two frames that may straddle an apex
  std::vector<Stay> stays;
  for (std::size_t first = 0, end = 0; first < samples.size(); first = end) {
    end = first + 1;
    while (end < samples.size() && std::abs(samples[end].value - samples[first].value) <= jitter) ++end;
    const double seconds = samples[end - 1].time - samples[first].time;
    if (end - first > 2 && seconds >= kLeastStay) stays.push_back({first, end, seconds});
  }
  return stays;
}

/// A controller may press into the ground, so the vertical velocity of rest need not be 0. It is the usual one
/// from which the character rises, which a glide's is not.
std::vector<Stay> restsIn(std::span<const VerticalSample> samples) {
  std::vector<Stay> stays = staysIn(samples, kVelocityJitter);
  std::vector<float> values;
  for (const Stay& stay : stays) {
    if (stay.end < samples.size() && samples[stay.end].value > kVelocityJitter)
      values.push_back(samples[stay.first].value);
  }
  if (values.empty()) {
    for (const Stay& stay : stays) values.insert(values.end(), stay.end - stay.first, samples[stay.first].value);
  }
  if (values.empty()) return stays;
  std::ranges::sort(values);
  const float rest = std::min(values[values.size() / 2], 0.0F);
  std::erase_if(stays, [&](const Stay& stay) { return std::abs(samples[stay.first].value - rest) > kVelocityJitter; });
  return stays;
}

/// Whether gravity acts alike in this frame and the next. A height need only change in them, and in the one before.
bool fliesIn(std::span<const VerticalSample> samples, std::size_t i, GroundClue clue) {
  constexpr float kLeastGravity = 0.5F;  // m/s^2, as is the next. More is a plunge, which may go on after its landing
  constexpr float kMostGravity = 250;
  constexpr float kSameGravity = 0.1F;  // as a share
  if (i < 2 || i + 1 >= samples.size()) return false;
  const auto fallIn = [&](std::size_t at) {
    return (samples[at - 1].value - samples[at].value) / static_cast<float>(samples[at].time - samples[at - 1].time);
  };
  const float fall = fallIn(i);
  if (clue == GroundClue::height) return fallIn(i - 1) != 0 && fall != 0 && fallIn(i + 1) != 0;
  return fall > kLeastGravity && fall < kMostGravity && std::abs(fallIn(i + 1) - fall) < kSameGravity * fall;
}

bool isLevel(std::span<const VerticalSample> heights, const std::vector<Stay>& stays) {
  constexpr float kLeastStep = 0.01F;  // metres
  if (stays.empty()) return false;
  const float floor = heights[stays.front().first].value;
  return std::ranges::all_of(stays, [&](const Stay& stay) { return heights[stay.first].value < floor + kLeastStep; }) &&
         std::ranges::all_of(heights, [&](const VerticalSample& height) { return height.value > floor - kLeastStep; });
}

}  // namespace

LoggedGround groundOf(std::span<const VerticalSample> samples, GroundClue clue) {
  constexpr double kLongestJump = 2;     // seconds
  constexpr double kLongestHover = 0.6;  // seconds
  LoggedGround ground{std::vector<Footing>(samples.size())};
  if (clue == GroundClue::none) {
    double landed = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (samples[i].jump) landed = samples[i].time + kLongestJump;
      ground.frames[i].grounded = samples[i].time >= landed;
    }
    return ground;
  }
  for (std::size_t i = 0; i < samples.size(); ++i) ground.frames[i].certain = fliesIn(samples, i, clue);
  const std::vector<Stay> stays = clue == GroundClue::height ? staysIn(samples, kHeightJitter) : restsIn(samples);
  for (const Stay& stay : stays) {
    const bool presses = clue == GroundClue::verticalVelocity && samples[stay.first].value < -kVelocityJitter;
    for (std::size_t i = stay.first; i < stay.end; ++i) {
      // The end of a stay may be a dash that has left the ground.
      ground.frames[i] = {true, presses || samples[stay.end - 1].time - samples[i].time > kLongestHover};
    }
  }
  ground.level =
      clue == GroundClue::height ? isLevel(samples, stays) : std::ranges::all_of(ground.frames, &Footing::grounded);
  return ground;
}

}  // namespace locosim
