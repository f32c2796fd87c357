// The copy of a project that the engine plays. It is kept in the user's cache, and the project itself is only read.
#pragma once

#include "io/godot/character.hpp"
#include "io/process.hpp"
#include "io/references.hpp"

namespace locosim::godot {

class ProjectCopy {
 public:
  /// Brings the copy up to date and imports what is new. In it, the literals of these scripts can be changed. `extras`
  /// are further files for it, by their paths from "res://". Other processes wait their turn. Throws Error.
  ProjectCopy(std::string engine, Project& project, const std::vector<const ScriptFile*>& scripts,
              const std::map<std::string, std::string>& extras, const Notes& notes);

  /// The engine in the copy, without a window, and with an empty user:// of its own.
  [[nodiscard]] std::unique_ptr<ChildProcess> run(const std::vector<std::string>& arguments) const;
  [[nodiscard]] const std::string& engine() const { return engine_; }

 private:
  void import() const;

  std::string engine_;
  std::string folder_;
};

/// Where the host's scripts are in a copy.
inline constexpr std::string_view kHostFolder = "res://locosim_host/";

/// Sixteen hexadecimal digits, which are the same for the same text in every run of this program.
std::string digestOf(std::string_view text);

}  // namespace locosim::godot
