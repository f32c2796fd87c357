// The text format of Godot's .tscn, .tres and project.godot: sections of keys and values. A value is kept as it is
// written, with its place, so that a patch can change it alone.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace locosim::godot {

struct Property {
  std::string_view key;
  std::string_view value;
};

struct Section {
  std::string_view tag;  ///< Such as "node". Empty for what comes before the first heading.
  std::vector<Property> attributes;
  std::vector<Property> properties;
  std::string_view text;  ///< From its heading to the end of its last value.

  /// Without quotes; empty if there is none.
  [[nodiscard]] std::string attribute(std::string_view key) const;
  /// As written. The last of that key counts, as in the engine.
  [[nodiscard]] std::optional<std::string_view> property(std::string_view key) const;
};

/// The sections view `text`. Throws Error, naming `name` and the line.
std::vector<Section> parseResourceFile(std::string_view name, std::string_view text);

/// The text of a string, or else the value as it is.
std::string unquoted(std::string_view value);
/// What is between the brackets of such as `ExtResource("1_a")`, without quotes; nothing if it is no call of
/// `function`.
std::optional<std::string> argumentOf(std::string_view function, std::string_view value);
/// From 1. `part` must view `text`.
std::size_t lineOf(std::string_view text, std::string_view part);

}  // namespace locosim::godot
