#include "io/recording/controls.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/frames/cells.hpp"

namespace locosim {
namespace {

// clang-format off
constexpr std::array<std::string_view, kKeyCount> kKeyNames{
    "", "space", "enter", "tab", "", "", "", "", "", "", "", "", "", "", "",
    "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
    "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
    "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "leftShift", "rightShift", "leftAlt", "rightAlt", "leftCtrl", "rightCtrl", "", "", "", "escape",
    "leftArrow", "rightArrow", "upArrow", "downArrow"};
// clang-format on

constexpr std::size_t kLeftTrigger = kKeyCount + kPadButtonNames.size() - 2;

/// The bit of each of kPadButtonNames before the triggers.
using ButtonBits = std::array<std::uint8_t, kPadButtonNames.size() - 2>;

std::uint32_t wordAt(const DeviceState& state, std::size_t offset, std::size_t bytes) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < bytes; ++i) word |= std::uint32_t{state[offset + i]} << (8 * i);
  return word;
}

bool bitOf(std::uint32_t word, unsigned bit) { return ((word >> bit) & 1U) != 0; }
float unitOf(std::uint8_t byte) { return static_cast<float>(byte / 255.0); }

DeviceReading padWith(std::uint32_t word, const ButtonBits& bits, float leftTrigger, float rightTrigger) {
  DeviceReading pad;
  for (std::size_t i = 0; i < bits.size(); ++i) pad.held[kKeyCount + i] = bitOf(word, bits[i]);
  pad.triggers = {leftTrigger, rightTrigger};
  return pad;
}

/// `axis` gives left x, left y, right x and right y by their index.
template <class Axis>
DeviceReading withSticks(DeviceReading pad, float ySign, Axis axis) {
  pad.sticks = {Vec<float>{axis(0), ySign * axis(1)}, Vec<float>{axis(2), ySign * axis(3)}};
  return pad;
}

DeviceReading decodeKeyboard(const DeviceState& state) {
  DeviceReading keyboard;
  for (unsigned key = 0; key < kKeyCount; ++key) keyboard.held[key] = bitOf(state[key / 8], key % 8);
  return keyboard;
}

DeviceReading decodeMouse(const DeviceState& state) {
  DeviceReading mouse;
  for (unsigned i = 0; i < kMouseButtonNames.size(); ++i) mouse.held[kFirstMouseButton + i] = bitOf(state[24], i);
  return mouse;
}

DeviceReading decodeGamepad(const DeviceState& state) {
  const auto axis = [&](std::size_t i) { return std::bit_cast<float>(wordAt(state, 4 + 4 * i, 4)); };
  constexpr ButtonBits kBits{0, 1, 2, 3, 6, 7, 5, 4, 10, 11, 8, 9, 12, 13};
  return withSticks(padWith(wordAt(state, 0, 4), kBits, axis(4), axis(5)), 1, axis);
}

DeviceReading decodeXInput(const DeviceState& state) {
  const auto axis = [&](std::size_t i) {
    const auto value = static_cast<std::int16_t>(wordAt(state, 4 + 2 * i, 2));
    return 2 * static_cast<float>((value + 32768) / 65535.0) - 1;
  };
  constexpr ButtonBits kBits{0, 1, 2, 3, 12, 14, 13, 15, 8, 9, 6, 7, 4, 5};
  return withSticks(padWith(wordAt(state, 0, 2), kBits, unitOf(state[2]), unitOf(state[3])), 1, axis);
}

template <std::size_t ButtonsAt, std::size_t TriggersAt>
DeviceReading decodeSony(const DeviceState& state) {
  // The low four bits are a hat, clockwise from up. Here they become up, down, left and right.
  constexpr std::array<std::uint8_t, 16> kHat{0b0001, 0b1001, 0b1000, 0b1010, 0b0010, 0b0110, 0b0100, 0b0101};
  constexpr ButtonBits kBits{0, 1, 2, 3, 5, 4, 6, 7, 8, 9, 14, 15, 13, 12};
  const std::uint32_t word = wordAt(state, ButtonsAt, 2);
  const DeviceReading pad =
      padWith((word & ~0xFU) | kHat[word & 0xFU], kBits, unitOf(state[TriggersAt]), unitOf(state[TriggersAt + 1]));
  return withSticks(pad, -1, [&](std::size_t i) { return 2 * unitOf(state[i]) - 1; });
}

