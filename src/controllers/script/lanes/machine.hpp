// A program with the memory to run it, on one batch of presets.
#pragma once

#include <memory>
#include <span>

#include "controllers/script/declarations.hpp"
#include "controllers/script/lanes/interpreter.hpp"
#include "controllers/script/lanes/program.hpp"
#include "sim/measure/batch.hpp"

namespace locosim::script::lanes {

inline bool hasLane(const Bits& bits, std::size_t lane) { return (bits.words[lane / 64] >> lane % 64 & 1U) != 0; }
inline void addLane(Bits& bits, std::size_t lane) { bits.words[lane / 64] |= std::uint64_t{1} << lane % 64; }

// A slot's value in the struct that is its home.
float readSlot(const Slot& slot, const void* home);
void writeSlot(const Slot& slot, void* home, float value);

class Machine {
 public:
  /// For up to kLanes presets, on the ground that they have. The program and the script must outlive it.
  Machine(const Program& program, const Declarations& script, std::span<const Stats> presets, InstructionSet set);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() = default;

  /// Sets the slots of one home, from a struct for each lane. `homeOf` gives its address.
  template <class HomeOf>
  void load(Slot::Home home, HomeOf homeOf) {
    for (const Slot& slot : program_.slots) {
      if (slot.home != home) continue;
      auto* chunks = memory_.get() + program_.code[slot.id].room;
      bool varies = false;
      for (std::size_t lane = 0; lane < chunkCount() * kChunkLanes; ++lane) {
        const float value = readSlot(slot, homeOf(std::min(lane, count_ - 1)));
        chunks[lane / kChunkLanes].lanes[lane % kChunkLanes] = value;
        if (std::bit_cast<std::uint32_t>(value) != std::bit_cast<std::uint32_t>(chunks->lanes[0])) varies = true;
      }
      view(slot) = View::of(chunks, varies);
    }
  }

  /// One frame, for the lanes that are live. `unlockAt` is the clock at which the last lock ends, and is kept up to
  /// date.
  void step(const PreparedInput& prepared, float& unlockAt);

  /// It may be pointed at any memory that stays as it is.
  View& view(const Slot& slot) { return views_[slot.id]; }
  Bits& live() { return flags_[kLive]; }
  [[nodiscard]] std::size_t chunkCount() const { return registers_.chunkCount; }

 private:
  static void oneByOne(Registers& registers, Id id, const Bits& lanes);
  [[nodiscard]] void* roomOf(Id id) const { return registers_.memory + program_.code[id].room; }
  void call(Id id, const Bits& lanes);
  void slideEach(Id id, const Bits& lanes);

  const Program& program_;
  const Declarations& script_;
  std::size_t count_;
  float scale_;
  void (*interpret_)(Registers&, Id) = interpretPlainly;
  std::unique_ptr<Chunk<float>[]> memory_;  // NOLINT(modernize-avoid-c-arrays): most of it is never touched
  std::vector<View> views_;
  std::vector<View> nextViews_;
  std::vector<Bits> flags_;
  std::vector<Bits> nextFlags_;
  std::vector<Body> sliding_;
  ScriptInput input_;
  Registers registers_{};
};

}  // namespace locosim::script::lanes
