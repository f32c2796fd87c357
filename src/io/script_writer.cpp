#include <cmath>

#include "base/numbers.hpp"
#include "io/json/writer.hpp"
#include "io/script_file.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// For a value that sampling rounds to a float as it is. One that came from a float keeps its short spelling.
void writeSteady(JsonWriter& json, double value) {
  const auto narrow = static_cast<float>(value);
  if (narrow == value) {
    json.number(narrow);
  } else {
    json.number(value);
  }
}

void writeStickKeys(JsonWriter& json, const Step& step) {
  if (step.stickAngle) {
    json.key("stickAngle").number(step.stickAngle->from);
    if (step.stickAngle->to != step.stickAngle->from) json.key("stickAngleTo").number(step.stickAngle->to);
    if (step.tilt != 1) json.key("tilt").number(step.tilt);
  } else if (step.moveX.to != step.moveX.from || step.moveY.to != step.moveY.from) {
    json.key("move").beginArray().number(step.moveX.from).number(step.moveY.from).end();
    json.key("moveTo").beginArray().number(step.moveX.to).number(step.moveY.to).end();
  } else if (step.moveX.from != 0 || step.moveY.from != 0) {
    writeSteady(json.key("move").beginArray(), step.moveX.from);
    writeSteady(json, step.moveY.from);
    json.end();
  }
}

void writeWorldKeys(JsonWriter& json, const Step& step) {
  if (step.cameraYaw) json.key("cameraYaw").number(*step.cameraYaw);
  if (step.cameraYawTo) json.key("cameraYawTo").number(*step.cameraYawTo);
  if (step.surface) {
    json.key("surface").beginObject();
    for (std::size_t i = 0; i < kSurfaceKeys.size(); ++i) {
      if (const float value = *step.surface.*kSurfaceMembers[i]; value != 1)
        json.key(kSurfaceKeys[i].name).number(value);
    }
    json.end();
  }
  if (step.floor) json.key("floor").flag(*step.floor);
}

void writeLength(JsonWriter& json, double seconds, double fps) {
  constexpr std::size_t kLongestTidyNumber = 8;
  const double frames = std::nearbyint(seconds * fps);
  const bool tidy = doubleText(seconds).size() <= kLongestTidyNumber && seconds <= kMaxMagnitude;
  if (!tidy && frames / fps == seconds) {
    json.key("frames").number(frames);
  } else {
    json.key("seconds").number(seconds);
  }
}

void writeSteps(JsonWriter& json, const std::vector<Step>& steps, double fps) {
  json.key("steps").beginArray();
  for (const Step& step : steps) {
    if (!step.steps.empty()) {
      writeSteps(json.beginObject().key("repeat").count(step.repeat), step.steps, fps);
      json.end();
      continue;
    }
    writeLength(json.beginObject(Layout::oneLine), step.seconds, fps);
    writeStickKeys(json, step);
    for (std::size_t bit = 0; bit < kButtonNames.size(); ++bit) {
      if ((step.held & (1U << bit)) != 0) json.key(kButtonNames[bit]).flag(true);
    }
    if (step.lock > 0) json.key("lock").number(step.lock);
    writeWorldKeys(json, step);
    json.end();
  }
  json.end();
}

}  // namespace

std::string scriptJson(const Script& script) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  if (!script.name.empty()) json.key("name").text(script.name);
  if (!script.description.empty()) json.key("description").text(script.description);
  json.key("fps").number(script.fps);
  if (script.rawStick) json.key("rawStick").flag(true);
  if (const Start& start = script.start; start.velocity.x != 0 || start.velocity.z != 0 || start.facing != 0) {
    json.key("initial").beginObject(Layout::oneLine);
    json.key("velocity").beginArray().number(start.velocity.x).number(start.velocity.z).end();
    json.key("facing").number(start.facing).end();
  }
  writeSteps(json, script.steps, script.fps);
  return json.end().result();
}

}  // namespace locosim