DeviceReading decodeSwitch(const DeviceState& state) {
  constexpr ButtonBits kBits{0, 2, 3, 1, 6, 4, 7, 5, 8, 9, 10, 11, 14, 15};
  const std::uint32_t word = wordAt(state, 4, 2);
  return withSticks(padWith(word, kBits, bitOf(word, 12) ? 1 : 0, bitOf(word, 13) ? 1 : 0), -1,
                    [&](std::size_t i) { return 2 * ((unitOf(state[i]) - 0.15F) / (0.85F - 0.15F)) - 1; });
}

constexpr std::uint8_t kCentre = 127;
constexpr std::uint8_t kNoHat = 8;

constexpr auto kStateFormats = std::to_array<StateFormat>({
    {"KEYS", {}, decodeKeyboard},
    {"MOUS", {}, decodeMouse},
    {"GPAD", {}, decodeGamepad},
    {"XINP", {}, decodeXInput},
    {"D4VS", {kCentre, kCentre, kCentre, kCentre, kNoHat}, decodeSony<4, 7>},
    {"DSVS", {kCentre, kCentre, kCentre, kCentre, 0, 0, kNoHat}, decodeSony<6, 4>},
    {"SPVS", {kCentre, kCentre, kCentre, kCentre}, decodeSwitch},
});

constexpr std::array<std::string_view, 4> kDirectionNames{"up", "down", "left", "right"};

/// The first two are sticks, and the rest name a row of kDirectionSets.
constexpr std::array<std::string_view, 5> kMoveNames{"leftStick", "rightStick", "wasd", "arrows", "dpad"};
constexpr std::array<std::array<std::string_view, 4>, 3> kDirectionSets{{
    {"w", "s", "a", "d"},
    {"upArrow", "downArrow", "leftArrow", "rightArrow"},
    {"dpadUp", "dpadDown", "dpadLeft", "dpadRight"},
}};

/// Unity's paths, such as <Gamepad>/buttonSouth and <Gamepad>/dpad/up, become our names.
std::string withoutPath(std::string name) {
  if (const std::size_t device = name.find(">/"); device != std::string::npos) name.erase(0, device + 2);
  if (lowercase(name).starts_with("button")) name.erase(0, std::string_view("button").size());
  std::erase(name, '/');
  return name;
}

std::size_t controlNamed(std::string_view name) {
  const std::optional<std::size_t> control = findName(controlNames(), name);
  if (control && !controlNames()[*control].empty()) return *control;
  throw Error(unknownName("control", name, controlNames(),
                          "name a key such as e, space or leftShift, a gamepad's button such as south or leftTrigger, "
                          "or a mouse's such as leftButton"));
}

/// Unity's other names for a gamepad's buttons. The letters need the device, as alone they are keys.
constexpr std::array<std::string_view, 8> kFaceAliases{"a", "x", "b", "y", "cross", "square", "circle", "triangle"};
constexpr std::size_t kSouth = kKeyCount + 4;

