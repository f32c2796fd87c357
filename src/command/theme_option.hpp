// --theme, the same in every command that draws.
#pragma once

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/command.hpp"
#include "picture/markup.hpp"

namespace locosim {

inline Option themeOption() {
  return {"--theme", "THEME",
          "Of a picture: auto, light or dark; auto follows the reader's system, and is the default"};
}

inline Theme themeFrom(const Arguments& arguments) {
  constexpr std::array<std::string_view, 3> kNames{"auto", "light", "dark"};
  const std::string name = arguments.text("--theme").value_or("auto");
  if (const std::optional<std::size_t> index = findName(kNames, name)) return static_cast<Theme>(*index);
  throw Error(mustBe("--theme", "one of " + join(kNames), inQuotes(name)));
}

}  // namespace locosim
