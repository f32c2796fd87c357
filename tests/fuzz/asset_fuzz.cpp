// Reads any bytes as a Unity asset, and patches it.
#include "checks.hpp"
#include "io/asset/asset.hpp"
#include "model/controller.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::fuzz;
  const std::string bytes(data, data + size);
  LoadedPreset before;
  const bool readable = accepts([&] { before = readAssetPreset(fileOf(bytes), defaultController(), takeNote); });

  LoadedPreset change;
  change.set(*Stats().find("topSpeed"), 12.5F);
  AssetPatch patch;
  if (!accepts([&] { patch = patchedAsset(fileOf(bytes).source, change); })) return 0;
  require(patch.changes.size() <= 1, "one stat changes one field at most");
  require(!patch.changes.empty() || patch.bytes == bytes, "without a change, every byte is kept");
  if (!readable || !patch.withoutField.empty()) return 0;
  before.set(*Stats().find("topSpeed"), 12.5F);
  require(readAssetPreset(fileOf(patch.bytes), defaultController(), takeNote).stats == before.stats,
          "a patch changes that stat and no other");
  return 0;
}