Controls controlsNamed(const std::string& path) {
  const std::string device = lowercase(path.substr(0, path.find(">/") + 1));
  const std::string name = withoutPath(path);
  const bool onKeyboard = device == "<keyboard>";
  const bool onMouse = device == "<mouse>" || device == "<pointer>";
  const bool onPad = !device.empty() && !onKeyboard && !onMouse;
  std::vector<std::size_t> found;
  if (const std::optional<std::size_t> face = findName(kFaceAliases, name); face && (onPad || *face >= 4)) {
    found = {kSouth + *face % 4};
  } else if (sameName(name, "shift") || sameName(name, "ctrl") || sameName(name, "alt")) {
    found = {controlNamed("left" + name), controlNamed("right" + name)};
  } else {
    found = {controlNamed(onMouse && sameName(name, "press") ? "leftButton" : name)};
  }
  const bool isKey = found[0] < kKeyCount;
  const bool isClick = found[0] >= kFirstMouseButton;
  if (!device.empty() && (onKeyboard != isKey || onMouse != isClick)) {
    fail("{} is not on that device; write <{}>/{}", inQuotes(path),
         isKey     ? "Keyboard"
         : isClick ? "Mouse"
                   : "Gamepad",
         name);
  }
  Controls controls;
  for (const std::size_t control : found) controls.set(control);
  return controls;
}

void bindMove(Bindings& bindings, const std::vector<std::string>& names) {
  bindings.directions = {};
  bindings.sticks = {};
  for (const std::string& name : names) {
    const std::optional<std::size_t> index = findName(kMoveNames, withoutPath(name));
    if (!index) throw Error(unknownName("way to move", name, kMoveNames));
    if (*index < bindings.sticks.size()) {
      bindings.sticks.at(*index) = true;
      continue;
    }
    for (std::size_t i = 0; i < kDirectionNames.size(); ++i) {
      bindings.directions.at(i).set(controlNamed(kDirectionSets.at(*index - bindings.sticks.size()).at(i)));
    }
  }
}

Controls& controlsOf(Bindings& bindings, std::string_view action) {
  if (const std::optional<std::size_t> index = findName(kButtonNames, action)) return bindings.buttons.at(*index);
  if (const std::optional<std::size_t> index = findName(kDirectionNames, action)) return bindings.directions.at(*index);
  std::vector<std::string_view> actions(kButtonNames.begin(), kButtonNames.end());
  actions.emplace_back("move");
  for (const std::string_view direction : kDirectionNames) actions.push_back(direction);
  throw Error(unknownName("action", action, actions));
}

void bindAction(Bindings& bindings, std::string_view text) {
  const auto [action, list] = splitAssignment(text, "dash=e,east");
  std::vector<std::string> names;
  for (const std::string& name : split(list, ',')) {
    if (!name.empty()) names.push_back(name);
  }
  if (sameName(action, "move")) {
    bindMove(bindings, names);
    return;
  }
  Controls& controls = controlsOf(bindings, action).reset();
  for (const std::string& name : names) controls |= controlsNamed(name);
}

}  // namespace

std::span<const std::string_view> controlNames() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all(kKeyNames.begin(), kKeyNames.end());
    all.insert(all.end(), kPadButtonNames.begin(), kPadButtonNames.end());
    all.insert(all.end(), kMouseButtonNames.begin(), kMouseButtonNames.end());
    return all;
  }();
  return names;
}

const StateFormat* findStateFormat(std::string_view code) {
  for (const StateFormat& format : kStateFormats) {
    if (format.code == code) return &format;
  }
  return nullptr;
}

bool isPointerOrSensor(std::string_view code, std::string_view layout) {
  constexpr auto kCodes = std::to_array<std::string_view>(
      {"PEN", "PTR", "TSCR", "TOUC", "ACCL", "GYRO", "GRV", "GRVT", "ATTD", "LAAC", "ASS"});
  return findName(kCodes, code) || layout.ends_with("Sensor") || layout.ends_with("StepCounter");
}

void DeviceReading::pullTriggers(const Controls& before) {
  constexpr double kReleasePoint = 0.75 * kPressPoint;
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    held[kLeftTrigger + i] = before[kLeftTrigger + i] ? triggers[i] > kReleasePoint : triggers[i] >= kPressPoint;
  }
}

Bindings usualBindings() {
  Bindings bindings;
  for (const char* text : {"move=wasd,leftStick", "run=leftShift,west", "jump=space,south"}) bindAction(bindings, text);
  return bindings;
}

void rebind(RecordingOptions& options, std::string_view text) {
  bindAction(options.bindings, text);
  options.rebound = true;
}

}  // namespace locosim
