// The filter: what it carries from frame to frame, and what it tries when a frame misses.
#include <algorithm>

#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {
namespace {

/// Frames missed in a row after which the state that is carried is in doubt.
constexpr std::size_t kLostFrames = 40;
/// Frames that are remembered, at least: enough for a dash.
constexpr std::size_t kLongestLaunch = 100;
/// Limits the time that a frame takes. Each stretch of uncertain ground adds two.
constexpr std::size_t kMostBounds = 6;

/// How fast a number that took these values as three frames began is running, in its units to the second. One that
/// rests at its limit is not on a knife edge, and neither is a count, so they give 0.
float rateOf(float earlier, float now, float next, float dt) {
  const float step = next - now;
  if (step == std::round(step) && now == std::round(now)) return 0;
  if (std::fabs(std::fabs(step) - dt) < dt / 100) return 1;
  const bool runs = step * (now - earlier) > 0 || (now != earlier && now != std::round(now));
  return runs ? std::min(std::fabs(step), std::fabs(now - earlier)) / dt : 0;
}

/// With the timers that the description names run on for so many seconds.
Body timersAdvanced(Body body, float seconds, const std::vector<MemoryInfo>& slots) {
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const MemoryKind kind = slots[slot].kind;
    if (kind == MemoryKind::timer) body.memory[slot] += seconds;
    if (kind == MemoryKind::moment || kind == MemoryKind::deadline) body.memory[slot] -= seconds;
  }
  return body;
}

Body spedUp(Body body, float by) {
  if (length(body.velocity) > 0) body.velocity = body.velocity * std::max(1 + by / length(body.velocity), 0.0F);
  return body;
}

/// After the first row's own input, which may begin a lock, a jump or a dash. Most logs begin at rest.
Body firstBody(const Premises& premises) {
  const auto& [stats, log, leeway] = premises;
  Attempt first{rulesOf(stats).spawn(stats, {}), {}};
  first.made = predict(stats, first.before, log, 0);
  if (first.made.matches(leeway.tolerance)) return premises.after(first, 0);
  const Body plain = first.before = plainStart(stats, log);
  first.made = predict(stats, plain, log, 0);
  first.made.body.facing = plain.facing;
  if (log.rows[0].input.pressed == 0) first.made.body.state = plain.state;
  return premises.after(first, 0);
}

}  // namespace

Predictor::Predictor(const Premises& premises) : premises_(premises), now_{firstBody(premises)} {}

const Prediction& Predictor::advance() {
  if (premises_.log.resumesAt(row_)) {
    past_.clear();
    bounds_.clear();
    now_ = {now_.body};
  }
  if (past_.size() >= 2 * kLongestLaunch) past_.erase(past_.begin(), past_.end() - kLongestLaunch);
  past_.push_back(now_);
  retried_ = 0;
  const LogRow& logged = premises_.log.rows[row_];
  best_ = premises_.attempt(now_, row_, logged.groundIsCertain ? std::optional(logged.grounded) : std::nullopt);
  // A timer on a knife edge is likelier than a floor that does not show.
  if ((!matched() || best_.made.groundUntold) && !best_.made.failure) retry();
  followBounds();
  if (retried_ > 0) past_.assign(1, {best_.before, now_.facingDoubt});
  past_.back().error = best_.made.error;
  // Whatever the stats, a fall from a ledge has to end somewhere.
  if (best_.made.groundUntold && !now_.groundUntold && now_.body.hadFloor && premises_.log.showsHeight())
    best_.made.residual.excused = true;
  const std::size_t missed = matched() ? 0 : now_.missed + 1;
  if (missed >= kLostFrames) regainState();
  now_ = {premises_.after(best_, row_++), best_.facingDoubt, missed, best_.made.groundUntold};
  return best_.made;
}

void Predictor::skipTo(std::span<const Belief> beliefs) {
  const std::size_t skipped = beliefs.size() - 1 - row_;
  if (skipped > kSoon) past_.clear();
  past_.insert(past_.end(), beliefs.end() - 1 - static_cast<std::ptrdiff_t>(std::min(skipped, kSoon + 1)),
               beliefs.end() - 1);
  row_ += skipped;
  now_ = beliefs.back();
}

/// Timers and counts that depend on the ground lie between those of a character that is on it whenever the log allows,
/// and of one that is in the air whenever it allows.
void Predictor::followBounds() {
  const LogRow& logged = premises_.log.rows[row_];
  const bool open = !logged.groundIsCertain && !premises_.leeway.anyGround && premises_.floorMayMove(now_.body);
  if (now_.missed > 0) return bounds_.clear();
  if (open && (bounds_.empty() || (premises_.log.rows[row_ - 1].groundIsCertain && bounds_.size() < kMostBounds)))
    bounds_.insert(bounds_.end(), {{now_.body, true}, {now_.body, false}});
  for (auto& [body, grounded] : bounds_) {
    const Attempt tried =
        premises_.attempt({body, now_.facingDoubt}, row_, logged.groundIsCertain ? logged.grounded : grounded);
    const bool holds = tried.made.matches(tolerance());
    if (holds && !matched()) {
      best_ = tried;
      best_.made.groundUntold = true;
      retried_ = 1;
    }
    // One that misses goes on as the belief does, with its own timers and counts.
    body = premises_.after(holds ? tried : best_, row_);
    body.memory = tried.made.body.memory;
  }
  // Timers that still differ once the character stands have had their effect.
  const bool withTimers = !(logged.groundIsCertain && logged.grounded);
  const auto agrees = [&](const Bound& bound) {
    return hiddenPartOf(bound.body, premises_.stats, withTimers) ==
           hiddenPartOf(best_.made.body, premises_.stats, withTimers);
  };
  if (logged.groundIsCertain || std::ranges::all_of(bounds_, agrees)) std::erase_if(bounds_, agrees);
}

