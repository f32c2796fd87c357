#include "io/unity/bindings.hpp"

#include "base/words.hpp"
#include "locosim/error.hpp"

namespace locosim {
namespace {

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
  throw Error(
      unknownName("control", name, controlNames(),
                  "name a key such as e, space or leftShift, or a gamepad's button such as south or leftTrigger"));
}

void bindMove(Bindings& bindings, const std::vector<std::string>& names) {
  bindings.directions = {};
  bindings.sticks = {};
  for (const std::string& name : names) {
    const std::optional<std::size_t> index = findName(kMoveNames, name);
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
    if (!name.empty()) names.push_back(withoutPath(name));
  }
  if (sameName(action, "move")) {
    bindMove(bindings, names);
    return;
  }
  Controls& controls = controlsOf(bindings, action).reset();
  for (const std::string& name : names) controls.set(controlNamed(name));
}

}  // namespace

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
