// Plays a job on one lane type. Each kernel file instantiates this and nothing else.
#pragma once

#include "model/step.hpp"
#include "sim/kernels/kernel.hpp"

namespace locosim {

/// Seconds into a glide at which its slope is read.
inline constexpr float kGlideSettles = 3;

/// As many presets as there are lanes, or fewer; the last one then fills the spare lanes.
template <class Real>
class Batch {
 public:
  Batch(const Stats* presets, std::size_t count) : presets_(presets), count_(count) {
    for (const StatId stat : kAllStats) {
      LaneValues<Real> values;
      for (std::size_t lane = 0; lane < values.size(); ++lane)
        values[lane] = presets[lane < count ? lane : count - 1][stat];
      pack(values, stats_[stat]);
    }
  }

  void playTrace(const Tape& tape, TallyNeeds needs, Tally<float>* results) const {
    const Start& start = tape.facts().start;
    Character<Real> body = spawn(Vec<Real>{start.velocity.x, start.velocity.z}, start.facing);
    Tally<Real> tally;
    play(tape, (tape.facts().buttonsUsed & kLaunchButtons) != 0, needs.turning, body, [&](const Input& input) {
      if (needs.speed) tally.addSpeed(length(body.velocity), input.dt);
      if (needs.turning) tally.addTurning(body.steered, length(body.turning));
      if (needs.height) tally.addHeight(body.height, body.grounded, input.dt);
      if (needs.changes) tally.addChange(changedState(body), body.in[State::brake]);
      return true;
    });
    scatter(tally.peakSpeed, results, [](auto& to) -> float& { return to.peakSpeed; });
    scatter(tally.peakTurningSpeed, results, [](auto& to) -> float& { return to.peakTurningSpeed; });
    scatter(tally.peakHeight, results, [](auto& to) -> float& { return to.peakHeight; });
    scatter(length(body.velocity), results, [](auto& to) -> float& { return to.finalSpeed; });
    scatter(body.position.x, results, [](auto& to) -> float& { return to.finalPosition.x; });
    scatter(body.position.z, results, [](auto& to) -> float& { return to.finalPosition.z; });
    scatterSum(tally.distance, results, &Tally<float>::distance);
    scatterSum(tally.airTime, results, &Tally<float>::airTime);
    scatterSum(tally.brakes, results, &Tally<float>::brakes);
    scatterSum(tally.transitions, results, &Tally<float>::transitions);
    for (std::size_t lane = 0; lane < count_; ++lane) results[lane].seconds = tally.seconds;
  }

  void playManoeuvre(Manoeuvre manoeuvre, const Tape& tape, Outcome<float>* results) const {
    const Move move = manoeuvre.move;
    const Real& top = manoeuvre.running ? stats_["runningTopSpeed"] : stats_["topSpeed"];
    Character<Real> body = spawn(Vec<Real>{0.0F, startsAtRest(move) ? Real(0.0F) : top}, 0.0F);
    Outcome<Real> outcome{.lowestSpeed = std::numeric_limits<float>::max()};
    Mask<Real> going(true);
    float frames = 0;
    // The manoeuvres that launch do so along +z, where the character already faces.
    play(tape, false, false, body, [&](const Input& input) {
      if (move == Move::release && (input.held & button::run) != 0) return true;
      const Real speed = length(body.velocity);
      assign(going, outcome.lowestSpeed, smaller(speed, outcome.lowestSpeed));
      assign(going, outcome.highestPoint, larger(body.height, outcome.highestPoint));
      ++frames;
      const Mask<Real> ended = going && hasEnded(move, body, speed, top);
      if (!any(ended)) return true;
      assign(ended, outcome.frames, frames);
      assign(ended, outcome.distance, body.position.z);
      assign(ended, outcome.speed, speed);
      assign(ended, outcome.verticalVelocity, body.verticalVelocity);
      going = going && !ended;
      return any(going);
    });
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
  void play(const Tape& tape, bool tracksFacing, bool reportsSteering, Character<Real>& body, Observer observe) const {
    bool sharesStick = true;
    for (std::size_t lane = 0; lane < count_; ++lane) sharesStick = sharesStick && tape.readsStickLike(presets_[lane]);
    TapeReader reader(tape);
    for (TapeReader::Cues cues = reader.next(); cues.count > 0; cues = reader.next()) {
      for (const Cue* cue = cues.first; cue != cues.first + cues.count; ++cue) {
        Intent<Real> intent = sharesStick ? inEveryLane(cue->intent) : readStick(stats_, cue->input, cue->camera);
        step(Tick<Real>{stats_, cue->input, intent, body, tracksFacing, reportsSteering});
        if (!observe(cue->input)) return;
      }
    }
  }

  [[nodiscard]] Mask<Real> hasEnded(Move move, const Character<Real>& body, const Real& speed, const Real& top) const {
    switch (move) {
      case Move::start: return speed >= top * 0.99F;
      case Move::stop: return speed == 0.0F;
      case Move::reverse: return body.velocity.z <= top * -0.99F;
      case Move::turn: return body.velocity.z <= 0.0F;
      case Move::jump:
      case Move::hop: return body.grounded;
      case Move::release: return speed <= stats_["topSpeed"] * 1.01F;
      case Move::dash: return body.wasIn[State::dash] && !body.in[State::dash];
      case Move::backflip: return body.wasIn[State::backflip] && body.grounded;
      case Move::glide: break;
    }
    return body.in[State::glide] && body.age >= kGlideSettles;
  }

  static LOCOSIM_INLINE Intent<Real> inEveryLane(const Intent<float>& intent) {
    return {{intent.direction.x, intent.direction.z}, Mask<Real>(intent.pushed), Mask<Real>(intent.steering)};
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

  void scatterSum(const Sum<Real>& sum, Tally<float>* results, Sum<float> Tally<float>::*field) const {
    scatter(sum.total, results, [&](auto& to) -> float& { return (to.*field).total; });
    scatter(sum.excess, results, [&](auto& to) -> float& { return (to.*field).excess; });
  }

  StatsOf<Real> stats_;
  const Stats* presets_;
  std::size_t count_;
};

template <class Real>
void playJob(const BatchJob& job) {
  static_assert(kWidestBatch % kLaneCount<Real> == 0);
  for (std::size_t first = 0; first < job.presetCount; first += kLaneCount<Real>) {
    const std::size_t left = job.presetCount - first;
    const Batch<Real> batch(job.presets + first, left < kLaneCount<Real> ? left : kLaneCount<Real>);
    if (job.trace != nullptr) batch.playTrace(*job.trace, job.needs, job.tallies + first);
    for (std::size_t i = 0; i < job.manoeuvreCount; ++i) {
      batch.playManoeuvre(job.manoeuvres[i].manoeuvre, *job.manoeuvres[i].tape, job.manoeuvres[i].outcomes + first);
    }
  }
}

}  // namespace locosim
