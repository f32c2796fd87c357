// The process and its terminal: all that differs between operating systems in the command line.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace locosim {

/// Sets up the streams and signals, and returns the arguments in UTF-8, without the program's name.
std::vector<std::string> startProcess(int count, char** arguments);

bool isTerminal(std::FILE* stream);
/// On a terminal, unless NO_COLOR is set.
bool wantsColour(std::FILE* stream);
void writeToStandardError(const std::string& text);
/// A line on standard error.
void note(const std::string& remark);

/// A bar with the rate and the time left, on standard error. It shows only on a terminal, and only once the work has
/// taken a moment.
class Progress {
 public:
  /// `things` is what is counted, in the plural.
  Progress(std::uint64_t total, bool wanted, std::string things = "presets");
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::uint64_t count);

 private:
  using Clock = std::chrono::steady_clock;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  bool enabled_;
  std::string things_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace locosim
