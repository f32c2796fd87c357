// Each finding of an audit in plain sentences.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/audit/audit.hpp"

namespace locosim::auditing {
namespace {

constexpr std::string_view kSafeLerp = "give the lerp a weight of 1 - exp(-rate * dt), which never passes 1";
constexpr std::string_view kMissingDt = "multiply by dt whatever is added on every frame";

class Narrator {
 public:
  Narrator(const AuditResult& result, const Stats& stats)
      : reading_(result.reading),
        passed_(result.standing == Standing::passed),
        units_(Units::of(stats)),
        ahead_(isSideOn(stats) ? 'x' : 'z'),
        isScript_(!stats.description().source.empty()) {}

  [[nodiscard]] FindingWords divergence() const {
    if (passed_) return {};
    return {reading_.failure + ". Nothing can be measured of such motion.",
            "A start, a turn, a reversal and a stop, on the ground and in the air. Look at speed, vel_y and facing.",
            kSafeLerp};
  }

  [[nodiscard]] FindingWords history() const {
    if (passed_) return {};
    const std::vector<std::string_view>& cases = reading_.cases;
    return {
        fmt::format("The {} is {} {}, and {} {}.", cases[0], withUnit("first"), cases[1], withUnit("second"), cases[2]),
        fmt::format("The {0} is tried {1}, and again {2}. Look at vel_y, speed and grounded.", cases[0], cases[1],
                    cases[2]),
        cases[0].starts_with("downward") ? "set the vertical speed to 0 on every frame on the ground"
        : cases[0] == "jump buffer"
            ? "remember a press in the air however the character left the ground"
            : "set what this move depends on in every frame on the ground, not only on a jump or a landing"};
  }

  [[nodiscard]] FindingWords lateJump() const {
    if (passed_) return {};
    return {fmt::format("The character has no jump in the air, but after {} s of falling from a ledge, jump takes its "
                        "upward speed from {} to {}.",
                        of("fall_time"), withUnit("vel_y_before"), withUnit("vel_y_after")),
            fmt::format("Jump is pressed {} s after the floor goes. Look at vel_y.", of("fall_time")),
            "use up the jump when coyote time ends"};
  }

  [[nodiscard]] FindingWords stuck() const {
    if (reading_.cases.empty()) return {};
    return {
        fmt::format("The character does not move, stop or land within {} s when {}.", kPatience, join(reading_.cases)),
        fmt::format("Look at speed and grounded: {} never gets anywhere.", reading_.cases.front()), ""};
  }

  [[nodiscard]] FindingWords overspeed() const {
    const std::string inTrace = "Run is let go after 1 s. Look at speed after that.";
    if (!passed_) {
      const bool forEver = isNever(reading_.figure("time_to_slow"));
      return {
          fmt::format("After run is let go the speed stays at {} {}; walking tops out at {}.", withUnit("kept_speed"),
                      forEver ? "for ever" : fmt::format("and takes {} s to fall", of("time_to_slow")),
                      withUnit("walking_top_speed")),
          inTrace, ""};
    }
    if (reading_.figure("kept_speed_if_stick_slips") <= reading_.figure("kept_speed") * 1.01) return {};
    return {fmt::format("A release while the stick is centred for a moment escapes the clamp, and keeps {}.",
                        withUnit("kept_speed_if_stick_slips")),
            inTrace, ""};
  }

  [[nodiscard]] FindingWords stickSkew() const {
    std::string summary;
    if (!passed_) {
      summary = fmt::format("W+A is {} deg off the mirror image of W+D; the worst place is the stick at [{}, {}]. ",
                            of("keyboard_skew"), of("stick_x"), of("stick_y"));
    }
    summary += fmt::format("The direction is up to {} deg off the stick's, and {} deg at full tilt.",
                           of("worst_angle_error"), of("worst_angle_error_at_full_tilt"));
    if (!isNever(reading_.figure("raw_dead_zone"))) {
      summary += fmt::format(" A raw stick starts to move the character at {}, or {} on a diagonal.",
                             of("raw_dead_zone"), of("raw_dead_zone_on_diagonal"));
    }
    return {summary, "The worst push and its mirror image, then W+D and W+A. Compare dir_x and dir_z.", ""};
  }

