#include "report/verify_report.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/fields.hpp"
#include "io/stat_values.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

std::string inputWords(const Input& input) {
  std::string words = compose("stick [{}, {}], camera {}, dt {}", roundedText(input.moveX, 3),
                              roundedText(input.moveY, 3), roundedText(input.cameraYaw), roundedText(input.dt, 3));
  if (input.held != 0) words += ", holding " + buttonsText(input.held);
  if (input.pressed != 0) words += ", pressed " + buttonsText(input.pressed);
  if (input.released != 0) words += ", released " + buttonsText(input.released);
  return words;
}

std::string stretchText(const Stretch& stretch, const GameLog& log, Paint paint) {
  const LogRow& worst = log.rows[stretch.worstRow];
  const LogRow& before = log.rows[stretch.worstRow - 1];
  const std::string frames = stretch.firstRow == stretch.lastRow
                                 ? compose("Frame {}", stretch.firstRow + 1)
                                 : compose("Frames {}:{}", stretch.firstRow + 1, stretch.lastRow + 1);
  std::string text = compose("\n{} at {} s, off by up to {}\n", paint(Tone::heading, frames),
                             fixedText(log.rows[stretch.firstRow].input.endTime, 2), errorWords(stretch.error));
  text += compose("  frame {} (line {}): {}\n", stretch.worstRow + 1, worst.line, inputWords(worst.input));
  TextTable table({"", "vel_x", "vel_y", "vel_z", "state"}, "lrrrl");
  const auto add = [&](const char* label, const Vec<float>& velocity, float vertical, std::string_view state) {
    table.add({label, fixedText(velocity.x, 4), log.has.verticalVelocity ? fixedText(vertical, 4) : "",
               fixedText(velocity.z, 4), state});
  };
  add("frame before", before.velocity, before.verticalVelocity, nameOf(stretch.stateBefore));
  add("logged", worst.velocity, worst.verticalVelocity, log.has.state ? nameOf(worst.state) : "");
  add("predicted", stretch.velocity, stretch.verticalVelocity, nameOf(stretch.state));
  return text + table.render(paint, "  ");
}

std::string adviceText(const VerifyReport& report) {
  const Agreement& agreement = report.agreement;
  const RuleAdvice& advice = report.advice;
  std::vector<std::string> words;
  if (agreement.stretches.empty()) {
    for (const StatId rule : advice.untested) words.emplace_back(rule->name);
    if (words.empty()) return "The log rules out every other value of deadZoneRemap and overspeed.\n";
    return compose("The log does not settle {}: another value matches as well.\n", join(words, " or "));
  }
  for (const StatId stat : statsThatDiffer(report.stats, advice.better)) {
    words.push_back(compose("--set {}={}", stat->name, statText(stat, advice.better[stat])));
  }
  std::string text;
  if (!words.empty()) {
    text = wrapped(compose("Another rule matches better: with {}, {} match.", join(words, " "),
                           matchWords(advice.matched, agreement.compared)));
  }
  if (advice.matched == agreement.compared) return text;
  if (const double rounding = roundingOf(report.log); 2 * rounding > agreement.tolerance * 1.001) {
    text +=
        wrapped(compose("The log's velocities are rounded to {}, too coarse for this tolerance. Log more digits, or "
                        "give --tolerance {}.",
                        roundedText(rounding), roundedText(5 * rounding)));
  }
  return text + "`locosim fit` finds the stats that match; --exclude leaves out a wall or a cut scene.\n";
}

void writeMotion(JsonWriter& json, const Vec<float>& velocity, const float* vertical, const State* state) {
  json.beginObject().key("vel_x").number(velocity.x);
  if (vertical != nullptr) json.key("vel_y").number(*vertical);
  json.key("vel_z").number(velocity.z);
  if (state != nullptr) json.key("state").text(nameOf(*state));
  json.end();
}

