#include "sim/play/side_on.hpp"

#include "base/maths.hpp"

namespace locosim {
namespace {

/// A quarter turn anticlockwise. A subtraction from 0 makes no -0.
void turnBack(float& x, float& z) { std::tie(x, z) = std::pair(0 - z, x); }

/// A sprite that is only flipped faces 0 or 180 whichever way the game runs. Any other facing is a heading.
float facingAhead(float facing) { return facing == 0 || facing == 180 ? facing : reducedFacing(facing - 90); }

class TurnedCharacter final : public Character {
 public:
  explicit TurnedCharacter(std::unique_ptr<Character> real) : Character(real->fps()), real_(std::move(real)) { show(); }
  TurnedCharacter(const TurnedCharacter& other) : Character(other), real_(other.real_->fork()) {}

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<TurnedCharacter>(*this); }
  [[nodiscard]] std::span<const float> memory() const override { return real_->memory(); }

  void countFromHere() override {
    real_->countFromHere();
    show();
  }

 private:
  void play() override {
    Input input = frame_.input;
    input.moveX = frame_.input.moveY;
    input.moveY = 0 - frame_.input.moveX;
    real_->step(input);
    show();
  }

  void show() {
    Frame turned = real_->frame();
    turned.number = frame_.number;
    turned.input = frame_.input;
    turnBack(turned.velX, turned.velZ);
    turnBack(turned.posX, turned.posZ);
    turnBack(turned.dirX, turned.dirZ);
    turnBack(turned.turningX, turned.turningZ);
    turned.facing = facingAhead(turned.facing);
    frame_ = turned;
  }

  std::unique_ptr<Character> real_;
};

}  // namespace

std::unique_ptr<Character> turnedToGoForward(std::unique_ptr<Character> sideOn) {
  return std::make_unique<TurnedCharacter>(std::move(sideOn));
}

std::vector<Step> turnedToGoRight(std::vector<Step> steps) {
  for (Step& step : steps) {
    step.steps = turnedToGoRight(std::move(step.steps));
    if (step.stickAngle) step.stickAngle = {step.stickAngle->from + 90, step.stickAngle->to + 90};
    std::tie(step.moveX, step.moveY) = std::pair(step.moveY, Ramp{0 - step.moveX.from, 0 - step.moveX.to});
  }
  return steps;
}

}  // namespace locosim
