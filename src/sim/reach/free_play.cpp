#include "sim/reach/free_play.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace locosim {
namespace {

bool isDownOn(const Gesture& gesture, int frame) {
  if (frame < gesture.first || frame > gesture.last) return false;
  return gesture.period == 0 || (frame - gesture.first) % gesture.period < gesture.down;
}

/// The first frame after this one on which the gesture does something else.
int nextChangeOf(const Gesture& gesture, int frame) {
  if (frame > gesture.last) return Gesture::kAlways;
  if (frame < gesture.first)
    return gesture.button != 0 && frame < gesture.first - 1 ? gesture.first - 1 : gesture.first;
  if (gesture.period == 0) return gesture.last + 1;
  const int phase = (frame - gesture.first) % gesture.period;
  return std::min(gesture.last + 1, frame - phase + (phase < gesture.down ? gesture.down : gesture.period));
}

std::string gestureWords(const Gesture& gesture) {
  if (gesture.button != 0) return buttonsText(gesture.button) + (gesture.period > 0 ? " again and again" : "");
  if (gesture.x == 0 && gesture.y == 0) return "the stick let go";
  if (gesture.yaw != 0 || gesture.turn != 0) return "the camera turned";
  if (gesture.x != 0) return "the stick aside";
  return gesture.y < 0 ? "the stick back" : gesture.y < 1 ? "the stick eased" : "";
}

}  // namespace

int FreePlay::complexity() const {
  int total = 0;
  for (const Gesture& gesture : gestures)
    total += gesture.period > 0 || gesture.turn != 0 ? 3 : gesture.yaw != 0 ? 2 : 1;
  return total;
}

FreePlay FreePlay::withEdgeLater(int frames) const {
  FreePlay moved{std::max(1, runUp + frames), gestures};
  for (Gesture& gesture : moved.gestures) {
    gesture.first -= frames;
    gesture.last -= frames;
  }
  return moved;
}

int FreePlay::lastButtonChange(int limit) const {
  int change = -runUp;
  for (const Gesture& gesture : gestures) {
    if (gesture.button == 0) continue;
    const bool changesAgain = gesture.period > 0 || gesture.last < limit;
    change = std::max(change, changesAgain ? gesture.last + 1 : gesture.first);
  }
  return std::min(change, limit);
}

FreePlay freePlayOf(const Timing& timing, int runUp, Buttons alwaysHeld) {
  FreePlay play{runUp};
  if (alwaysHeld != 0) play.gestures.push_back({.first = -Gesture::kAlways, .button = alwaysHeld});
  for (const Press* press = timing.begin(); press != timing.end(); ++press) {
    const Press* again = std::ranges::find(press + 1, timing.end(), press->button, &Press::button);
    const int heldTo = again != timing.end() ? again->frame - 2 : Gesture::kAlways;
    play.gestures.push_back({press->frame, press->staysHeld() ? heldTo : press->frame, press->button});
  }
  return play;
}

FreePlay simplified(FreePlay play, const std::function<bool(const FreePlay&)>& works) {
  const auto takes = [&](const FreePlay& simpler) {
    if (simpler == play || !works(simpler)) return false;
    play = simpler;
    return true;
  };
  for (std::size_t i = play.gestures.size(); i-- > 0;) {
    FreePlay without = play;
    without.gestures.erase(without.gestures.begin() + static_cast<std::ptrdiff_t>(i));
    if (takes(without)) continue;
    FreePlay plainer = play;
    Gesture& gesture = plainer.gestures[i];
    gesture = {.first = gesture.first, .last = gesture.last, .button = gesture.button, .x = gesture.x, .y = gesture.y};
    takes(plainer);
  }
  return play;
}

std::string playWords(const FreePlay& play) {
  std::vector<Gesture> gestures = play.gestures;
  std::ranges::stable_sort(gestures, {}, &Gesture::first);
  std::vector<std::string> parts;
  for (const Gesture& gesture : gestures) {
    const std::string words = gestureWords(gesture);
    if (!words.empty() && std::ranges::count(parts, words) == 0) parts.push_back(words);
  }
  return parts.empty() ? "no button" : join(parts, ", ");
}

const Step* FreePlaySteps::next() {
  if (frame_ > lastFrame_) return nullptr;
  int end = frame_ <= 0 ? 1 : lastFrame_ + 1;
  Buttons held = 0;
  Buttons letGo = 0;
  Gesture steer{.y = 1};
  for (const Gesture& gesture : play_.gestures) {
    end = std::min(end, nextChangeOf(gesture, frame_));
    if (gesture.first == frame_ + 1) letGo |= gesture.button;
    if (!isDownOn(gesture, frame_)) continue;
    held |= gesture.button;
    if (gesture.button == 0) steer = gesture;
  }
  step_ = Step::hold((end - frame_) / fps_, steer.x, steer.y, held & ~letGo);
  if (frame_ == 1) step_.floor = false;
  const auto yawOn = [&](int frame) { return steer.yaw + static_cast<double>(steer.turn) * (frame - steer.first); };
  const bool turns = steer.yaw != 0 || steer.turn != 0;
  if (std::exchange(turned_, turns) || turns) step_.cameraYaw = yawOn(frame_);
  if (steer.turn != 0) step_.cameraYawTo = yawOn(end);
  frame_ = end;
  return &step_;
}

}  // namespace locosim
