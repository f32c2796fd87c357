#include "sim/reach/variation.hpp"

#include <algorithm>
#include <bit>

#include "base/maths.hpp"

namespace locosim {
namespace {

constexpr std::size_t kMostGestures = 20;
/// Seconds by which a run-up may outlast the one to top speed, to gather speed by tricks or to wait for something.
constexpr double kSpareRunUp = 8;
/// Seconds. Nothing that a player is meant to do takes longer to charge.
constexpr double kLongHold = 5;
/// Seconds before the edge within which most that matters happens.
constexpr double kNearEdge = 1.5;

/// Let go, back and forward are each twice as likely as the rest.
constexpr auto kStickPlaces = std::to_array<std::pair<float, float>>(
    {{0, 0}, {0, 0}, {0, -1}, {0, -1}, {0, 1}, {0, 1}, {0, 0.5F}, {1, 1}, {-1, 1}, {1, 0}, {-1, 0}});

/// A game that is seen from the side has no camera to turn, whatever its script would make of one.
bool followsCamera(const ReachQuestion& question) {
  if (isSideOn(question.stats)) return false;
  const auto endWith = [&](float yaw) {
    const FreePlay play{framesIn(kNearEdge, question.fps), {{.first = -Gesture::kAlways, .y = 1, .yaw = yaw}}};
    Sampler sampler(std::make_unique<FreePlaySteps>(play, question.fps, 0), question.fps);
    const std::unique_ptr<Character> character = beginAhead(question.stats, question.fps);
    for (Input input; sampler.next(input);) stepInSearch(*character, input);
    return std::pair(character->frame().posX, character->frame().posZ);
  };
  return endWith(0) != endWith(45);
}

}  // namespace

Variation::Variation(const ReachQuestion& question, int runUp, Random& random)
    : fps_(question.fps),
      runUp_(runUp),
      buttons_(buttonsToTry(question.stats, question.running ? button::run : button::jump)),
      hasCamera_(followsCamera(question)),
      random_(random) {
  gait_ = std::ranges::count(buttons_, button::run) > 0 ? button::run : 0;
}

std::vector<FreePlay> Variation::openings() const {
  const int beat = framesIn(0.25);
  const int second = framesIn(1);
  const int longHold = framesIn(kLongHold);
  const std::vector<Gesture> uses{{.first = 0},
                                  {.first = -beat},
                                  {.first = beat},
                                  {.first = -second, .last = -1},
                                  {.first = -longHold},
                                  {.first = -longHold, .last = -1},
                                  {.first = 0, .period = beat + 1, .down = beat},
                                  {.first = 0, .period = 2, .down = 1}};
  // Straight on, from a standstill, and with the back to the gap.
  const std::vector<FreePlay> approaches{
      {runUp_ + beat},
      {second + beat, {{.first = -Gesture::kAlways, .last = 0}}},
      {second + beat, {{.first = -Gesture::kAlways, .last = -1}, {.first = -2 * beat, .last = -beat, .y = -1}}}};
  std::vector<FreePlay> plays{freePlayOf(onePress(0, button::jump), runUp_ + beat, 0)};
  for (FreePlay approach : approaches) {
    if (gait_ != 0) approach.gestures.push_back({.first = -Gesture::kAlways, .button = gait_});
    for (const Buttons button : buttons_) {
      for (Gesture use : uses) {
        use.button = button;
        FreePlay play = approach;
        play.runUp = std::max(play.runUp, 1 - use.first);
        if (button == gait_) play.gestures.pop_back();
        play.gestures.push_back(use);
        plays.push_back(play);
        play.gestures.push_back({.button = button::jump});
        if (button != button::jump) plays.push_back(play);
      }
    }
  }
  return plays;
}

std::vector<FreePlay> Variation::sequels(FreePlay play, int frame) const {
  std::erase_if(play.gestures, [&](const Gesture& gesture) { return gesture.first > frame; });
  for (Gesture& gesture : play.gestures) gesture.last = std::min(gesture.last, frame + 1);
  std::vector<FreePlay> plays;
  for (const Buttons button : buttons_) {
    FreePlay sequel = play;
    sequel.gestures.push_back({.first = frame + 1, .button = button});
    plays.push_back(sequel.withEdgeLater(std::min(0, frame + 1)));
  }
  return plays;
}

FreePlay Variation::vary(const PlayedOut& parent, const FreePlay& other) {
  parent_ = &parent;
  play_ = *parent.play;
  do {
    const double kind = random_.unit();
    if (kind < 0.25 || play_.gestures.empty()) {
      play_.gestures.push_back(someGesture());
    } else if (kind < 0.72) {
      changeGesture(random_.below(play_.gestures.size()));
    } else {
      changeWhole(other);
    }
  } while (random_.chance(0.4) || play_ == *parent.play);
  std::erase_if(play_.gestures, [&](const Gesture& one) { return one.last < std::max(one.first, 1 - play_.runUp); });
  if (play_.gestures.size() > kMostGestures) play_.gestures.resize(kMostGestures);
  return play_;
}

int Variation::longestRunUp() const { return runUp_ + framesIn(kSpareRunUp); }

/// Both ends are included.
int Variation::between(int low, int high) {
  return low + static_cast<int>(random_.below(static_cast<std::uint64_t>(std::max(0, high - low)) + 1));
}

/// At least 1, and as likely to be of one order of size as of another.
int Variation::someFrames(double mostSeconds) {
  const int most = framesIn(mostSeconds);
  const int size = 1 << between(0, static_cast<int>(std::bit_width(static_cast<unsigned>(most - 1))));
  return between(size / 2 + 1, std::min(size, most));
}

int Variation::someShift() {
  const int frames = someFrames(0.5);
  return random_.chance(0.5) ? frames : -frames;
}

/// Moves that go together begin together, and others at the edge, a landing or an apex; so those come more often.
int Variation::someMoment() {
  const int earliest = 1 - play_.runUp;
  const double kind = random_.unit();
  if (kind < 0.1) return between(earliest, 0);
  if (kind < 0.25) return between(std::max(earliest, -framesIn(kNearEdge)), 0);
  if (kind < 0.45) return between(0, parent_->lastFrame);
  std::vector<int> moments = parent_->events;
  moments.push_back(0);
  for (const Gesture& gesture : play_.gestures) {
    for (const int frame : {gesture.first, gesture.last + 1}) {
      if (frame > earliest && frame < parent_->lastFrame) moments.push_back(frame);
    }
  }
  const int moment = moments[random_.below(moments.size())];
  return random_.chance(0.3) ? moment : moment + someShift();
}

/// A script that reads no button may still have a play with jump in it.
Buttons Variation::someButton() { return buttons_.empty() ? button::jump : buttons_[random_.below(buttons_.size())]; }

/// A tap, a hold to the end, or a hold that begins or ends at some moment. A long one lengthens the run-up.
Gesture Variation::someGesture() {
  const int moment = someMoment();
  Gesture gesture{moment, moment};
  if (!buttons_.empty() && random_.chance(0.7)) {
    gesture.button = someButton();
  } else {
    aim(gesture);
  }
  const int length = random_.chance(0.5) ? someFrames(2) : between(1, framesIn(kNearEdge));
  const double kind = random_.unit();
  if (kind < 0.2 && gesture.button != 0) return gesture;
  if (kind < 0.45) {
    gesture.first -= length;
  } else {
    gesture.last = kind < 0.8 ? moment + length : Gesture::kAlways;
  }
  if (random_.chance(0.15)) {
    gesture.first -= between(1, framesIn(kLongHold));
    play_.runUp = std::clamp(1 - gesture.first, play_.runUp, std::max(play_.runUp, longestRunUp()));
  }
  if (gesture.button != 0 && random_.chance(0.1)) repeat(gesture);
  return gesture;
}

/// A stick to the side mostly has the camera turned against it, so that the character still heads for the ledge. One
/// that is let go or back sometimes has it turned right round.
void Variation::aim(Gesture& gesture) {
  std::tie(gesture.x, gesture.y) = kStickPlaces.at(random_.below(kStickPlaces.size()));
  gesture.yaw = gesture.turn = 0;
  if (!hasCamera_) return;
  if (gesture.x == 0 && gesture.y < 1) {
    if (gesture.y <= 0 && random_.chance(0.2)) gesture.yaw = 180;
    return;
  }
  if (random_.chance(0.8)) gesture.yaw = 0 - headingOf(gesture.x, gesture.y);
  if (gesture.x == 0 || random_.chance(0.5)) gesture.yaw += static_cast<float>(between(-80, 80));
}

void Variation::repeat(Gesture& gesture) {
  gesture.period = 1 + someFrames(1);
  gesture.down = random_.chance(0.5) ? gesture.period - 1 : between(1, gesture.period - 1);
}

/// Drops it, moves either end or both, copies it, or changes what it does. An end is nudged, or else chosen afresh.
void Variation::changeGesture(std::size_t index) {
  Gesture& gesture = play_.gestures[index];
  const int shift = someShift();
  const bool afresh = random_.chance(0.3);
  switch (random_.below(11)) {
    case 0:
    case 1: play_.gestures.erase(play_.gestures.begin() + static_cast<std::ptrdiff_t>(index)); return;
    case 2:
    case 3: gesture.first = afresh ? someMoment() : std::max(gesture.first, 1 - play_.runUp) + shift; return;
    case 4:
    case 5: gesture.last = afresh ? someMoment() : std::min(gesture.last, parent_->lastFrame) + shift; return;
    case 6:
    case 7:
      gesture.first += shift;
      gesture.last += shift;
      return;
    case 8: {
      // The same again, which ends before it begins.
      Gesture earlier = gesture;
      const int lead = between(2, framesIn(kNearEdge));
      earlier.first -= lead;
      earlier.last = std::min(gesture.last - lead, gesture.first - 2);
      play_.gestures.push_back(earlier);
      return;
    }
    default: break;
  }
  if (gesture.button != 0 && afresh) {
    gesture.button = someButton();
  } else if (gesture.period > 0 && random_.chance(0.3)) {
    gesture.period = gesture.down = 0;
  } else if (gesture.button != 0) {
    repeat(gesture);
  } else if (afresh || !hasCamera_) {
    aim(gesture);
  } else if (random_.chance(0.5)) {
    gesture.yaw += static_cast<float>(shift);
  } else {
    gesture.turn += static_cast<float>(shift) / 8;
  }
}

/// Changes the run-up, the edge, or all that comes before or after some moment.
void Variation::changeWhole(const FreePlay& other) {
  const int shift = someShift();
  const int moment = someMoment();
  const auto moveWhere = [&](auto moves) {
    for (Gesture& gesture : play_.gestures) {
      if (moves(gesture.first)) gesture.first += shift;
      if (moves(gesture.last)) gesture.last += shift;
    }
  };
  switch (random_.below(9)) {
    case 0: play_.runUp = random_.chance(0.5) ? someFrames(kSpareRunUp) : between(1, longestRunUp()); break;
    case 1: play_.runUp += shift; break;
    case 2:
    case 3: play_ = play_.withEdgeLater(shift); break;
    case 4:
    case 5: moveWhere([&](int frame) { return frame >= moment; }); break;
    case 6:
    case 7:
      moveWhere([&](int frame) { return frame < moment; });
      play_.runUp -= shift;
      break;
    default:
      std::erase_if(play_.gestures, [&](const Gesture& gesture) { return gesture.first >= moment; });
      std::ranges::copy_if(other.gestures, std::back_inserter(play_.gestures),
                           [&](const Gesture& gesture) { return gesture.first >= moment; });
  }
  play_.runUp = std::clamp(play_.runUp, 1, longestRunUp());
}

}  // namespace locosim
