#include "controllers/script/lanes/machine.hpp"

#include <algorithm>

namespace locosim::script::lanes {
namespace {

template <class Plain>
Plain& laneIn(void* buffer, std::size_t lane) {
  return static_cast<Chunk<Plain>*>(buffer)[lane / kChunkLanes].lanes[lane % kChunkLanes];
}

}  // namespace

float readSlot(const Slot& slot, const void* home) {
  const void* place = static_cast<const char*>(home) + slot.offset;
  if (slot.kind <= Field::Kind::vec) return *static_cast<const float*>(place);
  if (slot.kind == Field::Kind::state) return static_cast<float>(*static_cast<const State*>(place));
  return *static_cast<const bool*>(place) ? 1 : 0;
}

void writeSlot(const Slot& slot, void* home, float value) {
  void* place = static_cast<char*>(home) + slot.offset;
  if (slot.kind <= Field::Kind::vec) *static_cast<float*>(place) = value;
  if (slot.kind == Field::Kind::state) *static_cast<State*>(place) = static_cast<State>(static_cast<int>(value));
  if (slot.kind == Field::Kind::boolean) *static_cast<bool*>(place) = value != 0;
}

Machine::Machine(const Program& program, const Declarations& script, std::span<const Stats> presets,
                 [[maybe_unused]] InstructionSet set)
    : program_(program), script_(script), count_(presets.size()), scale_(scaleOf(presets.front())) {
#ifdef LOCOSIM_X86_KERNELS
  if (set <= InstructionSet::avx2) interpret_ = interpretWithAvx2;
#endif
  static constexpr Chunk<double> kZeros{};
  const std::size_t size = program.code.size();
  memory_ = std::make_unique_for_overwrite<Chunk<float>[]>(
      2 * std::size_t{program.room});  // NOLINT(modernize-avoid-c-arrays)
  nextViews_ = views_ = std::vector<View>(size, View::of(&kZeros, false));
  nextFlags_ = flags_ = std::vector<Bits>(size);
  for (std::size_t lane = 0; lane < count_; ++lane) addLane(flags_[kTrue], lane);
  live() = flags_[kTrue];
  const auto slotsEnd = static_cast<Id>(kLive + 1 + program.slots.size());
  registers_ = {program.code.data(),
                views_.data(),
                flags_.data(),
                memory_.get(),
                memory_.get(),
                memory_.get() + program.room,
                program.frameRoom,
                program.room - program.frameRoom,
                program.cleared.data(),
                nextViews_.data(),
                nextFlags_.data(),
                (count_ + kChunkLanes - 1) / kChunkLanes,
                program.changingEnd,
                &input_,
                oneByOne,
                this};
  load(Slot::Home::stats, [&](std::size_t lane) { return presets[lane].values(); });
  interpret_(registers_, slotsEnd);
}

void Machine::step(const PreparedInput& prepared, float& unlockAt) {
  const bool hasChanged = input_.moveOn(prepared, unlockAt);
  std::swap(registers_.memory, registers_.lastMemory);
  interpret_(registers_, hasChanged ? program_.onInput : program_.frame);
}

void Machine::oneByOne(Registers& registers, Id id, const Bits& lanes) {
  Machine& self = *static_cast<Machine*>(registers.machine);
  registers.code[id].op == Op::call ? self.call(id, lanes) : self.slideEach(id, lanes);
}

/// Neighbours often agree, so a result is not worked out twice running.
void Machine::call(Id id, const Bits& lanes) {
  const Instruction& now = program_.code[id];
  const bool varies = views_[now.a].varies() || views_[now.b].varies();
  std::optional<std::array<std::uint64_t, 2>> last;
  double result = 0;
  for (std::size_t lane = 0; lane < (varies ? chunkCount() * kChunkLanes : 1); ++lane) {
    if (!varies || hasLane(lanes, lane)) {
      const std::array operands{views_[now.a].at<double>(lane), views_[now.b].at<double>(lane)};
      const auto bits = std::bit_cast<std::array<std::uint64_t, 2>>(operands);
      if (std::exchange(last, bits) != bits) result = now.function(operands[0], operands[1]);
    }
    laneIn<double>(roomOf(id), lane) = result;
  }
  views_[id] = View::of(roomOf(id), varies);
}

void Machine::slideEach(Id id, const Bits& lanes) {
  const Instruction& now = program_.code[id];
  const auto offset = static_cast<std::size_t>(now.value);
  const bool isFlag = offset == offsetof(Body, grounded) || offset == offsetof(Body, sideOn);
  const Slot member{Slot::Home::body, offset, isFlag ? Field::Kind::boolean : Field::Kind::number};
  sliding_.resize(chunkCount() * kChunkLanes);
  for (std::size_t lane = 0; lane < sliding_.size(); ++lane) {
    if (now.op == Op::take) laneIn<float>(roomOf(id), lane) = readSlot(member, &sliding_[lane]);
    if (!hasLane(lanes, lane)) continue;
    if (now.op == Op::pass) writeSlot(member, &sliding_[lane], views_[now.a].at(lane));
    if (now.op == Op::slide) {
      moveAndSlide(sliding_[lane], input_.input, script_.collider, {views_[now.a].at(lane), nullptr, scale_});
    }
  }
  if (now.op == Op::take) views_[id] = View::of(roomOf(id), true);
}

}  // namespace locosim::script::lanes
