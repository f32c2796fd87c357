#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/script_file.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

double readLength(JsonValue object, const JsonFields& fields, double fps) {
  const std::optional<double> seconds = fields.number("seconds");
  const std::optional<double> frames = fields.number("frames");
  if (seconds && frames) object.refuse(R"(a step has both "seconds" and "frames"; keep one)");
  if (!seconds && !frames) object.refuse(R"(a step needs a length; add "seconds" or "frames")");
  return seconds ? *seconds : *frames / fps;
}

void readStickKeys(const JsonFields& fields, Step& step) {
  const std::optional<double> angle = fields.number("stickAngle");
  for (const std::string_view key : angle ? std::array{"move", "moveTo"} : std::array{"stickAngleTo", "tilt"}) {
    const std::optional<JsonValue> misplaced = fields.find(key);
    if (!misplaced) continue;
    misplaced->refuse(angle ? compose(R"("{}" and "stickAngle" both set the stick; keep one)", key)
                            : compose(R"("{}" needs "stickAngle" in the same step; add it)", key));
  }
  if (angle) step.stickAngle = Ramp{*angle, fields.number("stickAngleTo").value_or(*angle)};
  step.tilt = fields.number("tilt").value_or(1);
  const std::array<double, 2> from = fields.pair("move").value_or(std::array<double, 2>{});
  const std::array<double, 2> to = fields.pair("moveTo").value_or(from);
  step.moveX = {from[0], to[0]};
  step.moveY = {from[1], to[1]};
}

Surface readSurface(JsonValue object) {
  const JsonFields fields(object, kSurfaceKeys, "a surface");
  Surface surface;
  for (std::size_t i = 0; i < kSurfaceKeys.size(); ++i) {
    surface.*kSurfaceMembers[i] = static_cast<float>(fields.number(kSurfaceKeys[i].name).value_or(1));
  }
  return surface;
}

Step readPlainStep(JsonValue object, double fps) {
  const JsonFields fields(object, kStepKeys, "a step");
  Step step;
  step.seconds = readLength(object, fields, fps);
  readStickKeys(fields, step);
  for (std::size_t bit = 0; bit < kButtonNames.size(); ++bit) {
    if (fields.flag(kButtonNames[bit]).value_or(false)) step.held |= 1U << bit;
  }
  step.lock = static_cast<float>(fields.number("lock").value_or(0));
  step.cameraYaw = fields.number("cameraYaw");
  step.cameraYawTo = fields.number("cameraYawTo");
  if (const std::optional<JsonValue> surface = fields.find("surface")) step.surface = readSurface(*surface);
  step.floor = fields.flag("floor");
  return step;
}

bool isBlock(JsonValue object) {
  const std::vector<JsonValue> members = object.children();
  return std::any_of(members.begin(), members.end(), [](JsonValue member) {
    return sameName(member.key(), "repeat") || sameName(member.key(), "steps");
  });
}

std::vector<Step> readSteps(JsonValue owner, const JsonFields& fields, double fps) {
  const std::optional<JsonValue> list = fields.find("steps");
  if (!list) owner.refuse(R"("steps" is missing; add a list such as "steps": [{"seconds": 1, "move": [0, 1]}])");
  const std::vector<JsonValue> items = itemsOf(*list);
  if (items.empty()) list->refuse(R"("steps" is empty; add a step such as {"seconds": 1, "move": [0, 1]})");
  std::vector<Step> steps;
  steps.reserve(items.size());
  for (const JsonValue item : items) {
    if (!isBlock(item)) {
      steps.push_back(readPlainStep(item, fps));
      continue;
    }
    const JsonFields blockFields(item, kBlockKeys, "a repeated block");
    Step& block = steps.emplace_back();
    block.repeat = static_cast<std::uint64_t>(blockFields.number("repeat").value_or(1));
    block.steps = readSteps(item, blockFields, fps);
  }
  return steps;
}

Start readStart(JsonValue object) {
  const JsonFields fields(object, kInitialKeys, "\"initial\"");
  const std::array<double, 2> velocity = fields.pair("velocity").value_or(std::array<double, 2>{});
  return {{static_cast<float>(velocity[0]), static_cast<float>(velocity[1])},
          reducedFacing(fields.number("facing").value_or(0))};
}

}  // namespace

Script readScript(const Source& source) {
  const JsonDocument document(source);
  requireKnownVersion(document.root());
  const JsonFields fields(document.root(), kScriptKeys, "a trace");
  Script script;
  script.name = fields.text("name").value_or("");
  script.description = fields.text("description").value_or("");
  script.fps = fields.number("fps").value_or(kDefaultFps);
  script.rawStick = fields.flag("rawStick").value_or(false);
  if (const std::optional<JsonValue> initial = fields.find("initial")) script.start = readStart(*initial);
  script.steps = readSteps(document.root(), fields, script.fps);
  return script;
}

}  // namespace locosim
