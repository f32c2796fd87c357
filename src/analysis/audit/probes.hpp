// One probe for each fault. Each plays the model, and none assumes what its rules are.
#pragma once

#include <span>

#include "analysis/audit/reading.hpp"

namespace locosim {

/// Seconds for which the search for an exploit holds each input, at least.
inline constexpr double kHumanStep = 0.1;
/// Seconds after letting go of run at which the speed is read.
inline constexpr double kOverspeedGrace = 2;

Reading probeStuck(const Stats& stats, const ProbeSettings& settings);
Reading probeOverspeed(const Stats& stats, const ProbeSettings& settings);
Reading probeStickSkew(const Stats& stats, const ProbeSettings& settings);
Reading probeSpeedExploit(const Stats& stats, const ProbeSettings& settings);
Reading probeFrameRate(const Stats& stats, const ProbeSettings& settings);
Reading probeSnapback(const Stats& stats, const ProbeSettings& settings);
Reading probeBrakeCliff(const Stats& stats, const ProbeSettings& settings);
Reading probeStateFlicker(const Stats& stats, const ProbeSettings& settings);

// The two costly probes have a screen: a quick lower estimate of the size for many presets, which may draw on the
// traces that have shown the fault so far.
std::vector<double> screenSpeedExploit(std::span<const Stats> presets, std::span<const Script> witnesses);
std::vector<double> screenFrameRate(std::span<const Stats> presets, std::span<const Script> witnesses);

}  // namespace locosim