void Predictor::retry() {
  if (now_.missed > 0 || premises_.log.rows[row_].use != RowUse::compared || premises_.passesOver(best_.made)) return;
  const std::size_t depth = std::min(past_.size(), kSoon + 1);
  if (!premises_.leeway.hasty) {
    for (std::size_t back = 0; back < depth; ++back) retryTimers(back);
    retryLaunch();
  }
  for (std::size_t back = 1; back < depth && !matched(); ++back) {
    Body then = past_[past_.size() - 1 - back].body;
    if (!premises_.floorMayMove(then)) continue;
    if (!then.grounded) {
      for (const Body& body : premises_.landingsOf(then, row_ - back)) retryFrom(back, body, Doubt::floor);
    } else if (!premises_.log.has.grounded) {
      then.hadFloor = false;
      retryFrom(back, then, Doubt::floor);
    }
  }
}

void Predictor::retryFrom(std::size_t back, const Body& body, Doubt doubt, float lateBy) {
  if (matched() && !best_.made.groundUntold) return;
  const std::size_t first = past_.size() - 1 - back;
  Attempt other = premises_.attempt({body, past_[first].facingDoubt}, row_ - back, {}, lateBy);
  for (std::size_t at = first, row = row_ - back; row < row_; ++at, ++row) {
    if (!other.made.matches(tolerance()) && other.made.error >= past_[at].error) return;
    other = premises_.attempt({premises_.after(other, row), other.facingDoubt}, row + 1);
  }
  const Prediction& plain = best_.made;
  // Rounding must tip a decision, and not merely bring a near miss within the tolerance.
  const bool tips = other.made.residual.state < plain.residual.state || other.made.error < plain.error - tolerance();
  const bool better = premises_.improvesOn(other.made, plain) && (tips || doubt == Doubt::floor);
  if (matched() ? !other.made.matches(tolerance()) || other.made.groundUntold : !better) return;
  best_ = other;
  best_.doubt = doubt;
  // A row in the air says nothing for a touch of the ground before it.
  const LogRow& logged = premises_.log.rows[row_];
  if (doubt == Doubt::floor && !premises_.log.has.grounded)
    best_.made.groundUntold = !(logged.grounded && logged.bearsOut(other.made.body));
  retried_ = std::max(retried_, back + 1);
}

/// A stop, too, may fall on either of two frames.
void Predictor::retryTimers(std::size_t back) {
  const std::size_t at = past_.size() - 1 - back;
  const Input& input = premises_.log.rows[row_ - back].input;
  const Body& now = past_[at].body;
  const Body next = back == 0 ? best_.made.body : past_[at + 1].body;
  const Body& earlier = past_[at == 0 ? 0 : at - 1].body;
  const std::vector<MemoryInfo>& slots = premises_.stats.description().memory;
  const float most = std::min(kTimerSlack, input.dt / 4) + input.clock * 0x1p-22F;
  for (const float slack : {-most, most}) {
    if (const Body timed = timersAdvanced(now, slack, slots); timed.memory != now.memory)
      retryFrom(back, timed, Doubt::timer);
    if (std::ranges::count(slots, MemoryKind::number, &MemoryInfo::kind) > 0) retryFrom(back, now, Doubt::timer, slack);
    // Timers of one length that began together end together: those that count seconds down, or up.
    std::array<Body, 2> together{now, now};
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
      const float rate = rateOf(earlier.memory[slot], now.memory[slot], next.memory[slot], input.dt);
      if (slots[slot].kind != MemoryKind::number || rate == 0) continue;
      if (rate == 1) together.at(next.memory[slot] > now.memory[slot] ? 1 : 0).memory[slot] += slack / 10;
      // The least that will do, since it is carried on. What counts no seconds may be a velocity, which would show the
      // nudge in every later frame, so it first gets no more than the rounding of its sums.
      for (const float share : {1e-4F, 2e-3F, 0.1F, 0.3F, 1.0F}) {
        Body nudged = now;
        nudged.memory[slot] += slack * rate * share;
        if (share < 0.1F ? rate != 1 : share == 1 || share * rate >= 0.5F) retryFrom(back, nudged, Doubt::timer);
      }
    }
    for (const Body& nudged : together) {
      if (nudged.memory != now.memory) retryFrom(back, nudged, Doubt::timer);
    }
    if (back > 0 && length(now.velocity) > 0 && length(next.velocity) <= tolerance())
      retryFrom(back, spedUp(now, std::copysign(tolerance() / 2, slack)), Doubt::speed);
  }
}

/// A dash keeps the speed that it began with, so a knife edge on its first frame shows only on its last.
void Predictor::retryLaunch() {
  const State state = now_.body.state;
  if (std::ranges::count(premises_.stats.description().launchStates, state) == 0) return;
  const auto entry =
      std::find_if(past_.rbegin(), past_.rend(), [&](const Belief& then) { return then.body.state != state; });
  if (entry == past_.rend()) return;
  for (const float by : {-tolerance() / 2, tolerance() / 2})
    retryFrom(static_cast<std::size_t>(entry - past_.rbegin()), spedUp(entry->body, by), Doubt::speed);
}

/// One wrong turn into a long move, such as a stomp, must not spoil the rest of the log.
void Predictor::regainState() {
  if (premises_.log.has.state) return;
  const Description& controller = premises_.stats.description();
  Body plain = now_.body;
  plain.state = controller.states.front();
  putIn(plain, plain.grounded ? State::walk : State::fall, controller);
  const Prediction other = predict(premises_.stats, plain, premises_.log, row_);
  if (other.matches(tolerance())) best_.made = other;
}

}  // namespace locosim::calibration
