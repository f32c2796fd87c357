#include "controllers/godot/host.hpp"

#include <charconv>
#include <cstring>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/document.hpp"
#include "io/json/writer.hpp"
#include "model/controller.hpp"

namespace locosim::godot {
namespace {

constexpr std::string_view kMark = "@locosim ";
constexpr std::string_view kErrorMark = "SCRIPT ERROR: ";
/// A tick takes a tenth of a millisecond, and a large level some seconds to load.
constexpr double kSecondsForTick = 0.02;
constexpr double kSecondsForAnswer = 10;
constexpr int kTicksForLoading = 3000;
constexpr int kOldestEngine = 0x040200;
/// The engine reads no more than 1,024 bytes of a line.
constexpr std::size_t kBytesInLine = 400;

std::vector<double> numbersInHex(std::string_view hex) {
  std::vector<unsigned char> bytes(hex.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) std::from_chars(&hex[2 * i], &hex[2 * i] + 2, bytes[i], 16);
  std::vector<double> numbers(bytes.size() / sizeof(double));
  if (!numbers.empty()) std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(double));
  return numbers;
}

/// From such as "at: _physics_process (res://fox.gd:17)".
void placeError(ScriptError& error, std::string_view line) {
  const std::size_t begins = line.find("(res://");
  const std::size_t colon = line.rfind(':');
  if (begins == kNotFound || colon < begins + 6) return;
  error.path = line.substr(begins + 1, colon - begins - 1);
  std::from_chars(line.data() + colon + 1, line.data() + line.size(), error.line);
}

void writeValue(JsonWriter& json, const GameStat& stat, float value) {
  stat.kind == StatKind::flag ? json.flag(value != 0) : json.number(value);
}

void writeChanges(JsonWriter& json, const Setup& setup) {
  json.key("literals").beginObject();
  for (const auto& [stat, value] : setup.changes) {
    if (stat->isLiteral && !stat->sharesLiteral)
      writeValue(json.key(literalKey(stat->file, stat->key, stat->part)), *stat, value);
  }
  json.end().key("properties").beginArray();
  for (const auto& [stat, value] : setup.changes) {
    // A resource is made only once, so its literals are not read again.
    const bool isOfResource = !stat->property.starts_with(stat->key + ':') && stat->property != stat->key;
    if (stat->node.empty() || (stat->isLiteral && !stat->sharesLiteral && !isOfResource)) continue;
    writeValue(json.beginArray().text(stat->node).text(stat->property), *stat, value);
    json.end();
  }
  json.end().key("settings").beginObject();
  for (const auto& [stat, value] : setup.changes) {
    if (stat->node.empty()) writeValue(json.key(stat->property), *stat, value);
  }
  json.end();
}

void writeGround(JsonWriter& json, const Ground& ground) {
  json.key("ground").beginObject().key("ahead").beginArray().number(ground.ahead.x).number(ground.ahead.z).end();
  json.key("gradient").number(ground.gradient).key("stance").number(ground.stance).key("solids").beginArray();
  for (const Solid& solid : ground.solids) {
    json.beginArray().number(solid.from).number(solid.heightAt(solid.from)).number(solid.to);
    json.number(solid.heightAt(solid.to)).flag(solid.hangs).end();
  }
  json.end().end();
}

[[noreturn]] void refuseGone() {
  throw StepFailure("the character was taken out of the game, as by a death, a reload or a change of scene");
}

}  // namespace

Host::Host(const ProjectCopy& copy, double fps, std::vector<std::string> scriptsWithStatics,
           std::function<void(const ScriptError&)> hear)
    : engine_(copy.engine()), fps_(fps), statics_(std::move(scriptsWithStatics)), hear_(std::move(hear)) {
  if (fps != std::floor(fps)) fail("Godot ticks a whole number of times a second, so it cannot play at {} fps", fps);
  process_ = copy.run({"--fixed-fps", doubleText(fps), "--script", std::string(kHostFolder) + "host.gd"});
  const auto number = static_cast<int>(parseNumber(answer(kTicksForLoading)).value_or(0));
  version_ = fmt::format("{}.{}.{}", number / 0x10000, number / 0x100 % 0x100, number % 0x100);
  if (number < kOldestEngine) fail("{}: this is Godot {}; name 4.2 or later", printable(engine_), version_);
}

