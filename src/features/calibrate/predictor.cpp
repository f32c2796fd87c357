// A ledge, a landing or a timer on a knife edge may show in the velocity only some frames later. So a frame that misses
// sends the predictor back, to look for one guess that mends it.
#include <algorithm>
#include <bit>
#include <utility>

#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {
namespace {

/// Seconds by which the game's timers may differ from sums of the logged dt.
constexpr float kTimerSlack = 1e-3F;
/// Frames missed in a row after which the state that is carried is in doubt.
constexpr std::size_t kLostFrames = 40;
/// Frames that are searched for a ledge or a landing, at least.
constexpr std::size_t kLongestUnseen = 200;
/// Frames within which a knife edge or a ground sensor shows.
constexpr std::size_t kSoon = 3;

/// How fast a number that took these values as three frames began is running, in its units to the second. One that
/// rests at its limit is not on a knife edge, and neither is a count, so they give 0.
float rateOf(float earlier, float now, float next, float dt) {
  const float step = next - now;
  if (step == std::round(step)) return 0;
  if (std::fabs(std::fabs(step) - dt) < dt / 100) return 1;
  const bool runs = step * (now - earlier) > 0 || (now != earlier && now != std::round(now));
  return runs ? std::min(std::fabs(step), std::fabs(now - earlier)) / dt : 0;
}

/// After the first row's own input, which may begin a lock, a jump or a dash. Most logs begin at rest.
Body firstBody(const Premises& premises) {
  const Stats& stats = *premises.stats;
  const GameLog& log = *premises.log;
  Attempt first{rulesOf(stats).spawn(stats, {}), {}};
  first.made = predict(stats, first.before, log, 0);
  const bool fromRest = first.made.matches(premises.leeway.tolerance) &&
                        (!log.has.grounded || first.made.body.grounded == log.rows[0].grounded);
  if (fromRest) return premises.after(first, 0);
  const Body plain = first.before = plainStart(stats, log);
  first.made = predict(stats, plain, log, 0);
  first.made.body.facing = plain.facing;
  if (log.rows[0].input.pressed == 0) first.made.body.state = plain.state;
  return premises.after(first, 0);
}

}  // namespace

Predictor::Predictor(const Stats& stats, const GameLog& log, Leeway leeway)
    : premises_{&stats, &log, leeway}, body_(firstBody(premises_)) {}

const Prediction& Predictor::advance() {
  const bool resumes = premises_.log->resumesAt(row_);
  if (past_.size() >= 2 * kLongestUnseen) past_.erase(past_.begin(), past_.end() - kLongestUnseen);
  if (resumes) {
    past_.clear();
    streak_ = {};
  }
  revisedFrames_ = 0;
  movedFloor_ = false;
  past_.push_back({body_, {}, 0, resumes ? kAnyFacing : best_.facingDoubt});
  best_ = premises_.attempt(body_, {}, row_, past_.back().facingDoubt, streak_.missed == 0);
  if (matched() && best_.lifted) excuseLift();
  if (!matched() && !best_.made.failure && premises_.log->rows[row_].use == RowUse::compared) revise();
  past_.back().error = best_.made.error;
  streak_ = matched() ? Streak{streak_.matched + 1, 0, movedFloor_} : Streak{0, streak_.missed + 1};
  if (streak_.missed >= kLostFrames) regainState();
  body_ = premises_.after(best_, row_++);
  return best_.made;
}

void Predictor::skipTo(std::span<const Past> pasts, Streak streak) {
  const std::size_t row = pasts.size() - 1;
  const std::size_t needed = premises_.log->has.grounded ? kSoon + 1 : kLongestUnseen;
  if (row - row_ >= needed) past_.clear();
  past_.insert(past_.end(), pasts.end() - 1 - static_cast<std::ptrdiff_t>(std::min(row - row_, needed)),
               pasts.end() - 1);
  row_ = row;
  body_ = pasts.back().before;
  best_.facingDoubt = pasts.back().facingDoubt;
  streak_ = streak;
}

void Predictor::excuseLift() {
  movedFloor_ = true;
  if (streak_.excused) return;
  ++floorGuesses_;
  ++unseenLandings_;
  best_.made.residual.excused = true;
}

void Predictor::revise() {
  const std::span<const Precedent> precedents = premises_.leeway.precedents;
  const bool promising = precedents.empty() || precedents[row_].guessed;
  if (premises_.passesOver(best_.made) || (!precedents.empty() && precedents[row_].error == best_.made.error)) return;
  const bool settled = streak_.missed == 0 && !premises_.leeway.hasty && promising;
  for (std::size_t back = 0; back < std::min(past_.size(), kSoon + 1) && settled && !matched(); ++back) {
    reviseTimers(back);
  }
  if (settled) reviseLaunch();
  const GameLog& log = *premises_.log;
  if (!log.leavesGround || log.level) return;
  const bool offVertically = std::fabs(best_.made.residual.vertical) > premises_.leeway.tolerance;
  if (streak_.missed > 0 && (log.has.grounded || (log.has.verticalVelocity && !offVertically))) return;
  const bool deep = !log.has.grounded && promising && streak_.missed == 0;
  if (deep) reviseCounters();
  const std::size_t depth =
      log.has.grounded ? kSoon : std::min(streak_.matched + 2, promising ? kLongestUnseen : kSoon);
  for (std::size_t back = 0; back < std::min(past_.size(), depth) && !matched(); ++back) reviseFloor(back);
  if (deep && offVertically && !matched()) reviseTwoLandings();
}

