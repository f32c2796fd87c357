// Finds what a log does not show of the character where it begins.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/maths.hpp"
#include "features/calibrate/prediction.hpp"
#include "sim/play/run.hpp"

namespace locosim::calibration {
namespace {

/// The most values that one unknown timer or speed is given.
constexpr int kMostValues = 200;
constexpr int kFewValues = 6;
constexpr std::size_t kFewRows = 2;
constexpr std::size_t kEarlyRows = 60;
constexpr std::size_t kRowsBetweenLooks = 8;

/// The highest upward speed of a jump, from a stand or from a crouch.
float fastestLaunchOf(const Stats& stats) {
  float fastest = 0;
  for (const Buttons stance : {Buttons{0}, button::crouch}) {
    StepTrace trace;
    trace.steps = {Step::hold(0.05, 0, 0, stance), Step::hold(0.2, 0, 0, stance | button::jump)};
    try {
      playWhile(stats, trace, [&](const Frame& frame) {
        fastest = std::max(fastest, frame.velY);
        return true;
      });
    } catch (const StepFailure&) {
      continue;
    }
  }
  return fastest;
}

/// The slots of memory of which the description says too little to guess them.
std::vector<std::size_t> undescribedSlots(const Description& controller) {
  std::vector<std::size_t> slots;
  for (std::size_t slot = 0; slot < controller.memory.size(); ++slot) {
    const MemoryKind kind = controller.memory[slot].kind;
    if ((kind == MemoryKind::number || kind == MemoryKind::flag) &&
        std::ranges::count(controller.unknowns, slot, &Unknown::slot) == 0)
      slots.push_back(slot);
  }
  return slots;
}

/// Changes one unknown at a time, keeping what matches for longest.
class InitialStateSearch {
 public:
  explicit InitialStateSearch(const Predictor& from) : from_(from) {
    for (double seconds = 0;
         seconds < kStartHorizon && end_ < log_.rows.size() && log_.rows[end_].use == RowUse::compared;)
      seconds += log_.rows[end_++].input.dt;
    reached_ = reachOf(best_);
    bestError_ = lastError_;
  }

  std::optional<Body> run() {
    const std::size_t plain = reached_;
    if (from_.row() == 1) offer(plainStart(stats_, log_));
    for (std::size_t before = 0; before < reached_ && reached_ < end_;) {
      before = reached_;
      if (stats_.description().unknowns.empty()) tryLeadIns();
      tryStates();
      tryTheRest();
      if (!stats_.description().unknowns.empty() && reached_ == before) tryLeadIns();
      if (reached_ == before && !leeway_.hasty) tryPairs();
    }
    return reached_ > plain ? std::optional(best_) : std::nullopt;
  }

 private:
  [[nodiscard]] const Input& input() const { return log_.rows[from_.row()].input; }

  /// The first row that does not match. What was predicted for it is left in lastError_ and lastState_.
  std::size_t reachOf(const Body& body) {
    Predictor predictor = from_;
    predictor.belief().body = body;
    // Most starts soon come to the same, and their first miss is costly, so it is looked into only once.
    std::vector<std::pair<std::size_t, std::uint64_t>> passed;
    std::size_t row = predictor.row();
    for (; row < end_; ++row) {
      if (row % kRowsBetweenLooks == 0 && predictor.isSettled()) {
        passed.emplace_back(row, wholeOf(predictor.belief().body, stats_, log_));
        if (const auto known = ends_.find(passed.back()); known != ends_.end()) {
          std::tie(row, lastError_, lastState_) = known->second;
          break;
        }
      }
      const Prediction& made = predictor.advance();
      lastError_ = made.error;
      lastState_ = made.body.state;
      if (!made.matches(leeway_.tolerance)) break;
    }
    for (const auto& key : passed) ends_[key] = {row, lastError_, lastState_};
    return row;
  }

  /// Returns its reach.
  std::size_t offer(const Body& body) {
    if (reached_ == end_) return end_;
    const std::size_t reach = reachOf(body);
    Rival& rival = rivals_[{body.state, body.grounded, lastState_}];
    if (reach > rival.reach) rival = {body, reach};
    if (reach > reached_ || (reach == reached_ && lastError_ < bestError_ / 1.2F)) {
      bestError_ = lastError_;
      reached_ = reach;
      best_ = body;
    }
    return reach;
  }

