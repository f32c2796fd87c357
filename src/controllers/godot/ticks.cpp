#include "controllers/godot/ticks.hpp"

#include <cmath>

#include "base/maths.hpp"

namespace locosim::godot {
namespace {

/// Ticks for which a body may want to move and not, before something is taken to hold it.
constexpr int kMostHeldTicks = 20;
/// Round feet are set a little above a slope, and drop onto it.
constexpr int kTicksToFindSlope = 20;

Order oneTickOf(Order order) {
  order.ticks = 1;
  return order;
}

class GodotEngine final : public Engine {
 public:
  GodotEngine(std::unique_ptr<Host> host, const Findings& found, const std::vector<GameStat>& stats)
      : host_(std::move(host)), found_(found), stats_(stats) {}

  void restart(const Stats& stats, const Course* course) override {
    Setup setup = found_.setup;
    for (std::size_t i = 0; i < stats_.size(); ++i) {
      const float value = stats[stats.ids()[i]];
      // A setting stays as it was last set, so it is always given.
      if (value != static_cast<float>(stats_[i].value) || stats_[i].node.empty())
        setup.changes.emplace_back(&stats_[i], value);
    }
    isLevel_ = course == nullptr && stats.slope() == 0;
    if (!isLevel_) {
      setup.ground = groundFor(stats, course);
      setup.settle += kTicksToFindSlope;
    }
    host_->start(setup);
    preset_ = stats;
    held_ = 0;
    unlockAt_ = 0;
    heldTicks_ = 0;
    velocity_ = {};
  }

  Frame play(std::span<const Input> inputs) override {
    std::vector<Order> orders;
    for (const Input& input : inputs) {
      const Order next = orderFor(input);
      if (!orders.empty() && next.tapped == 0 && oneTickOf(orders.back()) == next) {
        ++orders.back().ticks;
      } else {
        orders.push_back(next);
      }
    }
    // The last frame needs the velocity of the one before it.
    if (inputs.size() > 1) {
      const Order last = oneTickOf(orders.back());
      if (--orders.back().ticks == 0) orders.pop_back();
      frameOf(host_->play(orders), inputs[inputs.size() - 2]);
      orders = {last};
    }
    return frameOf(host_->play(orders), inputs.back());
  }

  std::vector<float> memory() override {
    std::vector<float> values;
    for (const double value : host_->variables())
      values.push_back(std::isnan(value) ? 0 : static_cast<float>(std::clamp(value, -1e30, 1e30)));
    if (values.size() != found_.look.variables.size())
      throw StepFailure("a variable of the character changed its type, so it cannot be a column");
    return values;
  }

 private:
  [[nodiscard]] Ground groundFor(const Stats& stats, const Course* course) const {
    // A collider has ends. Much further off, the engine's contacts would be coarse.
    constexpr double kEndless = 500;
    const double scale = scaleOf(stats);
    const double half = found_.look.width / 2;
    const Vec<float>& ahead = found_.ahead;
    Ground ground{found_.axes == Axes::sideOn ? Vec<float>{ahead.z, -ahead.x} : ahead, planeAt(stats.slope()).gradient};
    ground.stance = std::abs(ground.gradient) * half;
    if (course == nullptr) return ground;
    for (const Solid& solid : course->solids()) {
      const double from = std::isfinite(solid.from) ? solid.from : solid.to - kEndless;
      const double to = std::isfinite(solid.to) ? solid.to : solid.from + kEndless;
      ground.solids.push_back({from * scale, to * scale, solid.intercept * scale, solid.gradient, solid.hangs});
    }
    ground.stance = scale * course->groundBetween(-half / scale, half / scale).value_or(0);
    return ground;
  }

  /// The game's camera stays as it is, so the trace's turns the stick instead.
  Order orderFor(const Input& input) {
    if (input.surface != Surface{} || preset_->hasSurface())
      throw Error("a Godot scene has no multipliers of its surface; change its own stats instead");
    if (input.lock > 0) unlockAt_ = input.clock + input.lock;
    Vec<float> stick{input.moveX, input.moveY};
    if (input.cameraYaw != 0 && found_.axes == Axes::plane) stick = turn(stick, rotationBy(input.cameraYaw));
    if (input.clock < unlockAt_) stick = {};
    const Buttons tapped = (input.pressed | input.released) & ~(input.held ^ std::exchange(held_, input.held));
    return {1, stick.x, stick.z, input.held, tapped, input.floor};
  }