void Predictor::suppose(std::size_t back, const Guess& guess, std::size_t frames) {
  const float tolerance = premises_.leeway.tolerance;
  if (matched()) return;
  const std::size_t first = past_.size() - 1 - back;
  replayed_.assign(1, {past_[first].before, guess, 0, past_[first].facingDoubt});
  for (std::size_t at = first, row = row_ - back;; ++at, ++row) {
    Past& frame = replayed_.back();
    if (row == row_ && back > 0) frame.guess = {};
    if (frames > 0 && at == first + frames)
      frame.guess = {guess.kind == Guess::Kind::noFloor ? Guess::Kind::floorBelow : Guess::Kind::noFloor};
    const Attempt other =
        premises_.attempt(frame.before, frame.guess, row, frame.facingDoubt, row < row_ && at > first);
    frame.error = other.made.error;
    if (row == row_) {
      if (frames > 0 && !other.made.matches(tolerance)) return;
      const Prediction& plain = best_.made;
      // A timer must tip a decision, and not merely bring a near miss within the tolerance.
      const bool tips = other.made.residual.state < plain.residual.state || frame.error < plain.error - tolerance;
      const bool findsGround = guess.isOfFloor() && streak_.missed > 0 && frame.error <= plain.error &&
                               std::fabs(other.made.residual.vertical) < std::fabs(plain.residual.vertical) / 10 &&
                               std::fabs(plain.residual.vertical) > 10 * tolerance;
      if (!findsGround && !(improvesOn(other.made, plain, tolerance) && (tips || guess.isOfFloor()))) return;
      const bool holdsOff = plain.body.state != plain.stateBefore && other.made.body.state == plain.stateBefore &&
                            past_.back().before.grounded && other.made.body.verticalVelocity <= 0;
      best_ = other;
      best_.tookOtherSide = best_.tookOtherSide || !guess.isOfFloor();
      if (guess.isOfFloor() && matched()) {
        ++floorGuesses_;
        if (back >= kSoon || holdsOff) ++unseenLandings_;
        // Whatever the stats, a fall from a ledge has to end somewhere.
        movedFloor_ = guess.kind != Guess::Kind::floorBelow || past_[first].before.hadFloor;
        if (movedFloor_ && !streak_.excused && premises_.log->has.verticalVelocity) best_.made.residual.excused = true;
      }
      std::copy(replayed_.begin(), replayed_.end(), past_.begin() + static_cast<std::ptrdiff_t>(first));
      revisedFrames_ = std::max(revisedFrames_, back + 1);
      return;
    }
    if (!other.made.matches(tolerance) && (past_[at].error <= tolerance || frame.error > past_[at].error)) return;
    replayed_.push_back({premises_.after(other, row), past_[at + 1].guess, 0, other.facingDoubt});
  }
}

/// A stop, too, may fall on either of two frames.
void Predictor::reviseTimers(std::size_t back) {
  using enum Guess::Kind;
  const std::size_t at = past_.size() - 1 - back;
  if (past_[at].guess.isOfFloor()) return;
  const Input& input = premises_.log->rows[row_ - back].input;
  const float slack = std::min(kTimerSlack, input.dt / 4) + input.clock * 0x1p-22F;
  const Body now = past_[at].before;
  const Body next = back == 0 ? best_.made.body : past_[at + 1].before;
  const Body earlier = past_[at == 0 ? 0 : at - 1].before;
  const std::vector<MemoryInfo>& slots = premises_.stats->description().memory;
  bool timed = false;
  bool undescribed = false;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const MemoryKind kind = slots[slot].kind;
    timed = timed || kind == MemoryKind::timer || (kind == MemoryKind::deadline && now.memory[slot] > input.clock - 1);
    undescribed = undescribed || kind == MemoryKind::number;
  }
  const float tolerance = premises_.leeway.tolerance;
  for (const float sign : {-1.0F, 1.0F}) {
    if (timed) suppose(back, {timers, sign * slack});
    if (undescribed) suppose(back, {clock, sign * slack});
    std::array<std::uint64_t, 2> clocks{};  // the slots that count seconds down, and up
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      const float rate = rateOf(earlier.memory[slot], now.memory[slot], next.memory[slot], input.dt);
      if (slots[slot].kind != MemoryKind::number || rate == 0) continue;
      const std::uint64_t bit = std::uint64_t{1} << slot;
      if (rate == 1) clocks.at(next.memory[slot] > now.memory[slot] ? 1 : 0) |= bit;
      // The least that will do, since what is supposed is carried on.
      for (const float share : {0.1F, 0.3F, 1.0F}) {
        if (share == 1 || share * rate >= 0.5F) suppose(back, {memory, sign * slack * rate * share, bit});
      }
    }
    // Timers of one length that began together end together.
    for (const std::uint64_t together : clocks) {
      if (std::popcount(together) > 1) suppose(back, {memory, sign * slack / 10, together});
    }
    if (back > 0 && length(now.velocity) > 0 && length(next.velocity) <= tolerance)
      suppose(back, {speed, sign * tolerance / 2});
  }
}

