// Files compiled into the program. The build generates the definition.
#pragma once

#include <span>
#include <string_view>

namespace locosim {

struct EmbeddedFile {
  std::string_view path;  ///< From the project's root, such as "presets/run.json".
  std::string_view bytes;
};

/// In the order of their paths.
std::span<const EmbeddedFile> embeddedFiles();

/// Empty if there is none.
inline std::string_view embeddedFile(std::string_view path) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (file.path == path) return file.bytes;
  }
  return {};
}

}  // namespace locosim
