#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/explain/explain.hpp"
#include "io/stat_values.hpp"

namespace locosim::explaining {
namespace {

constexpr std::array<std::string_view, 4> kRelationWords{"below", "at most", "above", "at least"};

/// Three digits, or more where that would hide a difference from `other`.
std::string numberWords(float value, float other = 0) {
  if (std::isinf(value)) return value < 0 ? "long ago" : "endless";
  int digits = std::abs(value) >= 1000 ? 6 : 3;
  while (digits < 9 && value != other && roundedText(value, digits) == roundedText(other, digits)) ++digits;
  return roundedText(value + 0.0F, digits);
}

std::string vectorWords(const Vec<float>& vector) {
  return fmt::format("({}, {})", numberWords(vector.x), numberWords(vector.z));
}

std::string termWords(const Term& term, float other = 0) {
  if (!term.word.empty()) return std::string(term.word);
  if (term.stat) return fmt::format("{} {}", (*term.stat)->name, statText(*term.stat, term.value.x));
  return term.isVector ? vectorWords(term.value) : numberWords(term.value.x, other);
}

std::string sentenceOf(const Remark& remark) {
  const std::string_view is = remark.holds.value_or(true) ? "is" : "is not";
  if (remark.relation) {
    const Term& left = remark.terms[0];
    const Term& right = remark.terms[1];
    return fmt::format("{}, {}, {} {} {}", remark.words, termWords(left, right.value.x), is,
                       kRelationWords.at(static_cast<std::size_t>(*remark.relation)), termWords(right, left.value.x));
  }
  std::string text(remark.words);
  if (const std::size_t place = text.find("{is}"); place != std::string::npos) text.replace(place, 4, is);
  for (const Term& term : remark.terms) {
    // A flag's own test says whether it is on.
    const bool isTested = remark.holds && term.stat && (*term.stat)->kind == StatKind::flag;
    text.replace(text.find("{}"), 2, isTested ? std::string((*term.stat)->name) : termWords(term));
  }
  return text;
}

/// What a stat would have to be for a comparison with it to go the other way; or empty.
std::string otherwiseOf(const Remark& remark) {
  if (!remark.relation || !remark.terms[1].stat || std::isinf(remark.terms[0].value.x)) return "";
  // For each relation, where the limit must lie for it to fail, and for it to hold.
  constexpr std::array<std::array<std::string_view, 2>, 4> kWhere{
      {{"at most", "above"}, {"below", "at least"}, {"at least", "below"}, {"above", "at most"}}};
  return fmt::format("it would go the other way with {} {} {}", (*remark.terms[1].stat)->name,
                     kWhere.at(static_cast<std::size_t>(*remark.relation)).at(*remark.holds ? 0 : 1),
                     numberWords(remark.terms[0].value.x, remark.terms[1].value.x));
}

/// A part of the body, by the name of its column where it has one.
struct Part {
  std::string name;
  float before;
  float after;
  std::optional<float> logged = {};
};

std::vector<Part> partsOf(const ExplainedFrame& explained) {
  const Body& before = explained.frame.before;
  const Body& after = explained.after;
  std::vector<Part> parts{{"vel_x", before.velocity.x, after.velocity.x},
                          {"vel_y", before.verticalVelocity, after.verticalVelocity},
                          {"vel_z", before.velocity.z, after.velocity.z},
                          {"speed", length(before.velocity), length(after.velocity)},
                          {"facing", before.facing, after.facing},
                          {"grounded", before.grounded ? 1.0F : 0.0F, after.grounded ? 1.0F : 0.0F}};
  const std::optional<LoggedFrame>& game = explained.frame.game;
  for (const Part& part :
       {Part{"pos_x", before.position.x, after.position.x}, Part{"pos_y", before.height, after.height},
        Part{"pos_z", before.position.z, after.position.z}}) {
    const auto isIt = [&](const auto& value) { return value.first == part.name; };
    // A prediction from a log has a true position only where the log has.
    if (!game || std::ranges::any_of(game->values, isIt)) parts.push_back(part);
  }
  if (!game) return parts;
  for (const auto& [name, value] : game->values) std::ranges::find(parts, name, &Part::name)->logged = value;
  return parts;
}

std::vector<Part> memoryOf(const ExplainedFrame& explained) {
  std::vector<Part> parts;
  const std::vector<MemoryInfo>& memory = explained.stats.description().memory;
  for (std::size_t slot = 0; slot < memory.size(); ++slot) {
    const Part part{std::string(memory[slot].name), explained.frame.before.memory.at(slot),
                    explained.after.memory.at(slot)};
    if (memory[slot].isColumn && part.before != part.after) parts.push_back(part);
  }
  return parts;
}

std::string inputWords(const Input& input) {
  std::vector<std::string> parts{
      fmt::format("{}stick {}", input.rawStick ? "raw " : "", vectorWords({input.moveX, input.moveY})),
      fmt::format("camera {} deg", numberWords(input.cameraYaw))};
  for (const auto& [how, buttons] :
       {std::pair("held", input.held), {"pressed", input.pressed}, {"let go", input.released}}) {
    if (buttons != 0) parts.push_back(fmt::format("{} {}", buttonsText(buttons), how));
  }
  if (!input.floor) parts.emplace_back("no floor");
  const Surface& surface = input.surface;
  if (surface != Surface{}) {
    parts.push_back(fmt::format(
        "surface: acceleration x{}, topSpeed x{}, turningDrag x{}, deceleration x{}, gravity x{}", surface.acceleration,
        surface.topSpeed, surface.turningDrag, surface.deceleration, surface.gravity));
  }
  return join(parts);
}

std::string unitWords(const Stats& stats) {
  const Units units = Units::of(stats);
  if (!units.inTiles) return "m/s";
  return fmt::format("tiles/s. The script's stats and memory are in pixels, {} to a tile", roundedText(units.pixels));
}

std::string remarksText(const Explanation& explanation, Paint paint) {
  constexpr std::size_t kMargin = 19;
  std::string text;
  std::string_view topic;
  for (const Remark& remark : explanation.remarks()) {
    const std::string otherwise = otherwiseOf(remark);
    const std::string lines =
        wrapped(sentenceOf(remark) + (otherwise.empty() ? "" : "; " + otherwise), std::string(kMargin, ' '));
    const std::string label = std::string(remark.topic) + (remark.holds ? "?" : "");
    const std::string verdict = !remark.holds   ? "   "
                                : *remark.holds ? paint(Tone::changed, "yes")
                                                : paint(Tone::quiet, "no ");
    text +=
        fmt::format("  {:<12}{}  {}", std::exchange(topic, remark.topic) == remark.topic && !remark.holds ? "" : label,
                    verdict, lines.substr(kMargin));
  }
  return text;
}

std::string resultText(const ExplainedFrame& explained, Paint paint) {
  const std::optional<LoggedFrame>& game = explained.frame.game;
  std::vector<TextCell> headings{"", "before", game ? "predicted" : "after"};
  std::vector<TextCell> states{"state", nameOf(explained.frame.before.state), nameOf(explained.after.state)};
  if (game) headings.insert(headings.end(), {"the game", "off by"});
  if (game && game->state)
    states.insert(states.end(),
                  {nameOf(*game->state), {*game->state == explained.after.state ? "" : "differs", Tone::bad}});
  TextTable table(headings, "lr");
  table.add(states);
  std::vector<Part> parts = partsOf(explained);
  for (Part& part : memoryOf(explained)) parts.push_back(std::move(part));
  for (const Part& part : parts) {
    std::vector<TextCell> row{part.name, numberWords(part.before, part.after),
                              numberWords(part.after, part.logged.value_or(part.before))};
    const float gap = part.after - part.logged.value_or(part.after);
    if (part.logged)
      row.insert(row.end(), {numberWords(*part.logged, part.after), {gap == 0 ? "" : numberWords(gap), Tone::changed}});
    table.add(row);
  }
  if (!game) return table.render(paint, "  ");
  return table.render(paint, "  ") +
         fmt::format("\nLine {} of the log {}.\n", game->line,
                     game->matches ? paint(Tone::good, "matches") : paint(Tone::bad, "does not match"));
}

void writeRemark(JsonWriter& json, const Remark& remark) {
  json.beginObject(Layout::oneLine).key("topic").text(remark.topic).key("text").text(sentenceOf(remark));
  if (remark.holds) json.key("holds").flag(*remark.holds);
  if (const std::string otherwise = otherwiseOf(remark); !otherwise.empty()) json.key("otherwise").text(otherwise);
  json.key("terms").beginArray();
  for (const Term& term : remark.terms) {
    json.beginObject();
    if (term.stat) json.key("stat").text((*term.stat)->name);
    json.key("value");
    if (term.isVector) {
      json.beginArray().number(term.value.x).number(term.value.z).end();
    } else {
      term.word.empty() ? json.number(term.value.x) : json.text(term.word);
    }
    json.end();
  }
  json.end().end();
}

void writeBody(JsonWriter& json, const ExplainedFrame& explained, State state, float Part::*when) {
  json.beginObject(Layout::oneLine).key("state").text(nameOf(state));
  for (const Part& part : partsOf(explained)) json.key(part.name).number(part.*when);
  json.key("memory").beginObject();
  for (const Part& part : memoryOf(explained)) json.key(part.name).number(part.*when);
  json.end().end();
}

}  // namespace

std::string explanationText(const ExplainedFrame& explained, Paint paint) {
  const Input& input = explained.frame.input;
  std::string text =
      paint(Tone::heading, fmt::format("Frame {} of {}", explained.frame.number, printable(explained.title)));
  text += fmt::format(
      ", ending at {} s, with dt {}\n{}\n", secondsText(input.endTime), roundedText(input.dt),
      wrapped("Input: " + inputWords(input) + ". Vectors are (x, z), in " + unitWords(explained.stats) + "."));
  if (!explained.explanation.remarks().empty()) text += remarksText(explained.explanation, paint) + '\n';
  if (!explained.stats.description().source.empty()) {
    std::vector<std::string> read;
    for (const StatId stat : explained.explanation.statsRead())
      read.push_back(fmt::format("{} {}", stat->name, statText(stat, explained.stats[stat])));
    text += wrapped("Stats read: " + (read.empty() ? "none" : join(read))) + '\n';
  }
  return text + resultText(explained, paint);
}

std::string explanationJson(const ExplainedFrame& explained) {
  const Input& input = explained.frame.input;
  JsonWriter json;
  json.beginObject().key("preset").text(explained.name).key("frame").count(explained.frame.number);
  json.key("time").raw(secondsText(input.endTime)).key("input").beginObject(Layout::oneLine).key("dt").number(input.dt);
  json.key("move_x").number(input.moveX).key("move_y").number(input.moveY).key("camera_yaw").number(input.cameraYaw);
  json.key("buttons").text(buttonsText(input.held)).key("pressed").text(buttonsText(input.pressed));
  json.key("released").text(buttonsText(input.released)).key("floor").flag(input.floor).end();
  writeBody(json.key("before"), explained, explained.frame.before.state, &Part::before);
  json.key("steps").beginArray();
  for (const Remark& remark : explained.explanation.remarks()) writeRemark(json, remark);
  writeStats(json.end().key("stats_read").beginObject(Layout::oneLine), explained.stats,
             explained.explanation.statsRead());
  writeBody(json.end().key("after"), explained, explained.after.state, &Part::after);
  if (explained.after.state != explained.frame.before.state) json.key("reason").text(nameOf(explained.result.reason));
  if (const std::optional<LoggedFrame>& game = explained.frame.game) {
    json.key("game").beginObject(Layout::oneLine).key("line").count(game->line).key("matches").flag(game->matches);
    if (game->state) json.key("state").text(nameOf(*game->state));
    for (const auto& [name, value] : game->values) json.key(name).number(value);
    json.end();
  }
  return json.end().result();
}

}  // namespace locosim::explaining