  [[nodiscard]] FindingWords speedExploit() const {
    std::vector<std::string> gains;
    for (const std::string_view family : reading_.cases) gains.push_back(fmt::format("{} +{}%", family, of(family)));
    const bool onDiagonal = !passed_ && !isNever(reading_.figure("diagonal"));
    std::string found = passed_ ? ""
                                : fmt::format("Inputs that a player can repeat travel at {}; running straight is {}. ",
                                              withUnit("travel_speed"), withUnit("straight_speed"));
    if (onDiagonal) found += fmt::format("A diagonal, with the stick at [1, 1], is {}% faster. ", of("diagonal"));
    return {
        fmt::format("{}Best gains: {}. The search played {} patterns of {} s, with each input held for {} s or more; "
                    "faster ones may exist.{}",
                    found, join(gains), of("patterns_played"), of("race_time"), of("shortest_input"),
                    passed_ ? "" : " If a move is meant to be faster, name it in --search-without."),
        fmt::format("Compare the way covered from {} s on with running straight at {}.", of("lead_in"),
                    withUnit("straight_speed")),
        onDiagonal ? "cap the stick's length at 1, so that a diagonal is no faster"
                   : "slow the character whenever it is above its top speed"};
  }

  [[nodiscard]] FindingWords frameRate() const {
    if (!isNever(reading_.figure("presses"))) return lostPresses();
    FindingWords words = isNever(reading_.figure("top_speed_at_30_fps")) ? spread() : topSpeed();
    words.question =
        isScript_ ? "Does the game move on a fixed tick, as in FixedUpdate or _physics_process? Then state it, as "
                    "in fixed_fps = 50, and this check does not apply."
                  : "Does the game move on a fixed tick, as in FixedUpdate? Then state it in the preset, as in "
                    "\"fixedFps\": 50, and this check does not apply.";
    return words;
  }

  [[nodiscard]] FindingWords lostPresses() const {
    return {fmt::format("Presses are lost: {} of {} jump at {} fps.", of("presses_that_jump"), of("presses"),
                        of("presses_fps")),
            "Jump is pressed again and again. Look at buttons and vel_y, and play it with --fps 30 too.",
            "remember each press until a tick has read it"};
  }

  [[nodiscard]] FindingWords topSpeed() const {
    constexpr double kLikeDt = 4;  // of the 8 by which the frames differ
    const double ratio = reading_.figure("top_speed_at_30_fps") / reading_.figure("top_speed_at_240_fps");
    FindingWords words{
        fmt::format("The top speed depends on the rate: {} at 30 fps and {} at 240.", withUnit("top_speed_at_30_fps"),
                    withUnit("top_speed_at_240_fps")),
        "The stick is held forward. Play it with --fps 30 and with --fps 240; look at speed in the last second.",
        ratio < 1 / kLikeDt ? kMissingDt : "move the character on a fixed time step"};
    if (ratio > kLikeDt) {
      words.summary += " The goal is multiplied by dt, or else a drag is not.";
      words.inCode = "leave dt out of the goal speed, and multiply by exp(-rate * dt) for a drag";
    }
    return words;
  }

  [[nodiscard]] FindingWords spread() const {
    const std::string_view metric = reading_.cases.front();
    const RateEffect* shaken = &reading_.rateEffects.front();
    for (const RateEffect& effect : reading_.rateEffects) {
      if (isNever(shaken->hitch) || std::fabs(effect.hitch) > std::fabs(shaken->hitch)) shaken = &effect;
    }
    FindingWords words{fmt::format("{} is {} at {} fps and {} at {}. One 100 ms hitch changes {}{}.", metric,
                                   withUnit("at_slower_fps"), of("slower_fps"), withUnit("at_faster_fps"),
                                   of("faster_fps"), shaken->metric->name,
                                   isNever(shaken->hitch) ? "" : fmt::format(" by {}%", roundedText(shaken->hitch, 3))),
                       fmt::format("Play it with --fps {} and with --fps {}. {} is {}, from {} s until {}.",
                                   of("slower_fps"), of("faster_fps"), metric, readingWords(metricNamed(metric)),
                                   of("lead_in"), endWords(metricNamed(metric).manoeuvre->move)),
                       "move the character on a fixed time step, or by the mean of its velocities at the start and the "
                       "end of each frame"};
    constexpr double kLikeMissingDt = 200;
    if (reading_.figure("spread") > kLikeMissingDt) words.inCode = kMissingDt;
    if (reading_.cases.size() == 1) return words;
    const bool atLowRate = reading_.figure("overshoot_at_30_fps") > 0;
    words.summary += fmt::format(" A {} overshoots by {}% {}, as a lerp does when its weight passes 1.",
                                 reading_.cases.back(), of(atLowRate ? "overshoot_at_30_fps" : "overshoot_in_hitch"),
                                 atLowRate ? "at 30 fps" : "in a hitch");
    words.inCode = kSafeLerp;
    if (reading_.size > reading_.figure("spread"))
      words.inTrace = fmt::format(
          "A {}. Play it with --fps 30 and with --fps 240; look at vel_{} and facing in the four frames after any "
          "run-up.",
          reading_.cases.back(), ahead_);
    return words;
  }

