// Logs such as a game would write, made by playing a controller. It is all in this header, for a benchmark to use too.
#pragma once

#include <functional>

#include "base/maths.hpp"
#include "base/random.hpp"
#include "features/calibrate/game_log.hpp"
#include "sim/play/run.hpp"

namespace locosim::test {

struct LogRecipe {
  double seconds = 60;
  calibration::LoggedResults has{.verticalVelocity = true, .grounded = true};
  Buttons buttons = 255;
  std::size_t skippedFrames = 0;  ///< Played before the log begins.
  double rounding = 0;            ///< Of the velocities.
  double collisionChance = 0;     ///< On each frame.
  bool rawStick = false;
  bool ledges = true;
  double fps = 0;    ///< Or 0 for uneven frames.
  double noise = 0;  ///< The most that is added to each logged velocity.
  /// A rule of the game's that the controller lacks: it changes the stats for one frame.
  std::function<void(Stats&, const Body&, const Input&)> rule = {};
  /// Sees each logged frame, with the game's own character before and after it.
  std::function<void(const Body&, const Input&, const Body&)> watch = {};
};

/// A player who wanders, turns the camera and presses buttons, over ledges and ice.
class WanderingPlayer {
 public:
  WanderingPlayer(const LogRecipe& recipe, Random& random) : recipe_(recipe), random_(random) {}

  const Input& next() {
    input_.clock = static_cast<float>(input_.endTime);
    input_.dt = static_cast<float>(random_.chance(0.01) ? random_.between(0.03, 0.08) : random_.between(0.012, 0.021));
    if (recipe_.fps > 0) input_.dt = static_cast<float>(1 / recipe_.fps);
    input_.endTime += input_.dt;
    input_.rawStick = recipe_.rawStick;
    moveStick();
    pressButtons();
    if (random_.chance(input_.floor ? 0.002 : 0.05)) input_.floor = !input_.floor || !recipe_.ledges;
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

inline void stepBody(const Stats& stats, const Input& input, Body& body) {
  const Rotation<float> camera = rotationBy(input.cameraYaw);
  rulesOf(stats).step(stats, {input, camera, stats.controller().readStick(stats, input, camera)}, body);
}

inline calibration::GameLog syntheticLog(const Stats& stats, const LogRecipe& recipe, Random& random) {
  const auto logged = [&](float exact) {
    const double value = recipe.noise == 0 ? exact : exact + random.between(-recipe.noise, recipe.noise);
    return static_cast<float>(recipe.rounding == 0 ? value : std::round(value / recipe.rounding) * recipe.rounding);
  };
  calibration::GameLog log{{}, recipe.has, recipe.rawStick};
  WanderingPlayer player(recipe, random);
  Body body = rulesOf(stats).spawn(stats, {});
  double elapsed = 0;
  for (std::size_t frame = 0; elapsed < recipe.seconds; ++frame) {
    const Input& input = player.next();
    const Body before = body;
    Stats now = stats;
    if (recipe.rule) recipe.rule(now, body, input);
    stepBody(now, input, body);
    if (frame < recipe.skippedFrames) continue;
    if (recipe.watch) recipe.watch(before, input, body);
    if (random.chance(recipe.collisionChance))
      body.velocity = {random.chance(0.5) ? 0 : body.velocity.x * 0.3F, body.velocity.z * 0.6F};
    calibration::LogRow& row = log.rows.emplace_back();
    row.input = input;
    row.input.clock = static_cast<float>(elapsed);
    row.input.endTime = elapsed += input.dt;
    row.camera = rotationBy(input.cameraYaw);
    row.velocity = {logged(body.velocity.x), logged(body.velocity.z)};
    if (recipe.has.grounded || recipe.has.verticalVelocity) row.input.floor = true;
    if (recipe.has.verticalVelocity) row.verticalVelocity = logged(body.verticalVelocity);
    if (recipe.has.height) row.height = body.height;
    row.position = {recipe.has.x ? body.position.x : 0, recipe.has.z ? body.position.z : 0};
    if (recipe.has.facing) row.facing = body.facing;
    if (recipe.has.state) row.state = body.state;
    if (recipe.has.grounded) row.grounded = body.grounded;
  }
  log.survey();
  return log;
}

}  // namespace locosim::test
