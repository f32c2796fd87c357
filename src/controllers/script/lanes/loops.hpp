// A loop of the script: unrolled, or as a loop of the program.
#pragma once

#include <functional>

#include "controllers/script/lanes/values.hpp"

namespace locosim::script::lanes {

/// Snapshots, by the instruction that they go to.
using Arrivals = std::map<std::size_t, std::vector<Snapshot>>;

/// Goes on with the lanes of all of them. There must be one.
void resumeAll(Heap& heap, std::vector<Snapshot> snapshots);

enum class LoopKind {
  walk,   ///< Through a table.
  count,  ///< Between constants.
  any,
};

/// `iterate` lowers one pass from the heap's present snapshot, and returns where its lanes go. Those that go to
/// `header` make another. Returns where they all go in the end.
Arrivals lowerLoop(Heap& heap, std::size_t header, LoopKind kind, const std::function<Arrivals()>& iterate);

}  // namespace locosim::script::lanes
