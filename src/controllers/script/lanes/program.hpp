// A lowered script, in the order in which it runs.
#pragma once

#include <string>
#include <vector>

#include "controllers/script/lanes/builder.hpp"

namespace locosim::script::lanes {

/// A float for each lane, which the host gives to the program or takes from it.
struct Slot {
  enum class Home { stats, body, totals };
  enum class Form { single, boolean, state };  ///< As it is kept there.
  Home home;
  std::size_t offset;  ///< In bytes.
  Form form = Form::single;
  std::string name = {};
  Id id = kFalse;
  bool isWanted = false;  ///< By the host, whether or not the program reads it.
};

/// First come the slots, then what is worked out once for a batch, up to Op::end; and then the frame.
struct Program {
  std::vector<Instruction> code;
  std::vector<Slot> slots;
  Id frame = 0;
};

/// Removes dead code, hoists what is invariant out of the frame, and has each path skipped if it has no lane.
Program scheduled(const Builder& built, std::vector<Slot> slots);

/// A line for each instruction.
std::string listingOf(const Program& program);

}  // namespace locosim::script::lanes
