#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace locosim {

/// Stats and rules, by the names that `locosim list stats` shows. A copy is independent. Bad input throws Error.
class Preset {
 public:
  /// The defaults.
  Preset();
  /// A built-in such as "run", or the UTF-8 path of a JSON preset, a Unity asset or a Lua script.
  static Preset load(const std::string& nameOrPath);
  /// The contents of such a file. A path in "extends" starts at the working folder.
  static Preset parse(std::string contents);

  /// A flag is 1 or 0, and a rule the place of its word, from 0. A stat that is unset is -1.
  [[nodiscard]] float get(std::string_view stat) const;
  void set(std::string_view stat, double value);
  /// As --set reads it: a number, "true", "false" or a rule's word.
  void set(std::string_view stat, std::string_view value);

 private:
  friend struct Inside;
  struct Values;
  std::shared_ptr<const Values> values_;
};

}  // namespace locosim