  [[nodiscard]] FindingWords snapback() const {
    if (reading_.cases.empty()) return {};
    return {
        fmt::format("Of {} releases in which the stick springs {} past centre, {} end in a brake and {} in a turn{}. "
                    "{} is enough.",
                    of("releases"), of("overshoot"), of("brakes"), of("turns"),
                    reading_.figure("turns") > 0 ? fmt::format(" of up to {} deg", of("worst_turn")) : "",
                    reading_.figure("least_overshoot") > 0 ? "A spring of " + of("least_overshoot") : "Any spring"),
        "The stick is let go and springs past centre. Look at state and facing.",
        "ignore a reversed stick for the first few frames after a release"};
  }

  [[nodiscard]] FindingWords brakeCliff() const {
    if (passed_) return {};
    return {fmt::format("When {}, a turn becomes a brake at {} deg: the speed falls to {} in a turn of {} deg, and to "
                        "{} in one of {} deg.",
                        reading_.cases.front(), of("angle"), withUnit("slide_lowest_speed"), of("slide_angle"),
                        withUnit("brake_lowest_speed"), of("brake_angle")),
            fmt::format("The camera turns by {} deg, then by {} deg. Look at state and speed.", of("slide_angle"),
                        of("brake_angle")),
            "blend the brake in over a range of angles"};
  }

  [[nodiscard]] FindingWords stateFlicker() const {
    if (passed_) return {};
    return {fmt::format("With the stick held at a tilt of {} and wandering by {}, the state flickers between {}.",
                        of("tilt"), of("noise"), join(reading_.cases, " and ")),
            "The stick is held still but for noise. Look at transition.",
            "use a larger dead zone for starting than for stopping"};
  }

  [[nodiscard]] FindingWords jerk() const {
    if (passed_) return {};
    const bool inOneFrame = !isNever(reading_.figure("frame"));
    std::string summary =
        inOneFrame ? fmt::format("After {}, the speed goes from {} to {} in one frame, {}.", reading_.cases.front(),
                                 withUnit("speed_before"), of("speed_after"), reading_.cases.back())
                   : "";
    if (reading_.figure("second_jump") < 0.99 * reading_.figure("first_jump")) {
      summary += fmt::format("{}A second jump, made on landing, covers {}; the first covers {}.", inOneFrame ? " " : "",
                             withUnit("second_jump"), withUnit("first_jump"));
    }
    return {summary,
            inOneFrame ? fmt::format("Look at speed on frame {}.", of("frame"))
                       : fmt::format("Two jumps. Look at pos_{} and grounded.", ahead_),
            "keep the speed through that moment, or bring it down over several frames"};
  }

  [[nodiscard]] FindingWords deadZone() const {
    const bool snaps = reading_.cases.front() == "snap";
    std::string summary = fmt::format("The direction is up to {} deg off the stick's", of("worst_angle_error"));
    if (snaps && !passed_) summary += fmt::format(", at [{}, {}]", of("stick_x"), of("stick_y"));
    if (reading_.figure("raw_dead_zone") >= 0.01) {
      summary += fmt::format(", and nothing moves below a tilt of {}, a lean of {} deg", of("raw_dead_zone"),
                             of("ignored_lean"));
    }
    return {summary + ".",
            snaps ? "The stick is held where it is read worst. Compare move_x and move_y with vel_x and vel_z."
                  : "The stick is held just inside its dead travel, and then at full tilt. Look at speed.",
            "apply one round dead zone, and only once"};
  }

  [[nodiscard]] FindingWords spinFlip() const {
    if (passed_) return {};
    return {fmt::format("With the stick circling {} at {} turns a second, the body turns the other way on {} frames "
                        "of {}, by up to {} deg in one.",
                        reading_.cases.front(), of("turns_a_second"), fixedText(reading_.size, 0), of("frames"),
                        of("worst_turn")),
            "A second of walking forward, and then the stick circles. Look at facing.",
            "keep turning the way that the stick goes, and not the short way, while it circles"};
  }

  [[nodiscard]] FindingWords slopeHop() const {
    if (passed_) return {};
    return {fmt::format("When {} downhill, the character leaves the ground on slopes of over {} deg.",
                        reading_.cases.front(), of("steepest_sound_slope")),
            fmt::format("A slope that falls by {} deg. Look at grounded.", of("worst_slope")),
            "snap the character down to the floor, by as much as a frame at top speed drops"};
  }

