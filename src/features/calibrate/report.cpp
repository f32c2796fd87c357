#include "features/calibrate/fit.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/document.hpp"
#include "io/stat_values.hpp"
#include "model/names.hpp"

namespace locosim::calibration {
namespace {

/// Such as "2990 of 2999 frames (99.7%)", of those that were compared. It says 100% only for all.
std::string matchWords(std::size_t matched, const Agreement& agreement) {
  const std::size_t tenths = matched * 1000 / std::max<std::size_t>(agreement.compared, 1);
  return fmt::format("{} of {} ({}%)", matched,
                     counted(agreement.compared, agreement.compared < agreement.frames() ? "compared frame" : "frame"),
                     roundedText(static_cast<double>(tenths) / 10));
}

std::string errorWords(double error, std::string_view unit) {
  return fmt::format("{} {}", roundedText(std::round(error * 1e7) / 1e7, 3), unit);
}

/// What the verdict rests on, where that is less than a whole log of movement.
std::string groundsText(const Agreement& agreement) {
  std::vector<std::string> parts;
  if (agreement.excluded > 0) parts.push_back(counted(agreement.excluded, "frame") + " excluded");
  if (agreement.unmodelled > 0)
    parts.push_back(counted(agreement.unmodelled, "frame") + " in states that the model lacks");
  if (agreement.groundUntold > 0)
    parts.push_back(counted(agreement.groundUntold, "frame") +
                    " on which the ground cannot be told without `grounded`");
  std::string text = parts.empty() ? "" : wrapped(fmt::format("Not compared: {}.", join(parts, " and ")));
  if (agreement.rival && agreement.rivalIsOnlyPossible) {
    const auto& [stat, value] = *agreement.rival;
    text += wrapped(
        fmt::format("{0} is not tested: with one ledge fewer, {0}={1} gives the same frames. Log grounded, or use "
                    "that move again, to tell which is right.",
                    stat->name, statJson(stat, value)));
  }
  if (agreement.turnedLaunches > 0) {
    text +=
        wrapped(fmt::format("On {}, a launch was turned to the logged direction, so the turn before it is not tested.",
                            counted(agreement.turnedLaunches, "frame")));
  }
  if (agreement.ownFacing && !agreement.stretches.empty()) {
    text += wrapped(
        "Every frame matches if it starts from the logged facing. But the preset turns otherwise, and these misses "
        "follow from that.");
  } else if (agreement.facingMisses > 0 && agreement.stretches.empty()) {
    text += wrapped(fmt::format("On {}, the preset turns otherwise than the logged facing.",
                                counted(agreement.facingMisses, "frame")));
  }
  if (agreement.moving == 0) {
    text += "No frame that was compared has movement, so this says nothing of how the character moves.\n";
    if (agreement.unmodelled > 0)
      text +=
          "To compare the frames whatever their state, add --map state=\nA script names its own states in `states`.\n";
  } else if (agreement.movingLeftOut > 0) {
    text += fmt::format("Of the {} frames with movement, {} compared.\n", agreement.moving + agreement.movingLeftOut,
                        agreement.moving == 1 ? "1 was" : fmt::format("{} were", agreement.moving));
  }
  return text;
}

std::string patternText(const std::optional<MissPattern>& pattern, const Agreement& agreement) {
  if (!pattern) return "";
  return wrapped(fmt::format("The misses go with frames {}: {} of those {} miss, and {} of the other {}.{}",
                             pattern->condition, pattern->missed, pattern->frames,
                             agreement.compared - agreement.matched - pattern->missed,
                             agreement.compared - pattern->frames,
                             pattern->effect.empty() ? "" : fmt::format(" There the game {}.", pattern->effect)));
}

void writePattern(JsonWriter& json, const std::optional<MissPattern>& pattern) {
  json.key("pattern");
  if (pattern) {
    json.beginObject(Layout::oneLine).key("condition").text(pattern->condition).key("frames").count(pattern->frames);
    json.key("missed").count(pattern->missed).key("effect").text(pattern->effect).end();
  } else {
    json.null();
  }
}

void writeAgreement(JsonWriter& json, const Agreement& agreement) {
  json.key("tolerance").number(agreement.tolerance).key("compared").count(agreement.compared);
  json.key("matched").count(agreement.matched).key("share");
  json.number(static_cast<double>(agreement.matched) /
              static_cast<double>(std::max<std::size_t>(agreement.compared, 1)));
  json.key("excluded").count(agreement.excluded).key("unmodelled").count(agreement.unmodelled);
  json.key("moving").count(agreement.moving).key("moving_left_out").count(agreement.movingLeftOut);
  json.key("floor_guesses").count(agreement.groundUntold);
  json.key("unseen_landings").count(agreement.excused - agreement.turnedLaunches);
  json.key("turned_launches").count(agreement.turnedLaunches).key("facing_misses").count(agreement.facingMisses);
  json.key("knife_edges").count(agreement.knifeEdges).key("worst_error").number(agreement.worstError);
  json.key("rms_error").number(static_cast<float>(agreement.rmsError()));
  json.key("rms_error_of_matches").number(static_cast<float>(agreement.rmsError(true)));
}

std::string inputWords(const Input& input) {
  std::string words = fmt::format("stick [{}, {}], camera {}, dt {}", roundedText(input.moveX, 3),
                                  roundedText(input.moveY, 3), roundedText(input.cameraYaw), roundedText(input.dt, 3));
  if (input.held != 0) words += ", holding " + buttonsText(input.held);
  if (input.pressed != 0) words += ", pressed " + buttonsText(input.pressed);
  if (input.released != 0) words += ", released " + buttonsText(input.released);
  return words;
}

/// One account of the worst frame of a stretch.
struct Motion {
  std::string_view key;
  std::string_view label;
  Vec<float> velocity;
  float vertical;
  std::string_view state;  ///< Empty if it is not logged.
};

std::array<Motion, 3> motionsOf(const ComparedRow& frame, const GameLog& log) {
  const LogRow& before = log.rows[frame.row - 1];
  const LogRow& row = log.rows[frame.row];
  return {{{"before", "frame before", before.velocity, before.verticalVelocity, nameOf(frame.stateBefore)},
           {"logged", "logged", row.velocity, row.verticalVelocity, log.has.state ? nameOf(row.state) : ""},
           {"predicted", "predicted", frame.velocity, frame.verticalVelocity, nameOf(frame.state)}}};
}

std::string stretchText(const Stretch& stretch, const GameLog& log, Paint paint) {
  const LogRow& worst = log.rows[stretch.worst.row];
  const std::string frames = stretch.firstRow == stretch.lastRow
                                 ? fmt::format("Frame {}", stretch.firstRow + 1)
                                 : fmt::format("Frames {}:{}", stretch.firstRow + 1, stretch.lastRow + 1);
  std::string text = fmt::format("\n{} at {} s, off by up to {}\n", paint(Tone::heading, frames),
                                 fixedText(log.rows[stretch.firstRow].input.endTime, 2),
                                 errorWords(stretch.worst.error, log.speedUnit));
  text += fmt::format("  frame {} (line {}): {}\n", stretch.worst.row + 1, worst.line, inputWords(worst.input));
  TextTable table({"", "vel_x", "vel_y", "vel_z", "state"}, "lrrrl");
  for (const auto& [key, label, velocity, vertical, state] : motionsOf(stretch.worst, log)) {
    table.add({label, fixedText(velocity.x, 4), log.has.verticalVelocity ? fixedText(vertical, 4) : "",
               fixedText(velocity.z, 4), state});
  }
  text += table.render(paint, "  ");
  if (log.has.grounded && stretch.worst.grounded != worst.grounded)
    text += fmt::format("  The game ends the frame {}, and the preset does not.\n",
                        worst.grounded ? "grounded" : "in the air");
  if (stretch.worst.travel == 0) return text;
  return text + fmt::format("  The change of position is off by {} more than the velocity.\n",
                            errorWords(std::fabs(stretch.worst.travel), log.speedUnit));
}

std::string adviceText(const VerifyReport& report) {
  const Agreement& agreement = report.agreement;
  const RuleAdvice& advice = report.advice;
  if (agreement.rival && !agreement.rivalIsOnlyPossible) {
    const auto& [stat, value] = *agreement.rival;
    return wrapped(
        fmt::format("Some frames match only if {}. With --set {}={}, fewer need that. Record more of that move{}.",
                    agreement.groundUntold > 0 ? "the floor is elsewhere" : "a launch is turned a little", stat->name,
                    statText(stat, value), report.log.has.grounded ? "" : ", or log grounded"));
  }
  if (agreement.stretches.empty()) {
    if (agreement.moving == 0) return "";
    const std::string choices = join(namesIn(choicesOf(report.preset.stats)), " and ");
    if (advice.untested.empty())
      return choices.empty() ? "" : fmt::format("The log rules out every other value of {}.\n", choices);
    return fmt::format("The log does not settle {}: another value matches as well.\n",
                       join(namesIn(advice.untested), " or "));
  }
  if (!report.logFault.empty()) return wrapped(report.logFault);
  std::vector<std::string> words;
  for (const StatId stat : statsThatDiffer(report.preset.stats, advice.better)) {
    words.push_back(fmt::format("--set {}={}", stat->name, statText(stat, advice.better[stat])));
  }
  std::string text;
  if (!words.empty()) {
    text = wrapped(fmt::format("Another rule matches better: with {}, {} match.", join(words, " "),
                               matchWords(advice.matched, agreement)));
  }
  const Stretch worst = std::ranges::max(agreement.stretches, {}, [](const Stretch& one) { return one.worst.error; });
  const std::string explain = fmt::format("`locosim explain --log {} --frame {}`, with the same options, shows why.\n",
                                          printable(report.logName), worst.firstRow + 1);
  if (advice.matched == agreement.compared) return text + explain;
  text += patternText(report.pattern, agreement);
  const double rounding = report.log.rounding;
  if (2 * rounding > agreement.tolerance * 1.001 && roundingExplains(agreement, rounding)) {
    text += wrapped(
        fmt::format("The log's velocities are rounded to {}, too coarse for this tolerance. Log more digits, or "
                    "give --tolerance {}.",
                    roundedText(rounding), roundedText(5 * rounding)));
  } else if (!report.pattern && agreement.worstError < 5 * agreement.tolerance) {
    text += "Every miss is small. If that is the noise of the engine's contacts, raise --tolerance.\n";
  }
  return text + "`locosim fit` finds the stats that match; --exclude leaves out a wall or a cut scene.\n" + explain;
}

void writeStretch(JsonWriter& json, const Stretch& stretch, const GameLog& log) {
  const LogRow& worst = log.rows[stretch.worst.row];
  const Input& input = worst.input;
  json.beginObject(Layout::oneLine).key("from").count(stretch.firstRow + 1).key("to").count(stretch.lastRow + 1);
  json.key("time").raw(secondsText(log.rows[stretch.firstRow].input.endTime)).key("error").number(stretch.worst.error);
  json.key("worst_frame").count(stretch.worst.row + 1).key("line").count(worst.line);
  json.key("inputs").beginObject().key("dt").number(input.dt);
  json.key("move_x").number(input.moveX).key("move_y").number(input.moveY).key("camera_yaw").number(input.cameraYaw);
  json.key("buttons").text(buttonsText(input.held)).key("pressed").text(buttonsText(input.pressed));
  json.key("released").text(buttonsText(input.released)).end();
  for (const Motion& motion : motionsOf(stretch.worst, log)) {
    json.key(motion.key).beginObject().key("vel_x").number(motion.velocity.x);
    if (log.has.verticalVelocity) json.key("vel_y").number(motion.vertical);
    json.key("vel_z").number(motion.velocity.z);
    if (!motion.state.empty()) json.key("state").text(motion.state);
    json.end();
  }
  json.end();
}

std::string evidenceWords(const Estimate& estimate) {
  if (estimate.unfounded) return "too few frames bear it out";
  if (estimate.evidence == Evidence::pinned) return "";
  if (estimate.partner) return fmt::format("trades off with {}", (*estimate.partner)->name);
  if (!isNumeric(estimate.stat)) return "one other value would do too";
  const Range& range = estimate.range;
  if (std::isinf(range.high)) return fmt::format("at least {}", roundedText(range.low, 3));
  if (std::isinf(range.low)) return fmt::format("at most {}", roundedText(range.high, 3));
  return fmt::format("from {} to {}", roundedText(range.low, 3), roundedText(range.high, 3));
}

std::string errorText(const Fit& fit) {
  const Agreement& after = fit.after;
  std::string text = fmt::format("{} now match within {}; before, {} did.\n", matchWords(after.matched, after),
                                 errorWords(after.tolerance, after.speedUnit), fit.before.matched);
  text += fmt::format("Error left: {} RMS and {} at worst", errorWords(after.rmsError(), after.speedUnit),
                      errorWords(after.worstError, after.speedUnit));
  if (after.stretches.empty())
    return text + ".\n" + groundsText(after) + (fit.logFault.empty() ? "" : wrapped(fit.logFault));
  text += fmt::format("; {} RMS on the frames that match.\n", errorWords(after.rmsError(true), after.speedUnit));
  return text + groundsText(after) + (fit.logFault.empty() ? patternText(fit.pattern, after) : wrapped(fit.logFault)) +
         wrapped(fit.isPoor() ? "This is a poor fit: the misses are systematic, and not a few collisions, so do not "
                                "trust these values. The game may have a rule that the preset lacks. Check too the "
                                "columns' meanings and units, the camera, --raw-stick, and any stats that were not "
                                "free; `locosim verify` shows the frames that are left."
                              : "`locosim verify` shows the frames that are left, such as collisions.");
}

std::string listText(const std::string& heading, const std::vector<std::string>& items, Paint paint) {
  if (items.empty()) return "";
  return fmt::format("\n{}\n{}", paint(Tone::heading, heading), wrapped(join(items), "  "));
}

}  // namespace

std::string verifyText(const VerifyReport& report, Paint paint) {
  const Agreement& agreement = report.agreement;
  const std::vector<Stretch>& stretches = agreement.stretches;
  const char* verdict = agreement.passes()  ? " matches the log"
                        : agreement.rival   ? " is not confirmed by the log"
                        : stretches.empty() ? " is not tested by the log"
                                            : " does not match the log";
  std::string text = paint(agreement.passes() ? Tone::good : Tone::bad, printable(report.preset.title()) + verdict);
  text += fmt::format(": {} are within {}.\nThe largest error is {}.", matchWords(agreement.matched, agreement),
                      errorWords(agreement.tolerance, agreement.speedUnit),
                      errorWords(agreement.worstError, agreement.speedUnit));
  if (agreement.knifeEdges > 0) {
    text += fmt::format(" On {}, rounding at a limit allowed either outcome.", counted(agreement.knifeEdges, "frame"));
  }
  text += "\n" + groundsText(agreement);
  for (const auto& [stat, value] : report.advice.timers) {
    text += wrapped(
        fmt::format("{0} ends on a frame's very edge, and the game's ends a frame {1}. To make runs, measure and reach "
                    "agree with the game at this rate, use {0}={2}.",
                    stat->name, value < report.preset.stats[stat] ? "sooner" : "later", statJson(stat, value)));
  }
  text += adviceText(report);
  const std::size_t shown = std::min(report.stretchesShown, stretches.size());
  for (std::size_t i = 0; i < shown; ++i) text += stretchText(stretches[i], report.log, paint);
  if (shown < stretches.size()) {
    text += fmt::format("\nShown: {} of {}. --stretches {} shows all.\n", shown,
                        stretches.size() == 1 ? "1 stretch" : fmt::format("{} stretches", stretches.size()),
                        stretches.size());
  }
  return text;
}

std::string verifyJson(const VerifyReport& report) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion).key("preset").text(report.preset.name);
  json.key("matches").flag(report.agreement.passes()).key("frames").count(report.log.rows.size());
  writeAgreement(json, report.agreement);
  json.key("better");
  if (report.advice.better == report.preset.stats) {
    json.null();
  } else {
    json.beginObject(Layout::oneLine).key("set").beginObject();
    writeStats(json, report.advice.better, statsThatDiffer(report.preset.stats, report.advice.better));
    json.end().key("matched").count(report.advice.matched).end();
  }
  if (!report.logFault.empty()) json.key("log_fault").text(report.logFault);
  json.key("rival");
  if (const auto& rival = report.agreement.rival) {
    json.beginObject(Layout::oneLine).key(rival->first->name).raw(statJson(rival->first, rival->second)).end();
  } else {
    json.null();
  }
  json.key("timers_off_by_a_frame").beginObject(Layout::oneLine);
  for (const auto& [stat, value] : report.advice.timers) json.key(stat->name).raw(statJson(stat, value));
  writePattern(json.end(), report.pattern);
  json.key("untested_rules").texts(namesIn(report.advice.untested)).key("stretches").beginArray();
  for (const Stretch& stretch : report.agreement.stretches) writeStretch(json, stretch, report.log);
  return json.end().end().result();
}

