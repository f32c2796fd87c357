// How a command describes itself, and what it is handed. Only parser.cpp knows CLI11, which is slow to compile.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/intervals.hpp"
#include "locosim/error.hpp"

namespace locosim {

enum class Exit {
  done = 0,
  answerIsNo = 1,  ///< It ran: runs differ, a check failed, a target is out of reach, faults were found.
  couldNotRun = 2,
};

struct Option {
  std::string names;  ///< "--preset", "-o,--output", or a bare word for a positional argument.
  std::string value;  ///< What the help calls its value; empty for a switch.
  std::string help;
  bool repeatable = false;
  bool required = false;

  /// The last of `names`, by which Arguments knows it.
  [[nodiscard]] std::string name() const { return names.substr(names.rfind(',') + 1); }
  [[nodiscard]] bool isPositional() const { return !names.starts_with('-'); }
};

inline Option repeatable(Option option) {
  option.repeatable = true;
  return option;
}

inline Option required(Option option) {
  option.required = true;
  return option;
}

/// What was typed. Options go by their long names, such as "--fps". Bad values throw Error, naming the option.
class Arguments {
 public:
  void add(const std::string& name, std::vector<std::string> values) { values_[name] = std::move(values); }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// One for each time that it was given.
  [[nodiscard]] std::vector<std::string> all(const std::string& name) const;
  /// The same, and split at commas.
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
  [[nodiscard]] std::optional<double> number(const std::string& name, const Bounds& bounds) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const std::string& name, double low, double high) const;

  /// Throws Error if both were given. `advice` ends the message.
  void refuseTogether(const std::string& a, const std::string& b, std::string_view advice = "give one of them") const;
  /// Throws Error if any was given: its name, and then `problem`.
  void refuseAny(std::initializer_list<const char*> names, std::string_view problem) const;
  /// Throws Error if `a` was given without `b`.
  void refuseWithout(const std::string& a, const std::string& b) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

[[noreturn]] void refuseOption(std::string_view name, std::string_view value, std::string_view problem);

/// Runs `read`, and puts the option and its value before any Error that it throws.
template <class Read>
auto readOption(std::string_view name, std::string_view value, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    refuseOption(name, value, error.what());
  }
}

struct Command {
  std::string name;
  std::string summary;  ///< One line, for the list of commands.
  std::string details;  ///< A paragraph or two for its own help, with a line end between them.
  std::vector<Option> options;
  /// Whole command lines. They must work in cmd.exe too: double quotes only, and no < or >.
  std::vector<std::string> examples;
  std::function<Exit(const Arguments&)> run;
};

}  // namespace locosim
