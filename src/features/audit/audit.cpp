#include "features/audit/audit.hpp"

#include <algorithm>
#include <mutex>

#include "base/parallel.hpp"
#include "base/words.hpp"
#include "features/audit/probes.hpp"
#include "locosim/error.hpp"

namespace locosim::auditing {
namespace {

std::string_view lackOfRun(const Stats& stats) {
  return respondsTo(stats, button::run) ? "" : "holding run does nothing";
}

std::string_view lackOfSecondAxis(const Stats& stats) {
  if (isSideOn(stats)) return "the character is side-on";
  return keepsToOneLine(stats) ? "the character goes only ahead and back" : "";
}

std::string_view lackOfTilt(const Stats& stats) {
  return stats.description().readsTilt ? "" : "the game is played with four keys, which have no tilt";
}

std::string_view lackOfBrake(const Stats& stats) {
  return stats.description().has(State::brake) ? "" : "the controller has no brake state";
}

std::string_view lackOfFacing(const Stats& stats) {
  return turnsToFace(stats) ? "" : "the stick does not turn the body";
}

std::string_view lackOfBoth(const Stats& stats) {
  return lackOfBrake(stats).empty() || turnsToFace(stats)
             ? ""
             : "there is no brake state, and the stick does not turn the body";
}

std::string_view lackOfOtherRates(const Stats& stats) { return stats.fixedFps ? "the game moves on a fixed tick" : ""; }

std::string_view lackOfSingleJump(const Stats& stats) {
  return jumpsInTheAir(stats) ? "the character is meant to jump in the air" : "";
}

std::string_view lackOfJump(const Stats& stats) { return respondsTo(stats, button::jump) ? "" : "jump does nothing"; }

template <World Needed>
std::string_view lackOf(const Stats& stats) {
  if (isJudgedOn(Needed, stats)) return "";
  if (stats.description().world >= Needed) return "the script declares no collider";
  return Needed == World::slope ? "the controller does not model slopes"
                                : "the controller does not model walls or ceilings";
}

template <auto First, auto Second>
std::string_view either(const Stats& stats) {
  const std::string_view lack = First(stats);
  return lack.empty() ? Second(stats) : lack;
}

constexpr std::string_view kDiverges = "the motion diverges";

AuditResult resultOf(const AuditItem& item, const Stats& stats, const ProbeSettings& settings) {
  AuditResult result{item, {}, Standing::doesNotApply};
  try {
    if (item.check->lack != nullptr) result.lack = item.check->lack(stats);
    if (!result.lack.empty()) return result;
    result.reading = item.check->probe(stats, settings);
  } catch (const Divergence& failure) {
    result.lack = kDiverges;
    result.reading.failure = failure.what();
    return result;
  }
  result.standing = result.reading.size <= item.threshold ? Standing::passed
                    : item.allowed                        ? Standing::allowed
                                                          : Standing::found;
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

/// A third of the steps of one check, which are reported as it goes and all by its end.
class Stage {
 public:
  Stage(const AuditRequest& request, std::mutex& mutex) : request_(request), mutex_(mutex) {}

  void reach(double share) {
    const std::uint64_t steps = std::max(done_, static_cast<std::uint64_t>(share * kStepsPerCheck / 3));
    const std::lock_guard lock(mutex_);
    request_.onSteps(steps - done_);
    done_ = steps;
  }

  /// `pace` is the share of what is left that one long probe counts for, which is less than all in a search.
  [[nodiscard]] ProbeSettings settings(double pace) {
    ProbeSettings settings = request_.settings;
    settings.sizeOnly = pace < 1;
    settings.onProgress = [this, pace, last = 0.0, left = 1.0](double share) mutable {
      if (share < last) left *= 1 - pace;
      last = share;
      reach(1 - left * (1 - pace * share));
    };
    return settings;
  }

 private:
  const AuditRequest& request_;
  std::mutex& mutex_;
  std::uint64_t done_ = 0;
};

}  // namespace

const std::vector<FaultCheck>& faultChecks() {
  using enum Severity;
  // clang-format off
  static const std::vector<FaultCheck> checks{
    {"divergence", high, "situations", 0, "Whether the motion grows without bound, as when a lerp's weight passes 2",
     probeDivergence, nullptr, nullptr, {}, true},
    {"stuck", high, "situations", 0, "Situations in which the character does not move, stop or land within 30 s",
     probeStuck, nullptr, nullptr, {""}},
    {"overspeed", high, "m/s", 0.05, "Speed above the walking top speed, 2 s after run is let go", probeOverspeed,
     lackOfRun, nullptr, {"release"}},
    {"stick-skew", high, "deg", 1, "Largest difference in direction between a push and its mirror image",
     probeStickSkew, either<lackOfSecondAxis, lackOfTilt>},
    {"history", high, "%", 5, "Largest spread of a manoeuvre's result after standing, a jump or a fall", probeHistory,
     nullptr, nullptr, {}, true},
    {"late-jump", high, "jumps", 0, "Jumps that work after 5 s of falling from a ledge", probeLateJump,
     either<lackOfJump, lackOfSingleJump>, nullptr, {}, true},
    {"speed-exploit", medium, "%", 2, "Gain over running straight, of the fastest inputs found", probeSpeedExploit,
     nullptr, screenSpeedExploit, {"dash", "backflip", "glide"}},
    {"frame-rate", medium, "%", 5, "Largest spread of a feel metric from 30 to 240 fps", probeFrameRate,
     lackOfOtherRates, screenFrameRate},
    {"snapback", medium, "%", 0, "Share of stick releases that end in a brake or a turn", probeSnapback,
     either<lackOfTilt, lackOfBoth>, nullptr, {"brake"}},
    {"jerk", medium, "m/s", 0.5, "Largest jump in speed that no move explains", probeJerk, nullptr, nullptr,
     {"release"}},
    {"dead-zone", medium, "deg", 12, "Largest angle of the stick that is lost, by a snap to an axis or as dead travel",
     probeDeadZone, either<lackOfSecondAxis, lackOfTilt>},
    {"slope-hop", medium, "%", 1, "Share of a walk or a run down a slope of up to 30 degrees that is off the ground",
     probeSlopeHop, lackOf<World::slope>},
    {"slope-creep", medium, "m/s", 0.01, "Speed of a slide down such a slope, while standing still", probeSlopeCreep,
     lackOf<World::slope>},
    {"ceiling-stick", medium, "s", 0.05, "Time for which a jump hangs under a ceiling", probeCeilingStick,
     either<lackOf<World::course>, lackOfJump>, nullptr, {}, true},
    {"wall-charge", medium, "%", 5, "Speed that is built up against a wall, or gained along one, of the top speed",
     probeWallCharge, lackOf<World::course>, nullptr, {}, true},
    {"brake-cliff", low, "m/s", 1, "Speed lost by turning 3 degrees further", probeBrakeCliff,
     either<lackOfSecondAxis, lackOfBrake>, nullptr, {"brake", "reverse"}},
    {"state-flicker", low, "1/s", 2, "Returns a second to a state left within 0.25 s, under a noisy stick",
     probeStateFlicker, lackOfTilt, screenStateFlicker},
    {"spin-flip", low, "frames", 0, "Frames on which the body turns against a stick that circles fast", probeSpinFlip,
     either<lackOfSecondAxis, lackOfFacing>},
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
  std::mutex mutex;
  const auto stageOfEach = [&](double pace, const auto& work) {
    runInOrder(results.size(), request.threads, [&](std::uint64_t index) -> Finish {
      Stage stage(request, mutex);
      work(request.items[index], results[index], stage.settings(pace));
      stage.reach(1);
      return [] {};
    });
  };
  stageOfEach(1, [&](const AuditItem& item, AuditResult& result, const ProbeSettings& settings) {
    result = resultOf(item, stats, settings);
  });
  for (const AuditResult& result : results) {
    if (result.reading.failure.empty()) continue;
    requireDivergenceFound(results, stats, request.settings, std::string(result.reading.failure));
    return results;
  }
  stageOfEach(kPaceOfSearch, [&](const AuditItem& item, AuditResult& result, const ProbeSettings& settings) {
    if (!result.isFault() || item.check->liesInCode) return;
    result.remedy = findRemedy(*item.check, item.threshold, stats, result.reading, settings);
    result.restsOn = rulesThatDecide(*item.check, item.threshold, stats, result.reading, settings, request.assumed);
  });
  stageOfEach(kPaceOfSearch, [&](const AuditItem&, AuditResult& result, const ProbeSettings& settings) {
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
