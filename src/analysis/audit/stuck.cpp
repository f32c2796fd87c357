// Stats that keep the character from ever moving, stopping or landing.
#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"

namespace locosim {
namespace {

enum class Goal { move, stop, land };

/// The goal must be met during the last step.
struct Ordeal {
  std::string_view name;
  Goal goal;
  float startSpeed;
  std::vector<Step> steps;
};

std::vector<Ordeal> ordealsFor(const Stats& stats) {
  using namespace button;
  const float top = larger(stats["topSpeed"], stats["runningTopSpeed"]);
  const auto rest = [](Buttons held) { return Step::hold(kPatience, 0, 0, held); };
  const auto tap = [](Buttons held) { return Step::hold(kLeadIn, 0, 0, held); };
  return {
      {"walking", Goal::move, 0, {Step::hold(kPatience, 0, 1)}},
      {"running", Goal::move, 0, {Step::hold(kPatience, 0, 1, run)}},
      {"stopping", Goal::stop, top, {rest(0)}},
      {"braking", Goal::stop, top, {Step::hold(kLeadIn, 0, -1), rest(0)}},
      {"crouching", Goal::stop, top, {rest(crouch)}},
      {"crawling", Goal::stop, 0, {tap(crouch), Step::hold(1, 0, 1, crouch), rest(crouch)}},
      {"jumping", Goal::land, 0, {tap(jump), rest(jump)}},
      {"dashing", Goal::stop, top, {tap(dash), rest(0)}},
      {"backflipping", Goal::land, 0, {tap(crouch), tap(crouch | jump), rest(0)}},
      {"gliding", Goal::land, 0, {tap(jump), rest(glide)}},
      {"diving", Goal::stop, 0, {tap(jump), tap(dive), rest(0)}},
      {"stomping", Goal::land, 0, {tap(jump), tap(stomp), rest(0)}},
  };
}

bool meets(Goal goal, const Frame& frame) {
  if (goal == Goal::move) return frame.speed > 0;
  return goal == Goal::stop ? frame.speed == 0 : frame.grounded && frame.state != State::stomp;
}

}  // namespace

Reading probeStuck(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  for (const Ordeal& ordeal : ordealsFor(stats)) {
    const Script script = scriptAt(ordeal.startSpeed, settings, ordeal.steps);
    const double lastStepBegins = extentOf(script.steps).seconds - kPatience;
    const auto done = [&](const Frame& frame) {
      return frame.input.endTime > lastStepBegins && meets(ordeal.goal, frame);
    };
    if (done(playWhile(stats, script, [&](const Frame& frame) { return !done(frame); }))) continue;
    if (reading.cases.empty()) reading.trace = script;
    reading.cases.push_back(ordeal.name);
  }
  reading.size = static_cast<double>(reading.cases.size());
  return reading;
}

}  // namespace locosim
