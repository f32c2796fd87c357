#include "controllers/platformer/platformer.hpp"

#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

/// Calls `visit` with each number that both keep.
template <class AnyBody, class AnyPawn, class Visit>
LOCOSIM_INLINE void pairUp(AnyBody& body, AnyPawn& pawn, Visit visit) {
  visit(body.velocity, pawn.velocity);
  visit(body.verticalVelocity, pawn.verticalVelocity);
  visit(body.position, pawn.position);
  visit(body.height, pawn.height);
  visit(body.floorHeight, pawn.floorHeight);
  visit(body.facing, pawn.facing);
  visit(body.grounded, pawn.grounded);
  visit(body.hadFloor, pawn.hadFloor);
  visit(body.memory[slot::age], pawn.age);
  visit(body.memory[slot::jumps], pawn.jumps);
  visit(body.memory[slot::airDashes], pawn.airDashes);
  visit(body.memory[slot::airSpins], pawn.airSpins);
  visit(body.memory[slot::jumpAt], pawn.jumpAt);
  visit(body.memory[slot::leftGroundAt], pawn.leftGroundAt);
  visit(body.memory[slot::lastDashAt], pawn.lastDashAt);
  visit(body.memory[slot::unlockAt], pawn.unlockAt);
  visit(body.memory[slot::stompAirTimer], pawn.stompAirTimer);
  visit(body.memory[slot::stompGroundTimer], pawn.stompGroundTimer);
  visit(body.memory[slot::facingResidue], pawn.facingResidue);
  visit(body.memory[slot::lastLimit], pawn.lastLimit);
  visit(body.memory[slot::speedBeforeDash], pawn.speedBeforeDash);
  visit(body.memory[slot::brakeFrames], pawn.brakeFrames);
  visit(body.memory[slot::jumpedFromGround], pawn.jumpedFromGround);
  visit(body.memory[slot::sliding], pawn.sliding);
}

/// Runs rules on a body, which they see as a Pawn. In a state beyond the twelve, it is in none of them.
template <class Act>
LOCOSIM_INLINE StepResult apply(const StatsOf<float>& stats, const Input& input, Intent<float> intent, Body& body,
                                Act act) {
  Pawn<float> pawn;
  pairUp(body, pawn, [](const auto& from, auto& to) { to = from; });
  if (static_cast<std::size_t>(body.state) < kStateCount) pawn.in[body.state] = true;
  pawn.jumpWaiting = true;
  pawn.allUnlockedAt = pawn.unlockAt;

  Tick<float> tick{stats, input, intent, pawn};
  Plane plane{stats.values[kSlopeIndex], 0, 1, 0, body.floorBase};
  if (plane.degrees != 0) {
    const Vec<float> angle = sinCosOfLanes(plane.degrees * kRadiansPerDegree, sinCosRadians);
    plane.sin = angle.x;
    plane.cos = angle.z;
    plane.gradient = angle.x / angle.z;
    tick.slope = &plane;
  }
  act(tick);

  if (!pawn.jumpWaiting) pawn.jumpAt = kLongAgo;
  pairUp(body, pawn, [](auto& to, const auto& from) { to = from; });
  if (tick.entered) body.state = pawn.in.of(0);
  if (!pawn.steered) return {intent.direction, false, 0, {}, pawn.reason};
  return {intent.direction, true, pawn.forwardSpeed, pawn.turning, pawn.reason};
}

class Platformer final : public Rules {
 public:
  [[nodiscard]] const Description& description() const override { return description_; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return apply({stats.values()}, prepared.input, prepared.intent, body,
                 [](Tick<float>& tick) { platformer::step(tick); });
  }

  [[nodiscard]] Body spawn(const Stats& stats, const Start& start) const override {
    Body body = Rules::spawn(stats, start);
    if (start.cruising) body.memory[slot::lastLimit] = start.velocity.z;
    return body;
  }

  StepResult explain(const Stats& preset, const PreparedInput& prepared, Body& body, Explanation& into) const override {
    into.readFrom(preset);
    const StatsOf<float> stats{preset.values(), true, &into};
    // Read again for what it says.
    platformer::readStick(stats, prepared.input, prepared.camera);
    return apply(stats, prepared.input, prepared.intent, body, [](Tick<float>& tick) { platformer::step(tick); });
  }

  [[nodiscard]] Intent<float> readStick(const Stats& stats, const Input& input,
                                        const Rotation<float>& camera) const override {
    return platformer::readStick(StatsOf<float>{stats.values()}, input, camera);
  }

  [[nodiscard]] bool playBatch(const BatchJob& job) const override {
    // The lanes share their inputs, of which the ground is one.
    const auto hasOwnGround = [](const Stats& preset) { return preset.hasSurface() || preset.slope() != 0; };
    if (std::any_of(job.presets, job.presets + job.presetCount, hasOwnGround)) return false;
    if (job.trace != nullptr && !job.trace->facts().start.isLevel()) return false;
    switch (job.instructionSet) {
#ifdef LOCOSIM_X86_KERNELS
      case InstructionSet::avx512: playAvx512(job); break;
      case InstructionSet::avx2: playAvx2(job); break;
      case InstructionSet::sse2: playSse2(job); break;
#elif defined(LOCOSIM_ARM_KERNELS)
      case InstructionSet::neon: playNeon(job); break;
#endif
      default: playJob<float>(job);
    }
    return true;
  }

  [[nodiscard]] bool keepsStatedSpeeds(const Stats& preset) const override {
    const StatsOf<float> stats{preset.values()};
    Input forward;
    forward.moveY = 1;
    return stats["minTopSpeed"] <= smaller(stats["topSpeed"], stats["runningTopSpeed"]) &&
           (!stats.on("applyInputMagnitude") || platformer::readStick(stats, forward, {}).tilt == 1);
  }

  [[nodiscard]] std::optional<Buttons> buttonsRead(const Stats& preset) const override {
    const StatsOf<float> stats{preset.values()};
    const auto where = [](bool allowed, Buttons button) { return allowed ? button : 0; };
    return where(stats.on("canRun"), button::run) | button::jump | button::crouch |
           where(stats.on("canGroundDash") || stats.on("canAirDash"), button::dash) |
           where(stats.on("canGlide"), button::glide) | where(stats.on("canSpin"), button::spin) |
           where(stats.on("canAirDive"), button::dive) | where(stats.on("canStompAttack"), button::stomp);
  }

  void correctState(const Stats& stats, const Input& input, const Body& before, State state,
                    Body& body) const override {
    const bool stayed = before.state == state;
    if (!stayed && static_cast<std::size_t>(state) < kStateCount) {
      apply({stats.values()}, input, {}, body,
            [&](Tick<float>& tick) { changeState(tick, true, state, Reason::stopped); });
    }
    body.state = state;
    body.memory[slot::age] = stayed ? before.memory[slot::age] + input.dt : 0;
  }

  void land(const Stats& stats, Body& body) const override {
    apply({stats.values()}, {}, {}, body, [](Tick<float>& tick) { findGround(tick, true); });
  }

 private:
  Description description_ = describe();
};

}  // namespace

const Controller& controller() {
  static const Platformer platformer;
  return platformer;
}

}  // namespace locosim::platformer
