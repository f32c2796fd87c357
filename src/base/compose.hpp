// Formatting for messages and reports. fmt's implementation is compiled in compose.cpp alone: as a header-only library
// it would add seconds to every file that formats a string.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "locosim/error.hpp"

namespace locosim {

std::string composeArguments(fmt::string_view pattern, fmt::format_args arguments);

template <class... Values>
std::string compose(fmt::format_string<const Values&...> pattern, const Values&... values) {
  return composeArguments(pattern, fmt::make_format_args(values...));
}

template <class... Values>
[[noreturn]] void fail(fmt::format_string<const Values&...> pattern, const Values&... values) {
  throw Error(composeArguments(pattern, fmt::make_format_args(values...)));
}

template <class Words>
std::string join(const Words& words, std::string_view separator = ", ") {
  std::string joined;
  bool first = true;
  for (const auto& word : words) {
    if (!first) joined += separator;
    joined += word;
    first = false;
  }
  return joined;
}

/// "1 frame", "2 frames".
template <class Count>
std::string counted(Count count, std::string_view noun) {
  return compose("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace locosim