std::string fitText(const Fit& fit, const Stats& start, Paint paint) {
  TextTable changed({"changed", "from", "to", "", ""}, "lrrll");
  TextTable bounded({"left alone", "value", "the log allows"}, "lrl");
  std::vector<std::string> confirmed;
  std::vector<std::string> unexercised;
  for (const Estimate& estimate : fit.estimates) {
    const StatId stat = estimate.stat;
    const std::string value = statText(stat, fit.stats[stat]);
    if (fit.stats[stat] != start[stat]) {
      changed.add(
          {stat->name, statText(stat, start[stat]), {value, Tone::changed}, stat->unit, evidenceWords(estimate)});
    } else if (estimate.evidence == Evidence::pinned) {
      confirmed.push_back(fmt::format("{}={}", stat->name, value));
    } else if (estimate.evidence != Evidence::none) {
      bounded.add({stat->name, value, evidenceWords(estimate)});
    } else {
      unexercised.emplace_back(stat->name);
    }
  }
  const std::string caveat =
      !fit.guessedGround ? ""
                         : wrapped(
                               "The log has neither vel_y nor grounded, so landings were put wherever they fit. "
                               "`locosim verify` takes them from the jump stats, which such a log cannot tell.");
  return errorText(fit) + caveat + "\n" + (changed.empty() ? "Nothing was changed.\n" : changed.render(paint)) +
         listText("Confirmed by the log", confirmed, paint) + (bounded.empty() ? "" : "\n" + bounded.render(paint)) +
         listText("Never exercised, and left alone", unexercised, paint);
}

