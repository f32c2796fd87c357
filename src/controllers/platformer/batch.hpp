// Plays a job on one lane type. Each kernel file instantiates this and nothing else.
#pragma once

#include "controllers/platformer/step.hpp"
#include "sim/batch.hpp"

namespace locosim::platformer {

/// As many presets as there are lanes, or fewer; the last one then fills the spare lanes.
template <class Real>
class Batch {
 public:
  Batch(const Stats* presets, std::size_t count) : presets_(presets), count_(count) {
    for (std::size_t stat = 0; stat < kStatTable.size(); ++stat) {
      LaneValues<Real> values;
      for (std::size_t lane = 0; lane < values.size(); ++lane)
        values[lane] = presets[lane < count ? lane : count - 1].values()[stat];
      pack(values, values_[stat]);
      const bool isLater = kStatTable[stat].is(trait::optional) || stat == Stat("revision").index;
      stats_.hasLaterStats = stats_.hasLaterStats || (isLater && !all(values_[stat] == kStatTable[stat].defaultValue));
    }
  }

  void playTrace(const InputCache& cache, TotalsNeeded needs, Totals<float>* results) const {
    const Start& start = cache.facts().start;
    Character<Real> body = spawn(Vec<Real>{start.velocity.x, start.velocity.z}, start.facing);
    Totals<Real> totals;
    const Buttons launching = stats_.hasLaterStats ? kLaterLaunchButtons : kLaunchButtons;
    play(cache, (cache.facts().buttonsUsed & launching) != 0, needs.turning, body, [&](const Input& input) {
      if (needs.speed) totals.addSpeed(body.speedOf(body.velocity), input.dt);
      if (needs.turning) totals.addTurning(body.steered, length(body.turning));
      if (needs.height) totals.addHeight(body.height, body.grounded, input.dt);
      if (needs.changes) totals.addChange(changedState(body), body.in[State::brake]);
      return true;
    });
    scatter(totals.peakSpeed, results, [](auto& to) -> float& { return to.peakSpeed; });
    scatter(totals.peakTurningSpeed, results, [](auto& to) -> float& { return to.peakTurningSpeed; });
    scatter(totals.peakHeight, results, [](auto& to) -> float& { return to.peakHeight; });
    scatter(length(body.velocity), results, [](auto& to) -> float& { return to.finalSpeed; });
    scatter(body.position.x, results, [](auto& to) -> float& { return to.finalPosition.x; });
    scatter(body.position.z, results, [](auto& to) -> float& { return to.finalPosition.z; });
    scatterSum(totals.distance, results, &Totals<float>::distance);
    scatterSum(totals.airTime, results, &Totals<float>::airTime);
    scatterSum(totals.brakes, results, &Totals<float>::brakes);
    scatterSum(totals.transitions, results, &Totals<float>::transitions);
    for (std::size_t lane = 0; lane < count_; ++lane) results[lane].seconds = totals.seconds;
  }

  void playManoeuvre(Manoeuvre manoeuvre, const InputCache& cache, Outcome<float>* results) const {
    const Move move = manoeuvre.move;
    const Real& top = manoeuvre.running ? stats_["runningTopSpeed"] : stats_["topSpeed"];
    Character<Real> body = spawn(Vec<Real>{0.0F, startsAtRest(move) ? Real(0.0F) : top}, 0.0F);
    ManoeuvreWatch<Real> watch{move, top, stats_["topSpeed"]};
    // The manoeuvres that launch do so along +z, where the character already faces.
    play(cache, false, false, body, [&](const Input& input) { return watch.observe(input, body); });
    const Outcome<Real>& outcome = watch.outcome;
    for (std::size_t lane = 0; lane < count_; ++lane)
      results[lane].applies = !manoeuvre.running || StatsOf<float>{presets_[lane].values()}["canRun"] > 0;
    scatter(outcome.frames, results, [](auto& to) -> float& { return to.frames; });
    scatter(outcome.distance, results, [](auto& to) -> float& { return to.distance; });
    scatter(outcome.speed, results, [](auto& to) -> float& { return to.speed; });
    scatter(outcome.verticalVelocity, results, [](auto& to) -> float& { return to.verticalVelocity; });
    scatter(outcome.lowestSpeed, results, [](auto& to) -> float& { return to.lowestSpeed; });
    scatter(outcome.highestPoint, results, [](auto& to) -> float& { return to.highestPoint; });
  }

