#include "sim/trace/packed_steps.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace locosim {
namespace {

// A step's first word has a bit for each member that follows. A jump's has the word to go back to, and then a count.
constexpr std::uint64_t kJumpBit = std::uint64_t{1} << 63U;
constexpr std::uint64_t kInFramesBit = std::uint64_t{1} << 62U;

/// Calls `visit` with each member, its default and its bit.
template <class AnyStep, class Visit>
void forEachMember(AnyStep& step, Visit visit) {
  static const Step kPlain;
  std::uint64_t bit = 1;
  const auto each = [&](auto... members) { (visit(step.*members, kPlain.*members, bit <<= 1U), ...); };
  each(&Step::seconds, &Step::moveX, &Step::moveY, &Step::stickAngle, &Step::tilt, &Step::held, &Step::lock,
       &Step::cameraYaw, &Step::cameraYawTo, &Step::surface, &Step::floor);
}

template <class Member>
using WordsOf = std::array<std::uint64_t, (sizeof(Member) + 7) / 8>;

}  // namespace

void PackedSteps::add(const Step& step, bool inFrames) {
  std::uint64_t& head = words_.emplace_back(inFrames ? kInFramesBit : 0);
  forEachMember(step, [&]<class Member>(const Member& member, const Member& plain, std::uint64_t bit) {
    static_assert(std::is_trivially_copyable_v<Member>);
    if (member == plain) return;
    head |= bit;
    WordsOf<Member> words{};
    std::memcpy(words.data(), &member, sizeof member);
    for (const std::uint64_t word : words) words_.push_back(word);
  });
  end_.words = words_.size();
  (inFrames ? end_.frames : end_.seconds) += step.seconds;
  ++end_.steps;
  buttons_ |= step.held;
  setsSurface_ = setsSurface_ || step.surface.value_or(Surface{}) != Surface{};
}

void PackedSteps::add(const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    if (step.steps.empty()) {
      add(step);
      continue;
    }
    const Mark start = end_;
    add(step.steps);
    repeatFrom(start, step.repeat);
  }
}

void PackedSteps::repeatFrom(const Mark& start, std::uint64_t times) {
  if (times <= 1) return;
  words_.insert(words_.end(), {kJumpBit | start.words, times});
  end_.words = words_.size();
  for (double Mark::*total : {&Mark::seconds, &Mark::frames, &Mark::steps}) {
    end_.*total += (end_.*total - start.*total) * static_cast<double>(times - 1);
  }
}

std::size_t PackedSteps::readStep(std::size_t at, double fps, Step& step) const {
  const std::uint64_t head = words_[at++];
  forEachMember(step, [&]<class Member>(Member& member, const Member& plain, std::uint64_t bit) {
    member = plain;
    if ((head & bit) == 0) return;
    WordsOf<Member> words{};
    for (std::uint64_t& word : words) word = words_[at++];
    std::memcpy(static_cast<void*>(&member), words.data(), sizeof member);
  });
  if ((head & kInFramesBit) != 0) step.seconds /= fps;
  return at;
}

std::vector<Step> PackedSteps::unpacked(double fps) const {
  std::vector<Step> steps;
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < words_.size();) {
    if ((words_[at] & kJumpBit) == 0) {
      starts.push_back(at);
      at = readStep(at, fps, steps.emplace_back());
      continue;
    }
    const auto outside = std::lower_bound(starts.begin(), starts.end(), words_[at] & ~kJumpBit) - starts.begin();
    Step block;
    block.repeat = words_[at + 1];
    block.steps.assign(std::make_move_iterator(steps.begin() + outside), std::make_move_iterator(steps.end()));
    starts.resize(static_cast<std::size_t>(outside) + 1);
    steps.resize(starts.size());
    steps.back() = std::move(block);
    at += 2;
  }
  return steps;
}

class PackedSteps::Walk final : public StepStream {
 public:
  Walk(const PackedSteps& packed, double fps, bool rawStick) : packed_(packed), fps_(fps), rawStick_(rawStick) {}

  const Step* next() override {
    while (at_ != read_.first) {
      // The innermost block that is under way needs no look at the words.
      if (loops_.empty() || loops_.back().jump != at_) {
        if (at_ == packed_.end_.words) return nullptr;
        const std::uint64_t head = packed_.words_[at_];
        if ((head & kJumpBit) == 0) {
          read_ = {at_, packed_.readStep(at_, fps_, step_)};
          break;
        }
        loops_.push_back({at_, static_cast<std::size_t>(head & ~kJumpBit), packed_.words_[at_ + 1]});
      }
      Loop& loop = loops_.back();
      at_ = --loop.passesLeft > 0 ? loop.start : at_ + 2;
      if (loop.passesLeft == 0) loops_.pop_back();
    }
    at_ = read_.second;
    return &step_;
  }

  [[nodiscard]] bool rawStick() const override { return rawStick_; }

 private:
  struct Loop {
    std::size_t jump;
    std::size_t start;
    std::uint64_t passesLeft;
  };

  const PackedSteps& packed_;
  double fps_;
  bool rawStick_;
  std::size_t at_ = 0;
  std::vector<Loop> loops_;
  Step step_;
  std::pair<std::size_t, std::size_t> read_{SIZE_MAX, 0};  ///< The words that `step_` came from.
};

std::unique_ptr<StepStream> PackedSteps::walk(double fps, bool rawStick) const {
  return std::make_unique<Walk>(*this, fps, rawStick);
}

}  // namespace locosim
