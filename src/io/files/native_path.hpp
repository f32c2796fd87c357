// Between UTF-8 and the paths of the system. For what works on whole folders.
#pragma once

#include <filesystem>
#include <string>

namespace locosim {

namespace fs = std::filesystem;

inline fs::path nativePath(const std::string& path) { return {std::u8string(path.begin(), path.end())}; }

inline std::string pathText(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace locosim
