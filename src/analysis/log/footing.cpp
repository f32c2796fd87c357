#include "analysis/log/footing.hpp"

#include <algorithm>
#include <optional>

#include "model/changes.hpp"

namespace locosim {
namespace {

using Body = Character<float>;

/// Seconds for which a footing is put to the test.
constexpr double kHorizon = 4;
/// The most values that one unknown timer or speed is given.
constexpr int kMostValues = 200;
/// Seconds for which a lock that began before the log is taken to last, at most.
constexpr float kLongestLock = 0.5F;

/// Changes one unknown at a time, keeping what matches for longest.
class FootingSearch {
 public:
  FootingSearch(const Follower& from, const Stats& stats, const GameLog& log, float tolerance)
      : from_(from), stats_(stats), log_(log), tolerance_(tolerance), end_(from.row()), best_(from_.body()) {
    for (double seconds = 0; seconds < kHorizon && end_ < log.rows.size() && log.rows[end_].use == RowUse::compared;) {
      seconds += log.rows[end_++].input.dt;
    }
    reached_ = reachOf(best_);
  }

  std::optional<Body> run() {
    const std::size_t plain = reached_;
    for (std::size_t before = 0; before < reached_ && reached_ < end_;) {
      before = reached_;
      tryStates();
      tryCounters();
      tryMoments();
    }
    return reached_ > plain ? std::optional(best_) : std::nullopt;
  }

 private:
  [[nodiscard]] const Input& input() const { return log_.rows[from_.row()].input; }

  /// The first row that does not match.
  [[nodiscard]] std::size_t reachOf(const Body& body) const {
    Follower follower = from_;
    follower.body() = body;
    for (std::size_t row = follower.row(); row < end_; ++row) {
      if (!follower.advance().matches(tolerance_)) return row;
    }
    return end_;
  }

  void offer(const Body& body) {
    if (reached_ == end_) return;
    if (const std::size_t reach = reachOf(body); reach > reached_) {
      reached_ = reach;
      best_ = body;
    }
  }

  template <class Change>
  void offerUpTo(Body body, float most, float step, Change change) {
    const int count = static_cast<int>(std::min(std::ceil(most / step), static_cast<float>(kMostValues)));
    for (int i = 0; i <= count; ++i) {
      change(body, count == 0 ? 0 : most * static_cast<float>(i) / static_cast<float>(count));
      offer(body);
    }
  }

  template <class Change>
  void offerTimes(const Body& body, float longest, Change change) {
    offerUpTo(body, longest, input().dt / 4, change);
  }

  void tryTimersOf(Body body, State state) {
    if (state == State::dash || state == State::spin) {
      const float duration = state == State::dash ? stats_["dashDuration"] : stats_["spinDuration"];
      offerTimes(body, duration + 2 * input().dt, [](Body& in, float time) { in.age = time; });
    } else if (state == State::backflip) {
      offerTimes(body, kBackflipLock, [&](Body& in, float time) { lockFor(in, time); });
    } else if (state == State::stomp) {
      body.dropping = false;
      offerTimes(body, stats_["stompAirTime"], [](Body& in, float time) { in.stompAirTimer = time; });
      body.dropping = true;
      body.stompAirTimer = stats_["stompAirTime"];
      offerTimes(body, stats_["stompGroundTime"] + input().dt,
                 [](Body& in, float time) { in.stompGroundTimer = time; });
    } else {
      offer(body);
    }
  }

  void tryStates() {
    const Body base = best_;
    for (const bool grounded : {base.grounded, !base.grounded}) {
      if (log_.has.grounded && grounded != base.grounded) continue;
      for (std::size_t index = 0; index < kStateCount; ++index) {
        const auto state = static_cast<State>(index);
        if (log_.has.state && !base.in[state]) continue;
        Body body = base;
        if (grounded != base.grounded) grounded ? land(body, stats_) : lift(body);
        body.in.put(true, state);
        tryTimersOf(body, state);
      }
    }
    if (log_.has.verticalVelocity || best_.grounded) return;
    const float fastest = std::max(stats_["maxJumpHeight"], stats_["backflipJumpHeight"]);
    offerUpTo(best_, 2 * fastest, 0.1F, [&](Body& in, float speed) { in.verticalVelocity = fastest - speed; });
  }

  void tryCounters() {
    offerUpTo(best_, std::max(stats_["multiJumps"], 1.0F), 1, [](Body& in, float n) { in.jumps = std::round(n); });
    offerUpTo(best_, stats_["allowedAirDashes"], 1, [](Body& in, float n) { in.airDashes = std::round(n); });
    offerUpTo(best_, stats_["allowedAirSpins"], 1, [](Body& in, float n) { in.airSpins = std::round(n); });
  }

  void lockFor(Body& body, float seconds) const { body.unlockAt = body.allUnlockedAt = input().clock + seconds; }

  void tryMoments() {
    const float now = input().clock;
    offerTimes(best_, kJumpBuffer, [&](Body& in, float ago) {
      in.jumpWaiting = true;
      in.jumpAt = now - ago;
    });
    offerTimes(best_, stats_["coyoteJumpThreshold"], [&](Body& in, float ago) {
      in.jumps = 0;
      in.leftGroundAt = now - ago;
    });
    offerTimes(best_, stats_["groundDashCoolDown"], [&](Body& in, float ago) { in.lastDashAt = now - ago; });
    offerTimes(best_, kLongestLock, [&](Body& in, float left) { lockFor(in, left); });
    if (!log_.has.facing) offerUpTo(best_, 360, 10, [](Body& in, float angle) { in.facing = reducedFacing(angle); });
  }

  Follower from_;
  const Stats& stats_;
  const GameLog& log_;
  float tolerance_;
  std::size_t end_;
  std::size_t reached_ = 0;
  Body best_;
};

}  // namespace

std::vector<Footing> findFootings(const Stats& stats, const GameLog& log, Leeway leeway) {
  std::size_t last = log.rows.size() - 1;
  while (last > 0 && !log.resumesAt(last)) --last;
  std::vector<Footing> footings;
  for (Follower follower(stats, log, leeway); follower.row() <= last; follower.advance()) {
    if (!log.resumesAt(follower.row())) continue;
    if (const std::optional<Body> body = FootingSearch(follower, stats, log, leeway.tolerance).run()) {
      footings.push_back({follower.row(), *body});
      follower.body() = *body;
    }
  }
  return footings;
}

}  // namespace locosim
