// Each finding of an audit in plain sentences.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/audit/audit.hpp"

namespace locosim::auditing {
namespace {

class Narrator {
 public:
  explicit Narrator(const AuditResult& result)
      : reading_(result.reading), passed_(result.standing == Standing::passed) {}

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
          fmt::format("After run is let go the speed stays at {} m/s {}; walking tops out at {} m/s.", of("kept_speed"),
                      forEver ? "for ever" : fmt::format("and takes {} s to fall", of("time_to_slow")),
                      of("walking_top_speed")),
          inTrace, ""};
    }
    if (reading_.figure("kept_speed_if_stick_slips") <= reading_.figure("kept_speed") * 1.01) return {};
    return {fmt::format("A release while the stick is centred for a moment escapes the clamp, and keeps {} m/s.",
                        of("kept_speed_if_stick_slips")),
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
    const std::string found =
        passed_ ? ""
                : fmt::format("Inputs that a player can repeat travel at {} m/s; running straight is {} m/s. ",
                              of("travel_speed"), of("straight_speed"));
    return {
        fmt::format("{}Best gains: {}. The search played {} patterns of {} s, with each input held for {} s or more; "
                    "faster ones may exist.{}",
                    found, join(gains), of("patterns_played"), of("race_time"), of("shortest_input"),
                    passed_ ? "" : " If a move is meant to be faster, name it in --search-without."),
        fmt::format("Compare the way covered from {} s on with running straight at {} m/s.", of("lead_in"),
                    of("straight_speed")),
        "slow the character whenever it is above its top speed"};
  }

  [[nodiscard]] FindingWords frameRate() const {
    const std::string_view metric = reading_.cases.front();
    const RateEffect* shaken = &reading_.rateEffects.front();
    for (const RateEffect& effect : reading_.rateEffects) {
      if (isNever(shaken->hitch) || std::fabs(effect.hitch) > std::fabs(shaken->hitch)) shaken = &effect;
    }
    FindingWords words{fmt::format("{} is {} at {} fps and {} at {}. One 100 ms hitch changes {}{}.", metric,
                                   withUnit("at_slower_fps"), of("slower_fps"), withUnit("at_faster_fps"),
                                   of("faster_fps"), shaken->metric->name,
                                   isNever(shaken->hitch) ? "" : fmt::format(" by {}%", roundedText(shaken->hitch, 3))),
                       fmt::format("The manoeuvre of {}. Play it with --fps {} and with --fps {}.", metric,
                                   of("slower_fps"), of("faster_fps")),
                       "move the character on a fixed time step"};
    constexpr double kLikeMissingDt = 200;
    if (reading_.figure("spread") > kLikeMissingDt) words.inCode = "multiply by dt whatever is added on every frame";
    if (reading_.cases.size() == 1) return words;
    const bool atLowRate = reading_.figure("overshoot_at_30_fps") > 0;
    words.summary += fmt::format(" A {} overshoots by {}% {}, as a lerp does when its weight passes 1.",
                                 reading_.cases.back(), of(atLowRate ? "overshoot_at_30_fps" : "overshoot_in_hitch"),
                                 atLowRate ? "at 30 fps" : "in a hitch");
    words.inCode = "give the lerp a weight of 1 - exp(-rate * dt), which never passes 1";
    if (reading_.size > reading_.figure("spread"))
      words.inTrace = fmt::format("A {}. Play it with --fps 30 and with --fps 240; look at vel_z and facing.",
                                  reading_.cases.back());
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
    return {
        fmt::format("When {}, a turn becomes a brake at {} deg: the speed falls to {} m/s in a turn of {} deg, and to "
                    "{} m/s in one of {} deg.",
                    reading_.cases.front(), of("angle"), of("slide_lowest_speed"), of("slide_angle"),
                    of("brake_lowest_speed"), of("brake_angle")),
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
        inOneFrame ? fmt::format("After {}, the speed goes from {} m/s to {} in one frame, {}.", reading_.cases.front(),
                                 of("speed_before"), of("speed_after"), reading_.cases.back())
                   : "";
    if (reading_.figure("second_jump") < 0.99 * reading_.figure("first_jump")) {
      summary += fmt::format("{}A second jump, made on landing, covers {} m; the first covers {} m.",
                             inOneFrame ? " " : "", of("second_jump"), of("first_jump"));
    }
    return {
        summary,
        inOneFrame ? fmt::format("Look at speed on frame {}.", of("frame")) : "Two jumps. Look at pos_z and grounded.",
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

 private:
  [[nodiscard]] std::string of(std::string_view name) const {
    const double value = withoutRounding(reading_.figure(name));
    return isNever(value) ? "never" : value == std::floor(value) ? fixedText(value, 0) : roundedText(value, 3);
  }

  [[nodiscard]] std::string withUnit(std::string_view name) const {
    for (const Figure& figure : reading_.figures) {
      if (figure.name == name && !isNever(figure.value)) return fmt::format("{} {}", of(name), figure.unit);
    }
    return of(name);
  }

  const Reading& reading_;
  bool passed_;
};

}  // namespace

FindingWords wordsFor(const AuditResult& result) {
  const Narrator narrator(result);
  const std::string_view id = result.item.check->name;
  if (id == "jerk") return narrator.jerk();
  if (id == "dead-zone") return narrator.deadZone();
  if (id == "spin-flip") return narrator.spinFlip();
  if (id == "stuck") return narrator.stuck();
  if (id == "overspeed") return narrator.overspeed();
  if (id == "stick-skew") return narrator.stickSkew();
  if (id == "speed-exploit") return narrator.speedExploit();
  if (id == "frame-rate") return narrator.frameRate();
  if (id == "snapback") return narrator.snapback();
  return id == "brake-cliff" ? narrator.brakeCliff() : narrator.stateFlicker();
}

}  // namespace locosim::auditing
