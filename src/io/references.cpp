#include "io/references.hpp"

#include <algorithm>

#include "base/embedded.hpp"
#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/paths.hpp"
#include "model/controller.hpp"

namespace locosim {
namespace {

std::string_view nounOf(Shelf shelf) { return shelf == Shelf::traces ? "trace" : "preset"; }

/// Empty if the file is not on that shelf.
std::string_view nameOn(Shelf shelf, const EmbeddedFile& file) {
  const std::string_view folder = shelf == Shelf::presets  ? "presets/"
                                  : shelf == Shelf::traces ? "presets/traces/"
                                                           : "presets/controllers/";
  if (!file.path.starts_with(folder) || !file.path.ends_with(".json") || hasFolder(file.path.substr(folder.size())))
    return {};
  return file.path.substr(folder.size(), file.path.rfind('.') - folder.size());
}

std::optional<Located> findBuiltIn(Shelf shelf, const std::string& name) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (name.empty() || nameOn(shelf, file) != name) continue;
    return Located{Source::inMemory(fmt::format("the built-in {} {}", nounOf(shelf), name), std::string(file.bytes)),
                   "", name};
  }
  if (shelf != Shelf::presets) return std::nullopt;
  const std::vector<std::string_view> controllers = builtInControllers();
  if (std::ranges::count(controllers, name) == 0) return findBuiltIn(Shelf::variants, name);
  return Located{Source::inMemory(name, fmt::format(R"({{"controller": "{}"}})", name)), "", name};
}

[[noreturn]] void refuseMissing(Shelf shelf, const std::string& path, const std::string& stem) {
  if (const std::string advice = encodingAdvice(path); !advice.empty())
    fail("{}: no such file{}", printable(path), advice);
  std::vector<std::string_view> names = builtInNames(shelf);
  for (const std::vector<std::string_view>& more : {builtInControllers(), builtInNames(Shelf::variants)}) {
    if (shelf == Shelf::presets) names.insert(names.end(), more.begin(), more.end());
  }
  if (const std::optional<std::string_view> near = nearestName(names, stem)) {
    fail("{}: no such file; did you mean the built-in {} \"{}\"?", printable(path), nounOf(shelf), *near);
  }
  fail("{}: no such file; check the path, or name a built-in {}: {}", printable(path), nounOf(shelf), join(names));
}

}  // namespace

std::vector<std::string_view> builtInNames(Shelf shelf) {
  std::vector<std::string_view> names;
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (const std::string_view name = nameOn(shelf, file); !name.empty()) names.push_back(name);
  }
  return names;
}

Located locate(Shelf shelf, const std::string& reference, const Lookup& lookup) {
  if (reference.empty()) fail("the {}'s name is empty; name a file or a built-in", nounOf(shelf));
  if (reference == "-") return {Source::open(reference), "", "stdin"};
  if (std::optional<Located> builtIn = findBuiltIn(shelf, reference)) return *builtIn;

  const bool asTyped = lookup.folder.empty() && kindOfPath(reference) != PathKind::missing;
  const std::string path = asTyped ? reference : resolveIn(lookup.folder, reference);
  const std::string stem = stemOf(path);
  if (kindOfPath(path) != PathKind::missing) return {Source::open(path), path, stem};

  const bool mayFallBack = lookup.fallsBack && !hasFolder(reference) && extensionOf(reference) == "json";
  const std::optional<Located> fallback = mayFallBack ? findBuiltIn(shelf, stem) : std::nullopt;
  if (!fallback) refuseMissing(shelf, path, stem);
  lookup.notes(fmt::format("there is no file {}, so the built-in {} \"{}\" is used", reference, nounOf(shelf), stem));
  return *fallback;
}

}  // namespace locosim
