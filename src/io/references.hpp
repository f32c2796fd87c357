// What a user means by "run" or "run.json": a built-in, or a file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/files/source.hpp"

namespace locosim {

/// Takes remarks that are not errors, one line each.
using Notes = std::function<void(const std::string&)>;

/// The last holds stock presets of the other controllers. To `locate`, they and the controllers are presets too.
enum class Shelf { presets, traces, variants };

std::vector<std::string_view> builtInNames(Shelf shelf);

struct Lookup {
  std::string folder = {};  ///< Relative paths start here.
  /// A missing file with no folder in its name means the built-in of that name. For the run command alone.
  bool fallsBack = false;
  Notes notes = [](const std::string&) {};
};

struct Located {
  Source source;
  std::string path;   ///< Empty for a built-in and for standard input.
  std::string label;  ///< A built-in's name, or a file's without its extension.
};

/// A built-in controller comes back as a preset that names it. Throws Error, with a suggestion, if `reference` is
/// neither a built-in nor a file.
Located locate(Shelf shelf, const std::string& reference, const Lookup& lookup = {});

}  // namespace locosim