void writeStretch(JsonWriter& json, const Stretch& stretch, const GameLog& log) {
  const LogRow& worst = log.rows[stretch.worstRow];
  const LogRow& before = log.rows[stretch.worstRow - 1];
  const Input& input = worst.input;
  const auto vertical = [&](const float& value) { return log.has.verticalVelocity ? &value : nullptr; };
  json.beginObject(Layout::oneLine).key("from").count(stretch.firstRow + 1).key("to").count(stretch.lastRow + 1);
  json.key("time").raw(secondsText(log.rows[stretch.firstRow].input.endTime)).key("error").number(stretch.error);
  json.key("worst_frame").count(stretch.worstRow + 1).key("line").count(worst.line);
  json.key("inputs").beginObject().key("dt").number(input.dt);
  json.key("move_x").number(input.moveX).key("move_y").number(input.moveY).key("camera_yaw").number(input.cameraYaw);
  json.key("buttons").text(buttonsText(input.held)).key("pressed").text(buttonsText(input.pressed));
  json.key("released").text(buttonsText(input.released)).end();
  writeMotion(json.key("before"), before.velocity, vertical(before.verticalVelocity), &stretch.stateBefore);
  writeMotion(json.key("logged"), worst.velocity, vertical(worst.verticalVelocity),
              log.has.state ? &worst.state : nullptr);
  writeMotion(json.key("predicted"), stretch.velocity, vertical(stretch.verticalVelocity), &stretch.state);
  json.end();
}

}  // namespace

std::string matchWords(std::size_t matched, std::size_t compared) {
  const std::size_t tenths = matched * 1000 / compared;
  return compose("{} of {} ({}%)", matched, counted(compared, "frame"), roundedText(static_cast<double>(tenths) / 10));
}

std::string errorWords(double error) { return roundedText(std::round(error * 1e7) / 1e7, 3) + " m/s"; }

std::string leftOutWords(const Agreement& agreement) {
  std::vector<std::string> parts;
  if (agreement.excluded > 0) parts.push_back(counted(agreement.excluded, "frame") + " excluded");
  if (agreement.unmodelled > 0)
    parts.push_back(counted(agreement.unmodelled, "frame") + " in states that the model lacks");
  return parts.empty() ? "" : compose("Not compared: {}.\n", join(parts, " and "));
}

void writeAgreement(JsonWriter& json, const Agreement& agreement) {
  json.key("tolerance").number(agreement.tolerance).key("compared").count(agreement.compared);
  json.key("matched").count(agreement.matched).key("share");
  json.number(static_cast<double>(agreement.matched) / static_cast<double>(agreement.compared));
  json.key("excluded").count(agreement.excluded).key("unmodelled").count(agreement.unmodelled);
  json.key("knife_edges").count(agreement.knifeEdges).key("worst_error").number(agreement.worstError);
  json.key("rms_error").number(static_cast<float>(agreement.rmsError));
  json.key("rms_error_of_matches").number(static_cast<float>(agreement.rmsErrorOfMatches));
}

std::string verifyText(const VerifyReport& report, std::size_t stretchesShown, Paint paint) {
  const Agreement& agreement = report.agreement;
  const std::vector<Stretch>& stretches = agreement.stretches;
  const bool matches = stretches.empty();
  std::string text = paint(matches ? Tone::good : Tone::bad,
                           printable(report.presetName) + (matches ? " matches the log" : " does not match the log"));
  text += compose(": {} are within {}.\nThe largest error is {}.", matchWords(agreement.matched, agreement.compared),
                  errorWords(agreement.tolerance), errorWords(agreement.worstError));
  if (agreement.knifeEdges > 0) {
    text += compose(" On {}, rounding at a limit allowed either outcome.", counted(agreement.knifeEdges, "frame"));
  }
  text += "\n" + leftOutWords(agreement) + adviceText(report);
  const std::size_t shown = std::min(stretchesShown, stretches.size());
  for (std::size_t i = 0; i < shown; ++i) text += stretchText(stretches[i], report.log, paint);
  if (shown < stretches.size()) {
    text += compose("\nShown: {} of {}. --stretches {} shows all.\n", shown,
                    stretches.size() == 1 ? "1 stretch" : compose("{} stretches", stretches.size()), stretches.size());
  }
  return text;
}

std::string verifyJson(const VerifyReport& report) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion).key("preset").text(report.presetName);
  json.key("matches").flag(report.agreement.stretches.empty()).key("frames").count(report.log.rows.size());
  writeAgreement(json, report.agreement);
  json.key("better");
  if (report.advice.better == report.stats) {
    json.null();
  } else {
    json.beginObject(Layout::oneLine).key("set").beginObject();
    writeStats(json, report.advice.better, statsThatDiffer(report.stats, report.advice.better));
    json.end().key("matched").count(report.advice.matched).end();
  }
  json.key("untested_rules").beginArray(Layout::oneLine);
  for (const StatId rule : report.advice.untested) json.text(rule->name);
  json.end().key("stretches").beginArray();
  for (const Stretch& stretch : report.agreement.stretches) writeStretch(json, stretch, report.log);
  return json.end().end().result();
}

}  // namespace locosim