void Host::sendSetup(const Setup& setup, bool looks) {
  JsonWriter json;
  json.beginObject(Layout::oneLine);
  json.key("scene").text(setup.scene).key("node").text(setup.node).key("name").text(setup.name);
  json.key("actions").texts(setup.actions).key("statics").texts(statics_).key("fps").number(fps_);
  json.key("settle").number(1.0 * setup.settle).key("top_down").flag(setup.isTopDown).key("looks").flag(looks);
  json.key("depth").number(setup.depth.value_or(std::nan("")));
  writeChanges(json, setup);
  writeGround(json, setup.ground);
  const std::string_view text = json.end().result();
  std::string orders;
  for (std::size_t at = 0; at < text.size(); at += kBytesInLine) {
    const std::string_view part = text.substr(at, kBytesInLine);
    orders += fmt::format("+ {:02x}\n", fmt::join(std::vector<unsigned char>(part.begin(), part.end()), ""));
  }
  process_->send(orders + (looks ? "look\n" : "start\n"));
}

void Host::start(const Setup& setup) {
  sendSetup(setup, false);
  ++answersDue_;
}

Look Host::look(const Setup& setup) {
  firstComplaint_.clear();
  sendSetup(setup, true);
  const JsonDocument document(Source::inMemory("the engine's answer", answer(kTicksForLoading + setup.settle)));
  if (document.root().children().empty() && !firstComplaint_.empty())
    throw StepFailure("the engine could not make the character, and said " + printable(firstComplaint_));
  if (document.root().children().empty()) refuseGone();
  Look look;
  const auto textsOf = [](JsonValue list) {
    std::vector<std::string> texts;
    for (const JsonValue item : list.children()) texts.emplace_back(item.text());
    return texts;
  };
  for (const JsonValue member : document.root().children()) {
    if (member.key() == "depth") look.depth = member.number();
    if (member.key() == "width") look.width = member.number();
    if (member.key() == "height") look.height = member.number();
    if (member.key() == "has_shape") look.hasShape = member.number() != 0;
    if (member.key() == "tile_size") look.tileSize = member.number();
    if (member.key() == "variables") look.variables = textsOf(member);
    for (const JsonValue action : member.key() == "actions" ? member.children() : std::vector<JsonValue>())
      look.actions.emplace(action.key(), textsOf(action));
  }
  return look;
}

Sample Host::play(std::span<const Order> orders) {
  std::string text;
  int ticks = 0;
  for (const Order& order : orders) {
    text +=
        fmt::format("play {} {} {} {} {} {:d}\n", order.ticks, order.x, order.y, order.held, order.tapped, order.floor);
    ticks += order.ticks;
  }
  process_->send(text + "sample\n");
  const std::vector<double> n = numbersInHex(answer(ticks));
  if (n.size() != 11) refuseGone();
  if (!std::ranges::all_of(n, [](double value) { return std::abs(value) < 1e15; }))
    throw StepFailure("the character's motion grew without end; look for a lerp whose weight passes 2");
  return {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}, n[9] != 0, n[10]};
}

std::vector<double> Host::variables() {
  process_->send("variables\n");
  return numbersInHex(answer(0));
}

/// Errors are heard only once the answer is in, so that the next one is not mistaken for it.
std::string Host::answer(int ticks) {
  constexpr std::size_t kMostErrors = 100;
  const std::chrono::duration<double> patience(kSecondsForAnswer + kSecondsForTick * ticks);
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::milliseconds>(patience);
  std::vector<ScriptError> errors;
  std::string said;
  for (bool awaitsPlace = false;;) {
    const std::optional<std::string> line = process_->readLine(deadline);
    if (!line && process_->hasEnded()) {
      fail(
          "the engine ended in the middle of play, as if the game had quit or crashed{}; see that the scene plays in "
          "{}",
          said.empty() ? "" : ", after it said " + inQuotes(said), printable(engine_));
    }
    if (!line)
      fail("the game hung for {} s, so it was stopped; look for an endless loop", roundedText(patience.count(), 2));
    if (const std::size_t at = line->rfind(kMark); at != kNotFound) {
      if (answersDue_ > 0 && answersDue_-- > 0) continue;
      for (const ScriptError& error : errors) hear_(error);
      return std::string(trimmed(std::string_view(*line).substr(at + kMark.size())));
    }
    if (trimmed(*line).empty()) continue;
    if (std::exchange(awaitsPlace, false)) placeError(errors.back(), *line);
    if (const std::size_t at = line->find(kErrorMark); at != kNotFound && errors.size() < kMostErrors) {
      errors.push_back({std::string(trimmed(line->substr(at + kErrorMark.size())))});
      awaitsPlace = true;
    }
    said = trimmed(*line);
    if (firstComplaint_.empty() && said.starts_with("ERROR: ")) firstComplaint_ = said;
  }
}

}  // namespace locosim::godot
