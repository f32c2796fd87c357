#include "support/play.hpp"

namespace locosim::test {
namespace {

float randomValue(StatId stat, Random& random) {
  switch (stat->kind) {
    case StatKind::flag: return random.chance(0.85) ? 1 : 0;
    case StatKind::choice:
    case StatKind::whole: return static_cast<float>(random.below(3));
    default: break;
  }
  if (stat != statId("deadZoneMax") && random.chance(0.03)) return 0;
  return stat->defaultValue * static_cast<float>(random.between(0.5, 2));
}

Step randomStep(Random& random) {
  Step step;
  step.seconds = random.chance(0.1) ? random.between(0.001, 0.02) : random.between(0.05, 0.7);
  if (random.chance(0.35)) {
    step.stickAngle = Ramp{random.between(-180, 180), random.between(-180, 180)};
    step.tilt = random.between(0, 1.2);
  } else if (random.chance(0.6)) {
    step.moveX = Ramp::flat(random.between(-1, 1));
    step.moveY = Ramp::flat(random.between(-1, 1));
  }
  for (Buttons bit = button::run; bit <= button::stomp; bit *= 2) {
    if (random.chance(bit <= button::crouch ? 0.3 : 0.1)) step.held |= bit;
  }
  if (random.chance(0.05)) step.lock = static_cast<float>(random.between(0, 0.4));
  if (random.chance(0.15)) step.cameraYawTo = random.between(-400, 400);
  if (random.chance(0.1)) {
    const auto multiplier = [&] { return static_cast<float>(random.between(0.2, 1.5)); };
    step.surface = Surface{multiplier(), multiplier(), multiplier(), multiplier(), multiplier()};
  }
  step.floor = !random.chance(0.08);
  return step;
}

}  // namespace

Stats statsWith(std::initializer_list<StatValue> changes) {
  Stats stats;
  for (const auto& [stat, value] : changes) stats[statId(stat)] = value;
  return stats;
}

std::vector<Frame> play(const Stats& stats, const StepTrace& script) {
  const StepSource source(script);
  Run run(stats, source);
  std::vector<Frame> frames;
  while (const Frame* frame = run.next()) frames.push_back(*frame);
  return frames;
}

std::vector<Frame> play(const Stats& stats, std::vector<Step> steps, const Start& start) {
  StepTrace script;
  script.start = start;
  script.steps = std::move(steps);
  return play(stats, script);
}

Stats randomStats(Random& random) {
  Stats stats;
  for (const StatId stat : stats.ids()) {
    if (stat.index() <= statId("overspeed").index()) stats[stat] = randomValue(stat, random);
  }
  return stats;
}

Stats randomLaterStats(Random& random) {
  Stats stats = randomStats(random);
  for (const StatId stat : stats.ids()) {
    if (stat.index() <= statId("overspeed").index() || stat->is(trait::onSlopes)) continue;
    if (!isNumeric(stat)) stats[stat] = random.chance(0.7) ? 1 : 0;
    if (isNumeric(stat) && random.chance(0.7))
      stats[stat] = nonZeroValue(stat, 0) * static_cast<float>(random.between(0.5, 2));
  }
  return stats;
}

StepTrace randomTrace(Random& random) {
  StepTrace script;
  script.fps = random.chance(0.5) ? 60 : random.between(20, 150);
  script.rawStick = random.chance(0.3);
  if (random.chance(0.3))
    script.start = {{3, static_cast<float>(random.between(-9, 9))}, reducedFacing(random.between(0, 360))};
  for (int i = 0; i < 40; ++i) script.steps.push_back(randomStep(random));
  return script;
}

}  // namespace locosim::test
