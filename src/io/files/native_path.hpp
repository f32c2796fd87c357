// Between UTF-8 and the paths of the system. For this folder alone.
#pragma once

#include <filesystem>
#include <string>

namespace locosim {

inline std::filesystem::path nativePath(const std::string& path) { return {std::u8string(path.begin(), path.end())}; }

inline std::string pathText(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace locosim
