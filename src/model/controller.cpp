#include "model/controller.hpp"

#include "base/format.hpp"
#include "base/words.hpp"
#include "model/course.hpp"

namespace locosim {

void requireWorld(const Description& controller, World world) {
  if (controller.world >= world) return;
  const bool couldMove = !controller.path.empty() && !controller.source.empty() && controller.parent == nullptr;
  fail("{} does not model {}; {}", printable(controller.name),
       world == World::slope ? "slopes" : "steps, walls or ceilings, so it cannot play a course",
       couldMove ? "move its body by move(body), which slides along them"
                 : "that takes a script that calls move(body), or a Godot scene with gravity");
}

Stats onGroundOf(const Start& start, const Stats& stats) {
  const Description& controller = stats.description();
  if (!start.isLevel() && stats.slope() != 0)
    fail("the trace has a {} of its own, so it takes no surface.slope; leave one out",
         start.course ? "course" : "slope");
  if (start.course) requireWorld(controller, World::course);
  for (const Solid& solid : start.course ? std::span(start.course->solids()) : std::span<const Solid>()) {
    const double half = bodyWidthOf(stats) / 2;
    if (!solid.hangs || solid.from >= half) continue;
    if (solid.heightAt(solid.from) < start.course->groundBetween(-half, half).value_or(0) + bodyHeightOf(stats))
      fail("{} does not fit under the ceiling where the course begins; raise that, or put a floor before it",
           printable(controller.name));
  }
  const float slope = start.slope + stats.slope();
  if (slope != 0) requireWorld(controller, World::slope);
  if (slope != 0 && std::abs(slope) >= controller.steepestSlope) {
    throw StepFailure(
        fmt::format("{} does not model a slope of {} degrees or more, which is past its limit; give a gentler one",
                    printable(controller.name), controller.steepestSlope));
  }
  return stats.onSlope(slope);
}

std::unique_ptr<Character> beginCharacter(const Stats& stats, double fps, const Start& start) {
  if (start.isLevel() && stats.slope() == 0) return stats.controller().begin(stats, start, fps);
  return stats.controller().begin(onGroundOf(start, stats), start, fps);
}

Intent<float> Controller::readStick(const Stats& /*stats*/, const Input& input, const Rotation<float>& camera) const {
  const Vec<float> world = turn(Vec<float>{input.moveX, input.moveY}, camera);
  const float size = length(world);
  return {size > 0 ? world / size : Vec<float>{}, size > 0, size > 0, size};
}

}  // namespace locosim
