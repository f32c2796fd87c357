// JSON Schemas for editors, from the tables that the readers use. They accept the canonical spellings only.
#pragma once

#include <string>
#include <string_view>

namespace locosim {

/// "preset", "trace" or "suite". Throws Error for any other.
std::string schemaJson(std::string_view name);

}  // namespace locosim
