#pragma once

#include <chrono>
#include <cstdint>

namespace locosim {

/// A bar with the rate and the time left, on standard error. It shows only on a terminal, and only once the work has
/// taken a moment.
class Progress {
 public:
  explicit Progress(std::uint64_t total, bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(std::uint64_t count);

 private:
  using Clock = std::chrono::steady_clock;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  bool enabled_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace locosim
