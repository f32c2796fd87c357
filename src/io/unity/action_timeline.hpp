// What several devices ask for over time, combined as Unity's actions combine them.
#pragma once

#include <deque>

#include "io/unity/bindings.hpp"
#include "sim/timeline.hpp"

namespace locosim {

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

}  // namespace locosim
