#include "io/trace_json.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/json/writer.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

double readLength(JsonValue object, const JsonFields& fields) {
  const std::optional<double> seconds = fields.number("seconds");
  const std::optional<double> frames = fields.number("frames");
  if (seconds && frames) object.refuse(R"(a step has both "seconds" and "frames"; keep one)");
  if (!seconds && !frames) object.refuse(R"(a step needs a length; add "seconds" or "frames")");
  return seconds ? *seconds : *frames;
}

void readStickKeys(const JsonFields& fields, Step& step) {
  const std::optional<double> angle = fields.number("stickAngle");
  for (const std::string_view key : angle ? std::array{"move", "moveTo"} : std::array{"stickAngleTo", "tilt"}) {
    const std::optional<JsonValue> misplaced = fields.find(key);
    if (!misplaced) continue;
    misplaced->refuse(angle ? fmt::format(R"("{}" and "stickAngle" both set the stick; keep one)", key)
                            : fmt::format(R"("{}" needs "stickAngle" in the same step; add it)", key));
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

/// Returns whether it takes the floor away.
bool addPlainStep(JsonValue object, PackedSteps& steps) {
  const JsonFields fields(object, kStepKeys, "a step");
  Step step;
  step.seconds = readLength(object, fields);
  readStickKeys(fields, step);
  for (std::size_t bit = 0; bit < kButtonNames.size(); ++bit) {
    if (fields.flag(kButtonNames[bit]).value_or(false)) step.held |= 1U << bit;
  }
  step.lock = static_cast<float>(fields.number("lock").value_or(0));
  step.cameraYaw = fields.number("cameraYaw");
  step.cameraYawTo = fields.number("cameraYawTo");
  if (const std::optional<JsonValue> surface = fields.find("surface")) step.surface = readSurface(*surface);
  step.floor = fields.flag("floor");
  steps.add(step, fields.find("frames").has_value());
  return step.floor == false;
}

bool isBlock(JsonValue object) {
  return std::ranges::any_of(object.children(), [](JsonValue member) {
    return sameName(member.key(), "repeat") || sameName(member.key(), "steps");
  });
}

void requireSteps(JsonValue owner, const JsonFields& fields) {
  const std::optional<JsonValue> list = fields.find("steps");
  if (!list) owner.refuse(R"("steps" is missing; add a list such as "steps": [{"seconds": 1, "move": [0, 1]}])");
  if (itemsOf(*list).empty() && list->number() == 0)
    list->refuse(R"("steps" is empty; add a step such as {"seconds": 1, "move": [0, 1]})");
}

/// Packs each step as it is parsed, so that the text is never held whole.
struct StepReader {
  PackedSteps steps;
  std::vector<PackedSteps::Mark> starts{1};  ///< Of the item under way at each depth.
  std::optional<Error> problem;              ///< It waits for any in the syntax or the version, which may be its cause.
  bool removesFloor = false;

  void take(JsonValue item, std::size_t depth) {
    if (problem) return;
    starts.resize(depth + 1, PackedSteps::Mark(starts.back()));
    try {
      if (isBlock(item)) {
        const JsonFields fields(item, kBlockKeys, "a repeated block");
        requireSteps(item, fields);
        steps.repeatFrom(starts.back(), static_cast<std::uint64_t>(fields.number("repeat").value_or(1)));
      } else {
        removesFloor = addPlainStep(item, steps) || removesFloor;
      }
    } catch (const Error& error) {
      problem = error;
    }
    starts.back() = steps.mark();
  }
};

Start readStart(JsonValue object) {
  const JsonFields fields(object, kInitialKeys, "\"initial\"");
  const std::array<double, 2> velocity = fields.pair("velocity").value_or(std::array<double, 2>{});
  return {{static_cast<float>(velocity[0]), static_cast<float>(velocity[1])},
          reducedFacing(fields.number("facing").value_or(0))};
}

Piece readPiece(JsonValue object) {
  const JsonFields fields(object, kPieceKeys, "a piece of a course");
  std::vector<Piece> pieces;
  for (const Piece::Kind kind : {Piece::Kind::floor, Piece::Kind::gap, Piece::Kind::rise}) {
    if (const std::optional<double> size = fields.number(kPieceKeys.at(static_cast<std::size_t>(kind)).name))
      pieces.push_back({kind, *size, fields.number("slope").value_or(0), fields.number("ceiling")});
  }
  if (pieces.empty() && fields.find("ceiling"))
    object.refuse(R"(a ceiling goes on a floor or a gap, as in {"floor": 3, "ceiling": 2})");
  if (pieces.size() != 1) object.refuse(R"(a piece of a course needs just one of "floor", "gap" and "rise")");
  const Piece& piece = pieces.front();
  if (piece.kind != Piece::Kind::floor && fields.find("slope"))
    object.refuse(R"("slope" goes with "floor"; remove it)");
  if (piece.kind == Piece::Kind::rise && piece.ceiling)
    object.refuse(R"("ceiling" goes with "floor" or "gap"; remove it)");
  return piece;
}

std::shared_ptr<const Course> readCourse(JsonValue list) {
  const std::vector<JsonValue> items = itemsOf(list);
  if (items.size() > kMostPieces)
    list.refuse(fmt::format("a course may have up to {} pieces; shorten it", kMostPieces));
  std::vector<Piece> pieces;
  for (const JsonValue item : items) pieces.push_back(readPiece(item));
  auto course = std::make_shared<const Course>(std::move(pieces));
  for (const Solid& solid : course->solids()) {
    const double begins = std::max(solid.from, 0.0);
    const double ends = std::isfinite(solid.to) ? solid.to : begins;
    if (std::max({ends, std::abs(solid.heightAt(begins)), std::abs(solid.heightAt(ends))}) > kLongestCourse)
      list.refuse(
          fmt::format("a course may reach up to {} from its start, along or up or down; shorten it", kLongestCourse));
  }
  return course;
}

void writeCourse(JsonWriter& json, const Course& course) {
  json.key("course").beginArray();
  for (const Piece& piece : course.pieces()) {
    json.beginObject(Layout::oneLine).key(kPieceKeys.at(static_cast<std::size_t>(piece.kind)).name).number(piece.size);
    if (piece.slope != 0) json.key("slope").number(piece.slope);
    if (piece.ceiling) json.key("ceiling").number(*piece.ceiling);
    json.end();
  }
  json.end();
}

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

PackedTrace readPackedTrace(const Source& source) {
  StepReader reader;
  const JsonDocument::Streaming streaming{"steps",
                                          [&](JsonValue item, std::size_t depth) { reader.take(item, depth); }};
  const JsonDocument document(source, &streaming);
  requireKnownVersion(document.root());
  const JsonFields fields(document.root(), kTraceKeys, "a trace");
  StepTrace trace;
  trace.name = fields.text("name").value_or("");
  trace.description = fields.text("description").value_or("");
  trace.fps = fields.number("fps").value_or(kDefaultFps);
  trace.rawStick = fields.flag("rawStick").value_or(false);
  if (const std::optional<JsonValue> initial = fields.find("initial")) trace.start = readStart(*initial);
  trace.start.slope = static_cast<float>(fields.number("slope").value_or(0));
  if (const std::optional<JsonValue> course = fields.find("course")) trace.start.course = readCourse(*course);
  if (trace.start.course && trace.start.slope != 0)
    fields.find("slope")->refuse(R"(a course has slopes of its own; remove "slope")");
  if (trace.start.course && reader.removesFloor)
    fields.find("course")->refuse(R"(a course cannot be taken away; give it a "gap" in place of "floor": false)");
  requireSteps(document.root(), fields);
  if (reader.problem) throw Error(*reader.problem);
  return {std::move(trace), std::move(reader.steps)};
}

std::string traceJson(const StepTrace& trace) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  if (!trace.name.empty()) json.key("name").text(trace.name);
  if (!trace.description.empty()) json.key("description").text(trace.description);
  json.key("fps").number(trace.fps);
  if (trace.rawStick) json.key("rawStick").flag(true);
  if (const Start& start = trace.start; start.velocity.x != 0 || start.velocity.z != 0 || start.facing != 0) {
    json.key("initial").beginObject(Layout::oneLine);
    json.key("velocity").beginArray().number(start.velocity.x).number(start.velocity.z).end();
    json.key("facing").number(start.facing).end();
  }
  if (trace.start.slope != 0) json.key("slope").number(trace.start.slope);
  if (trace.start.course) writeCourse(json, *trace.start.course);
  writeSteps(json, trace.steps, trace.fps);
  return json.end().result();
}

}  // namespace locosim
