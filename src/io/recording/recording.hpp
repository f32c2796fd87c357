// A recording from Unity's Input System as a trace. Events are applied as Unity applies them, and sampled by their
// times: frame markers are not frames.
#pragma once

#include <deque>

#include "io/recording/controls.hpp"
#include "io/references.hpp"
#include "sim/sampler.hpp"

namespace locosim {

// What several devices ask for over time, combined as Unity's actions combine them.

/// What one device asks for.
struct Actions {
  float stickX = 0;
  float stickY = 0;
  std::uint8_t buttons = 0;
  std::uint8_t directions = 0;  ///< Bits for up, down, left and right.

  bool operator==(const Actions&) const = default;
};

Actions actionsOf(const DeviceReading& reading, const Bindings& bindings);

struct ActionChange {
  double time;
  Actions actions;
  std::uint32_t device;  ///< Counted from 0, without gaps.
};

/// `changes` may be in any order of time, and lie from `start` to `end`.
std::shared_ptr<const Timeline> timelineOf(std::string label, std::deque<ActionChange> changes, double start,
                                           double end);

/// `notes` hears of controls that were used but are not bound, and of events that Unity would have dropped. Throws
/// Error.
std::shared_ptr<const Timeline> readRecording(const Source& source, const RecordingOptions& options,
                                              const Notes& notes);

}  // namespace locosim
