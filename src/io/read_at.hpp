// Gives a place to the errors of readers that know none, such as parseStat.
#pragma once

#include "locosim/error.hpp"

namespace locosim {

/// Runs `read`, and has `place` refuse with any Error that it throws. A JsonValue, a JsonScanner and a TableReader are
/// all places.
template <class Place, class Read>
auto readAt(const Place& place, Read read) {
  try {
    return read();
  } catch (const Error& error) {
    place.refuse(error.what());
  }
}

}  // namespace locosim
