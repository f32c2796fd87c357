// The whole public interface, through one header. Each call gives the same bits as the program.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "locosim/error.hpp"
#include "locosim/frame.hpp"
#include "locosim/preset.hpp"
#include "locosim/trace.hpp"

namespace locosim {

/// Hands over each frame in turn, at `fps` or else at the trace's own rate. Throws Error.
void simulate(const Preset& preset, const Trace& trace, const std::function<void(const Frame&)>& onFrame,
              std::optional<double> fps = std::nullopt);

/// A feel metric, by a name that `locosim list metrics` shows; nothing if it never happens. Throws Error.
std::optional<double> measure(const Preset& preset, std::string_view metric, double fps = 60);
/// The same, or a metric of this trace.
std::optional<double> measure(const Preset& preset, const Trace& trace, std::string_view metric,
                              std::optional<double> fps = std::nullopt);

}  // namespace locosim
