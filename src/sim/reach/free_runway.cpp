#include "sim/reach/free_runway.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// Seconds after a button goes down or up within which it may still turn a fall around.
constexpr double kLongestWindUp = 0.5;
/// Seconds within which a flight that is going to climb higher still will have done so.
constexpr double kLongestDip = 2;
/// Frames between the characters that are kept of a plain run.
constexpr int kRunUpStride = 16;

}  // namespace

Attempt FreeRunway::fly(const FreePlay& play, bool forHeight) {
  Attempt attempt;
  attempt.played.play = attempt.flight.play = std::make_shared<const FreePlay>(play);
  const int patience = runway_.framesIn(kPatience);
  const int quietFrom = play.lastButtonChange(patience) + runway_.framesIn(kLongestWindUp);
  Sampler sampler(std::make_unique<FreePlaySteps>(play, question_.fps, patience), question_.fps);
  Input input;
  const std::unique_ptr<Character> character = skipPlainRun(play, sampler, input);
  int frame = static_cast<int>(character->frame().number) - play.runUp;
  float edge = character->frame().posZ;
  float lastClimb = 0;
  int peakFrame = 0;
  const int longestDip = forHeight ? runway_.framesIn(kLongestDip) : patience;
  while (sampler.next(input)) {
    const Frame before = character->frame();
    const Frame& now = stepInSearch(*character, input);
    ++frame;
    ++spent_;
    const float climb = now.posY - before.posY;
    attempt.peakSpeed = std::max(attempt.peakSpeed, (now.posZ - before.posZ) / input.dt);
    if (now.posY > attempt.peakHeight) peakFrame = std::max(0, frame);
    attempt.peakHeight = std::max(attempt.peakHeight, now.posY);
    if ((now.grounded && !before.grounded) || (lastClimb > 0 && climb <= 0)) attempt.played.events.push_back(frame);
    const auto situation = [](const Frame& one) { return std::pair(one.state, sizeClassOf(std::max(0.0F, one.posY))); };
    if (situation(now) != situation(before) && discovered_.insert(situation(now)).second)
      attempt.discoveries.push_back(frame);
    if (frame <= 0) {
      edge = std::max(edge, now.posZ);
      attempt.overrun = edge - now.posZ;
    }
    if (frame >= 0) runway_.extend(attempt.flight, now, edge);
    const bool fallsFreely = climb <= std::min(0.0F, lastClimb);
    if (frame > 0 && fallsFreely && attempt.flight.path.back().height < lowest_ - (frame > quietFrom ? 0 : depth_))
      break;
    if (frame > peakFrame + longestDip) break;
    lastClimb = climb;
  }
  attempt.played.lastFrame = attempt.flight.lastFrame = frame;
  ++plays_;
  return attempt;
}

/// Most plays begin with a plain run, so characters are kept along it. `sampler` is moved on as far as the one
/// returned.
std::unique_ptr<Character> FreeRunway::skipPlainRun(const FreePlay& play, Sampler& sampler, Input& input) {
  const Cost& cost = question_.stats.description().cost;
  FreePlaySteps steps(play, question_.fps, 0);
  const Step& first = *steps.next();
  const bool isPlain = first.moveX.from == 0 && first.moveY.from == 1 && !first.cameraYaw && first.held <= button::run;
  spent_ += cost.start;
  if (!isPlain || cost.replaysForks) return beginAhead(question_.stats, question_.fps);
  std::vector<std::unique_ptr<Character>>& kept = plainRuns_.at(first.held);
  if (kept.empty()) kept.push_back(beginAhead(question_.stats, question_.fps));
  const auto strides = static_cast<std::size_t>((runway_.framesIn(first.seconds) - 1) / kRunUpStride);
  for (std::size_t stride = 1; stride <= strides; ++stride) {
    const bool isNew = stride == kept.size();
    if (isNew) kept.push_back(kept.back()->fork());
    for (int i = 0; i < kRunUpStride && sampler.next(input); ++i) {
      if (isNew) stepInSearch(*kept.back(), input);
    }
    ++spent_;  // sampling a stride takes about as long as playing a frame
  }
  return kept[strides]->fork();
}

}  // namespace locosim