  /// Whole lead-ins, and then each slot by itself, over the values that they gave it.
  void tryLeadIns() {
    const std::vector<std::size_t> slots = undescribedSlots(stats_.description());
    if (slots.empty() || reached_ == end_ || leeway_.hasty) return;
    if (leadIns_.empty()) {
      leadIns_ = leadInsTo(best_, stats_, log_.rows[from_.row()], slots);
      const State logged = best_.state;
      for (const Body& body : leadIns_) {
        if (!log_.has.state || body.state == logged) offer(body);
      }
    }
    for (const std::size_t slot : slots) {
      std::set<float> values{best_.memory[slot]};
      for (const Body& body : leadIns_) values.insert(body.memory[slot]);
      // A moment that never came is far below the rest.
      if (values.size() > 2 && *std::next(values.begin()) - *values.begin() > kStartHorizon)
        values.erase(values.begin());
      const float least = *values.begin();
      const bool counts = std::all_of(values.begin(), values.end(), [](float v) { return v == std::round(v); });
      const bool flag = stats_.description().memory[slot].kind == MemoryKind::flag;
      const float low = flag ? 0 : counts ? std::max(least - 1, std::min(least, 0.0F)) : least;
      offerUpTo(best_, flag ? 1 : *values.rbegin() - low + (counts ? 1.0F : 0.0F), counts ? 1 : input().dt / 4,
                [&](Body& body, float value) { body.memory[slot] = counts ? std::round(low + value) : low + value; });
      if (!counts)
        solveFor(best_, std::max(*values.rbegin(), length(best_.velocity)),
                 [&](Body& body, float value) { body.memory[slot] = value; });
    }
  }

  /// A wrong state can match for longer than the right one does with a wrong timer or count. Two unknowns can also
  /// show on one frame, as the end of a dash and the speed that it leaves do.
  void tryPairs() {
    for (const auto& [key, rival] : std::exchange(rivals_, {})) {
      for (const Unknown& unknown : stats_.description().unknowns) {
        if (unknown.state.value_or(rival.body.state) == rival.body.state) tryValuesOf(rival.body, unknown);
      }
    }
  }

  template <class Change>
  void offerUpTo(Body body, float most, float step, Change change) {
    const int count = static_cast<int>(std::min(std::ceil(most / step), static_cast<float>(kMostValues)));
    const auto reachAt = [&](int i) {
      change(body, count == 0 ? 0 : most * static_cast<float>(i) / static_cast<float>(count));
      return offer(body);
    };
    // A value that makes no difference at a few points, well into the log, is not the cause of the miss.
    const std::size_t first = reachAt(0);
    bool matters = count <= kFewValues || first < from_.row() + kFewRows;
    for (int part = 1; part <= kFewValues && !matters; ++part) matters = reachAt(count * part / kFewValues) != first;
    for (int i = 1; i <= count && matters; ++i) reachAt(i);
  }

  /// For a value that must be exact, such as a speed to return to: closes in on the least error at the first miss.
  /// Unless it is `lasting`, it is taken to show within the first move.
  template <class Change>
  void solveFor(Body body, float most, Change change, bool lasting = false) {
    constexpr int kPoints = 24;
    constexpr int kHalvings = 18;
    if (leeway_.hasty || (!lasting && reached_ > from_.row() + kEarlyRows)) return;
    std::pair<std::size_t, float> nearest{0, 0};
    float found = 0;
    const auto tryAt = [&](float value) {
      change(body, value);
      const std::size_t reach = offer(body);
      const std::pair outcome(reach, -lastError_);
      // A speed that counts only above some limit is as good at all points below it, and the answer is past the last.
      if (outcome > nearest || (outcome == nearest && value > found)) found = value;
      nearest = std::max(nearest, outcome);
      return outcome;
    };
    float step = most / kPoints;
    std::set<std::pair<std::size_t, float>> outcomes;
    for (int point = 0; point <= kPoints; ++point) outcomes.insert(tryAt(step * static_cast<float>(point)));
    for (int halving = 0; halving < kHalvings && outcomes.size() > 1; ++halving) {
      step /= 2;
      for (const float value : {found - step, found + step}) tryAt(value);
    }
  }

