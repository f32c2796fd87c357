// Reads any bytes as a Unity asset, and patches it. A line of ==== begins another file of the project: the first has
// the guid 0, the next 1, and so on, so instances can nest and lead round in circles.
#include "checks.hpp"
#include "io/asset/asset.hpp"
#include "model/controller.hpp"

namespace locosim::fuzz {
namespace {

using Files = std::vector<std::string>;

Files filesIn(std::string_view bytes) {
  constexpr std::string_view kBreak = "====\n";
  Files files;
  for (std::size_t end = 0; end != std::string_view::npos;
       bytes.remove_prefix(std::min(bytes.size(), end + kBreak.size()))) {
    end = bytes.find(kBreak);
    files.emplace_back(bytes.substr(0, end));
  }
  return files;
}

AssetFile assetOf(const std::string& root, const Files& files) {
  AssetFile asset(fileOf(root).source, "");
  asset.findPrefab = [&files](std::string_view guid) -> std::optional<Source> {
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (guid == std::to_string(i)) return fileOf(files[i]).source;
    }
    return std::nullopt;
  };
  return asset;
}

void checkPatch(const Files& files, const Controller& controller, std::string_view statName) {
  LoadedPreset before;
  const bool readable = accepts([&] { before = readAssetPreset(assetOf(files[0], files), &controller, takeNote); });

  LoadedPreset change;
  change.stats = Stats(controller);
  const StatId stat = *change.stats.find(statName);
  change.set(stat, 12.5F);
  AssetPatch patch;
  if (!accepts([&] { patch = patchedAsset(assetOf(files[0], files), change); })) return;
  require(patch.changes.size() <= 1, "one stat changes one field at most");
  require(!patch.changes.empty() || patch.bytes == files[0], "without a change, every byte is kept");
  if (!readable || !patch.withoutField.empty()) return;
  before.set(stat, 12.5F);
  require(readAssetPreset(assetOf(patch.bytes, files), &controller, takeNote).stats == before.stats,
          "a patch changes that stat and no other");
}

}  // namespace
}  // namespace locosim::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  const fuzz::Files files = fuzz::filesIn(std::string(data, data + size));
  fuzz::checkPatch(files, defaultController(), "topSpeed");
  fuzz::checkPatch(files, *findController("starter-assets"), "MoveSpeed");
  return 0;
}
