// Messages: throwing one, and the lists and counts in them.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>

#include "locosim/error.hpp"

namespace locosim {

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> pattern, Values&&... values) {
  throw Error(fmt::format(pattern, std::forward<Values>(values)...));
}

/// fmt::join, as a string.
template <class Words>
std::string join(const Words& words, std::string_view separator = ", ") {
  return fmt::format("{}", fmt::join(words, separator));
}

/// "1 frame", "2 frames".
template <class Count>
std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace locosim
