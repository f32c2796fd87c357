// The one file that knows what controllers there are.
#include <deque>
#include <map>
#include <mutex>

#include "base/embedded.hpp"
#include "base/format.hpp"
#include "base/words.hpp"
#include "controllers/godot/scene.hpp"
#include "controllers/platformer/platformer.hpp"
#include "controllers/script/script.hpp"
#include "io/process.hpp"

namespace locosim {
namespace {

constexpr std::string_view kShippedFolder = "presets/controllers/";
constexpr std::string_view kScriptEnding = ".lua";

/// Never destroyed, since stats point to them.
struct Scripts {
  std::mutex mutex;
  std::deque<std::unique_ptr<Controller>> all;  ///< The newest first.
  std::string engine;
  std::map<std::string, const Controller*> scenes;  ///< By edition.
};

Scripts& scripts() {
  static Scripts& loaded = *new Scripts;
  return loaded;
}

const Controller& loadOnce(const std::string& name, const std::string& path, std::string text) {
  const std::lock_guard lock(scripts().mutex);
  for (const std::unique_ptr<Controller>& known : scripts().all) {
    if (known->description().path == path && known->description().source == text) return *known;
  }
  return *scripts().all.emplace_front(script::load(name, path, std::move(text)));
}

}  // namespace

const Controller& defaultController() { return platformer::controller(); }

std::vector<std::string_view> builtInControllers() {
  std::vector<std::string_view> names{defaultController().description().name};
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (!file.path.starts_with(kShippedFolder) || !file.path.ends_with(kScriptEnding)) continue;
    names.push_back(
        file.path.substr(kShippedFolder.size(), file.path.size() - kShippedFolder.size() - kScriptEnding.size()));
  }
  return names;
}

const Controller* findController(std::string_view name) {
  if (name == defaultController().description().name) return &defaultController();
  const std::string_view shipped = embeddedFile(fmt::format("{}{}{}", kShippedFolder, name, kScriptEnding));
  if (!shipped.empty()) return &loadOnce(std::string(name), "", std::string(shipped));
  const std::lock_guard lock(scripts().mutex);
  for (const std::unique_ptr<Controller>& known : scripts().all) {
    if (known->description().name == name) return known.get();
  }
  return nullptr;
}

const Controller& loadScript(const std::string& path, std::string text) {
  constexpr std::size_t kLargestScript = std::size_t{1} << 20U;
  if (text.size() > kLargestScript) fail("{}: a script may have up to 1 MiB; shorten it", printable(path));
  return loadOnce(path.substr(path.find_last_of("/\\") + 1), path, std::move(text));
}

const Controller& keepController(std::unique_ptr<Controller> controller) {
  const std::lock_guard lock(scripts().mutex);
  return *scripts().all.emplace_front(std::move(controller));
}

void godot::nameEngine(std::string path) { scripts().engine = std::move(path); }

const Controller& godot::loadScene(const std::string& reference, const NamedActions& actions, const Notes& notes) {
  const std::lock_guard lock(scripts().mutex);
  std::string engine = scripts().engine;
  for (const char* variable : {"GODOT", "GODOT_BIN"}) engine = engine.empty() ? environmentValue(variable) : engine;
  const Controller*& known = scripts().scenes[editionOfScene(reference, actions)];
  if (known == nullptr) known = scripts().all.emplace_front(load(reference, actions, engine, notes)).get();
  return *known;
}

void sendScriptOutputTo(std::function<void(const std::string&)> sink) { script::sendOutputTo(std::move(sink)); }

}  // namespace locosim
