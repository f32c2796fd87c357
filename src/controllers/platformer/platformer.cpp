#include "controllers/platformer/platformer.hpp"

#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

/// Calls `visit` with each number that both keep.
template <class AnyBody, class AnyCharacter, class Visit>
LOCOSIM_INLINE void pairUp(AnyBody& body, AnyCharacter& character, Visit visit) {
  visit(body.velocity, character.velocity);
  visit(body.verticalVelocity, character.verticalVelocity);
  visit(body.position, character.position);
  visit(body.height, character.height);
  visit(body.floorHeight, character.floorHeight);
  visit(body.facing, character.facing);
  visit(body.grounded, character.grounded);
  visit(body.hadFloor, character.hadFloor);
  visit(body.memory[slot::age], character.age);
  visit(body.memory[slot::jumps], character.jumps);
  visit(body.memory[slot::airDashes], character.airDashes);
  visit(body.memory[slot::airSpins], character.airSpins);
  visit(body.memory[slot::jumpAt], character.jumpAt);
  visit(body.memory[slot::leftGroundAt], character.leftGroundAt);
  visit(body.memory[slot::lastDashAt], character.lastDashAt);
  visit(body.memory[slot::unlockAt], character.unlockAt);
  visit(body.memory[slot::stompAirTimer], character.stompAirTimer);
  visit(body.memory[slot::stompGroundTimer], character.stompGroundTimer);
  visit(body.memory[slot::facingResidue], character.facingResidue);
  visit(body.memory[slot::lastLimit], character.lastLimit);
  visit(body.memory[slot::speedBeforeDash], character.speedBeforeDash);
  visit(body.memory[slot::brakeFrames], character.brakeFrames);
  visit(body.memory[slot::jumpedFromGround], character.jumpedFromGround);
  visit(body.memory[slot::sliding], character.sliding);
}

/// Runs rules on a body, which they see as a Character. In a state beyond the twelve, it is in none of them.
template <class Rules>
LOCOSIM_INLINE StepResult apply(const StatsOf<float>& stats, const Input& input, Intent<float> intent, Body& body,
                                Rules rules) {
  Character<float> character;
  pairUp(body, character, [](const auto& from, auto& to) { to = from; });
  if (static_cast<std::size_t>(body.state) < kStateCount) character.in[body.state] = true;
  character.jumpWaiting = true;
  character.allUnlockedAt = character.unlockAt;

  Tick<float> tick{stats, input, intent, character};
  rules(tick);

  if (!character.jumpWaiting) character.jumpAt = kLongAgo;
  pairUp(body, character, [](auto& to, const auto& from) { to = from; });
  if (tick.entered) body.state = character.in.of(0);
  if (!character.steered) return {intent.direction, false, 0, {}, character.reason};
  return {intent.direction, true, character.forwardSpeed, character.turning, character.reason};
}

class Platformer final : public Controller {
 public:
  [[nodiscard]] const Description& description() const override { return description_; }

  StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const override {
    return apply({stats.values()}, prepared.input, prepared.intent, body,
                 [](Tick<float>& tick) { platformer::step(tick); });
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
