// A script played with frames of differing lengths.
#pragma once

#include <functional>

#include "sim/script.hpp"

namespace locosim {

/// Frame lengths are whole ticks.
inline constexpr double kTicksPerSecond = 1200;

/// The ticks in each frame, counted from 0.
using Pacing = std::function<unsigned(std::uint64_t frame)>;

class PacedSource final : public InputSource {
 public:
  PacedSource(Script script, Pacing pacing) : ticks_(std::move(script)), pacing_(std::move(pacing)) {}

  [[nodiscard]] TraceFacts facts() const override;
  /// The pacing takes the place of a rate.
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;
  [[nodiscard]] double secondsOfFirst(std::uint64_t frames) const;

 private:
  ScriptSource ticks_;
  Pacing pacing_;
};

}  // namespace locosim
