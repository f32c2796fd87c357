#include "features/audit/audit.hpp"

#include <algorithm>
#include <mutex>

#include "base/parallel.hpp"
#include "base/words.hpp"

namespace locosim::auditing {
namespace {

/// Empty if the character has it.
std::string_view lackOf(Need need, const Stats& stats) {
  const Description& controller = stats.description();
  switch (need) {
    case Need::run: return respondsTo(stats, button::run) ? "" : "holding run does nothing";
    case Need::jump: return respondsTo(stats, button::jump) ? "" : "jump does nothing";
    case Need::noAirJump: return jumpsInTheAir(stats) ? "the character is meant to jump in the air" : "";
    case Need::tilt: return controller.readsTilt ? "" : "the game is played with four keys, which have no tilt";
    case Need::secondAxis:
      if (isSideOn(stats)) return "the character is side-on";
      return keepsToOneLine(stats) ? "the character goes only ahead and back" : "";
    case Need::brake: return controller.has(State::brake) ? "" : "the controller has no brake state";
    case Need::facing: return turnsToFace(stats) ? "" : "the stick does not turn the body";
    case Need::brakeOrFacing:
      if (controller.has(State::brake) || turnsToFace(stats)) return "";
      return "there is no brake state, and the stick does not turn the body";
    case Need::freeRate: return stats.fixedFps ? "the game moves on a fixed tick" : "";
    case Need::slopes: return controller.world >= World::slope ? "" : "the controller does not model slopes";
    case Need::walls: return controller.world >= World::course ? "" : "the controller does not model walls or ceilings";
    case Need::collider: break;
  }
  return controller.isJudgedOnGround ? "" : "the script declares no collider";
}

AuditResult resultOf(const AuditItem& item, const Stats& stats, const ProbeSettings& settings) try {
  for (const Need need : item.check->needs) {
    if (const std::string_view lack = lackOf(need, stats); !lack.empty()) return {.item = item, .lack = lack};
  }
  const Reading reading = item.check->probe(stats, settings);
  if (reading.size <= item.threshold) return {item, reading, Standing::passed};
  return {item, reading, item.allowed ? Standing::allowed : Standing::found};
} catch (const Divergence& failure) {
  AuditResult result{.item = item, .lack = "the motion diverges"};
  result.reading.failure = failure.what();
  return result;
}

/// Where motion diverges, the checks that meet it give way to that finding, even if it was not asked for.
void requireDivergenceFound(std::vector<AuditResult>& results, const Stats& stats, const ProbeSettings& settings,
                            const std::string& failure) {
  const FaultCheck& check = faultCheckNamed("divergence");
  if (results.front().item.check != &check)
    results.insert(results.begin(), resultOf({&check, check.threshold}, stats, settings));
  // It came in a manoeuvre that only another check plays, so there is no trace to show.
  if (results.front().reading.failure.empty()) throw Divergence(failure);
}

/// Does `work` for each item on several threads, and counts that as a third of the item's steps. `pace` is the share of
/// what is left that one long probe counts for, which is less than all in a search.
void runStage(const AuditRequest& request, double pace,
              const std::function<void(std::size_t, const ProbeSettings&)>& work) {
  std::mutex mutex;
  runInOrder(request.items.size(), request.threads, [&](std::uint64_t index) {
    std::uint64_t done = 0;
    const auto reach = [&](double share) {
      const std::uint64_t steps = std::max(done, static_cast<std::uint64_t>(share * kStepsPerCheck / 3));
      const std::lock_guard lock(mutex);
      request.onSteps(steps - done);
      done = steps;
    };
    ProbeSettings settings = request.settings;
    settings.sizeOnly = pace < 1;
    settings.onProgress = [&, last = 0.0, left = 1.0](double share) mutable {
      if (share < last) left *= 1 - pace;
      last = share;
      reach(1 - left * (1 - pace * share));
    };
    work(index, settings);
    reach(1);
    return Finish{};
  });
}

}  // namespace

const std::vector<FaultCheck>& faultChecks() {
  using enum Severity;
  using enum Need;
  // clang-format off
  static const std::vector<FaultCheck> checks{
    {"divergence", high, "situations", 0, "Whether the motion grows without bound, as when a lerp's weight passes 2",
     probeDivergence, {}, nullptr, {}, true},
    {"stuck", high, "situations", 0, "Situations in which the character does not move, stop or land within 30 s",
     probeStuck, {}, nullptr, {""}},
    {"overspeed", high, "m/s", 0.05, "Speed above the walking top speed, 2 s after run is let go", probeOverspeed,
     {run}, nullptr, {"release"}},
    {"stick-skew", high, "deg", 1, "Largest difference in direction between a push and its mirror image",
     probeStickSkew, {secondAxis, tilt}},
    {"history", high, "%", 5, "Largest spread of a manoeuvre's result after standing, a jump or a fall", probeHistory,
     {}, nullptr, {}, true},
    {"late-jump", high, "jumps", 0, "Jumps that work after 5 s of falling from a ledge", probeLateJump,
     {jump, noAirJump}, nullptr, {}, true},
    {"speed-exploit", medium, "%", 2, "Gain over running straight, of the fastest inputs found", probeSpeedExploit,
     {}, screenSpeedExploit, {"dash", "backflip", "glide"}},
    {"frame-rate", medium, "%", 5, "Largest spread of a feel metric from 30 to 240 fps", probeFrameRate,
     {freeRate}, screenFrameRate},
    {"snapback", medium, "%", 0, "Share of stick releases that end in a brake or a turn", probeSnapback,
     {tilt, brakeOrFacing}, nullptr, {"brake"}},
    {"jerk", medium, "m/s", 0.5, "Largest jump in speed that no move explains", probeJerk, {}, nullptr,
     {"release"}},
    {"dead-zone", medium, "deg", 12, "Largest angle of the stick that is lost, by a snap to an axis or as dead travel",
     probeDeadZone, {secondAxis, tilt}},
    {"slope-hop", medium, "%", 1, "Share of a walk or a run down a slope of up to 30 degrees that is off the ground",
     probeSlopeHop, {slopes, collider}},
    {"slope-creep", medium, "m/s", 0.01, "Speed of a slide down such a slope, while standing still", probeSlopeCreep,
     {slopes, collider}},
    {"ceiling-stick", medium, "s", 0.05, "Time for which a jump hangs under a ceiling", probeCeilingStick,
     {walls, collider, jump}, nullptr, {}, true},
    {"wall-charge", medium, "%", 5, "Speed that is built up against a wall, or gained along one, of the top speed",
     probeWallCharge, {walls, collider}, nullptr, {}, true},
    {"brake-cliff", low, "m/s", 1, "Speed lost by turning 3 degrees further", probeBrakeCliff,
     {secondAxis, brake}, nullptr, {"brake", "reverse"}},
    {"state-flicker", low, "1/s", 2, "Returns a second to a state left within 0.25 s, under a noisy stick",
     probeStateFlicker, {tilt}, screenStateFlicker},
    {"spin-flip", low, "frames", 0, "Frames on which the body turns against a stick that circles fast", probeSpinFlip,
     {secondAxis, facing}},
  };
  // clang-format on
  return checks;
}

const FaultCheck& faultCheckNamed(std::string_view name) {
  const std::vector<std::string_view> names = namesIn(faultChecks());
  if (const std::optional<std::size_t> index = findName(names, name)) return faultChecks()[*index];
  throw Error(unknownName("finding", name, names));
}

std::vector<AuditResult> audit(const AuditRequest& request) {
  // How many probes the later stages take is not known.
  constexpr double kPaceOfSearch = 0.2;
  const Stats& stats = request.stats;
  requireMotion(stats);
  std::vector<AuditResult> results(request.items.size());
  runStage(request, 1, [&](std::size_t i, const ProbeSettings& settings) {
    results[i] = resultOf(request.items[i], stats, settings);
  });
  for (const AuditResult& result : results) {
    if (result.reading.failure.empty()) continue;
    requireDivergenceFound(results, stats, request.settings, std::string(result.reading.failure));
    return results;
  }
  runStage(request, kPaceOfSearch, [&](std::size_t i, const ProbeSettings& settings) {
    AuditResult& result = results[i];
    if (!result.isFault() || result.item.check->liesInCode) return;
    result.remedy = findRemedy(result.item, stats, result.reading, settings);
    result.restsOn = rulesThatDecide(result.item, stats, result.reading, settings, request.assumed);
  });
  runStage(request, kPaceOfSearch, [&](std::size_t i, const ProbeSettings& settings) {
    AuditResult& result = results[i];
    if (!result.remedy.stats) return;
    for (const AuditResult& other : results) {
      const AuditItem& item = other.item;
      if (other.standing == Standing::passed && sizeFor(*item.check, *result.remedy.stats, settings) > item.threshold)
        result.brings.push_back(item.check);
    }
  });
  return results;
}

}  // namespace locosim::auditing