  /// In our axes and units.
  [[nodiscard]] Vec<float> flat(const Point& point) const {
    const Vec<float> own = onFloor(point, found_.setup.isTopDown) / scaleOf(*preset_);
    const Vec<float> right{found_.ahead.z, -found_.ahead.x};
    // A turned camera leaves some rounding across the way.
    const auto clean = [&](float part) { return std::abs(part) <= 1e-5F * length(own) ? 0 : part; };
    return {clean(dot(own, right)), clean(dot(own, found_.ahead))};
  }

  /// The body's own, which has no noise, unless it did not move so.
  [[nodiscard]] static Point velocityOf(const Sample& sample, double dt) {
    constexpr double kRounding = 4e-7;  // of a float32, a few times over
    const auto part = [&](double own, double step) {
      const double slack = kRounding * sample.coordinates + 1e-3 * std::abs(step);
      return std::abs(own * dt - step) <= slack ? own : step / dt;
    };
    return {part(sample.velocity.x, sample.step.x), part(sample.velocity.y, sample.step.y),
            part(sample.velocity.z, sample.step.z)};
  }

  void requireFreeMotion(const Sample& sample, const Input& input) {
    const bool isTopDown = found_.setup.isTopDown;
    const double scale = scaleOf(*preset_);
    const bool isHeld =
        length(onFloor(sample.step, isTopDown)) == 0 && length(onFloor(sample.velocity, isTopDown)) > 0.1 * scale;
    heldTicks_ = isHeld && isLevel_ ? heldTicks_ + 1 : 0;
    if (heldTicks_ > kMostHeldTicks)
      throw StepFailure("the game holds the character in place while it runs, as at the edge of the screen");
    if (!isTopDown && !input.floor && sample.step.y > scale && sample.velocity.y <= 0)
      throw StepFailure("the game put the character back in the middle of a fall, as if it had died");
  }

  Frame frameOf(const Sample& sample, const Input& input) {
    requireFreeMotion(sample, input);
    const double scale = scaleOf(*preset_);
    const Point moving = velocityOf(sample, input.dt);
    const Vec<float> before = std::exchange(velocity_, flat(moving));
    const Vec<float> place = flat(sample.place);
    const bool rises = !found_.setup.isTopDown;
    const Vec<float> direction =
        input.clock < unlockAt_
            ? Vec<float>{}
            : preset_->controller().readStick(*preset_, input, rotationBy(input.cameraYaw)).direction;
    const float along = dot(direction, velocity_);
    const Vec<float> turning = length(direction) > 0 ? velocity_ - direction * along : Vec<float>{};
    const float speed = length(velocity_);
    return {.input = input,
            .state = !sample.grounded                            ? State::fall
                     : speed <= preset_->description().restSpeed ? State::idle
                                                                 : State::walk,
            .reason = Reason::scripted,
            .grounded = sample.grounded,
            .speed = speed,
            .forwardSpeed = along,
            .turningSpeed = length(turning),
            .turningX = turning.x,
            .turningZ = turning.z,
            .velX = velocity_.x,
            .velY = rises && !sample.grounded ? static_cast<float>(moving.y / scale) : 0,
            .velZ = velocity_.z,
            .posX = place.x,
            .posY = rises ? static_cast<float>(sample.place.y / scale) : 0,
            .posZ = place.z,
            .dirX = direction.x,
            .dirZ = direction.z,
            .brakeDot = dot(direction, before)};
  }

  std::unique_ptr<Host> host_;
  const Findings& found_;
  const std::vector<GameStat>& stats_;
  std::optional<Stats> preset_;
  Buttons held_ = 0;
  float unlockAt_ = 0;
  bool isLevel_ = true;
  int heldTicks_ = 0;
  Vec<float> velocity_;
};

}  // namespace

std::unique_ptr<Engine> engineOn(std::unique_ptr<Host> host, const Findings& found,
                                 const std::vector<GameStat>& stats) {
  return std::make_unique<GodotEngine>(std::move(host), found, stats);
}

}  // namespace locosim::godot
