#pragma once

#include <memory>
#include <string>

namespace locosim {

/// Inputs over time. It never changes, so threads may share one. Bad input throws Error.
class Trace {
 public:
  /// A built-in such as "zigzag", or the UTF-8 path of a JSON trace, a table or a Unity recording.
  static Trace load(const std::string& nameOrPath);
  /// The contents of such a file.
  static Trace parse(std::string contents);

 private:
  friend struct Inside;
  struct Inputs;
  Trace() = default;
  std::shared_ptr<const Inputs> inputs_;
};

}  // namespace locosim