  void tryValuesOf(Body start, const Unknown& unknown) {
    const MemoryKind kind = stats_.description().memory[unknown.slot].kind;
    const float now = input().clock;
    const float most = (unknown.limit ? stats_[*unknown.limit] : 0) + unknown.seconds + unknown.frames * input().dt;
    const bool counts = kind == MemoryKind::counter || kind == MemoryKind::flag;
    if (unknown.given) start.memory[unknown.given->first] = unknown.given->second;
    if (kind == MemoryKind::number)
      return solveFor(
          start, most, [&](Body& body, float value) { body.memory[unknown.slot] = value; }, !unknown.state);
    offerUpTo(start, counts ? std::max(most, 1.0F) : most, counts ? 1 : input().dt / 4, [&](Body& body, float value) {
      body.memory[unknown.slot] = counts                         ? std::round(value)
                                  : kind == MemoryKind::moment   ? now - value
                                  : kind == MemoryKind::deadline ? now + value
                                                                 : value;
    });
  }

  void tryState(const Body& body) {
    bool plain = true;
    for (const Unknown& unknown : stats_.description().unknowns) {
      if (unknown.state != body.state) continue;
      tryValuesOf(body, unknown);
      plain = false;
    }
    offer(body);
    // A glide may steer along the facing.
    if (plain && !log_.has.facing && !body.grounded)
      solveFor(body, 360, [](Body& in, float angle) { in.facing = reducedFacing(angle); });
  }

  void tryStates() {
    const Body base = best_;
    for (const bool grounded : {base.grounded, !base.grounded}) {
      if (log_.has.grounded && grounded != base.grounded) continue;
      for (const State state : stats_.description().states) {
        if (log_.has.state && base.state != state) continue;
        Body body = base;
        if (grounded != base.grounded) setGrounded(body, grounded, stats_);
        body.state = state;
        tryState(body);
      }
    }
    if (log_.has.verticalVelocity || best_.grounded) return;
    const float fastest = fastestLaunchOf(stats_);
    offerUpTo(best_, 2 * fastest, 0.1F, [&](Body& in, float speed) { in.verticalVelocity = fastest - speed; });
  }

  void tryTheRest() {
    for (const Unknown& unknown : stats_.description().unknowns) {
      if (!unknown.state) tryValuesOf(best_, unknown);
    }
    if (!log_.has.facing) offerUpTo(best_, 360, 10, [](Body& in, float angle) { in.facing = reducedFacing(angle); });
  }

  /// The best start in one state, of those that are in the same state at their first miss.
  struct Rival {
    Body body;
    std::size_t reach = 0;
  };

  Predictor from_;
  const Stats& stats_ = from_.premises().stats;
  const GameLog& log_ = from_.premises().log;
  Leeway leeway_ = from_.premises().leeway;
  std::size_t end_ = from_.row();
  std::size_t reached_ = 0;
  float lastError_ = 0;
  State lastState_ = State::idle;
  float bestError_ = 0;
  Body best_ = from_.belief().body;
  std::map<std::tuple<State, bool, State>, Rival> rivals_;
  std::map<std::pair<std::size_t, std::uint64_t>, std::tuple<std::size_t, float, State>> ends_;  ///< By row and hash.
  std::vector<Body> leadIns_;
};

}  // namespace

std::vector<InitialState> findInitialStates(const Premises& premises) {
  const GameLog& log = premises.log;
  std::size_t last = log.rows.size() - 1;
  while (last > 0 && !log.resumesAt(last)) --last;
  std::vector<InitialState> initialStates;
  for (Predictor predictor(premises); predictor.row() <= last; predictor.advance()) {
    if (!log.resumesAt(predictor.row())) continue;
    if (const std::optional<Body> body = InitialStateSearch(predictor).run()) {
      initialStates.push_back({predictor.row(), *body});
      predictor.belief().body = *body;
    }
  }
  return initialStates;
}

}  // namespace locosim::calibration