 private:
  /// Calls `observe` after each frame, until it returns false.
  template <class Observer>
  void play(const InputCache& cache, bool tracksFacing, bool reportsSteering, Character<Real>& body,
            Observer observe) const {
    bool sharesStick = true;
    for (std::size_t lane = 0; lane < count_; ++lane) sharesStick = sharesStick && cache.readsStickLike(presets_[lane]);
    Intent<Real> intent;
    InputCacheReader reader(cache);
    for (InputCacheReader::Block block = reader.next(); block.count > 0; block = reader.next()) {
      const PreparedInput* last = nullptr;
      for (const PreparedInput* prepared = block.first; prepared != block.first + block.count; ++prepared) {
        // Only a lock makes the rules change the intent.
        const bool stickMoved =
            last == nullptr || last->input.clock < body.allUnlockedAt || !sameStick(*last, *prepared);
        if (stickMoved)
          intent = sharesStick ? inEveryLane(prepared->intent) : readStick(stats_, prepared->input, prepared->camera);
        last = prepared;
        Tick<Real> tick{stats_, prepared->input, intent, body, tracksFacing, reportsSteering};
        step(tick);
        if (!observe(prepared->input)) return;
      }
    }
  }

  static LOCOSIM_INLINE bool sameStick(const PreparedInput& a, const PreparedInput& b) {
    return a.input.moveX == b.input.moveX && a.input.moveY == b.input.moveY && a.input.cameraYaw == b.input.cameraYaw &&
           a.input.rawStick == b.input.rawStick;
  }

  static LOCOSIM_INLINE Intent<Real> inEveryLane(const Intent<float>& intent) {
    return {
        {intent.direction.x, intent.direction.z}, Mask<Real>(intent.pushed), Mask<Real>(intent.steering), intent.tilt};
  }

  static Mask<Real> changedState(const Character<Real>& body) {
    Mask<Real> stayed{};
    for (std::size_t state = 0; state < kStateCount; ++state) {
      stayed = stayed || (body.in.lanes[state] && body.wasIn.lanes[state]);
    }
    return !stayed;
  }

  template <class Result, class Field>
  void scatter(const Real& lanes, Result* results, Field field) const {
    const LaneValues<Real> values = unpack(lanes);
    for (std::size_t lane = 0; lane < count_; ++lane) field(results[lane]) = values[lane];
  }

  void scatterSum(const Sum<Real>& sum, Totals<float>* results, Sum<float> Totals<float>::*field) const {
    scatter(sum.total, results, [&](auto& to) -> float& { return (to.*field).total; });
    scatter(sum.excess, results, [&](auto& to) -> float& { return (to.*field).excess; });
  }

  std::array<Real, kStatTable.size()> values_;
  StatsOf<Real> stats_{values_.data(), false};
  const Stats* presets_;
  std::size_t count_;
};

template <class Real>
void playJob(const BatchJob& job) {
  static_assert(kWidestBatch % kLaneCount<Real> == 0);
  for (std::size_t first = 0; first < job.presetCount; first += kLaneCount<Real>) {
    const std::size_t left = job.presetCount - first;
    const Batch<Real> batch(job.presets + first, left < kLaneCount<Real> ? left : kLaneCount<Real>);
    if (job.trace != nullptr) batch.playTrace(*job.trace, job.needs, job.totals + first);
    for (std::size_t i = 0; i < job.manoeuvreCount; ++i) {
      batch.playManoeuvre(job.manoeuvres[i].manoeuvre, *job.manoeuvres[i].cache, job.manoeuvres[i].outcomes + first);
    }
  }
}

// One for each instruction set, each in its own file under kernels/.
void playSse2(const BatchJob& job);
void playAvx2(const BatchJob& job);
void playAvx512(const BatchJob& job);
void playNeon(const BatchJob& job);

}  // namespace locosim::platformer