/// A dash keeps the speed that it began with, so a knife edge on its first frame shows only on its last.
void Predictor::reviseLaunch() {
  const State state = past_.back().before.state;
  if (std::ranges::count(premises_.stats->description().launchStates, state) == 0) return;
  const auto entry =
      std::find_if(past_.rbegin(), past_.rend(), [&](const Past& frame) { return frame.before.state != state; });
  if (entry == past_.rend() || entry->guess.kind != Guess::Kind::none) return;
  const auto back = static_cast<std::size_t>(entry - past_.rbegin());
  for (const float sign : {-1.0F, 1.0F}) suppose(back, {Guess::Kind::speed, sign * premises_.leeway.tolerance / 2});
}

/// With no word on where the ground is, the vertical velocity shows a platform, a pit or a ledge.
void Predictor::reviseFloor(std::size_t back) {
  const GameLog& log = *premises_.log;
  const std::size_t at = past_.size() - 1 - back;
  const Body now = past_[at].before;
  const bool groundedNext = back == 0 ? best_.made.body.grounded : past_[at + 1].before.grounded;
  const bool soon = back < kSoon;
  const bool shows = log.has.verticalVelocity;
  if (!now.grounded || !now.hadFloor) {
    // Even where the ground is taken to be flat, a log that begins in the air does not say how far below it is.
    if (!shows && !premises_.leeway.anyGround && now.hadFloor) return;
    const std::vector<float> heights =
        soon && streak_.missed == 0 ? landingHeights(premises_, now, row_ - back) : std::vector<float>{0};
    for (const float height : heights) {
      if (soon || now.verticalVelocity <= 0) suppose(back, {Guess::Kind::floorBelow, height});
    }
    // A touch of the ground, which gives back jumps and dashes.
    for (std::size_t frames = back; frames > 0 && soon && shows; --frames)
      suppose(back, {Guess::Kind::floorBelow}, frames);
  }
  const bool mayLeave = shows ? groundedNext || soon : premises_.leeway.anyGround && soon;
  if (mayLeave && (now.hadFloor || past_[at].guess.isOfFloor())) suppose(back, {Guess::Kind::noFloor});
  // A gap so short that only the state that it leaves shows it.
  for (std::size_t frames = back; frames > 0 && soon && shows && now.grounded && streak_.missed == 0; --frames)
    suppose(back, {Guess::Kind::noFloor}, frames);
}

/// A character that stands with moves used up has not landed since, unless it did so unseen.
void Predictor::reviseCounters() {
  const std::vector<MemoryInfo>& slots = premises_.stats->description().memory;
  for (std::size_t at = past_.size() - 1; at > 0 && past_.size() - at < kLongestUnseen; --at) {
    const Body& body = past_[at - 1].before;
    if (!body.grounded || !past_[at].before.grounded || body.verticalVelocity > 0) continue;
    if (past_[at - 1].guess.kind != Guess::Kind::none) continue;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      if (slots[slot].kind == MemoryKind::counter && body.memory[slot] > 0)
        return suppose(past_.size() - at, {Guess::Kind::gapCrossed});
    }
    return;
  }
}

/// A rest on the ground that a ledge broke off may go on after another landing, and neither landing shows.
void Predictor::reviseTwoLandings() {
  const auto leaves = [](const Past& frame) { return frame.guess.kind == Guess::Kind::noFloor; };
  const auto since = static_cast<std::size_t>(std::find_if(past_.rbegin(), past_.rend(), leaves) - past_.rbegin());
  const std::size_t depth = std::min({past_.size(), streak_.matched, kLongestUnseen});
  if (since < 2 || since >= depth || past_.back().before.grounded) return;
  Guess& second = past_[past_.size() - since].guess;
  const Guess former = std::exchange(second, {Guess::Kind::floorBelow});
  const State state = past_.back().before.state;
  for (std::size_t back = since + 1; back < depth && past_[past_.size() - 1 - back].before.state == state; ++back)
    suppose(back, {Guess::Kind::floorBelow});
  if (!matched()) second = former;
}

/// One wrong turn into a long move, such as a stomp, must not spoil the rest of the log.
void Predictor::regainState() {
  if (premises_.log->has.state) return;
  const Description& controller = premises_.stats->description();
  Body plain = body_;
  plain.state = controller.states.front();
  putIn(plain, plain.grounded ? State::walk : State::fall, controller);
  const Prediction other = predict(*premises_.stats, plain, *premises_.log, row_);
  if (other.matches(premises_.leeway.tolerance)) best_.made = other;
}

}  // namespace locosim::calibration
