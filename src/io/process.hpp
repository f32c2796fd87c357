// Another program, spoken to through its standard streams.
#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace locosim {

class ChildProcess {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  /// `program` is a path, which is never looked up. It gets this process's environment, with `changes`. Throws Error.
  ChildProcess(const std::string& program, const std::vector<std::string>& arguments,
               const std::map<std::string, std::string>& changes);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Kills it, and waits for that.
  ~ChildProcess();

  /// To its standard input. This never waits.
  void send(std::string text);
  /// From its standard output and error together, in the order written; a very long line comes in parts. Nothing once
  /// it has ended, or the deadline has passed.
  std::optional<std::string> readLine(Deadline deadline);
  [[nodiscard]] bool hasEnded() const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// Empty if it is not set.
std::string environmentValue(const char* name);
int processId();

}  // namespace locosim