std::string fitJson(const Fit& fit, const Stats& start) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  writeAgreement(json, fit.after);
  json.key("frames").count(fit.after.frames() + 1).key("poor").flag(fit.isPoor());
  writePattern(json, fit.pattern);
  if (!fit.logFault.empty()) json.key("log_fault").text(fit.logFault);
  json.key("matched_before").count(fit.before.matched).key("changed").beginObject();
  writeStats(json, fit.stats, statsThatDiffer(start, fit.stats));
  json.end().key("stats").beginArray();
  for (const Estimate& estimate : fit.estimates) {
    const StatId stat = estimate.stat;
    if (estimate.evidence == Evidence::none) continue;
    json.beginObject(Layout::oneLine).key("name").text(stat->name).key("from").raw(statJson(stat, start[stat]));
    json.key("to").raw(statJson(stat, fit.stats[stat])).key("pinned").flag(estimate.evidence == Evidence::pinned);
    if (estimate.unfounded) json.key("unfounded").flag(true);
    if (estimate.partner) json.key("trades_off_with").text((*estimate.partner)->name);
    if (estimate.evidence == Evidence::bounded && isNumeric(stat)) {
      json.key("low").number(static_cast<float>(estimate.range.low));
      json.key("high").number(static_cast<float>(estimate.range.high));
    }
    json.end();
  }
  json.end().key("unexercised").beginArray(Layout::oneLine);
  for (const Estimate& estimate : fit.estimates) {
    if (estimate.evidence == Evidence::none) json.text(estimate.stat->name);
  }
  return json.end().end().result();
}

}  // namespace locosim::calibration
