#include "features/plot/packing.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/maths.hpp"

namespace locosim::plotting {
namespace {

/// Five bits to a character, lowest first. The second half of the alphabet says that more follow.
void appendCode(std::string& text, std::uint64_t code) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  for (; code >= 32; code /= 32) text += kAlphabet[32 + code % 32];
  text += kAlphabet[code];
}

/// Code 0 is one value on the line, and code 1 is followed by a count of them.
void appendHits(std::string& text, std::uint64_t count) {
  if (count > 1) appendCode(text, 1);
  if (count > 0) appendCode(text, count > 1 ? count : 0);
}

/// Enough for an arrow.
std::int64_t wholeDegrees(float x, float z) { return x == 0 && z == 0 ? 0 : std::llround(headingOf(x, z)); }

constexpr std::array<std::string_view, 11> kFloatColumns{"speed",  "forward_speed", "turning_speed", "pos_x",
                                                         "pos_y",  "pos_z",         "facing",        "move_x",
                                                         "move_y", "camera_yaw",    "travelled"};
constexpr std::array<std::string_view, 8> kWholeColumns{"frame",   "state", "reason",         "entered",
                                                        "buttons", "down",  "forwardHeading", "turningHeading"};

}  // namespace

void PackedNumbers::add(std::int64_t value) {
  const std::int64_t miss = value - last_ - step_;
  step_ = value - last_;
  last_ = value;
  if (miss == 0) {
    ++hits_;
    return;
  }
  appendHits(text_, std::exchange(hits_, 0));
  appendCode(text_, static_cast<std::uint64_t>(miss > 0 ? 2 * miss : 1 - 2 * miss));
}

void PackedNumbers::addFloat(float value) {
  const std::int64_t size = std::bit_cast<std::uint32_t>(value) & 0x7FFFFFFFU;
  add(value < 0 ? -size : size);
}

void PackedNumbers::addSeconds(double seconds) {
  add(std::llround(std::nearbyint(std::clamp(seconds * 1e6, -1e15, 1e15))));
}

std::string PackedNumbers::text() const {
  std::string text = text_;
  appendHits(text, hits_);
  return text;
}

void PackedFrames::add(const TracedFrame& frame) {
  const Input& input = frame.input;
  const std::array<float, kFloatColumns.size()> floats{frame.speed, frame.forwardSpeed, frame.turningSpeed, frame.posX,
                                                       frame.posY,  frame.posZ,         frame.facing,       input.moveX,
                                                       input.moveY, input.cameraYaw,    frame.travelled};
  const std::array<std::int64_t, kWholeColumns.size()> wholes{static_cast<std::int64_t>(frame.number),
                                                              static_cast<std::int64_t>(frame.state),
                                                              static_cast<std::int64_t>(frame.reason),
                                                              static_cast<std::int64_t>(frame.entered),
                                                              input.held,
                                                              buttonsDown(input),
                                                              wholeDegrees(frame.dirX, frame.dirZ),
                                                              wholeDegrees(frame.turningX, frame.turningZ)};
  times_.addSeconds(input.endTime);
  for (std::size_t i = 0; i < floats.size(); ++i) floats_[i].addFloat(floats[i]);
  for (std::size_t i = 0; i < wholes.size(); ++i) wholes_[i].add(wholes[i]);
  fields_.resize(frame.fields.size());
  for (std::size_t i = 0; i < fields_.size(); ++i) fields_[i].addFloat(frame.fields[i]);
}

void PackedFrames::write(JsonWriter& json) const {
  json.beginObject().key("time").text(times_.text()).key("floats").beginObject();
  for (std::size_t i = 0; i < floats_.size(); ++i) json.key(kFloatColumns[i]).text(floats_[i].text());
  json.end().key("wholes").beginObject();
  for (std::size_t i = 0; i < wholes_.size(); ++i) json.key(kWholeColumns[i]).text(wholes_[i].text());
  json.end().key("fields").beginArray();
  for (const PackedNumbers& field : fields_) json.text(field.text());
  json.end().end();
}

std::size_t PackedFrames::bytes() const {
  std::size_t sum = times_.bytes();
  for (const PackedNumbers& column : floats_) sum += column.bytes();
  for (const PackedNumbers& column : wholes_) sum += column.bytes();
  for (const PackedNumbers& column : fields_) sum += column.bytes();
  return sum;
}

}  // namespace locosim::plotting
