#define FMT_HEADER_ONLY 1
#include "base/compose.hpp"

#include <fmt/format.h>

namespace locosim {

std::string composeArguments(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace locosim
