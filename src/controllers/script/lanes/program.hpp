// A lowered script, in the order in which it runs.
#pragma once

#include <string>
#include <vector>

#include "controllers/script/fields.hpp"
#include "controllers/script/lanes/builder.hpp"

namespace locosim::script::lanes {

/// A float for each lane, which the host gives to the program or takes from it.
struct Slot {
  enum class Home { stats, body, totals };
  Home home;
  std::size_t offset;                      ///< In bytes.
  Field::Kind kind = Field::Kind::number;  ///< Of the field that it is, or is a part of.
  std::string name = {};
  Id id = kFalse;
  bool isWanted = false;  ///< By the host, whether or not the program reads it.
};

/// First come the slots, and then a part for each Pace. The first part ends in Op::end, and so does the last.
struct Program {
  std::vector<Instruction> code;
  std::vector<Slot> slots;
  std::vector<Id> cleared;  ///< By skips.
  Id changingEnd = 0;       ///< Of the slots that a frame may change.
  Id onInput = 0;
  Id frame = 0;
  // In chunks of singles. What the frame works out comes last, and the machine has that room twice.
  std::uint32_t frameRoom = 0;
  std::uint32_t room = 0;
  bool movesByItsVelocity = false;  ///< As Cohort::Played has it.
};

/// Fuses products, removes dead code, hoists what is invariant out of the frame, has each path skipped if it has no
/// lane, and allocates the room for each value.
Program scheduled(Builder& built, std::vector<Slot> slots);

/// A line for each instruction.
std::string listingOf(const Program& program);

}  // namespace locosim::script::lanes
