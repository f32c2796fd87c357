#include "cli/progress.hpp"

#include <cmath>

#include "base/compose.hpp"
#include "cli/console.hpp"

namespace locosim {
namespace {

constexpr const char* kClearLine = "\r\x1B[K";

}  // namespace

Progress::Progress(std::uint64_t total, bool wanted) : total_(total), enabled_(wanted && isTerminal(stderr)) {}

Progress::~Progress() {
  if (drawn_ != started_) writeToStandardError(kClearLine);
}

void Progress::advance(std::uint64_t count) {
  constexpr std::chrono::milliseconds kInterval(200);
  constexpr std::uint64_t kWidth = 24;
  done_ += count;
  if (!enabled_ || Clock::now() - drawn_ < kInterval) return;
  drawn_ = Clock::now();
  const double rate = static_cast<double>(done_) / std::chrono::duration<double>(drawn_ - started_).count();
  const auto left = std::llround(static_cast<double>(total_ - done_) / rate);
  writeToStandardError(compose("{}[{:<{}}] {:3}%  {:.0f} presets/s  {}:{:02} left", kClearLine,
                               std::string(done_ * kWidth / total_, '#'), kWidth, done_ * 100 / total_, rate, left / 60,
                               left % 60));
}

}  // namespace locosim
