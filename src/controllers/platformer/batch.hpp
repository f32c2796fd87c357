// Plays a job on one lane type. Each kernel file instantiates this and nothing else.
#pragma once

#include "controllers/platformer/walkers.hpp"

namespace locosim::platformer {

/// As many presets as there are lanes, or fewer; the last one then fills the spare lanes.
template <class Real>
class Batch {
 public:
  Batch(const Stats* presets, std::size_t count) : presets_(presets), count_(count) {
    // Few stats vary within a batch, and finding those is much quicker than gathering them all.
    constexpr std::size_t kCompared = (kStatTable.size() + 15) / 16 * 16;  // whole registers
    const float* const first = presets[0].values();
    std::uint32_t varies[kCompared] = {};  // NOLINT(modernize-avoid-c-arrays): see BatchJob
    for (std::size_t lane = 1; lane < count; ++lane) {
      for (std::size_t stat = 0; stat < kCompared; ++stat)
        varies[stat] |= __builtin_bit_cast(std::uint32_t, presets[lane].values()[stat]) ^
                        __builtin_bit_cast(std::uint32_t, first[stat]);
    }
    for (std::size_t stat = 0; stat < kStatTable.size(); ++stat) {
      values_[stat] = varies[stat] != 0 ? gathered(stat) : Real(first[stat]);
      const bool isLater = (kStatTable[stat].is(trait::optional) && !kStatTable[stat].is(trait::onSlopes)) ||
                           stat == Stat("revision").index;
      stats_.hasLaterStats = stats_.hasLaterStats || (isLater && !all(values_[stat] == kStatTable[stat].defaultValue));
      stickVaries_ = stickVaries_ || (varies[stat] != 0 && kStatTable[stat].is(trait::readsStick));
    }
  }

  void playTrace(const InputCache& cache, TotalsNeeded needs, Totals<float>* results) const {
    const Start& start = cache.facts().start;
    const Buttons launching = stats_.hasLaterStats ? kLaterLaunchButtons : kLaunchButtons;
    Play play{spawn(Vec<Real>{start.velocity.x, start.velocity.z}, start.facing), sharesStick(cache),
              (cache.facts().buttonsUsed & launching) != 0, needs.turning};
    Pawn<Real>& body = play.body;
    Totals<Real> totals;
    // A frame's speed is added as the next begins, when the processor has other work to do while it waits for the root.
    float lastDt = -1;  // until there is a frame
    const Walkers<Real> walkers(stats_, play.tracksFacing, needs.turning);
    const bool suitsWalkers = play.sharesStick && !stats_.hasLaterStats;
    InputCacheReader reader(cache);
    for (InputCacheReader::Block block = reader.next(); block.first != block.end; block = reader.next()) {
      for (const CachedInput* frame = block.first; frame != block.end; ++frame) {
        if (suitsWalkers) frame = walkers.play(frame, body, totals, lastDt);
        if (frame == block.end) break;
        if (needs.speed && lastDt >= 0) totals.addSpeed(body.speed(), lastDt);
        playFrame(play, *frame);
        lastDt = frame->input.dt;
        if (needs.turning && any(body.steered)) totals.addTurning(body.steered, length(body.turning));
        if (needs.height) totals.addHeight(body.height, body.grounded, frame->input.dt);
        if (needs.changes && body.changed) totals.addChange(!body.in.sameAs(body.wasIn), body.in[State::brake]);
      }
    }
    if (lastDt >= 0) totals.addSpeed(body.speed(), lastDt);
    scatter(totals.peakSpeed, results, [](auto& to) -> float& { return to.peakSpeed; });
    scatter(totals.peakTurningSpeed, results, [](auto& to) -> float& { return to.peakTurningSpeed; });
    scatter(totals.peakHeight, results, [](auto& to) -> float& { return to.peakHeight; });
    scatter(body.speed(), results, [](auto& to) -> float& { return to.finalSpeed; });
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
    // The manoeuvres that launch do so along +z, where the character already faces.
    Play play{spawn(Vec<Real>{0.0F, startsAtRest(move) ? Real(0.0F) : top}, 0.0F), sharesStick(cache), false, false};
    play.body.lastLimit = play.body.velocity.z;
    ManoeuvreWatch<Real> watch{move, top, stats_["topSpeed"]};
    playToEnd(play, cache, watch);
    const Outcome<Real>& outcome = watch.outcome;
    const Mask<Real> applies = manoeuvre.running ? watch.began && stats_["canRun"] > 0.0F : watch.began;
    const LaneValues<Real> flags = unpack(select(applies, Real(1.0F), Real(0.0F)));
    for (std::size_t lane = 0; lane < count_; ++lane) results[lane].applies = flags[lane] != 0;
    scatter(outcome.frames, results, [](auto& to) -> float& { return to.frames; });
    scatter(outcome.distance, results, [](auto& to) -> float& { return to.distance; });
    scatter(outcome.speed, results, [](auto& to) -> float& { return to.speed; });
    scatter(outcome.verticalVelocity, results, [](auto& to) -> float& { return to.verticalVelocity; });
    scatter(outcome.lowestSpeed, results, [](auto& to) -> float& { return to.lowestSpeed; });
    scatter(outcome.highestPoint, results, [](auto& to) -> float& { return to.highestPoint; });
  }