  [[nodiscard]] FindingWords slopeCreep() const {
    if (passed_) return {};
    return {fmt::format("With the stick let go, the character slides down slopes of over {} deg.",
                        of("steepest_sound_slope")),
            fmt::format("A slope that falls by {} deg. The size is the mean speed from frame {} to the end: the change "
                        "in pos_{} over that in time.",
                        of("worst_slope"), of("from_frame"), ahead_),
            "stop the character on a slope while it has no speed of its own"};
  }

  [[nodiscard]] FindingWords ceilingStick() const {
    if (passed_) return {};
    return {fmt::format("A jump under a ceiling of {} goes on pushing up, and hangs there.", withUnit("ceiling")),
            "A full jump under a ceiling. Look at pos_y.",
            "end the jump, and its upward speed, when the head touches a ceiling"};
  }

  [[nodiscard]] FindingWords wallCharge() const {
    if (passed_) return {};
    if (reading_.cases.front() == "along") {
      return {
          fmt::format("With the stick {} deg off straight at a wall, the character goes along it at {}, and at {} in "
                      "the open.",
                      of("stick_angle"), withUnit("speed_along"), withUnit("speed_in_open")),
          "The stick is held partly into a wall. Look at speed.",
          "cap the whole speed, and not only its part along the stick"};
    }
    return {
        fmt::format("After {} s of pushing against a wall, the speed on {} is up to {} from that after a rest there.",
                    of("push_time"), reading_.cases.front(), withUnit("speed_apart")),
        fmt::format("The stick is held against a face, before {}. Look at vel_{} then.", reading_.cases.front(),
                    ahead_),
        "take the speed from the velocity that the move leaves, and keep none of your own"};
  }

 private:
  /// How to read a manoeuvre's metric from the columns of its replay.
  [[nodiscard]] std::string readingWords(const Metric& metric) const {
    if (metric.kind == MetricKind::time) return "the change in time";
    if (metric.name.ends_with("height")) return "the highest pos_y";
    if (metric.name.ends_with("min_speed")) return "the lowest speed";
    return metric.name == "glide_ratio" ? "the last speed over -vel_y" : fmt::format("the change in pos_{}", ahead_);
  }

  [[nodiscard]] std::string endWords(Move move) const {
    switch (move) {
      case Move::start: return "speed is 99% of its top";
      case Move::stop: return "the character is at rest";
      case Move::reverse: return fmt::format("vel_{} is 99% of its top the other way", ahead_);
      case Move::turn: return "vel_z is gone";
      case Move::dash: return "state leaves dash";
      case Move::glide: return fmt::format("it has glided for {} s", kGlideSettles);
      default: return "it lands";
    }
  }

  [[nodiscard]] std::string of(std::string_view name) const {
    const double value = withoutRounding(reading_.figure(name));
    return isNever(value) ? "never" : value == std::floor(value) ? fixedText(value, 0) : roundedText(value, 3);
  }

  [[nodiscard]] std::string withUnit(std::string_view name) const {
    for (const Figure& figure : reading_.figures) {
      if (figure.name == name && !isNever(figure.value))
        return fmt::format("{} {}", of(name), units_.name(figure.unit));
    }
    return of(name);
  }

  const Reading& reading_;
  bool passed_;
  Units units_;
  char ahead_;  ///< The axis along which the saved trace goes.
  bool isScript_;
};

}  // namespace

FindingWords wordsFor(const AuditResult& result, const Stats& stats) {
  const Narrator narrator(result, stats);
  const std::string_view id = result.item.check->name;
  if (id == "divergence") return narrator.divergence();
  if (id == "history") return narrator.history();
  if (id == "late-jump") return narrator.lateJump();
  if (id == "jerk") return narrator.jerk();
  if (id == "dead-zone") return narrator.deadZone();
  if (id == "spin-flip") return narrator.spinFlip();
  if (id == "slope-hop") return narrator.slopeHop();
  if (id == "slope-creep") return narrator.slopeCreep();
  if (id == "ceiling-stick") return narrator.ceilingStick();
  if (id == "wall-charge") return narrator.wallCharge();
  if (id == "stuck") return narrator.stuck();
  if (id == "overspeed") return narrator.overspeed();
  if (id == "stick-skew") return narrator.stickSkew();
  if (id == "speed-exploit") return narrator.speedExploit();
  if (id == "frame-rate") return narrator.frameRate();
  if (id == "snapback") return narrator.snapback();
  return id == "brake-cliff" ? narrator.brakeCliff() : narrator.stateFlicker();
}

}  // namespace locosim::auditing
