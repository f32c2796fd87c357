#include "support/synthetic_log.hpp"

#include "base/maths.hpp"
#include "sim/run.hpp"

namespace locosim::test {
namespace {

class Player {
 public:
  Player(const LogRecipe& recipe, Random& random) : recipe_(recipe), random_(random) {}

  const Input& next() {
    input_.clock = static_cast<float>(input_.endTime);
    input_.dt = static_cast<float>(random_.chance(0.01) ? random_.between(0.03, 0.08) : random_.between(0.012, 0.021));
    input_.endTime += input_.dt;
    input_.rawStick = recipe_.rawStick;
    moveStick();
    pressButtons();
    if (random_.chance(input_.floor ? 0.002 : 0.05)) input_.floor = !input_.floor;
    if (random_.chance(0.002)) input_.surface = random_.chance(0.7) ? Surface{} : Surface{0.5F, 1.2F, 0.3F, 0.4F, 1};
    return input_;
  }

 private:
  void moveStick() {
    if (random_.chance(0.022)) {
      tilt_ = random_.chance(0.25) ? 0 : random_.chance(0.7) ? 1 : random_.unit();
      angle_ += random_.between(-180, 180);
      swing_ = random_.chance(0.5) ? 0 : random_.between(-3, 3);
      pan_ = random_.chance(0.7) ? 0 : random_.between(-1, 1);
    }
    angle_ += swing_;
    const SinCos stick = sinCosDegrees(angle_);
    input_.moveX = static_cast<float>(tilt_ * stick.sin);
    input_.moveY = static_cast<float>(tilt_ * stick.cos);
    input_.cameraYaw = reducedYaw(input_.cameraYaw + pan_);
  }

  void pressButtons() {
    // For each button, the chance on each frame of a press and of a release.
    constexpr std::array<std::array<double, 2>, 8> kHabits{{{0.01, 0.012},
                                                            {0.012, 0.07},
                                                            {0.003, 0.012},
                                                            {0.004, 0.2},
                                                            {0.005, 0.02},
                                                            {0.003, 0.2},
                                                            {0.003, 0.2},
                                                            {0.002, 0.2}}};
    const Buttons before = input_.held;
    for (std::size_t bit = 0; bit < kHabits.size(); ++bit) {
      if (random_.chance(kHabits[bit][(before >> bit) & 1U])) input_.held ^= (1U << bit) & recipe_.buttons;
    }
    input_.pressed = input_.held & ~before;
    input_.released = before & ~input_.held;
  }

  const LogRecipe& recipe_;
  Random& random_;
  Input input_;
  double tilt_ = 0;
  double angle_ = 0;
  double swing_ = 0;
  double pan_ = 0;
};

}  // namespace

calibration::GameLog syntheticLog(const Stats& stats, const LogRecipe& recipe, Random& random) {
  const auto logged = [&](float value) {
    return recipe.rounding == 0 ? value : static_cast<float>(std::round(value / recipe.rounding) * recipe.rounding);
  };
  calibration::GameLog log{{}, recipe.has, recipe.rawStick};
  Player player(recipe, random);
  Stepper game(stats);
  for (std::size_t frame = 0; frame < recipe.skippedFrames; ++frame) game.step(player.next());
  for (double elapsed = 0; elapsed < recipe.seconds;) {
    const Frame& frame = game.step(player.next());
    Vec<float>& velocity = game.body().velocity;
    if (random.chance(recipe.collisionChance))
      velocity = {random.chance(0.5) ? 0 : velocity.x * 0.3F, velocity.z * 0.6F};
    calibration::LogRow& row = log.rows.emplace_back();
    row.input = frame.input;
    row.input.clock = static_cast<float>(elapsed);
    row.input.endTime = elapsed += frame.input.dt;
    row.camera = rotationBy(frame.input.cameraYaw);
    row.velocity = {logged(velocity.x), logged(velocity.z)};
    if (recipe.has.grounded || recipe.has.verticalVelocity) row.input.floor = true;
    if (recipe.has.verticalVelocity) row.verticalVelocity = logged(frame.velY);
    if (recipe.has.height) row.height = frame.posY;
    if (recipe.has.facing) row.facing = frame.facing;
    if (recipe.has.state) row.state = frame.state;
    if (recipe.has.grounded) row.grounded = frame.grounded;
  }
  return log;
}

}  // namespace locosim::test