 private:
  /// The lanes on their way through some inputs.
  struct Play {
    Pawn<Real> body;
    bool sharesStick;
    bool tracksFacing;
    bool reportsSteering;
    Intent<Real> intent = {};
    std::uint64_t stickVersion = 0;  ///< That of `intent`, or 0 if there is none yet or a lock has cleared it.
  };

  [[nodiscard]] Real gathered(std::size_t stat) const {
    LaneValues<Real> values;
    for (std::size_t lane = 0; lane < values.size(); ++lane)
      values[lane] = presets_[lane < count_ ? lane : count_ - 1].values()[stat];
    Real packed;
    pack(values, packed);
    return packed;
  }

  [[nodiscard]] bool sharesStick(const InputCache& cache) const {
    return !stickVaries_ && cache.readsStickLike(presets_[0]);
  }

  void playFrame(Play& play, const CachedInput& frame) const {
    if (play.stickVersion != frame.stickVersion)
      play.intent = play.sharesStick ? inEveryLane(frame.intent) : readStick(stats_, frame.input, frame.camera);
    Tick<Real> tick{stats_, frame.input, play.intent, play.body, play.tracksFacing, play.reportsSteering};
    step(tick);
    play.stickVersion = frame.input.clock < play.body.allUnlockedAt ? 0 : frame.stickVersion;
  }

  void playToEnd(Play& play, const InputCache& cache, ManoeuvreWatch<Real>& watch) const {
    const Pawn<Real>& body = play.body;
    InputCacheReader reader(cache);
    for (InputCacheReader::Block block = reader.next(); block.first != block.end; block = reader.next()) {
      for (const CachedInput* frame = block.first; frame != block.end; ++frame) {
        // A character that lets go of run often keeps its speed for good. Once the release is behind it the inputs stay
        // as they are, so a frame that changes nothing shows that no later one will.
        const bool mayBeSteady = watch.move == Move::release && watch.frames >= 2;
        const Real before = body.velocity.z;  // it is all along +z
        playFrame(play, *frame);
        if (!watch.observe(frame->input, play.body)) return;
        if (mayBeSteady && !body.changed &&
            all(!watch.going || (body.in[State::walk] && body.brakeFrames == 0.0F && body.velocity.z == before))) {
          return;
        }
      }
    }
  }

  static LOCOSIM_INLINE Intent<Real> inEveryLane(const Intent<float>& intent) {
    return {
        {intent.direction.x, intent.direction.z}, Mask<Real>(intent.pushed), Mask<Real>(intent.steering), intent.tilt};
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
  bool stickVaries_ = false;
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
